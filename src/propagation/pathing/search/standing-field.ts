import { vec3 } from 'gl-matrix'
import { type Bounds, boundsAround, boundsOverlap, emptyBounds, newPoint, type Point } from '../../../core/point.js'
import type { Rays } from '../../../geometry/rays.js'
import { MAX_ROUTES, type PathField } from '../path-field.js'
import { Path } from '../path.js'
import type { Effort, Solver, SolverSignals } from '../solver.js'
import { LEAST_STANDING_REACH, LEAST_STANDING_REST, LONGEST_STANDING_DRIFT, STANDING_REST, STANDING_STRIDE } from '../tuning.js'
import type { WorkBudget } from '../work-budget.js'

/** The factor by which the reach is cut when a solve falls behind the listener, and raised when one keeps up with ease. */
const REACH_STEP = 1.5

/** A route is tried against the near field at most once in this many metres. */
const JOIN_STEP = 2

/**
 * A listener's field out to the edge of earshot, which is kept whether or not anything sounds there. So a new voice has its
 * route in its first frame. It is refreshed seldom, and its origin falls behind the listener. That matters little, since a
 * route is taken from it only as far as the listener's near field, which is fresh and supplies the rest.
 */
export class StandingField {
  field: PathField | null = null
  /** Counts the fields that followed a change of geometry, or one that could not be read. */
  revision = 0
  /** Metres through air from the near field's origin to this one's. `Infinity` if the near field does not get there. */
  private apart = Infinity
  private joined = false
  private readonly solver: Solver
  private phase: 'resting' | 'preparing' | 'solving' = 'resting'
  /** Whether the geometry has changed since the last solve began, and since the solve of `field` did. */
  private changed = false
  stale = false
  /** A voice has taken its answer from `field`. */
  private consulted = false
  /** Of the last solve to be prepared or begun: where from, how far, and how far the listener has moved from there meanwhile. */
  private origin = newPoint()
  private reach = 0
  private drift = 0
  private mostReach = Infinity
  private readonly range = emptyBounds()
  private framesWorked = 0
  private framesRested = Infinity
  /** The ways to the point last entered, each from that point. They are traced together, since fields share their scratch. */
  private readonly ways = Array.from({ length: MAX_ROUTES }, () => new Path())
  private wayCount = -1
  private waysGiven = 0

  constructor(
    private readonly rays: Rays,
    private readonly workBudget: WorkBudget,
    createSolver: (signals: SolverSignals) => Solver,
    private readonly wake: () => void,
    private readonly refreshed: () => void,
  ) {
    this.solver = createSolver({ wake, restart: this.restart })
  }

  /** Whether routes can be taken from it. */
  get serves(): boolean {
    return this.apart < Infinity
  }

  /** Whether a solve is under way. */
  get working(): boolean {
    return this.phase !== 'resting'
  }

  get waiting(): boolean {
    return this.working && this.solver.waiting
  }

  /** Finds how far apart it is from the near field, if either is new. */
  join(near: PathField, nearIsNew: boolean): void {
    const { field } = this
    if (!field || (this.joined && !nearIsNew)) return
    this.joined = true
    this.apart = vec3.exactEquals(near.origin, field.origin) ? 0 : near.enter(this.rays, field.origin, 0)
  }

  isDue(origin: Point, reach: number): boolean {
    const { field } = this
    return !field || this.changed || this.fallsShort(Math.min(reach, this.mostReach))
      || vec3.distance(origin, field.origin) > (this.serves ? STANDING_STRIDE : 0)
  }

  /** Does one frame's work. With `mayWork` false, the frame has had enough, and only time passes. */
  update(origin: Point, earshot: number, asked: Bounds, settling: boolean, mayWork: boolean): void {
    const { solver, workBudget } = this
    if (settling && this.phase !== 'solving') this.mostReach = Infinity
    else if (this.working) this.keepUp(origin)
    const reach = Math.min(earshot, this.mostReach), wanting = !this.serves || this.fallsShort(reach)
    if (this.phase === 'resting') {
      const rest = wanting || this.consulted ? this.framesWorked : Math.max(LEAST_STANDING_REST, STANDING_REST * this.framesWorked)
      const rested = settling || ++this.framesRested > rest * workBudget.slowdown
      if (!rested || !this.isDue(origin, reach)) return mayWork ? workBudget.rest(solver, settling, true) : undefined
      this.prepareFrom(origin, reach)
      this.framesWorked = this.framesRested = 0
    }
    if (!mayWork) return
    if (!solver.waiting && !settling) this.framesWorked++
    if (this.phase === 'preparing') {
      const ready = solver.prepare(origin, reach, asked, this.grant(settling, wanting))
      if (ready) this.start([...origin], reach)
    }
    if (this.phase === 'solving') solver.advance(this.grant(settling, wanting))
  }

  /** The length of a route from this field's own origin, or `Infinity`. */
  enter(point: Point, radius: number): number {
    this.wayCount = -1
    this.consulted = true
    return this.serves ? this.field!.enter(this.rays, point, radius) : Infinity
  }

  /** Whether its routes are those that a new search from `origin` would find. */
  isCurrent(origin: Point): boolean {
    return !this.stale && !this.solver.coarse && vec3.exactEquals(origin, this.field!.origin)
  }

  /** After `enter` has found nothing: whether that shows that no route is shorter than `limit`. */
  rulesOut(point: Point, limit: number): boolean {
    const { field, solver } = this
    return this.serves && !this.stale && !this.working && !solver.coarse && !solver.capped && solver.covers(point)
      && (field!.exhausted || field!.reach - this.apart >= limit)
  }

  /** Appends the next way from the point last entered, which is all that `out` holds, to the origin of `near`. */
  trace(near: PathField, out: Path): boolean {
    const { rays, ways } = this
    if (this.wayCount < 0) {
      for (this.wayCount = this.waysGiven = 0; this.wayCount < MAX_ROUTES; this.wayCount++) {
        ways[this.wayCount].copy(out)
        if (!this.field!.trace(rays, ways[this.wayCount])) break
      }
    }
    if (this.waysGiven === this.wayCount) return false
    const { points, edges, count } = ways[this.waysGiven++]
    // From the first point that the near field has, its own route is at least as short as the rest of this one.
    for (let i = 1, sinceTried = Infinity; i < count; i++) {
      out.push(points[i], edges[i])
      sinceTried += vec3.distance(points[i - 1], points[i])
      if (this.apart === 0 || (i < count - 1 && (sinceTried < JOIN_STEP || vec3.distance(points[i], near.origin) > near.reach))) continue
      sinceTried = 0
      if (near.enter(rays, points[i], 0) < Infinity) return near.trace(rays, out)
    }
    return this.apart === 0
  }

  noteChange(bounds: Bounds): void {
    if (boundsOverlap(bounds, this.range)) this.changed = this.stale = true
  }

  dispose(): void {
    this.solver.dispose()
  }

  /** A field from too far back cannot be joined. So among many obstacles, a listener that moves fast gets a smaller one. */
  private keepUp(origin: Point): void {
    this.drift = vec3.distance(origin, this.origin)
    if (this.drift < LONGEST_STANDING_DRIFT) return
    this.mostReach = Math.max(LEAST_STANDING_REACH, this.reach / REACH_STEP)
    if (this.mostReach >= this.reach || (this.phase === 'solving' && !this.solver.cancel?.())) return
    if (this.phase === 'solving') this.changed = this.stale
    this.prepareFrom(origin, this.mostReach)
  }

  private prepareFrom(origin: Point, reach: number): void {
    this.phase = 'preparing'
    this.origin = [...origin]
    this.reach = reach
  }

  private fallsShort(reach: number): boolean {
    return !this.field!.exhausted && this.field!.reach < reach
  }

  /** A field that no longer serves is made up as a near field is when it has fallen behind. One that no voice reads takes its time. */
  private grant(settling: boolean, wanting: boolean): Effort {
    return wanting || this.consulted ? this.workBudget.grant(settling, false, wanting) : this.workBudget.idle(settling)
  }

  private start(origin: Point, reach: number): void {
    this.phase = 'solving'
    this.changed = false
    this.origin = origin
    this.reach = reach
    this.drift = 0
    boundsAround(origin, reach + 1, this.range)
    this.solver.start(origin, reach, this.publish)
  }

  private readonly publish = (field: PathField): void => {
    this.field = field
    this.revision += Number(this.stale || !this.serves)
    this.phase = 'resting'
    this.stale = this.changed
    // Work grows about as the square of the reach, so a step up must leave room for that.
    if (this.drift * REACH_STEP ** 2 < LONGEST_STANDING_DRIFT) this.mostReach *= REACH_STEP
    this.joined = false
    this.apart = Infinity
    if (this.consulted) this.refreshed()
    this.consulted = false
    this.wake()
  }

  private readonly restart = (): void => {
    this.phase = 'resting'
    this.changed = this.stale = true
    this.wake()
  }
}
