// The cells that can be walked, and the ways between them: the guard's knowledge of the labyrinth.
import type { Vector3 } from 'three'
import { standingPoint } from './layout.js'
import { beside, isCell, isRock, SIDES, type Tile, TILES } from './tiles.js'

export interface Spot {
  at: Vector3
  /** `cracked` ways are shut until the wall is broken. */
  ways: { to: Spot, cracked: boolean }[]
}

/** How far a spot is from the origin on foot, and the spot before it on the way. */
export type Walks = Map<Spot, { metres: number, before?: Spot }>

const spotOf = new Map<Tile, Spot>(
  TILES.filter((tile) => isCell(tile) && !/[#~O]/.test(tile.marks)).map((tile) => [tile, { at: standingPoint(tile), ways: [] }]),
)

for (const [tile, spot] of spotOf) {
  for (const side of SIDES) {
    const atTop = tile.marks.includes('^') && side === SIDES[0] && isRock(beside(tile, side))
    const wall = beside(tile, side, Number(atTop))
    const to = isRock(wall) || /[WG]/.test(wall.marks) ? undefined : spotOf.get(beside(wall, side))
    if (to) spot.ways.push({ to, cracked: wall.marks.includes('B') })
    if (to && atTop) to.ways.push({ to: spot, cracked: false })
  }
}

export const SPOTS = [...spotOf.values()]

export function nearestSpot(point: Vector3): Spot {
  return SPOTS.reduce((best, spot) => (spot.at.distanceToSquared(point) < best.at.distanceToSquared(point) ? spot : best))
}

/** Breadth first, since every way is about as long as any other. */
export function walksFrom(origin: Spot, wallBroken: boolean): Walks {
  const walks: Walks = new Map([[origin, { metres: 0 }]])
  for (const [spot, { metres }] of walks) {
    for (const { to, cracked } of spot.ways) {
      if (!walks.has(to) && (wallBroken || !cracked)) walks.set(to, { metres: metres + spot.at.distanceTo(to.at), before: spot })
    }
  }
  return walks
}
