// Asks a receiver's searches for the routes to one voice, and keeps the strongest few that differ.
import { vec3 } from 'gl-matrix'
import { sideOf } from '../acoustics/model.js'
import { SMALL_OBSTACLE_DETOUR } from '../acoustics/tuning.js'
import { newPoint, type Point } from '../core/point.js'
import type { PortalShape } from '../geometry/portal-shape.js'
import type { Rays } from '../geometry/rays.js'
import { type RimSearch, SIDES } from './direct/rim-search.js'
import { passesSlit } from './direct/slits.js'
import type { Measurement } from './measurement.js'
import type { FewestDoors } from './pathing/search/fewest-doors.js'
import type { KnownRoutes } from './pathing/known-routes.js'
import { MAX_ROUTES } from './pathing/path-field.js'
import { Path } from './pathing/path.js'
import type { Route } from './pathing/route.js'
import { withMargin } from './pathing/search/reach.js'
import { PENDING, type RouteReader, type Target } from './pathing/search/route-reader.js'
import type { StringPuller } from './pathing/string-puller.js'
import { MOST_REFITS, REFIT_METRES, REFIT_SHARE, SHORTER_WAY } from './pathing/tuning.js'
import type { Receiver } from './receiver.js'

/** What routes are traced with. */
export interface Tools {
  readonly rays: Rays
  readonly stringPuller: StringPuller
  readonly knownRoutes: KnownRoutes
  fewestDoorsOf(receiver: Receiver): FewestDoors
}

/** Two routes that leave the listener within about 6° of each other, or by corners this close, are one if on the same side. */
const SAME_WAY_COSINE = 0.9945
const SAME_CORNER = 0.45

/** An exact field's length replaces the taut one if they are this close: the difference is the corners' clearance. */
const CLEARANCE_PER_CORNER = 0.04

/** Metres along a route between the two sides of a gap, if they face each other, and if they are staggered. */
const FACING = 0.3
const STAGGERED = 2

/** Metres. */
const HARDLY_LONGER = 0.2

const path = new Path(), shortest = new Path()
const refitted = Array.from({ length: MAX_ROUTES }, () => new Path())
const pastDoors: Target = { point: newPoint(), radius: 0, limit: NaN }
const crossed: PortalShape[] = []
const one = newPoint(), other = newPoint(), straight = newPoint(), ownSide = newPoint()

/**
 * The tier's own search treats portals as air, so it finds the shortest route, which pays for the portals that it passes.
 * If one of those is shut, a second search that avoids shut portals may have a longer way that is stronger. A third
 * search and the portal graph add the mixed cases. While any of them is pending, routes from before stay unless a new one is found.
 */
export function findRoutes(tools: Tools, receiver: Receiver, target: Target, exact: boolean, out: Measurement): void {
  const { open, shut, portals } = receiver.searches
  const held = out.count
  // While the doors are chosen afresh, the only other route would be the shortest, through all of them.
  if (out.pastDoors && held > 0 && shut && receiver.fewestDoors?.choosing) return void (out.pending = true)
  out.count = 0
  out.pastDoors = false
  if (exact) {
    tools.knownRoutes.begin(out.routes, held)
    shortest.count = 0
    if (open) addPaths(tools, open.routes, receiver, target, out)
    const passed = shut ? shutPortalsOn(tools, shortest) : 0
    if (shut && passed > 0) addPaths(tools, shut.routes, receiver, target, out)
    if (passed > 1 && !out.pending && !out.hasOpenRoute) addFewestDoors(tools, receiver, target, out)
    if (portals) addPaths(tools, portals.routes, receiver, target, out)
    out.fieldExcess = fieldExcess(receiver, target, out)
  } else {
    const avoiding = shut ?? open
    if (avoiding) addEstimate(avoiding.routes, receiver, target, out)
    if (portals && (shut || !open)) addEstimate(portals.routes, receiver, target, out)
  }
  out.unanswered = out.pending && !out.hasOpenRoute
  // An old route that the search would have found by now is gone, as when a door shuts.
  const ruledOut = (open ?? portals)?.routes.ruledOut ?? 0
  if (!out.pending || out.count > 0 || held === 0 || (out.isOverdue && isCut(tools, out.routes[0]))) return
  if (withMargin(out.routes[0].length(receiver.depenetration.point, target.point)) > ruledOut) out.count = held
}

/** Its first leg does not count, since the listener may have gone far from where that began. */
function isCut({ rays }: Tools, { bends, path: { points, count } }: Route): boolean {
  for (let i = 2; bends && i < count; i++) if (rays.blocked(points[i - 1], points[i])) return true
  return false
}

/**
 * Fits the routes that a measurement holds to ends that have moved. False if they must be traced anew. Ends that have come to rest
 * get that too, so a final result does not depend on how they got there.
 */
export function refitRoutes({ rays, stringPuller }: Tools, receiver: Receiver, target: Target, out: Measurement): boolean {
  const { routes, count } = out, origin = receiver.depenetration.point, { point } = target
  if (count === 0 || !routes[0].bends) return false
  const moved = vec3.distance(origin, routes[0].path.points[0]) + vec3.distance(point, routes[0].path.last)
  // Only a trace drops a route that has fallen far behind another, so several routes are traced anew sooner than one.
  const most = (REFIT_METRES + REFIT_SHARE * routes[0].length(origin, point)) / count
  if (moved === 0 || out.drift + moved > most || out.refits === MOST_REFITS) return false
  if (fieldExcess(receiver, target, out) < out.fieldExcess - SHORTER_WAY) return false
  for (let i = 0; i < count; i++) if (!routes[i].bends || !stringPuller.refit(routes[i].path, origin, point, refitted[i])) return false
  for (let i = 0; i < count; i++) {
    const { clearance } = routes[i]
    routes[i].setPath(refitted[i], rays)
    routes[i].shorten(clearance)
  }
  out.drift += moved
  out.refits++
  return true
}

/**
 * Metres by which the latest field's way is longer than the shortest route held, both from the field's own origin. A field's error stays
 * much the same along one way, so this falls when the field has found another.
 */
function fieldExcess({ searches: { shut, open } }: Receiver, { point, radius }: Target, out: Measurement): number {
  const search = shut ?? open
  return search?.field ? search.routes.nearLength(point, radius) - out.openLength(search.field.origin, point) : NaN
}

function shutPortalsOn({ rays }: Tools, { points, count }: Path): number {
  crossed.length = 0
  rays.listPortalsOn(points, count, crossed)
  return crossed.reduce((sum, portal) => sum + +portal.shut, 0)
}

/** Where every route passes a shut portal and the shortest passes several, there may be a way round some of them. */
function addFewestDoors(tools: Tools, receiver: Receiver, target: Target, out: Measurement): void {
  const doors = tools.fewestDoorsOf(receiver)
  pastDoors.point = target.point
  pastDoors.radius = target.radius
  pastDoors.limit = doors.ask(shortest.length(), target.limit)
  out.pastDoors = pastDoors.limit > 0
  if (out.pastDoors) addPaths(tools, doors.search.routes, receiver, pastDoors, out)
  else out.pending = true
}

/** Adds the ways round what blocks the line that `rim` has begun on, which lie within `reach` metres of it. */
export function addRimRoutes(tools: Tools, rim: RimSearch, receiver: Point, voice: Point, reach: number, out: Measurement): void {
  vec3.normalize(straight, vec3.sub(straight, voice, receiver))
  dropSlits(tools, rim, vec3.distance(receiver, voice) + SMALL_OBSTACLE_DETOUR, reach, out)
  for (let side = 0; side < SIDES; side++)
    if (!hasShortRoute(rim.sides[side], receiver, voice, out) && rim.trace(side, reach)) addRoute(tools, rim.path, receiver, voice, out)
}

/**
 * A tier finds a slit between two crates only by luck, and little sound takes it. So where there is a wide way that is under
 * `longest` metres too, such routes are dropped. Much more sound passes two things that are staggered, as pillars in a hall often are,
 * so that route gives way only to one that is hardly longer.
 */
function dropSlits({ rays }: Tools, rim: RimSearch, longest: number, reach: number, out: Measurement): void {
  const { routes } = out
  let narrow = out.count, wide = Infinity
  for (let i = narrow - 1; i >= 0; i--) {
    const { bends, path } = routes[i], length = bends ? path.length() : Infinity
    if (length >= longest) continue
    // The first test moves all the corners to one side, which a route that winds among pillars fails however wide the gaps are.
    if (rim.isWide(path) || !passesSlit(rays, path, STAGGERED)) wide = Math.min(wide, length)
    else swap(routes, i, --narrow)
  }
  for (let side = 0; side < SIDES && narrow < out.count && wide >= longest; side++) if (rim.trace(side, reach)) wide = rim.path.length()
  for (let i = out.count - 1; i >= narrow && wide < longest; i--) {
    const { path } = routes[i]
    if (wide < path.length() + HARDLY_LONGER || passesSlit(rays, path, FACING)) swap(routes, i, --out.count)
  }
}

function swap(routes: Route[], one: number, other: number): void {
  const route = routes[one]
  routes[one] = routes[other]
  routes[other] = route
}

function hasShortRoute(side: Point, receiver: Point, voice: Point, { routes, count }: Measurement): boolean {
  for (let i = 0; i < count; i++) {
    if (routes[i].direction(receiver, one) && vec3.dot(sideOf(one, straight, one), side) > Math.SQRT1_2
      && routes[i].length(receiver, voice) < vec3.distance(receiver, voice) + SMALL_OBSTACLE_DETOUR) return true
  }
  return false
}

/** Offers a taut path that was found by other means. */
export function addRoute({ rays }: Tools, found: Path, receiver: Point, voice: Point, out: Measurement): void {
  path.copy(found)
  out.routes[MAX_ROUTES].setPath(path, rays)
  keep(out, receiver, voice)
}

function addEstimate(reader: RouteReader, { depenetration }: Receiver, target: Target, out: Measurement): void {
  const length = reader.estimate(depenetration.point, target)
  if (length === PENDING) out.pending = true
  else if (length < Infinity)
    out.routes[out.count++].setEstimate(length - vec3.distance(depenetration.point, target.point), reader.field!.lossDb)
}

function addPaths(
  { rays, knownRoutes }: Tools, reader: RouteReader, { depenetration, maxRoutes, neighbours }: Receiver, target: Target, out: Measurement,
): void {
  const length = reader.estimate(depenetration.point, target)
  if (length === PENDING) out.pending = true
  if (length === PENDING || length === Infinity) return
  const { exact, origin } = reader.field!
  for (let i = 0; i < maxRoutes; i++) {
    if (!reader.trace(depenetration.point, target.point, neighbours ?? knownRoutes, path)) {
      if (i === 0 && reader.mayMend) out.pending = true
      return
    }
    if (shortest.count === 0) shortest.copy(path)
    // With no corner it is the straight line, through a portal, and the rays have accounted for that.
    if (path.count === 2) continue
    const route = out.routes[MAX_ROUTES]
    route.setPath(path, rays)
    const slack = route.length(depenetration.point, target.point) - length
    if (i === 0 && exact && !reader.fromAfar && vec3.exactEquals(origin, depenetration.point) && slack > 0
      && slack < CLEARANCE_PER_CORNER * path.count)
      route.shorten(slack)
    keep(out, depenetration.point, target.point)
  }
}

/** Moves the route on trial into use: in place of a weaker one that goes the same way, in a free place, or in place of the weakest. */
function keep(out: Measurement, receiver: Point, voice: Point): void {
  const { routes } = out
  const route = routes[MAX_ROUTES]
  const own = route.weakness(receiver, voice)
  let place = out.count, weakest = 0
  route.direction(receiver, one)
  sideOf(one, vec3.normalize(straight, vec3.sub(straight, voice, receiver)) as Point, ownSide)
  for (let i = 0; i < out.count; i++) {
    routes[i].direction(receiver, other)
    const close = vec3.dot(one, other) > SAME_WAY_COSINE || vec3.distance(route.first, routes[i].first) < SAME_CORNER
    if (close && vec3.dot(ownSide, other) >= 0) place = i
    if (routes[i].weakness(receiver, voice) > routes[weakest].weakness(receiver, voice)) weakest = i
  }
  if (place === MAX_ROUTES) place = weakest
  if (place === out.count) out.count++
  else if (own >= routes[place].weakness(receiver, voice)) return
  routes[MAX_ROUTES] = routes[place]
  routes[place] = route
}
