import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../point.js'
import type { Obstacles } from './obstacles.js'
import type { Solid } from './solid.js'

/** What one call into Rapier counts for in the ray budget, where a line through the tree of boxes counts 1. */
export const RAPIER_CAST_COST = 2

/** A segment, and the stretch of it that lies in the box last tested. */
export class Segment {
  readonly from = newPoint()
  readonly to = newPoint()
  readonly direction = newPoint()
  length = NaN
  /** Metres from the start. */
  enter = NaN
  leave = NaN

  set(from: Point, to: Point): void {
    vec3.copy(this.from, from)
    vec3.copy(this.to, to)
    const x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2]
    this.length = Math.sqrt(x * x + y * y + z * z)
    if (this.length > 0) vec3.set(this.direction, x / this.length, y / this.length, z / this.length)
    else vec3.set(this.direction, 1, 0, 0)
  }

  pointAt(distance: number, out: Point): Point {
    return vec3.scaleAndAdd(out, this.from, this.direction, distance) as Point
  }

  /** Whether it touches the box of a solid's shape, grown by `margin`. For a cuboid that is the whole test. */
  crossesBox({ axes, position, centre, half }: Solid, margin: number): boolean {
    const { from, direction } = this
    const x = from[0] - position[0], y = from[1] - position[1], z = from[2] - position[2]
    let enter = 0, leave = this.length
    for (let axis = 0; axis < 3; axis++) {
      const ax = axes[3 * axis], ay = axes[3 * axis + 1], az = axes[3 * axis + 2]
      const per = 1 / (ax * direction[0] + ay * direction[1] + az * direction[2] || 1e-30)
      const start = ax * x + ay * y + az * z - centre[axis]
      const reach = per < 0 ? -half[axis] - margin : half[axis] + margin
      enter = Math.max(enter, (-reach - start) * per)
      leave = Math.min(leave, (reach - start) * per)
      if (enter > leave) return false
    }
    this.enter = enter
    this.leave = leave
    return true
  }
}

/**
 * Lines of sight through the obstacles. A tree of boxes finds the solids near a line. Cuboids, which most levels are
 * made of, are then decided on the spot, and every other shape by a Rapier ray on that collider.
 */
export class Rays {
  /** The work done so far, in the units of the ray budget. */
  spent = 0
  /** The last line asked about. */
  readonly segment = new Segment()
  /** What `blocked` or `firstHit` last met. */
  hit: Solid | null = null
  /** How far along its line `firstHit` met it. */
  hitDistance = NaN
  private stamp = 1
  private readonly shortlist: Solid[] = []
  private shortlistLength = -1
  private margin = NaN

  constructor(readonly obstacles: Obstacles) {}

  /** Lines pass through this solid until `heedAll`. */
  ignore(solid: Solid | null | undefined): void {
    if (solid) solid.ignoredStamp = this.stamp
  }

  heedAll(): void {
    this.stamp = (this.stamp % 0x3fffffff) + 1
    // The last blocker is tried first. Forgetting it keeps one voice's result independent of the voice before.
    this.hit = null
  }

  heeds(solid: Solid): boolean {
    return solid.ignoredStamp !== this.stamp
  }

  /** Until `widen`, lines meet only the solids within `margin` of this one. False if there are none. */
  narrow(from: Point, to: Point, margin: number): boolean {
    this.spent++
    this.segment.set(from, to)
    this.margin = margin
    this.shortlistLength = 0
    this.obstacles.alongSegment(from, to, margin, this.addToShortlist)
    return this.shortlistLength > 0
  }

  widen(): void {
    this.shortlistLength = -1
  }

  blocked(from: Point, to: Point): boolean {
    this.segment.set(from, to)
    // Lines are asked about in fans, and what stopped the last one usually stops the next.
    if (this.hit?.isBox && this.hit.tree && this.stopsLine(this.hit)) return true
    return this.eachNear(this.stopsLine)
  }

  firstHit(from: Point, to: Point): boolean {
    this.segment.set(from, to)
    this.hitDistance = Infinity
    this.eachNear(this.keepNearest)
    return this.hitDistance < Infinity
  }

  /** Visits the solids that `segment` may touch. */
  eachNear(visit: (solid: Solid) => boolean): boolean {
    if (this.shortlistLength < 0) {
      this.spent++
      return this.obstacles.alongSegment(this.segment.from, this.segment.to, 0, visit)
    }
    this.spent += 0.25
    for (let i = 0; i < this.shortlistLength; i++) if (visit(this.shortlist[i])) return true
    return false
  }

  /** Whether `segment` meets a solid. If so, `segment.enter` says where. */
  private meets(solid: Solid): boolean {
    const { segment } = this
    if (!this.heeds(solid) || !segment.crossesBox(solid, 0)) return false
    if (solid.isBox) return true
    this.spent += RAPIER_CAST_COST
    segment.enter = solid.caster.cast(solid.collider, segment.from, segment.direction, segment.length, true)
    return segment.enter >= 0
  }

  private readonly addToShortlist = (solid: Solid): boolean => {
    if (this.heeds(solid) && this.segment.crossesBox(solid, this.margin)) this.shortlist[this.shortlistLength++] = solid
    return false
  }

  private readonly stopsLine = (solid: Solid): boolean => {
    if (!this.meets(solid)) return false
    this.hit = solid
    return true
  }

  private readonly keepNearest = (solid: Solid): boolean => {
    if (this.meets(solid) && this.segment.enter < this.hitDistance) {
      this.hit = solid
      this.hitDistance = this.segment.enter
    }
    return false
  }
}
