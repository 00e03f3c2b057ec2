// What a solid looks like where a line meets it.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point, UP } from '../core/point.js'
import { CAST_COST, type Rays, TOUCH } from './rays.js'
import type { Solid } from './solid.js'

/** How far along a rim its direction is tested. */
const RIM_STEP = 0.15

const spot = newPoint(), inFront = newPoint(), behind = newPoint(), lastResort = newPoint()

/** The axis of the box whose faces are nearest (`sign` 1) or farthest (−1) from the last hit. Leaves the hit in `spot`, locally. */
function boxAxis(rays: Rays, box: Solid, sign: number): number {
  box.toLocal(rays.segment.pointAt(rays.hitDistance, spot), spot)
  let found = 0
  for (let axis = 1; axis < 3; axis++) {
    if (sign * (box.half[axis] - Math.abs(spot[axis])) < sign * (box.half[found] - Math.abs(spot[found]))) found = axis
  }
  return found
}

/** The unit normal, facing the line, at the last `firstHit`. */
export function hitNormal(rays: Rays, out: Point): void {
  const { segment } = rays
  const solid = rays.hit!
  if (solid.isBox) {
    const axis = boxAxis(rays, solid, 1)
    vec3.scale(out, solid.axis(axis, out), spot[axis] < 0 ? -1 : 1)
    return
  }
  rays.spent += CAST_COST
  const distance = rays.casterOf(solid).castForSurface(segment.pointAt(-TOUCH, spot), segment.direction, segment.length + 2 * TOUCH)
  if (distance < 0) vec3.negate(out, segment.direction)
  else vec3.copy(out, solid.caster.normal)
}

/**
 * The direction of the edge beside the last `firstHit`, on a wall too thin to show two faces that meet. It is level or
 * upright if the wall goes on both ways in that direction. Failing that a box names it, or it is taken square to the line.
 */
export function hitEdge(rays: Rays, normal: Point, out: Point): void {
  const solid = rays.hit!
  if (solid.isBox) solid.axis(boxAxis(rays, solid, -1), lastResort)
  else vec3.normalize(lastResort, vec3.cross(lastResort, normal, rays.segment.direction))
  rays.segment.pointAt(rays.hitDistance, spot)
  if (vec3.squaredLength(vec3.cross(out, normal, UP)) < 1e-4) solid.axis(0, out)
  for (let turn = 0; turn < 2; turn++, vec3.cross(out, normal, out)) {
    vec3.normalize(out, out)
    if (goesOn(rays, normal, out, RIM_STEP) && goesOn(rays, normal, out, -RIM_STEP)) return
  }
  vec3.copy(out, lastResort)
}

function goesOn(rays: Rays, normal: Point, way: Point, step: number): boolean {
  vec3.scaleAndAdd(inFront, vec3.scaleAndAdd(behind, spot, way, step), normal, RIM_STEP / 4)
  return rays.blocked(inFront, vec3.scaleAndAdd(behind, behind, normal, -RIM_STEP / 4) as Point)
}
