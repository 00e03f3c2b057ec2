// Solids of plain triangles, which Earshot casts rays on by itself. Each instance takes the ray into the mesh's own coordinates, so all
// share one tree, and one that moves is not indexed again.
import { mat3, vec3 } from 'gl-matrix'
import type { Material } from '../../acoustics/materials.js'
import { type Bounds, boundsOverlap, newPoint, type Point } from '../../core/point.js'
import { type Caster, Solid } from '../solid.js'
import type { PartTree } from '../spatial/part-tree.js'
import { treeOf } from '../voxels/raster/shape-index.js'
import { readMeshTriangle, TRIANGLE_STRIDE } from '../voxels/raster/triangles.js'
import { eachOutsideHoles } from './holes.js'
import { castOnTriangles, nearestOnTriangles, type TriangleHit } from './mesh-queries.js'
import { BOUNDS_STRIDE, transformBounds } from './shape-bounds.js'
import type { Mesh } from './shape.js'

const start = newPoint(), way = newPoint(), normal = newPoint()
const hit: TriangleHit = { distance: NaN, normal: newPoint() }

/** The transpose of a column-major 3 by 3 matrix, times a vector. */
function transposedTimes(matrix: ArrayLike<number>, vector: Point, out: Point): void {
  const x = vector[0], y = vector[1], z = vector[2]
  for (let i = 0; i < 3; i++) out[i] = matrix[3 * i] * x + matrix[3 * i + 1] * y + matrix[3 * i + 2] * z
}

export class MeshCaster implements Caster {
  readonly normal = normal
  backFace = false

  constructor(private readonly solid: Solid, private readonly mesh: Mesh, private readonly tree: PartTree) {}

  /** It is small enough to be inlined, which spares the engine from allocating its two numbers. */
  cast(origin: Point, direction: Point, length: number): number {
    hit.distance = length
    return this.hits(origin, direction) ? hit.distance : -1
  }

  /** The direction is not made a unit vector again, so distances stay the world's. */
  private hits(origin: Point, direction: Point): boolean {
    const { solid } = this
    transposedTimes(solid.axes, direction, way)
    if (solid.unscale) vec3.transformMat3(way, way, solid.unscale)
    return castOnTriangles(this.mesh, this.tree, solid.toShape(origin, start), way, hit)
  }

  castForSurface(origin: Point, direction: Point, length: number): number {
    const distance = this.cast(origin, direction, length), { axes, unscale } = this.solid, face = hit.normal
    if (distance < 0) return -1
    this.backFace = vec3.dot(face, way) > 0
    if (unscale) transposedTimes(unscale, face, face)
    const x = face[0], y = face[1], z = face[2], factor = (this.backFace ? -1 : 1) / Math.sqrt(x * x + y * y + z * z)
    for (let i = 0; i < 3; i++) normal[i] = (axes[i] * x + axes[3 + i] * y + axes[6 + i] * z) * factor
    return distance
  }

  /** A mesh is only its surface. */
  contains(): boolean {
    return false
  }

  nearest(point: Point, out: Point): boolean {
    const { solid } = this, found = nearestOnTriangles(this.mesh, this.tree, solid.scale, solid.toLocal(point, start), way)
    if (found) solid.toWorld(way, out)
    return found
  }
}

/** It stands at the origin until it is moved. The first solid of a mesh builds the top of its tree. */
export function meshSolid(mesh: Mesh, material: Material, scale: Float64Array | null = null): Solid {
  const solid = new Solid(null as unknown as Caster, material)
  solid.caster = new MeshCaster(solid, mesh, treeOf(mesh)!)
  solid.setShape(mesh, scale)
  solid.moveTo([0, 0, 0], [0, 0, 0, 1])
  return solid
}

/**
 * Visits the triangles of any mesh's solid that touch these bounds, and some that are near them. `corners` holds the three in the
 * world until the next visit, anticlockwise from the front.
 */
export function eachMeshTriangle(solid: Solid, bounds: Bounds, visit: (corners: [Point, Point, Point]) => void): void {
  const mesh = solid.shape as Mesh, { position, axes, scale } = solid
  const basis = scale ? mat3.multiply(new Float64Array(scale.length), axes, scale) : axes, mirrored = mat3.determinant(basis) < 0
  const placed = new Float64Array(BOUNDS_STRIDE), own = new Float64Array(TRIANGLE_STRIDE)
  const corners: [Point, Point, Point] = [newPoint(), newPoint(), newPoint()]
  const touches = (node: Float64Array): boolean => {
    transformBounds(node, 0, basis, position, placed)
    return boundsOverlap(placed as unknown as Bounds, bounds)
  }
  const place = (): void => {
    for (let i = 0; i < 3; i++) {
      const corner = vec3.set(corners[mirrored ? 2 - i : i], own[3 * i], own[3 * i + 1], own[3 * i + 2])
      vec3.add(corner, vec3.transformMat3(corner, corner, basis), position)
    }
    visit(corners)
  }
  treeOf(mesh)!.eachPart(touches, (part) => {
    readMeshTriangle(mesh.vertices, mesh.indices, part, own)
    eachOutsideHoles(solid.holes, own, place)
  })
}
