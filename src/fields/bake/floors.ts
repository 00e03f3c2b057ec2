// Where a listener can stand over a point of a sound map, and what it can see from there.
import { vec3 } from 'gl-matrix'
import { DOWN, newPoint, type Point } from '../../core/point.js'
import { Depenetration } from '../../geometry/placement/depenetration.js'
import type { Rays } from '../../geometry/rays.js'
import type { Solid } from '../../geometry/solid.js'
import { PARTS } from '../format/map.js'

/** A surface whose unit normal rises less than this is a wall. */
const STEEPEST = 0.4

/** How far a ray starts off a surface that it has just met. */
const CLEAR = 0.02

/** Surfaces this close together are one floor. */
const SAME_FLOOR = 0.1

const MOST_SURFACES = 256

const ALL_PARTS = 2 ** (PARTS * PARTS) - 1

const from = newPoint(), to = newPoint()
const depenetration = new Depenetration()

/**
 * The height of a listener's head over each floor between two heights, the lowest first. A floor is any surface that is level enough
 * and has room for the listener over it. Null if there is no surface at all.
 */
export function earsOver(rays: Rays, x: number, z: number, bottom: number, top: number, earHeight: number): number[] | null {
  const floors: number[] = [], { segment } = rays
  let met = false
  function cross(solid: Solid): boolean {
    if (!segment.crossesBox(solid, 0)) return false
    met ||= solid.isBox
    if (solid.isBox) floors.push(top - segment.enter)
    for (let height = top, left = solid.isBox ? 0 : MOST_SURFACES; left > 0 && height > bottom; left--) {
      const distance = solid.caster.castForSurface(vec3.set(from, x, height, z) as Point, DOWN, height - bottom)
      if (distance < 0) break
      met = true
      // An open mesh may be wound either way, so its floors cannot be told from its ceilings but by the room over them.
      if (Math.abs(solid.caster.normal[1]) > STEEPEST) floors.push(height - distance)
      height -= distance + CLEAR
    }
    return false
  }
  rays.heedAll()
  segment.set([x, top, z], [x, bottom, z])
  rays.eachNear(cross)
  return !met ? null : floors.sort((a, b) => a - b)
    .filter((floor, i) => !(floors[i + 1] - floor < SAME_FLOOR))
    .filter((floor) => !rays.blocked(vec3.set(from, x, floor + CLEAR, z) as Point, vec3.set(to, x, floor + earHeight, z) as Point))
    .map((floor) => floor + earHeight)
}

/**
 * Fills in, for each of the four cells that meet at a listening point, the parts that a wall or a shut door hides from it. The point is
 * corner `i` of cell `i`. `swapped` says that the map's x is the world's z. False if it sees none: it is inside something.
 */
export function findHidden(rays: Rays, ear: Point, cellSize: number, swapped: boolean, out: number[]): boolean {
  const reach = Math.SQRT2 * cellSize
  out.fill(0)
  rays.heedAll()
  depenetration.find(rays, ear, reach, ear)
  // The lattice point is no listener, so a prop that it lies in hides the cells from it.
  if (depenetration.own.count) depenetration.clearance = 0
  rays.heedAll()
  rays.shutPortals = true
  const nearDoor = rays.scene.portals.alongSegment(ear, ear, reach, () => true)
  for (let corner = 0; corner < 4 && (depenetration.clearance < reach || nearDoor); corner++) {
    for (let part = 0; part < PARTS * PARTS; part++) {
      vec3.copy(to, ear)
      to[swapped ? 2 : 0] += cellSize * (((part % PARTS) + 0.5) / PARTS - (corner & 1))
      to[swapped ? 0 : 2] += cellSize * ((Math.floor(part / PARTS) + 0.5) / PARTS - (corner >> 1))
      if (rays.blocked(ear, to)) out[corner] |= 1 << part
    }
  }
  rays.shutPortals = false
  return out.some((mask) => mask !== ALL_PARTS)
}
