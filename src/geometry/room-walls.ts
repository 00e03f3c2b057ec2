import { vec3 } from 'gl-matrix'
import { type Material, NO_MATERIAL } from '../acoustics/materials.js'
import { newPoint, type Point, type Quaternion } from '../point.js'
import { convexSolid, flipped, type Plane, shifted } from './convex.js'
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
  const placed = sides.map((side) => {
    const normal = vec3.transformQuat(newPoint(), side.normal, rotation) as Point
    return { normal, offset: side.offset + vec3.dot(normal, position) }
  })
  const outside = placed.map((side) => shifted(side, HALF_THICKNESS))
  return placed.flatMap((side) => {
    const material = side.normal[1] < -LEVEL ? floor : side.normal[1] > LEVEL ? ceiling : walls
    const slab =
      material.id === NO_MATERIAL ? null : convexSolid([...outside, shifted(flipped(side), HALF_THICKNESS)], material, position)
    if (slab) slab.room = placed
    return slab ?? []
  })
}
