import { vec3 } from 'gl-matrix'
import { boundsAround, emptyBounds, newPoint, type Point } from '../../core/point.js'
import type { AcousticScene } from '../../geometry/acoustic-scene.js'
import type { Solid } from '../../geometry/solid.js'

/** A route's corner lies within this many metres of the solid or the portal that it turns at. */
const REACH = 0.3

/** A taut route's corner stands this near the edge that it turns at. */
const TOUCHING = 0.02

const space = emptyBounds(), spot = newPoint()

/** Ties a corner of a route to the solid or the portal that it turns at, so that the corner moves with it. */
export class CornerPin {
  solid: Solid | null = null
  /** The corner, in that solid's own frame. */
  private readonly local = newPoint()
  /** The solid's `placings` when it was tied. */
  private placings = 0
  private corner: Point = null!
  private nearest = NaN

  pin(scene: AcousticScene, corner: Point): void {
    this.solid = null
    this.corner = corner
    this.nearest = REACH
    // A portal's frame is the corner, whatever stands beside it.
    scene.portals.within(boundsAround(corner, REACH, space), this.keepNearest)
    if (!this.solid) scene.solids.within(space, this.keepNearest)
    if (this.solid) this.tie(this.solid, corner)
  }

  /** For a corner that has slid a little, which most often still turns at the same box. */
  repin(scene: AcousticScene, corner: Point): void {
    const { solid } = this
    if (solid?.isBox && scene.portals.size === 0 && solid.distanceToBox(corner) < TOUCHING && scene.solids.items.has(solid))
      this.tie(solid, corner)
    else this.pin(scene, corner)
  }

  /** False if what it turns at has stood still since it was made, as nearly all of a level has. */
  get mayMove(): boolean {
    return this.solid !== null && (this.solid.moves || this.solid.placings > 1)
  }

  tie(solid: Solid, corner: Point): void {
    (this.solid = solid).toLocal(corner, this.local)
    this.placings = solid.placings
  }

  copy({ solid, local, placings }: CornerPin): void {
    this.solid = solid
    this.placings = placings
    vec3.copy(this.local, local)
  }

  /** Moves a copy of the corner to where it is now. */
  follow(corner: Point): Point {
    const { solid } = this
    return solid === null || solid.placings === this.placings ? corner : solid.toWorld(this.local, corner)
  }

  private readonly keepNearest = (solid: Solid): boolean => {
    const { corner } = this
    let distance = Infinity
    if (solid.isBox) distance = solid.distanceToBox(corner)
    else if (solid.caster.nearest(corner, spot)) distance = vec3.distance(corner, spot)
    if (distance < this.nearest) {
      this.nearest = distance
      this.solid = solid.whole
    }
    return false
  }
}
