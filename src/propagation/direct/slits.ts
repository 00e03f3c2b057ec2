// A slit is a gap beside something that a route turns at. Each corner has its own outer side, since a route among pillars turns both ways.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'
import type { Rays } from '../../geometry/rays.js'
import type { Path } from '../pathing/path.js'
import { NARROWEST_GAP } from './tuning.js'

const ahead = newPoint(), behind = newPoint(), outward = newPoint(), start = newPoint(), end = newPoint(), inner = newPoint()

/** Whether a taut route has less than `NARROWEST_GAP` of room beside what it turns at, or within `stagger` metres of that. */
export function passesSlit(rays: Rays, { points, count }: Path, stagger: number): boolean {
  for (let i = 1; i < count - 1; i++)
    for (let way = -1; way <= 1; way += 2) if (isNarrow(rays, points[i], points[i + way], points[i - way], stagger)) return true
  return false
}

/** Looks along the leg from a corner to `next`, for as far as the obstacle runs beside it. */
function isNarrow(rays: Rays, corner: Point, next: Point, previous: Point, stagger: number): boolean {
  const length = vec3.distance(corner, next)
  vec3.normalize(ahead, vec3.sub(ahead, next, corner))
  vec3.sub(behind, corner, previous)
  vec3.normalize(outward, vec3.scaleAndAdd(outward, behind, ahead, -vec3.dot(behind, ahead)))
  let along = NARROWEST_GAP
  for (; along < length; along *= 2) {
    vec3.scaleAndAdd(end, corner, ahead, along)
    if (!rays.blocked(end, vec3.scaleAndAdd(inner, end, outward, -NARROWEST_GAP) as Point)) break
  }
  vec3.scaleAndAdd(start, corner, outward, NARROWEST_GAP)
  vec3.scaleAndAdd(end, start, ahead, Math.min(along + stagger, length))
  return rays.blocked(corner, start) || rays.blocked(start, end)
}
