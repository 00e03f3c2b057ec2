// Finds what lies between a receiver and a voice. Rays give occlusion and transmission, and the receiver's searches give the routes
// round. Listeners, hearers and sound maps all measure through it.
import { vec3 } from 'gl-matrix'
import { isOutOfMemory } from '../core/out-of-memory.js'
import { newPoint, type Point, UP } from '../core/point.js'
import { Depenetration } from '../geometry/placement/depenetration.js'
import type { PortalShape } from '../geometry/portal-shape.js'
import type { Rays } from '../geometry/rays.js'
import type { Solid } from '../geometry/solid.js'
import { scanFence } from './direct/fence.js'
import { Occlusion, SPOKE_SHARE } from './direct/occlusion.js'
import { RimSearch } from './direct/rim-search.js'
import { MOST_FENCES, NEGLIGIBLE_DETOUR, ROOF_HEIGHTS, SMALL_OBSTACLE_REACH } from './direct/tuning.js'
import { addRimRoutes, findRoutes, refitRoutes } from './find-routes.js'
import { isShut, type Measurement, type Subject } from './measurement.js'
import { FewestDoors } from './pathing/search/fewest-doors.js'
import { KnownRoutes } from './pathing/known-routes.js'
import { MAX_ROUTES } from './pathing/path-field.js'
import { PortalNodes } from './pathing/portals/portal-nodes.js'
import { PortalSolver } from './pathing/portals/portal-solver.js'
import type { Target } from './pathing/search/route-reader.js'
import { Search } from './pathing/search/search.js'
import type { Solver, SolverFactory, SolverRole, SolverSignals } from './pathing/solver.js'
import { StringPuller } from './pathing/string-puller.js'
import { WorkBudget } from './pathing/work-budget.js'
import { addWayOut } from './way-out.js'
import { type Receiver, type SearchConditions, SECTORS, type WaveCorrection } from './receiver.js'

export const enum Detail {
  /** One ray, and the tier's estimate of the route. */
  Rough,
  /** If that ray is blocked, partial occlusion as well: a voice just behind an edge is far louder than one ray says. */
  Fair,
  /** Partial occlusion, and routes that are pulled taut. */
  Exact,
}

/** The part of a tier that finds routes. A tier with no search of its own has neither function. */
export interface PathingTier extends SolverFactory {
  createCorrection?(receiver: Receiver, finder: PathFinder): WaveCorrection
}

/** Gives the geometry that belongs to a body, which never blocks that body's own sound. */
export interface Bodies {
  solidOf(row: number): Solid | null | undefined
  portalOf(row: number): PortalShape | null | undefined
}

const underRoof = newPoint(), overRoof = newPoint()

/** Makes rays pass through the receiver's own body, and returns the point that they start from. */
export function lookFrom(rays: Rays, bodies: Bodies, receiver: Receiver): Point {
  const { depenetration, pose } = receiver
  rays.heedAll()
  rays.ignore(bodies.solidOf(pose.row))
  if (receiver.follow) rays.ignore(bodies.solidOf(receiver.follow))
  if (receiver.moved) depenetration.find(rays, pose.position, pose.radius / SPOKE_SHARE, depenetration.point)
  receiver.moved = false
  depenetration.own.letThrough(rays)
  return depenetration.point
}

export class PathFinder {
  readonly stringPuller: StringPuller
  readonly knownRoutes: KnownRoutes
  private readonly occlusion: Occlusion
  private readonly rim: RimSearch
  private readonly portalNodes = new PortalNodes()
  private readonly farEnd = new Depenetration()
  private readonly target: Target = { point: this.farEnd.point, radius: NaN, limit: NaN }

  constructor(
    readonly rays: Rays,
    readonly bodies: Bodies,
    readonly onOutOfMemory: (error: unknown, tier: PathingTier) => void,
    readonly workBudget = new WorkBudget(),
  ) {
    this.stringPuller = new StringPuller(rays)
    this.knownRoutes = new KnownRoutes(rays, this.stringPuller)
    this.occlusion = new Occlusion(rays)
    this.rim = new RimSearch(rays, this.stringPuller)
  }

  /** The point in air that the last subject was measured at. */
  get farPoint(): Point {
    return this.farEnd.point
  }

  lookFrom(receiver: Receiver): Point {
    return lookFrom(this.rays, this.bodies, receiver)
  }

  /** Casts one ray from the receiver to a point. Unlike a measurement, it is blocked by the body at that point too. */
  sees(receiver: Receiver, point: Point): boolean {
    const { rays } = this, { blockers } = receiver, origin = this.lookFrom(receiver), { spent } = rays
    const x = point[0] - origin[0], z = point[2] - origin[2], turn = x / (Math.abs(x) + Math.abs(z) || 1)
    const sector = (SECTORS * (z < 0 ? 1 + turn : 3 - turn)) >> 2
    rays.hit = blockers[sector] ?? null
    const blocked = rays.blocked(origin, point)
    // Only a box is tried first, and a mesh would be kept here after the game has dropped it.
    blockers[sector] = rays.hit?.isBox ? rays.hit : null
    rays.spent = Math.max(rays.spent, spent + 1)
    return !blocked
  }

  /** Gives a receiver the searches that the tier and the portals call for. */
  provide(receiver: Receiver, tier: SolverFactory, { portals }: SearchConditions): void {
    const { rays } = this, { searches } = receiver
    if (portals.anyNear)
      searches.portals ??= new Search(rays, this.workBudget, false, () => new PortalSolver(rays, this.portalNodes), receiver.onField)
    else if (searches.portals) receiver.dropPortals()
    if (!tier.createSolver) return
    receiver.tier = tier
    searches.open ??= this.createTierSearch(receiver, tier, false)
    searches.shut = portals.anyShut ? (receiver.avoiding ??= this.createTierSearch(receiver, tier, true)) : null
  }

  /** Does one frame's work on each of the searches that `provide` gives. */
  search(receiver: Receiver, tier: PathingTier, conditions: SearchConditions, dt: number): void {
    const { rays } = this, { searches } = receiver, { portals, settling } = conditions
    try {
      this.provide(receiver, tier, conditions)
      if (portals.swung) searches.portals?.invalidate()
      const origin = this.lookFrom(receiver)
      searches.portals?.solve(origin, dt, settling)
      if (!tier.createSolver || !searches.open) return
      searches.open.earshot = receiver.earshot
      searches.open.solve(origin, dt, settling)
      if (searches.shut) {
        searches.shut.earshot = receiver.earshot
        searches.shut.solve(origin, dt, settling)
        receiver.fewestDoors?.solve(origin, dt, settling)
      }
      if (receiver.maxRoutes > 1) (receiver.correction ??= tier.createCorrection?.(receiver, this) ?? null)?.update(conditions, dt)
    } catch (error) {
      if (!isOutOfMemory(error)) throw error
      rays.shutPortals = false
      rays.passed.length = 0
      rays.widen()
      this.onOutOfMemory(error, tier)
    }
  }

  /** Finds a point in air for each end, and makes rays pass through the bodies of both. Returns the receiver's. */
  placeEnds(receiver: Receiver, subject: Subject, radius: number): Point {
    const { rays, farEnd, target } = this, origin = this.lookFrom(receiver)
    target.radius = 0
    this.passThroughBody(subject.row)
    this.passThroughBody(subject.follow)
    farEnd.find(rays, subject.position, radius / SPOKE_SHARE, origin)
    target.radius = Math.max(target.radius, farEnd.own.radius)
    if (farEnd.buriedIn === receiver.depenetration.buriedIn) rays.ignore(farEnd.buriedIn)
    return origin
  }

  /** No route longer than `limit` metres is searched for. While the tier has yet to answer, `out` keeps its old routes. */
  measure(receiver: Receiver, subject: Subject, detail: Detail, limit: number, out: Measurement): void {
    const { rays, occlusion, farEnd, target } = this
    const exact = detail === Detail.Exact, radius = detail !== Detail.Rough && subject.size > 0 ? subject.size / 2 : 0
    const origin = this.placeEnds(receiver, subject, radius)
    const mayRefit = out.mayRefit && !out.pending
    out.clear()
    target.limit = limit
    occlusion.portalsThrough = out.portalsThrough
    occlusion.portalsInView = out.portalsInView
    if (exact || (detail === Detail.Fair && rays.blocked(origin, farEnd.point)))
      occlusion.measureSoft(receiver.depenetration, receiver.pose.radius, farEnd, radius)
    else occlusion.measureHard(origin, farEnd.point)
    out.obstruction = occlusion.obstruction
    out.blocked = occlusion.blocked
    vec3.copy(out.wallLossDb, occlusion.lossDb)
    if (occlusion.material && occlusion.wallCount <= MOST_FENCES) this.lookForFence(origin, out)
    const door = out.portalsInView.find(isShut)
    out.material = (occlusion.material ?? door?.material)?.id ?? 0
    const isNew = out.count === 0
    if (!(mayRefit && out.blocked && refitRoutes(this, receiver, target, out))) {
      out.refits = out.drift = 0
      if (out.blocked || door) findRoutes(this, receiver, target, exact, out)
      else out.count = 0
      if (out.blocked) this.goRound(receiver, origin, detail, out)
      if (out.blocked && out.pending && (exact || out.count === 0)) addWayOut(this, this.rim, receiver, farEnd.point, exact, out)
    }
    receiver.correction?.read(target, exact, isNew, out)
  }

  /** The fields' length of the shortest route that passes no shut portal, with no tracing. NaN if the receiver has no search. */
  openLength(receiver: Receiver, subject: Subject): number {
    const { shut, open, portals } = receiver.searches, origin = this.placeEnds(receiver, subject, 0)
    this.target.limit = Infinity
    return (shut ?? open ?? portals)?.routes.peek(origin, this.target) ?? NaN
  }

  /** Whether anything but its own body is above a voice. */
  isRoofed({ position, row, follow }: Subject): boolean {
    this.passThroughBody(row)
    this.passThroughBody(follow)
    vec3.scaleAndAdd(underRoof, position, UP, ROOF_HEIGHTS[0])
    return this.rays.blocked(underRoof, vec3.scaleAndAdd(overRoof, position, UP, ROOF_HEIGHTS[1]) as Point)
  }

  /** Sound passes a fence as a whole, whichever of its bars the rays happened to meet. */
  private lookForFence(origin: Point, out: Measurement): void {
    const { rays, occlusion, farEnd } = this
    out.fenced = rays.firstHit(occlusion.blockedFrom, occlusion.blockedTo) && scanFence(rays, origin, farEnd.point, out.fence)
    if (!out.fenced) return
    out.blocked = false
    out.obstruction = 1 - out.fence.openShare
    out.portalsThrough.length = out.portalsInView.length = 0
    rays.listPortals(origin, farEnd.point, out.portalsThrough)
    rays.listPortals(origin, farEnd.point, out.portalsInView)
  }

  /** Rays find the ways round one obstacle: a small one on every tier, and a large one where no search has an answer. */
  private goRound({ searches }: Receiver, origin: Point, detail: Detail, out: Measurement): void {
    const { rim, farEnd: { point } } = this
    if (searches.open && detail !== Detail.Exact && !(out.pending && out.count === 0)) return
    rim.begin(origin, point, this.occlusion.wallCount)
    if (detail !== Detail.Rough) {
      addRimRoutes(this, rim, origin, point, searches.open && !out.pending ? SMALL_OBSTACLE_REACH : Infinity, out)
      // No search can do much better than so short a way, so a sound need not wait for one.
      out.unanswered &&= out.openLength(origin, point) > vec3.distance(origin, point) + NEGLIGIBLE_DETOUR
      return
    }
    const detour = out.count < MAX_ROUTES ? rim.estimate() : Infinity
    if (detour < Infinity) out.routes[out.count++].setEstimate(detour, undefined)
  }

  private passThroughBody(row: number): void {
    if (row === 0) return
    this.passThrough(this.bodies.solidOf(row))
    this.rays.ignore(this.bodies.portalOf(row))
  }

  private passThrough(solid: Solid | null | undefined): void {
    if (!solid) return
    this.rays.ignore(solid)
    this.target.radius = Math.max(this.target.radius, vec3.length(solid.half))
  }

  /** It is made when a route first needs it. The receiver has a tier's searches. */
  fewestDoorsOf(receiver: Receiver): FewestDoors {
    return (receiver.fewestDoors ??=
      new FewestDoors(this.rays, (passed) => this.createTierSearch(receiver, receiver.tier!, true, passed), receiver.onField))
  }

  private createTierSearch(receiver: Receiver, tier: SolverFactory, shutPortals: boolean, passed?: PortalShape[]): Search {
    const createSolver = (signals: SolverSignals, role?: SolverRole): Solver =>
      tier.createSolver!(signals, shutPortals, { scout: receiver.maxRoutes === 1, passed, rays: this.rays, ...role })
    return new Search(this.rays, this.workBudget, shutPortals, createSolver, receiver.onField, passed)
  }
}
