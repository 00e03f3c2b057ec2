import { vec3 } from 'gl-matrix'
import type { Point } from '../../../core/point.js'
import type { PortalShape } from '../../../geometry/portal-shape.js'
import type { Rays } from '../../../geometry/rays.js'
import type { Solid } from '../../../geometry/solid.js'
import type { PathField } from '../path-field.js'
import type { Solver, SolverRole, SolverSignals } from '../solver.js'
import { SMALL_LEVEL } from '../tuning.js'
import type { WorkBudget } from '../work-budget.js'
import { NearField, type NearFieldHost } from './near-field.js'
import { PocketProbe } from './pocket-probe.js'
import { withMargin } from './reach.js'
import { type Fields, RouteReader } from './route-reader.js'
import { StandingField } from './standing-field.js'

/** While the near field works in every frame, a standing field may work in one in this many: if it serves, and if it does not. */
const STANDING_TURN = 4
const WANTING_TURN = 2

/**
 * Keeps one origin's routes up to date, on any tier. Its near field follows the origin closely, and goes as far as voices have lately
 * needed. Its standing field covers the rest of earshot. This class shares the work between the two, and `routes` reads them.
 */
export class Search implements Fields, NearFieldHost {
  /** Metres within which any voice must find its route ready. With 0, there is no standing field. */
  earshot = 0
  /** Metres that the near field always goes. */
  leastReach = 0
  readonly routes: RouteReader
  readonly near: NearField
  readonly pocket: PocketProbe
  standing: StandingField | null = null
  /** The standing field has work to do before a settled state is reached. */
  private standingDue = false
  /** A field has come since `aim` or `takeField`. It counts as current, or where something always moves, no field ever would. */
  private justSolved = false
  private joined = true
  private readonly sleepers: (() => void)[] = []

  constructor(
    private readonly rays: Rays,
    private readonly workBudget: WorkBudget,
    private readonly shutPortals: boolean,
    private readonly createSolver: (signals: SolverSignals, role?: SolverRole) => Solver,
    private readonly refreshed: () => void,
    /** With `shutPortals`: the shut portals that are air all the same. */
    private readonly passed: readonly PortalShape[] = [],
  ) {
    this.near = new NearField(rays, workBudget, createSolver, this)
    this.pocket = new PocketProbe(rays, createSolver, (point, shutIn, askedAt, wayOut) => {
      // A way out leads towards the origin, and would go round the wrong side once that had gone far.
      const lasts = wayOut ? vec3.distance(point, this.near.field!.origin) / 2 : Infinity
      this.near.heavy.note(point, shutIn ? Infinity : 0, askedAt, lasts, wayOut)
      refreshed()
    })
    this.routes = new RouteReader(rays, this)
    rays.scene.watchers.add(this.noteChange)
  }

  /** The near field's latest result. */
  get field(): PathField | null {
    return this.near.field
  }

  /** Goes up with each field that may have other routes than the last, for some better reason than that the origin has moved on. */
  get revision(): number {
    return this.near.revision + (this.standing?.revision ?? 0)
  }

  get isBacked(): boolean {
    return this.standing?.serves ?? false
  }

  /** Once a frame. */
  solve(origin: Point, dt: number, settling: boolean): void {
    const { near, pocket, workBudget } = this
    this.useRays()
    if (near.heavy.tick(origin, settling)) this.refreshed()
    const busy = near.update(origin, dt, settling)
    if (pocket.working)
      pocket.advance(origin, near.heavy.frame, near.rushed ? workBudget.rush(false, near.rushed) : workBudget.grant(false, true, false))
    this.keepStanding(origin, settling || !busy || near.heavy.frame % (this.isBacked ? STANDING_TURN : WANTING_TURN) === 0)
    near.rushed = 0
    this.releaseRays()
  }

  leastNearReach(): number {
    const { near } = this, small = this.inSmallLevel ? withMargin(this.earshot) : 0
    const coversForStanding = this.earshot > 0 && this.complete && !near.reach.heavy && !near.settling && !this.isBacked
    return Math.max(this.leastReach, small, coversForStanding ? near.field!.reach : 0)
  }

  /** Whether the near field leaves nothing for a standing one to add. */
  private get complete(): boolean {
    const { field, capped } = this.near
    return field !== null && !capped && (field.exhausted || field.reach >= withMargin(this.earshot))
  }

  /** The near field would cover most of such a level anyway, so it goes all the way, and saves keeping a second field. */
  private get inSmallLevel(): boolean {
    const { bounds } = this.rays.scene
    return this.earshot > 0 && Math.hypot(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]) < SMALL_LEVEL
  }

  private keepStanding(origin: Point, mayWork: boolean): void {
    const { near, field } = this, reach = withMargin(this.earshot)
    // It is also needed when the near field is about to shrink.
    const needed = field !== null && this.earshot > 0 && (!this.complete || (near.reach.wanted < field.reach && !this.inSmallLevel))
    if (needed) this.standing ??= new StandingField(this.rays, this.workBudget, this.createStandingSolver, this.wake, this.refreshed)
    const { standing } = this
    if (!standing || !field) return
    standing.join(field, !this.joined)
    this.joined = true
    if (needed || standing.working) standing.update(origin, reach, near.asked.bounds, near.settling, mayWork)
    standing.join(field, false)
    this.standingDue = standing.working || (needed && standing.isDue(origin, reach))
  }

  useRays(): void {
    this.rays.shutPortals = this.shutPortals
    for (let i = 0; i < this.passed.length; i++) this.rays.passed.push(this.passed[i])
  }

  releaseRays(): void {
    this.rays.shutPortals = false
    if (this.rays.passed.length) this.rays.passed.length = 0
  }

  /** Something that the solver reads has changed, and no solid has. */
  invalidate(): void {
    this.near.needed = true
  }

  /** Hurries the next field, if one is on its way, since a sound is held back until it comes. */
  rush(effort: number): void {
    this.near.rushed = Math.max(this.near.rushed, effort)
  }

  /** The origin has gone elsewhere to serve these places, which are up to `direct` metres away. What was under way is given up. */
  aim(goals: Point[], direct: number, limit: number, waitedFor: boolean): void {
    this.near.aim(goals, direct, limit, waitedFor)
    this.justSolved = false
  }

  /** A portal has joined or left those that are passed. */
  portalChanged(portal: PortalShape): void {
    this.near.solver.portalChanged?.(portal)
    this.invalidate()
  }

  /** Whether a field has come since the last call. */
  takeField(): boolean {
    const fresh = this.justSolved
    this.justSolved = false
    return fresh
  }

  /** Whether the field is from this point, and is as new as the geometry allows. */
  serves(origin: Point): boolean {
    const { field, needed, solving } = this.near
    return field !== null && (this.justSolved || !(needed || solving)) && vec3.exactEquals(origin, field.origin)
  }

  /** Whether its near field can get no further until a GPU or a worker answers. */
  get isStalled(): boolean {
    return this.near.solver.waiting
  }

  /** Null when the field is final. Else it resolves when another `solve` is worth calling. */
  working(): Promise<void> | null {
    const { working, solver } = this.near
    if (!working && !this.standingDue) return null
    return (working ? solver : this.standing!).waiting ? new Promise((resolve) => this.sleepers.push(resolve)) : Promise.resolve()
  }

  dispose(): void {
    this.rays.scene.watchers.delete(this.noteChange)
    this.near.solver.dispose()
    this.standing?.dispose()
    this.pocket.dispose()
    this.wake()
  }

  published(): void {
    this.justSolved = true
    this.joined = false
    this.refreshed()
    this.wake()
  }

  readonly wake = (): void => {
    for (const resolve of this.sleepers.splice(0)) resolve()
  }

  private readonly createStandingSolver = (signals: SolverSignals): Solver => this.createSolver(signals, { standing: true })

  private readonly noteChange = (solid: Solid): void => {
    // A portal that is still in place has only opened or shut.
    if (solid.isPortal && solid.tree && !this.shutPortals) return
    this.near.noteChange(solid.bounds)
    this.pocket.changed(solid.bounds)
    this.standing?.noteChange(solid.bounds)
  }
}
