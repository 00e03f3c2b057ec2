// Modular pieces rarely meet exactly, and a door never fills its frame. A ray of no width slips through such a crack, where next to no
// sound does. A clear line passes through one if two lines close beside it, one on each side, are both stopped at the same place.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point, UP } from '../core/point.js'
import type { Solid } from './solid.js'
import type { Visitor } from './spatial/bounds-tree.js'
import type { Segment } from './spatial/segment.js'
import { CRACK_STAGGER, WIDEST_CRACK } from './tuning.js'

/** The distance from the line to one side is found to within `WIDEST_CRACK` over two to this power. */
const HALVINGS = 4

/** After this many near misses on one side of a line, the rest of it is not searched. */
const MOST_NEAR_MISSES = 3

/** What the search needs of the rays. */
interface Lines {
  readonly segment: Segment
  readonly hitDistance: number
  heeds(solid: Solid): boolean
  eachNear(visit: Visitor<Solid>, margin: number): boolean
  firstHit(from: Point, to: Point): boolean
}

export class CrackFinder {
  /** After a search that found a crack: a move of the line that makes it meet one of the crack's sides. */
  readonly offset = newPoint()
  private readonly from = newPoint()
  private readonly direction = newPoint()
  private length = NaN
  private readonly aside = newPoint()
  private readonly across = newPoint()
  private readonly origin = newPoint()
  private readonly start = newPoint()
  private readonly end = newPoint()
  /** The stretches of the line that boxes lie beside, each as its start and its end. */
  private readonly stretches: number[] = [NaN]
  private listed = 0

  constructor(private readonly rays: Lines) {}

  /**
   * Whether a line that no solid stops goes through a crack. If so, the rays' last hit is one of the crack's sides. A `quick` search
   * takes fewer rays, and may miss a crack whose one side is a mesh that runs along the whole line.
   */
  find(from: Point, to: Point, quick = false): boolean {
    const { rays, direction, aside } = this
    rays.segment.set(from, to)
    this.listed = 0
    if (!rays.eachNear(this.mayBeSide, WIDEST_CRACK)) return false
    vec3.copy(this.from, from)
    vec3.copy(direction, rays.segment.direction)
    this.length = rays.segment.length
    if (vec3.squaredLength(vec3.cross(aside, direction, UP)) < 1e-12) vec3.set(aside, 1, 0, 0)
    vec3.normalize(aside, aside)
    if (this.isPinched(quick)) return true
    vec3.copy(this.across, aside)
    vec3.cross(aside, aside, direction)
    return this.isPinched(quick) || this.isAtJunction()
  }

  /** Where two cracks meet, the lines beside this one are in cracks too. Then those at its four corners are all stopped at one place. */
  private isAtJunction(): boolean {
    const { from, across, aside, origin } = this
    let start = 0, end = this.length, along = -1
    vec3.copy(origin, from)
    for (let corner = 0; corner < 4; corner++) {
      vec3.scaleAndAdd(from, origin, across, corner & 1 ? WIDEST_CRACK : -WIDEST_CRACK)
      along = this.firstHit(corner & 2 ? WIDEST_CRACK : -WIDEST_CRACK, start, end)
      if (along < 0) return false
      start = Math.max(0, along - CRACK_STAGGER)
      end = Math.min(this.length, along + CRACK_STAGGER)
    }
    // A small hole has such corners too, but no crack runs from it.
    for (let arm = -1; arm <= 1; arm += 2) {
      vec3.scaleAndAdd(from, origin, across, arm * WIDEST_CRACK)
      if (this.firstHit(0, start, end) >= 0 || !this.isPinchedAt(along, 1)) continue
      vec3.scaleAndAdd(this.offset, vec3.scale(this.offset, aside, WIDEST_CRACK), across, WIDEST_CRACK)
      return true
    }
    return false
  }

  /** A crack takes two boxes beside one stretch of the line, or one solid that is no box. */
  private readonly mayBeSide = (solid: Solid): boolean => {
    const { stretches, rays, rays: { segment } } = this
    if (!rays.heeds(solid) || !segment.crossesBox(solid, WIDEST_CRACK)) return false
    if (!solid.isBox) return true
    for (let i = 0; i < this.listed; i += 2)
      if (Math.max(segment.enter - stretches[i + 1], stretches[i] - segment.leave) <= CRACK_STAGGER) return true
    stretches[this.listed++] = segment.enter
    stretches[this.listed++] = segment.leave
    return false
  }

  /** Whether there are solids both ways along `aside`, at one place on the line, with no more than a crack between them. */
  private isPinched(quick: boolean): boolean {
    for (let side = 1; side >= -1; side -= 2) {
      let along = this.firstHit(side * WIDEST_CRACK, 0, this.length)
      if (along < 0 && quick) return false
      for (let misses = 0; along >= 0 && misses < MOST_NEAR_MISSES; misses++) {
        if (this.isPinchedAt(along, side)) return true
        along = this.firstHit(side * WIDEST_CRACK, along + CRACK_STAGGER, this.length)
      }
    }
    return false
  }

  private isPinchedAt(along: number, side: number): boolean {
    const start = Math.max(0, along - CRACK_STAGGER), end = Math.min(this.length, along + CRACK_STAGGER)
    if (!this.reaches(-side * WIDEST_CRACK, start, along, end)) return false
    let clear = 0, stopped = WIDEST_CRACK
    for (let i = 0; i < HALVINGS; i++) {
      const middle = (clear + stopped) / 2
      if (this.firstHit(side * middle, start, end) < 0) clear = middle
      else stopped = middle
    }
    // One step more keeps the moved line off the crack's very face, where rounding would decide whether it hits.
    vec3.scale(this.offset, this.aside, side * (stopped + WIDEST_CRACK / 2 ** HALVINGS))
    return this.reaches(-side * (WIDEST_CRACK - clear), start, along, end)
  }

  /** Whether something is within `shift` beside the line. A wall that runs along the line is met only by a ray across it. */
  private reaches(shift: number, start: number, along: number, end: number): boolean {
    return this.firstHit(shift, start, end) >= 0
      || this.rays.firstHit(this.pointAt(along, 0, this.start), this.pointAt(along, shift, this.end))
  }

  /** How far along the line a stretch of it is first stopped, when it is moved by `shift` along `aside`; or −1. */
  private firstHit(shift: number, start: number, end: number): number {
    const { rays } = this
    const met = start < end && rays.firstHit(this.pointAt(start, shift, this.start), this.pointAt(end, shift, this.end))
    return met ? start + rays.hitDistance : -1
  }

  private pointAt(along: number, shift: number, out: Point): Point {
    return vec3.scaleAndAdd(out, vec3.scaleAndAdd(out, this.from, this.direction, along), this.aside, shift) as Point
  }
}
