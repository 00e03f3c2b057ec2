import { type Material, NO_MATERIAL } from '../acoustics/materials.js'
import type { Point, Quaternion } from '../point.js'
import { convexSolid, flipped, placedPlane, type Plane, shifted } from './convex.js'
import { LEVEL, type Solid } from './solid.js'

const HALF_THICKNESS = 0.01

/** A thin slab on each side of a convex room. `sides` are in the room's own axes. */
export function roomWalls(
  sides: Plane[],
  position: Point,
  rotation: Quaternion,
  floor: Material,
  walls: Material,
  ceiling: Material,
): Solid[] {
  const placed = sides.map((side) => placedPlane(side, position, rotation))
  const outside = placed.map((side) => shifted(side, HALF_THICKNESS))
  return placed.flatMap((side) => {
    const material = side.normal[1] < -LEVEL ? floor : side.normal[1] > LEVEL ? ceiling : walls
    const slab =
      material.id === NO_MATERIAL ? null : convexSolid([...outside, shifted(flipped(side), HALF_THICKNESS)], material, position)
    if (slab) slab.room = placed
    return slab ?? []
  })
}
