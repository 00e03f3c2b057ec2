// Solids of plain triangles, which Earshot casts rays on by itself. Each instance takes the ray into the mesh's own coordinates, so all
// share one tree, and one that moves is not indexed again.
import type { Material } from '../../acoustics/materials.js'
import { newPoint, type Point } from '../../core/point.js'
import { type Caster, Solid } from '../solid.js'
import type { PartTree } from '../spatial/part-tree.js'
import { treeOf } from '../voxels/raster/shape-index.js'
import { LocalCaster, type LocalHit } from './local-caster.js'
import { castOnTriangles, nearestOnTriangles } from './mesh-queries.js'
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
