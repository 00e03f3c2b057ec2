// How floors and ceilings move a route, and where it may not go.
import { isSky, isVoid } from '../../geometry/navmesh/piece.js'
import { FLOAT } from '../../geometry/navmesh/snap.js'
import { ALOFT, FAN_STRIDE, type Fans, FLAGS, HEIGHT, POLYGON, TAG_STRIDE } from './fans.js'
import { NONE, type Visit } from './visits.js'

/** Under open sky, a route that is lifted this far on to something this high does not come down its other side. */
export const HIGH_LIFT = 1
const HIGH_WALL = 2.5

/** The height at which a route passes a gate. Small misses are left to the tracing of the route. */
export const liftedTo = (y: number, floor: number, ceiling: number): number =>
  y < floor - FLOAT ? floor : y > ceiling + FLOAT ? ceiling : y

/** A turn is for going round something. Climbing on to a roof, or down under the ground, is not. */
export const leavesTheGround = (lift: number, floor: number, ceiling: number): boolean => (
  Math.abs(lift) > HIGH_LIFT && (isSky(ceiling) || isVoid(floor)))

/**
 * The flags of a fan once it has passed a gate at height `y`, or `NONE` if it may not. Nothing goes under the world or
 * over its buildings: every root would then reach every polygon.
 */
export function flagsBeyond(fans: Fans, fan: number, visit: Visit, gate: number, beyond: Visit, y: number): number {
  const flags = fans.tags[TAG_STRIDE * fan + FLAGS] & ALOFT, lift = y - fans.values[FAN_STRIDE * fan + HEIGHT]
  const target = visit.gates.targets[gate]
  const there = beyond.patch.someFloor(target), here = visit.patch.someFloor(fans.tags[TAG_STRIDE * fan + POLYGON])
  if (isVoid(there) && lift < -HIGH_LIFT) return NONE
  if (!isSky(there + beyond.patch.headrooms[target])) return 0
  if (flags) return here - there > HIGH_WALL ? NONE : flags
  return lift > HIGH_LIFT && there - here > HIGH_WALL && !isVoid(here) ? ALOFT : 0
}
