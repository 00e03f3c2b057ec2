import { vec3 } from 'gl-matrix'
import { type Bounds, boundsAround, boundsOverlap, emptyBounds, newPoint, type Point } from '../../../core/point.js'
import type { Rays } from '../../../geometry/rays.js'
import type { PathField } from '../path-field.js'
import type { Effort, Solver, SolverSignals } from '../solver.js'
import { CATCH_UP_SECONDS, FAR_BEHIND, JOIN_REACH, LATE_SECONDS, LEAST_INTERVAL_SECONDS, STRIDE } from '../tuning.js'
import { RUSH, SolverBudget, type WorkBudget } from '../work-budget.js'
import { AskedSpace } from './asked-space.js'
import { HeavySearches } from './heavy-searches.js'
import { Reach } from './reach.js'

/** A solve is given up early if it goes this many times as far as would let it keep up with the origin. */
const HOPELESS = 1.5

/** Turns one frame's effort into frames of urgent work, to measure a solve's cost. A frame of settling counts as none. */
const WORK = new SolverBudget(1 / 8, 1, 0)

/** What a near field needs of the search that it is part of. */
export interface NearFieldHost {
  /** Metres that the next solve must go, whatever voices have asked for. */
  leastNearReach(): number
  /** Whether a standing field has the routes that the near one leaves out. */
  readonly isBacked: boolean
  /** Something that was waited for has come, and that may be a new field. */
  wake(): void
  published(): void
}

/** The field that follows an origin closely. It decides when to solve again, how far to go and how hard to work. */
export class NearField {
  field: PathField | null = null
  /** The geometry of `field` stops short of its reach. */
  capped = false
  solving = false
  /** A change or a voice calls for the next solve. Otherwise a solve only follows the origin. */
  needed = true
  /** Counts the fields that a change or a voice called for. */
  revision = 0
  /** How long the last solve took by the clock, from its start to its field. Only `auto` reads it. */
  solveMs = 0
  /** The effort with which the next frame's work is hurried, since a sound is held back until the field comes; or 0. */
  rushed = 0
  /** The origin has jumped, and no field has come from where it landed. */
  jumped = false
  settling = false
  readonly solver: Solver
  readonly reach = new Reach()
  readonly heavy: HeavySearches
  readonly asked = new AskedSpace()
  private startedAt = NaN
  /** The solve under way was `needed`, or a voice has since come to wait for it. */
  private urgent = false
  /** The origin has moved, or the field should grow, but no voice waits for that. */
  private behind = true
  private growing = false
  private firstReach = 0
  /** What the solve under way is worth so far. */
  private work = 0
  /** Where the last solve was begun from, finished or not; and the space that it can reach. */
  private origin: Point = [NaN, NaN, NaN]
  /** Where the origin is now. */
  private readonly lastSeen = newPoint()
  private readonly range = emptyBounds()
  private sinceSolve = Infinity

  constructor(
    rays: Rays, private readonly workBudget: WorkBudget, createSolver: (signals: SolverSignals) => Solver,
    private readonly host: NearFieldHost,
  ) {
    this.heavy = new HeavySearches(rays)
    this.solver = createSolver({ wake: () => host.wake(), restart: () => this.restart() })
  }

  /** Whether the field may be out of date in a way that matters. */
  get unsure(): boolean {
    return this.needed || (this.solving && this.urgent)
  }

  /** Whether a solve is under way or is to come. */
  get working(): boolean {
    return this.solving || this.needed || this.behind
  }

  /** How long the solve under way is taking, going by the last one until it has taken longer. Only `auto` reads it. */
  get lateMs(): number {
    return this.solving ? Math.max(this.solveMs, performance.now() - this.startedAt) : 0
  }

  /** Does one frame's work. True if any was done on this thread. */
  update(origin: Point, dt: number, settling: boolean): boolean {
    const { solver, workBudget } = this
    this.sinceSolve += dt
    this.settling = settling
    if (!settling) this.asked.tick()
    if (!this.needed && !this.solving) this.heavy.upToDate()
    const moved = vec3.distance(vec3.copy(this.lastSeen, origin), this.origin)
    if (this.jumped && moved > 0) this.land(moved)
    if (this.solving) this.reach.watch(this.work, this.field?.reach ?? 0)
    const light = settling ? Infinity : Math.min(this.reach.step, this.heavy.lightFirst || this.jumped ? this.reach.light : Infinity)
    if (this.solving && !this.jumped) this.reach.keepUp(moved, this.work)
    const outrun = moved > FAR_BEHIND && this.reach.isOutrun(moved > JOIN_REACH ? 1 : HOPELESS)
    if (this.reach.latest > light || outrun) this.cancel()
    this.behind = moved !== 0 || (this.growing && this.reach.outgrown)
    const { unsure } = this, wait = this.needed || moved > STRIDE ? LEAST_INTERVAL_SECONDS : CATCH_UP_SECONDS
    this.jumped &&= unsure
    this.rushed = !unsure ? 0 : this.jumped ? RUSH : this.rushed
    const interval = settling || dt === 0 || this.rushed ? 0 : wait * workBudget.slowdown
    const lagging = this.field !== null
      && (vec3.distance(origin, this.field.origin) > FAR_BEHIND || (this.solving && this.sinceSolve > LATE_SECONDS))
    const begins = (this.needed || this.behind) && !this.solving && this.sinceSolve >= interval
    if (begins) {
      const reach = this.nextReach(light)
      this.heavy.preparing()
      if (solver.prepare(origin, reach, this.asked.bounds, this.grant(unsure, lagging))) this.start([...origin], reach)
    }
    const busy = (begins || this.solving) && !solver.waiting
    if (this.solving) {
      const effort = this.grant(unsure, lagging)
      this.work += WORK.at(effort)
      solver.advance(effort)
    }
    if (!this.solving && (settling || !begins)) workBudget.rest(solver, settling, false)
    return busy
  }

  /** The origin has jumped, so the next field is hurried. With no field there is nothing to put right. */
  jump(): void {
    this.jumped = this.field !== null
  }

  /** The origin has gone elsewhere to serve these places, which are up to `direct` metres away. What was under way is given up. */
  aim(goals: Point[], direct: number, limit: number, waitedFor: boolean): void {
    this.reach.aim(direct, limit)
    this.firstReach = 0
    this.solver.goals = goals
    this.cancel()
    this.needed = true
    this.urgent = waitedFor
  }

  /** A voice waits for the solve under way, or with `another`, for the one after it. */
  demand(another: boolean): void {
    this.needed ||= another
    this.urgent = true
  }

  /** A voice has been answered by the standing field, so this one should grow to take it in: at once if that answer is `stale`. */
  grow(stale: boolean): void {
    this.growing = true
    this.behind ||= this.reach.outgrown
    this.needed ||= stale && this.reach.outgrown
  }

  noteChange(bounds: Bounds): void {
    this.heavy.changed(bounds, this.reach.light)
    if (boundsOverlap(bounds, this.range)) this.needed = true
  }

  /** After a jump, the last solve to begin is from `moved` metres off. */
  private land(moved: number): void {
    if (moved > FAR_BEHIND) this.cancel()
    this.needed ||= !this.solving || moved > FAR_BEHIND
  }

  private cancel(): void {
    if (!this.solving || !this.solver.cancel?.()) return
    this.heavy.cancelled()
    this.restart()
  }

  private grant(unsure: boolean, lagging: boolean): Effort {
    return this.rushed ? this.workBudget.rush(this.settling, this.rushed) : this.workBudget.grant(this.settling, unsure, lagging)
  }

  private nextReach(light: number): number {
    const wanted = Math.max(this.reach.wanted, this.host.leastNearReach())
    if (this.settling) return wanted
    // The first field does not wait for all the space that voices have asked for since it was begun, unless a sound waits for that.
    return Math.min(this.field || this.rushed ? wanted : (this.firstReach ||= wanted), light, this.reach.most)
  }

  private start(origin: Point, reach: number): void {
    this.origin = origin
    boundsAround(origin, reach + 1, this.range)
    this.asked.begun()
    this.urgent = this.needed
    this.needed = this.behind = this.growing = false
    this.sinceSolve = 0
    this.solving = true
    this.startedAt = performance.now()
    this.work = 0
    this.reach.begun(reach)
    this.heavy.begun()
    this.solver.start(origin, reach, this.publish)
  }

  private readonly publish = (field: PathField): void => {
    this.field = field
    this.revision += Number(this.urgent)
    this.asked.finished()
    this.capped = this.solver.capped ?? false
    this.solveMs = performance.now() - this.startedAt
    this.reach.finished(this.work, this.host.isBacked && !this.settling)
    this.heavy.finished(this.reach.heavy ? this.work : 0)
    this.solving = false
    this.jumped &&= vec3.distance(field.origin, this.lastSeen) > FAR_BEHIND
    this.host.published()
  }

  private restart(): void {
    this.solving = false
    this.needed = true
    this.host.wake()
  }
}
