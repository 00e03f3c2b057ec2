// Asks a listener's searches for the ways round to one voice, and keeps the strongest few that differ.
import { vec3 } from 'gl-matrix'
import { energyToDb, newBands } from '../src/acoustics/bands.js'
import { newPoint, type Point } from '../src/point.js'
import { MAX_ROUTES } from '../src/propagation/field.js'
import { Path } from '../src/propagation/path.js'
import { withMargin } from '../src/propagation/reach.js'
import type { Route } from '../src/propagation/route.js'
import type { Ear } from './state/ear.js'
import type { Measurement } from './state/measurement.js'
import type { Physics } from './state/physics.js'
import { PENDING, type Search, type Target } from './tiers/search.js'

/** The strongest route of the voice last measured exactly, listener first; empty if it has none. */
export const strongestPath = new Path()

/** Two routes that leave the listener within about 6° of each other, or by corners this close, are heard as one. */
const SAME_WAY_COSINE = 0.9945
const SAME_CORNER = 0.45

/** An exact field's length replaces the taut one if they are this close: the difference is the corners' clearance. */
const CLEARANCE_PER_CORNER = 0.04

const path = new Path()
const lossDb = newBands(), one = newPoint(), other = newPoint()

/** Lower is stronger. Each route in the running has already paid for a bend, so length and portals decide. */
const weakness = (route: Route, ear: Point, voice: Point): number => 2 * energyToDb(route.length(ear, voice)) + route.lossDb(lossDb)[0]

/**
 * The tier's own search treats portals as air, so it finds the shortest route, which pays for the portals that it passes.
 * If one of those is shut, a second search that avoids shut portals may have a longer way that is stronger. The portal
 * graph adds the mixed cases. While any of them is pending, routes from before stay unless a new one is found.
 */
export function findRoutes(physics: Physics, ear: Ear, target: Target, exact: boolean, out: Measurement): void {
  const { open, shut, portals } = ear.searches
  const held = out.count
  out.count = strongestPath.count = 0
  if (exact) {
    if (open) addPaths(physics, open, ear, target, out)
    if (shut && (out.count === 0 ? !out.blocked : passesShutPortal(out))) addPaths(physics, shut, ear, target, out)
    if (portals) addPaths(physics, portals, ear, target, out)
  } else {
    const avoiding = shut ?? open
    if (avoiding) addEstimate(avoiding, ear, target, out)
    if (portals && (shut || !open)) addEstimate(portals, ear, target, out)
  }
  // An old route that the search would have found by now is gone, as when a door shuts.
  const ruledOut = (open ?? portals)?.ruledOut ?? 0
  if (out.pending && out.count === 0 && held > 0 && withMargin(out.routes[0].length(ear.stand.point, target.point)) > ruledOut) out.count = held
}

function passesShutPortal({ routes, count }: Measurement): boolean {
  for (let i = 0; i < count; i++) for (const portal of routes[i].portals) if (portal.shut) return true
  return false
}

function addEstimate(search: Search, { stand }: Ear, target: Target, out: Measurement): void {
  const length = search.estimate(stand.point, target)
  if (length === PENDING) out.pending = true
  else if (length < Infinity) out.routes[out.count++].setEstimate(length - vec3.distance(stand.point, target.point), search.field!.lossDb)
}

function addPaths({ rays, tautener }: Physics, search: Search, { stand }: Ear, target: Target, out: Measurement): void {
  const length = search.estimate(stand.point, target)
  if (length === PENDING) out.pending = true
  if (length === PENDING || length === Infinity) return
  const { exact, origin } = search.field!
  for (let i = 0; i < MAX_ROUTES; i++) {
    if (!search.trace(stand.point, target.point, tautener, path)) {
      if (i === 0 && search.unsure) out.pending = true
      return
    }
    // With no corner it is the straight line, through a portal, and the rays have accounted for that.
    if (path.count === 2) continue
    const route = out.routes[MAX_ROUTES]
    route.setPath(path, rays)
    const slack = route.length(stand.point, target.point) - length
    if (i === 0 && exact && vec3.exactEquals(origin, stand.point) && slack > 0 && slack < CLEARANCE_PER_CORNER * path.count) route.inner -= slack
    keep(out, stand.point, target.point)
  }
}

/** Moves the route on trial into use: in place of a weaker one that goes the same way, in a free place, or in place of the weakest. */
function keep(out: Measurement, ear: Point, voice: Point): void {
  const { routes } = out
  const route = routes[MAX_ROUTES]
  const own = weakness(route, ear, voice)
  let place = out.count, weakest = 0, strongest = Infinity
  route.direction(ear, one)
  for (let i = 0; i < out.count; i++) {
    routes[i].direction(ear, other)
    if (vec3.dot(one, other) > SAME_WAY_COSINE || vec3.distance(route.first, routes[i].first) < SAME_CORNER) place = i
    if (weakness(routes[i], ear, voice) > weakness(routes[weakest], ear, voice)) weakest = i
    strongest = Math.min(strongest, weakness(routes[i], ear, voice))
  }
  if (place === MAX_ROUTES) place = weakest
  if (place === out.count) out.count++
  else if (own >= weakness(routes[place], ear, voice)) return
  routes[MAX_ROUTES] = routes[place]
  routes[place] = route
  if (own < strongest) strongestPath.copy(path)
}
