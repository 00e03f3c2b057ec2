// Among thousands of trees or houses, a search to the edge of earshot takes many frames. Two things keep that from being felt.
// Places that have no route, such as the inside of a shut hut, are remembered, so that they do not ask for it again at
// the listener's every step. And a change nearby, such as a door, is served by a light search first.
import { vec3 } from 'gl-matrix'
import type { Rays } from '../../../geometry/rays.js'
import type { Path } from '../path.js'
import { type Bounds, boundsContain, newPoint, padBounds, type Point } from '../../../core/point.js'

const MOST_PLACES = 256

/** A point this near a place, and in view of it, shares its verdict. */
const SAME_PLACE = 8

/** A verdict from a window that stopped short of the reach lasts for this much travel. */
const CAPPED_METRES = 8

/** A change this near a place is likely to be its door. */
export const NEAR_CHANGE = 16

/** Any other change has the places searched for again, but for no more than one frame in this many. */
const RETRY_SHARE = 20

/** Changes get light searches for this many frames, after this many with none. Endless change must not starve far voices. */
const BURST_FRAMES = 90
const QUIET_FRAMES = 20

export class HeavySearches {
  /** The next search should be a light one. */
  lightFirst = false
  /** No route to `point` was shorter than `searched`, when the origin had come `travelled` metres. That holds for `lasts` metres more. */
  private places: { point: Point, searched: number, travelled: number, lasts: number, wayOut: Path | null }[] = []
  private travelled = 0
  private readonly origin = newPoint()
  /** Counts the frames. The times below are values of this count. */
  frame = 0
  private changedAt = -Infinity
  private burstAt = -Infinity
  /** When the search under way, or else the next, began to read the geometry; and the same for the latest field. */
  private begunAt = Infinity
  private fieldAt = 0
  private placesAt = 0
  private retryAt = 0

  constructor(private readonly rays: Rays) {}

  /** Once a frame. True if the verdicts have just been dropped. */
  tick(origin: Point, settling: boolean): boolean {
    this.frame++
    const step = vec3.distance(origin, this.origin)
    const dropped = this.places.length > 0 && (
      (this.changedAt >= this.placesAt && (settling || this.frame >= this.retryAt)) || (step > 0 && this.rays.blocked(origin, this.origin)))
    // A step through air shortens no route by more than its length.
    this.travelled += step || 0
    vec3.copy(this.origin, origin)
    if (dropped) this.places.length = 0
    const { length } = this.places
    if (length > 0 && (step > 0 || settling))
      this.places = this.places.filter(({ lasts, travelled }) => lasts === Infinity || this.travelled - travelled <= (settling ? 0 : lasts))
    return dropped || this.places.length < length
  }

  preparing(): void {
    this.begunAt = Math.min(this.begunAt, this.frame)
  }

  begun(): void {
    this.lightFirst = false
  }

  /** No change since the latest field was within its range. */
  upToDate(): void {
    this.fieldAt = this.frame
  }

  cancelled(): void {
    this.begunAt = Infinity
  }

  /** `frames` is what the search was worth if it was heavy, or else 0. */
  finished(frames: number): void {
    this.fieldAt = this.begunAt
    this.begunAt = Infinity
    if (frames > 0) this.retryAt = this.frame + RETRY_SHARE * frames
  }

  /** Something has changed within `bounds`. A light search goes `light` metres. */
  changed(bounds: Bounds, light: number): void {
    if (light === Infinity && this.places.length === 0) {
      // The search under way may yet turn out heavy, and must not be trusted then.
      this.changedAt = this.burstAt = this.frame
      return
    }
    const near = padBounds(bounds, NEAR_CHANGE)
    this.places = this.places.filter(({ point }) => !boundsContain(near, point))
    if (this.frame - this.changedAt > QUIET_FRAMES) this.burstAt = this.frame
    this.changedAt = this.frame
    this.lightFirst ||= light < Infinity && !this.churning && boundsContain(padBounds(bounds, light), this.origin)
  }

  /** The latest field went `searched` metres, and did not get to this point. */
  missed(point: Point, searched: number, capped: boolean): void {
    if (this.changedAt < this.fieldAt || this.churning) this.note(point, searched, this.fieldAt, capped ? CAPPED_METRES : Infinity)
  }

  /** With a `searched` of 0, all that is known is that the point is not shut in. It was so in the frame `since`. */
  note(point: Point, searched: number, since: number, lasts: number, wayOut: Path | null = null): void {
    this.placesAt = this.places.length === 0 ? since : Math.min(since, this.placesAt)
    if (this.places.push({ point: [...point], searched, travelled: this.travelled, lasts, wayOut }) > MOST_PLACES) this.places.shift()
  }

  /** No route to the point is shorter than this. −1 if nothing is known of it. */
  leastRoute(point: Point): number {
    let least = -1
    for (const place of this.places) {
      const apart = vec3.distance(place.point, point), own = Math.max(0, place.searched - (this.travelled - place.travelled) - apart)
      if (apart < SAME_PLACE && own > least && !this.rays.blocked(point, place.point)) least = own
    }
    return least
  }

  /** A way from the open air to a place in view of the point, if that is under a roof and one has been found. */
  wayOutFrom(point: Point): Path | null {
    for (const { point: place, wayOut } of this.places)
      if (wayOut && vec3.distance(place, point) < SAME_PLACE && !this.rays.blocked(point, place)) return wayOut
    return null
  }

  private get churning(): boolean {
    return this.changedAt - this.burstAt >= BURST_FRAMES
  }
}
