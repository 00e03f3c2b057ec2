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
import { LocalCaster, type LocalHit } from './local-caster.js'
import { castOnTriangles, nearestOnTriangles } from './mesh-queries.js'
import { BOUNDS_STRIDE, transformBounds } from './shape-bounds.js'
import type { Mesh } from './shape.js'

const start = newPoint(), way = newPoint()

export class MeshCaster extends LocalCaster {
  constructor(solid: Solid, private readonly mesh: Mesh, private readonly tree: PartTree) {
    super(solid)
  }

  protected meets(origin: Point, direction: Point, hit: LocalHit): boolean {
    return castOnTriangles(this.mesh, this.tree, origin, direction, hit)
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
