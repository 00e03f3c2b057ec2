import { vec3 } from 'gl-matrix'
import { type Bands, newBands } from '../../acoustics/bands.js'
import { furtherCornersDb } from '../../acoustics/corners.js'
import { weakness } from '../../acoustics/distance.js'
import { newPoint, type Point } from '../../core/point.js'
import { type PortalShape, sumLoss } from '../../geometry/portal-shape.js'
import type { Rays } from '../../geometry/rays.js'
import { CornerPin } from './corner-pin.js'
import { Path } from './path.js'

const before = newPoint(), after = newPoint(), portalLossDb = newBands()

/** What is kept of a path: enough to give its length and its direction after its two ends have moved. */
export class Route {
  /** Whether its corners are known. If not, it is an estimate, and `inner` is its detour. */
  bends = false
  /** The corner nearest the listener, and the one nearest the voice. */
  readonly first = newPoint()
  readonly last = newPoint()
  /** What those two corners turn at. */
  readonly firstPin = new CornerPin()
  readonly lastPin = new CornerPin()
  /** Metres between those two along the route. */
  inner = NaN
  /** Metres that have been taken off `inner`, since an exact field has no clearance at its corners. */
  clearance = 0
  /** Radians that it turns through. */
  angle = NaN
  /** What its corners take off, over and above one screen of the same detour. */
  readonly cornersDb = newBands()
  /** While it `bends`: the whole way as it was found, for drawing. */
  readonly path = new Path()
  readonly portals: PortalShape[] = []
  private readonly estimatedLossDb = newBands()

  setEstimate(detour: number, lossDb: Bands | undefined): void {
    this.clear(detour)
    this.bends = false
    this.firstPin.solid = this.lastPin.solid = null
    vec3.zero(this.cornersDb)
    if (lossDb) vec3.copy(this.estimatedLossDb, lossDb)
  }

  private clear(inner: number): void {
    this.inner = inner
    this.angle = this.clearance = 0
    if (this.portals.length > 0) this.portals.length = 0
    vec3.zero(this.estimatedLossDb)
  }

  /** The path has at least one corner. */
  setPath(path: Path, rays: Rays): void {
    const { points, count } = path
    this.path.copy(path)
    this.clear(0)
    this.bends = true
    furtherCornersDb(points, count, this.cornersDb)
    vec3.copy(this.first, points[1])
    vec3.copy(this.last, points[count - 2])
    this.firstPin.repin(rays.scene, this.first)
    if (count > 3) this.lastPin.repin(rays.scene, this.last)
    else this.lastPin.copy(this.firstPin)
    rays.listPortalsOn(points, count, this.portals)
    for (let i = 1; i < count - 1; i++) {
      vec3.sub(before, points[i], points[i - 1])
      vec3.sub(after, points[i + 1], points[i])
      this.angle += vec3.angle(before, after)
      if (i > 1) this.inner += vec3.length(before)
    }
  }

  shorten(clearance: number): void {
    this.inner -= this.clearance = clearance
  }

  copy(other: Route): this {
    this.setEstimate(other.inner, other.estimatedLossDb)
    this.bends = other.bends
    this.angle = other.angle
    vec3.copy(this.cornersDb, other.cornersDb)
    vec3.copy(this.first, other.first)
    vec3.copy(this.last, other.last)
    this.portals.push(...other.portals)
    return this
  }

  /** Makes it the same route, seen from its other end. */
  reverse(): void {
    vec3.copy(before, this.first)
    vec3.copy(this.first, this.last)
    vec3.copy(this.last, before)
    this.firstPin.solid = this.lastPin.solid = null
  }

  /** Takes its points to another frame, by a call that changes each in place. */
  transform(move: (point: Point) => void): void {
    if (!this.bends) return
    move(this.first)
    move(this.last)
    for (let i = 0; i < this.path.count; i++) move(this.path.points[i])
  }

  /** Moves its two end corners with what they turn at, so that a route inside a vehicle stays right between measurements. */
  followCorners(): void {
    this.firstPin.follow(this.first)
    this.lastPin.follow(this.last)
  }

  length(receiver: Point, voice: Point): number {
    return this.inner + (this.bends
      ? vec3.distance(receiver, this.first) + vec3.distance(this.last, voice) : vec3.distance(receiver, voice))
  }

  /** Writes the unit vector to its first corner. False if it has none, or the listener is on it. */
  direction(receiver: Point, out: Point): boolean {
    return this.bends && vec3.squaredLength(vec3.normalize(out, vec3.sub(out, this.first, receiver))) > 0
  }

  /** Routes are ranked by this: the lower it is, the more sound takes the route. */
  weakness(receiver: Point, voice: Point): number {
    return weakness(this.length(receiver, voice), this.lossDb(receiver, portalLossDb)[0])
  }

  /** What its portals take off, as open as they are now. */
  lossDb(receiver: Point, out: Bands): Bands {
    return sumLoss(this.portals, receiver, vec3.copy(out, this.estimatedLossDb) as Bands)
  }
}
