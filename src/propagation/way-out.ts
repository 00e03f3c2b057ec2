// A voice in a building that is beyond the listener's fields has no route from them, and rays find no doorway. But the search round the
// voice has found its way out into the open, and rays can go on from there.
import { vec3 } from 'gl-matrix'
import type { Point } from '../core/point.js'
import { type RimSearch, SIDES } from './direct/rim-search.js'
import { addRoute, type Tools } from './find-routes.js'
import type { Measurement } from './measurement.js'
import { Path } from './pathing/path.js'
import type { Receiver } from './receiver.js'

const path = new Path()

/** With `exact` false, the route is an estimate. */
export function addWayOut(tools: Tools, rim: RimSearch, receiver: Receiver, voice: Point, exact: boolean, out: Measurement): void {
  const { searches: { shut, open }, depenetration: { point: origin } } = receiver, way = (shut ?? open)?.near.heavy.wayOutFrom(voice)
  if (!way) return
  const [exit] = way.points, isHidden = tools.rays.sealed(origin, exit)
  if (isHidden) rim.begin(origin, exit, Infinity)
  if (!exact) {
    const length = vec3.distance(origin, exit) + (isHidden ? rim.estimate() : 0) + way.length() + vec3.distance(way.last, voice)
    if (length < Infinity) out.routes[out.count++].setEstimate(length - vec3.distance(origin, voice), undefined)
    return
  }
  for (let side = 0; side < (isHidden ? SIDES : 1); side++) {
    if (isHidden && !rim.trace(side, Infinity)) continue
    path.count = 0
    if (isHidden) path.copy(rim.path, rim.path.count - 1)
    else path.push(origin)
    for (let i = 0; i < way.count; i++) path.push(way.points[i], way.edges[i])
    path.push(voice)
    if (tools.stringPuller.pull(path) && path.count > 2) return addRoute(tools, path, origin, voice, out)
  }
}
