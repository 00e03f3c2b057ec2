// The holes that portals make in a triangle mesh. The mesh and its tree stay as they are: rays skip the hits that lie in a hole, and
// whatever draws the mesh clips its triangles on the way.
import type { Plane, Point } from '../../core/point.js'
import { above, clipPolygon, flipped } from './plane.js'

/** The space inside some planes, in the coordinates of the mesh's vertices. */
export type Hole = Plane[]

export function isInHole(holes: Hole[], point: Point): boolean {
  for (const hole of holes) {
    let side = 0
    while (side < hole.length && above(hole[side], point) <= 0) side++
    if (side === hole.length) return true
  }
  return false
}

/** Calls `visit` for each triangle that is left of the one in `corners`, which holds nine coordinates and is overwritten with each. */
export function eachOutsideHoles(holes: Hole[] | null | undefined, corners: Float64Array, visit: () => void): void {
  if (holes) for (const hole of holes) if (mayTouch(hole, corners)) return eachClipped(holes, corners, visit)
  visit()
}

function eachClipped(holes: Hole[], corners: Float64Array, visit: () => void): void {
  let polygons = [[0, 3, 6].map((at) => Array.from(corners.subarray(at, at + 3)) as Point)]
  for (const hole of holes) polygons = polygons.flatMap((polygon) => outside(polygon, hole))
  for (const polygon of polygons) {
    for (let i = 2; i < polygon.length; i++) {
      corners.set([...polygon[0], ...polygon[i - 1], ...polygon[i]])
      visit()
    }
  }
}

function mayTouch(hole: Hole, corners: Float64Array): boolean {
  for (const { normal, offset } of hole) {
    let least = Infinity
    for (let at = 0; at < corners.length; at += 3) {
      least = Math.min(least, normal[0] * corners[at] + normal[1] * corners[at + 1] + normal[2] * corners[at + 2])
    }
    if (least > offset) return false
  }
  return true
}

/** The part of a polygon beyond a hole's first plane, then of the rest the part beyond the second, and so on. */
function outside(polygon: Point[], hole: Hole): Point[][] {
  let rest = polygon
  return hole.map((plane) => {
    const beyond = clipPolygon(rest, flipped(plane))
    rest = clipPolygon(rest, plane)
    return beyond
  }).filter((part) => part.length >= 3)
}
