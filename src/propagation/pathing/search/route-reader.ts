import { vec3 } from 'gl-matrix'
import type { Point } from '../../../core/point.js'
import type { Rays } from '../../../geometry/rays.js'
import { MAX_ROUTES, type PathField } from '../path-field.js'
import type { Path } from '../path.js'
import { JOIN_REACH, STRIDE } from '../tuning.js'
import type { NearField } from './near-field.js'
import type { PocketProbe } from './pocket-probe.js'
import { withMargin } from './reach.js'
import type { StandingField } from './standing-field.js'

/** A voice, as a search sees it. */
export interface Target {
  point: Point
  /** Of the voice's own solid, which rays pass through and a tier's copy of the geometry does not. */
  radius: number
  /** A route longer than this is of no use, so the search need not go further for this voice. */
  limit: number
}

/** What pulls a way taut, in place. It is told the size of the cells that the way goes by, if any. False if the way is cut. */
interface Puller {
  pull(way: Path, cellSize?: number): boolean
}

/** The parts of one search. */
export interface Fields {
  readonly near: NearField
  readonly standing: StandingField | null
  readonly pocket: PocketProbe
  /** Between these two calls, rays treat portals as the search does. */
  useRays(): void
  releaseRays(): void
}

/** In place of a length, while the answer is still being worked out. */
export const PENDING = -1

/** A coarse field's route is taken over that of a window which was cut short, if it is no more than this share as long. */
const CLEARLY_SHORTER = 0.8

/** Reads routes from a search's near and standing fields, and asks the search for what they lack. */
export class RouteReader {
  /** After an `estimate` that found a route: whether it came from the standing field. */
  fromAfar = false
  /** After an `estimate` that was pending: there is no route shorter than this, at least. */
  ruledOut = 0
  /** What `enter` last had from the standing field: a length, `Infinity` for none, or NaN if it did not look there. */
  private far = NaN

  constructor(private readonly rays: Rays, private readonly fields: Fields) {}

  /** The near field, once there is one. */
  get field(): PathField | null {
    return this.fields.near.field
  }

  /** After a `trace` that failed: whether a field is to come that may mend the route. */
  get mayMend(): boolean {
    return this.fields.near.unsure || (this.fromAfar && this.fields.standing!.stale)
  }

  /** The near field's length to a point from its own origin, or `Infinity`. */
  nearLength(point: Point, radius = 0): number {
    this.fields.useRays()
    const length = this.field!.enter(this.rays, point, radius)
    this.fields.releaseRays()
    return length
  }

  /** As `estimate`, but it asks for nothing, and so is never pending. */
  peek(origin: Point, target: Target): number {
    this.fields.useRays()
    const length = this.enter(target, vec3.distance(origin, target.point))
    this.fields.releaseRays()
    return length < Infinity ? this.seenFrom(origin, target.point, length) : length
  }

  /** The fields' length of the shortest air route, from where the origin is now: `Infinity` if they know none, or `PENDING`. */
  estimate(origin: Point, target: Target): number {
    const { near } = this.fields, { solver } = near, { point, limit } = target
    this.ruledOut = 0
    if (!solver.mayCover(point) || !solver.mayCover(origin)) return Infinity
    const direct = vec3.distance(origin, point)
    if (direct < limit && near.asked.ask(point, solver)) near.needed = true
    this.fields.useRays()
    const length = this.enter(target, direct)
    const result = length < Infinity ? this.takeRoute(origin, target, length, direct) : this.askFurther(origin, target, direct)
    this.fields.releaseRays()
    return result
  }

  /**
   * After an `estimate` that found a route, writes the next of its ways, taut, origin first. False if there are no more.
   * With `onward`, the way goes on from the point to that one.
   */
  trace(origin: Point, point: Point, puller: Puller, out: Path, onward?: Point): boolean {
    this.fields.useRays()
    let found = false
    // A way that is cut was found before something moved, or by a game's own mesh that does not know of a door.
    for (let tries = 0; !found && tries < MAX_ROUTES && this.nextWay(origin, point, out); tries++) {
      if (onward) {
        this.rays.listPortals(out.last, onward, this.rays.passed)
        out.push(onward)
      }
      found = puller.pull(out, this.field!.cellSize)
    }
    this.fields.releaseRays()
    return found
  }

  /** Enters the target in whichever field has the better route to it, and returns that route's length from the field's own origin. */
  private enter({ point, radius, limit }: Target, direct: number): number {
    const { near: { field, capped, settling }, standing } = this.fields
    this.far = NaN
    this.fromAfar = false
    if (!field) return Infinity
    const length = field.enter(this.rays, point, radius)
    // While settling, the standing field is used only if the near one cannot grow to take the voice in.
    if (!standing || direct >= limit || (!capped && (length < Infinity || field.exhausted || settling))) return length
    const far = (this.far = standing.enter(point, radius))
    // A near field that went further, and did not find that route, is newer.
    this.fromAfar = capped ? far < CLEARLY_SHORTER * length : far < Infinity && far > field.reach - STRIDE
    return this.fromAfar ? far : length
  }

  /** Notes how far the near field must go for a route that was found, and returns that route's length from where the origin is now. */
  private takeRoute(origin: Point, { point, limit }: Target, length: number, direct: number): number {
    const { near, standing } = this.fields
    if (!this.fromAfar) {
      if (direct < limit) near.reach.found(Math.min(length, limit), direct, standing?.serves && !near.settling)
    } else if (!standing!.isCurrent(origin) && (standing!.stale || length < withMargin(limit))) {
      near.reach.found(Math.min(length, limit), direct, true)
      near.grow(standing!.stale)
    }
    return this.seenFrom(origin, point, length)
  }

  /** A length from the origin of the field last entered, for one from where the origin is now. It keeps the same detour. */
  private seenFrom(origin: Point, point: Point, length: number): number {
    const field = (this.fromAfar ? this.fields.standing! : this.fields.near).field!
    return vec3.distance(origin, point) + Math.max(0, length - vec3.distance(field.origin, point))
  }

  /** For a target that neither field has: `Infinity` if it has no route, or else `PENDING`, and a search that may find one is asked for. */
  private askFurther(origin: Point, { point, limit }: Target, direct: number): number {
    const { near, standing, pocket } = this.fields, { field, reach, heavy } = near
    if (direct >= limit || (this.far === Infinity && standing!.rulesOut(point, limit))) return Infinity
    const least = heavy.leastRoute(point)
    if (least >= limit) return Infinity
    // A field from far off, or from behind a wall, says nothing of where the origin is now, nor of how far to search.
    const moved = field ? vec3.distance(origin, field.origin) : 0
    if (moved > JOIN_REACH || (moved > 0 && this.rays.blocked(origin, field!.origin))) return this.demand(!near.solving)
    const outside = near.asked.awaits(point)
    if (least < 0 && reach.light < Infinity && !near.settling && !outside && field && !field.exhausted && field.reach < limit) {
      pocket.ask(point, direct, heavy.frame)
      this.ruledOut = field.reach
      return PENDING
    }
    const short = !field?.exhausted && reach.missed(direct, limit, field?.reach ?? 0)
    if (reach.heavy && field && !short && !outside) heavy.missed(point, field.exhausted ? Infinity : field.reach - moved, near.capped)
    if (!outside) this.ruledOut = field?.reach ?? 0
    // "No route" holds even if the geometry has changed since the solve, or a level in which something always moves would get no answer.
    return short || outside ? this.demand(reach.outgrown) : Infinity
  }

  private nextWay(origin: Point, point: Point, out: Path): boolean {
    const { rays, fields: { near, standing } } = this, field = near.field!
    out.count = 0
    out.push(point)
    if (!(this.fromAfar ? standing!.trace(field, out) : field.trace(rays, out))) return false
    // The origin may have moved since the solve. It joins the way where the field began, or better, further along.
    if (!vec3.exactEquals(origin, out.last) && out.count > 2 && !rays.blocked(origin, out.points[out.count - 2])) out.count--
    for (let along = 0; rays.blocked(origin, out.last);) {
      if (out.count > 1) along += vec3.distance(out.last, out.points[out.count - 2])
      if (--out.count > 0 && along < JOIN_REACH) continue
      if (!vec3.exactEquals(origin, field.origin)) this.demand(!near.solving)
      return false
    }
    out.push(origin)
    out.reverse()
    return true
  }

  private demand(another: boolean): typeof PENDING {
    this.fields.near.demand(another)
    return PENDING
  }
}
