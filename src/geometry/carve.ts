// What a portal does to the solids that stand in it.
import type { ConvexPolyhedron } from '@dimforge/rapier3d-compat'
import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../point.js'
import { above, boxPlanes, ConvexCaster, convexSolid, flipped, hullPlanes, MOST_HULL_POINTS, type Plane, shifted } from './convex.js'
import { type Opening, OVERLAP } from './opening.js'
import { Segment } from './segment.js'
import { ShapeKind } from './shape-type.js'
import type { Solid } from './solid.js'

/** A portal cuts the walls that come this near its plane: those of colliders, and those of the rooms that it joins. */
const COLLIDER_REACH = 0.15
export const ROOM_REACH = 0.6

/** Anything thicker than this along a portal's axis is not a wall with a door in it. */
const THICKEST_WALL = 2.5

const THICKEST_LEAF = 0.35

const axis = new Segment()
const normal = newPoint(), from = newPoint(), to = newPoint(), corner = newPoint()

/** Whether a solid lies across the middle of a portal, within `reach` of its plane. */
function standsIn(solid: Solid, opening: Opening, reach: number): boolean {
  opening.axis(2, normal)
  axis.set(vec3.scaleAndAdd(from, opening.position, normal, -reach) as Point, vec3.scaleAndAdd(to, opening.position, normal, reach) as Point)
  return axis.crossesBox(solid, 0) && (solid.isBox || solid.caster.cast(axis.from, axis.direction, axis.length, true) >= 0)
}

export const isWalledUp = (opening: Opening, near: Solid[]): boolean => near.some((solid) => !solid.moves && standsIn(solid, opening, COLLIDER_REACH))

/** A door that swings or slides is the size of its portal or half of it, whichever way it is turned. A fixed one lies in it. */
function isLeaf(solid: Solid, opening: Opening): boolean {
  if (solid.source === opening.leaf && opening.leaf) return true
  const [thickness, ...sides] = [...solid.half].sort((a, b) => a - b)
  const wanted = [opening.halfWidth, opening.halfHeight]
  const fits = (a: number, b: number): boolean => [a, b].every((side, i) => side <= wanted[i] + OVERLAP && side >= 0.4 * wanted[i])
  if (2 * thickness > THICKEST_LEAF || !(fits(sides[0], sides[1]) || fits(sides[1], sides[0]))) return false
  opening.toLocal(solid.middle(corner), corner)
  if (solid.moves) return vec3.length(corner) <= 2.2 * opening.halfWidth + OVERLAP || standsIn(solid, opening, COLLIDER_REACH)
  return Math.abs(corner[0]) < opening.halfWidth && Math.abs(corner[1]) < opening.halfHeight && Math.abs(corner[2]) < THICKEST_LEAF
}

function planesOf(solid: Solid): Plane[] | null {
  if (solid.isBox) return boxPlanes(solid.position, solid.axes, solid.half)
  if (solid.caster instanceof ConvexCaster) return solid.caster.planes
  const { vertices } = solid.shape as ConvexPolyhedron
  if (solid.kind !== ShapeKind.ConvexPolyhedron || vertices.length > 3 * MOST_HULL_POINTS) return null
  return hullPlanes(Array.from({ length: vertices.length / 3 }, (_, i) =>
    vec3.add(newPoint(), vec3.transformQuat(corner, vertices.subarray(3 * i, 3 * i + 3), solid.rotation), solid.position) as Point))
}

/** The planes of a portal's two jambs, its lintel and its sill, facing away from it. */
const sidesOf = ({ position, axes, halfWidth, halfHeight }: Opening): Plane[] => boxPlanes(position, axes, [halfWidth, halfHeight, 0]).slice(0, 4)

/** The four pieces round a hole: all that is beyond one side, then of what is left all that is beyond the next, and so on. */
const roundHole = (planes: Plane[], sides: Plane[]): Plane[][] => sides.map((side, i) => [...planes, flipped(side), ...sides.slice(0, i)])

/**
 * What is left of a solid once these portals have had their say, or null if they leave it alone. A door's leaf goes,
 * since the portal's openness speaks for it, and a convex wall with no hole gets one.
 */
export function carve(solid: Solid, openings: Opening[]): Solid[] | null {
  if (!solid.ofRoom && openings.some((opening) => isLeaf(solid, opening))) return []
  const cutting = solid.moves ? [] : openings.filter((opening) => standsIn(solid, opening, solid.ofRoom ? ROOM_REACH : COLLIDER_REACH))
  const whole = cutting.length ? planesOf(solid) : null
  if (!whole) return null
  let pieces = [solid]
  for (const opening of cutting) {
    const [near, far] = depthsOf(whole, opening)
    if (far - near > THICKEST_WALL) continue
    const sides = sidesOf(opening)
    pieces = pieces.flatMap((piece) => roundHole(piece === solid ? whole : planesOf(piece)!, sides))
      .flatMap((planes) => convexSolid(planes, solid.material, opening.position) ?? [])
    if (solid.ofRoom) pieces.push(...lining(solid, opening, Math.min(near, 0), Math.max(far, 0)))
  }
  for (const piece of pieces) piece.source = solid.source
  return pieces[0] === solid ? null : pieces
}

/** Where a portal's axis enters and leaves the space inside these planes, in metres from the portal. */
function depthsOf(planes: Plane[], opening: Opening): [number, number] {
  const depths: [number, number] = [-Infinity, Infinity]
  for (const plane of planes) {
    const rate = vec3.dot(plane.normal, opening.axis(2, normal))
    const depth = -above(plane, opening.position) / rate
    if (rate < -1e-6) depths[0] = Math.max(depths[0], depth)
    if (rate > 1e-6) depths[1] = Math.min(depths[1], depth)
  }
  return depths
}

/** Rooms may stand a wall's thickness apart. A tunnel from the room's wall to the portal keeps sound out of the gap. */
function lining(wall: Solid, opening: Opening, near: number, far: number): Solid[] {
  if (far - near < OVERLAP / 2) return []
  const sides = sidesOf(opening)
  const [front, back] = boxPlanes(opening.position, opening.axes, [0, 0, 0]).slice(4)
  const sleeve = [shifted(front, far), shifted(back, -near), ...sides.map((side) => shifted(side, OVERLAP / 4))]
  return roundHole(sleeve, sides).flatMap((planes) => convexSolid(planes, wall.material, opening.position) ?? [])
}
