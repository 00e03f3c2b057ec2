// A ray on a mesh costs several times less in Earshot's own tree than in Rapier's, but that tree takes time to build. So Rapier answers
// at first, and each of its answers pays for a little of the tree. A mesh that few rays meet never gets one.
import { isOutOfMemory } from '../../../core/out-of-memory.js'
import type { Point } from '../../../core/point.js'
import { MeshCaster } from '../../shapes/mesh-caster.js'
import type { Mesh } from '../../shapes/shape.js'
import type { Caster, Solid } from '../../solid.js'
import { builtTreeOf, indexShape } from '../../voxels/raster/shape-index.js'

/** After this many of Rapier's answers, the tree gets this many steps, which take about half as long. */
const ANSWERS = 200
const STEPS = 1000

/** In a larger mesh, a ray mostly waits for memory in either tree. It has Earshot's only if a tier has built that. */
const MOST_TRIANGLES = 250_000

export class TrimeshCaster implements Caster {
  private current: Caster
  private answers = 0
  private mayBuild: boolean

  constructor(private readonly rapier: Caster, private readonly solid: Solid, private readonly mesh: Mesh) {
    this.current = rapier
    this.mayBuild = mesh.indices.length <= 3 * MOST_TRIANGLES
  }

  get normal(): Point {
    return this.current.normal
  }

  get backFace(): boolean {
    return this.current.backFace
  }

  cast(origin: Point, direction: Point, length: number, solid: boolean): number {
    return this.choose().cast(origin, direction, length, solid)
  }

  castForSurface(origin: Point, direction: Point, length: number): number {
    return this.choose().castForSurface(origin, direction, length)
  }

  /** Only Rapier knows whether the game has said that the mesh has an inside. */
  contains(point: Point): boolean {
    return this.rapier.contains(point)
  }

  nearest(point: Point, out: Point): boolean {
    return this.current.nearest(point, out)
  }

  private choose(): Caster {
    if (this.current === this.rapier && ++this.answers % ANSWERS === 0) this.build()
    return this.current
  }

  private build(): void {
    const { solid, mesh } = this
    try {
      if (this.mayBuild) indexShape(mesh, STEPS)
    } catch (error) {
      if (!isOutOfMemory(error)) throw error
      this.mayBuild = false
    }
    const tree = builtTreeOf(mesh)
    if (tree) this.current = new MeshCaster(solid, mesh, tree)
  }
}
