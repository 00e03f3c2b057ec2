// A hall with a pillar of 1 m every 4 m, in which many routes are nearly as short as each other.
import { shell } from './scene.js'
import { shortestPath } from './visibility.js'

const SIDE = 33
const isPillar = (x, z) => x % 4 === 0 && z % 4 === 0 && Math.min(x, z) > 0 && Math.max(x, z) < SIDE - 1
const plan = { width: SIDE, height: SIDE, blocked: isPillar }
const squares = Array.from({ length: SIDE * SIDE }, (_, i) => [i % SIDE, Math.floor(i / SIDE)])
const pillars = squares.filter(([x, z]) => isPillar(x, z)).map(([x, z]) => [[x, 0, z], [x + 1, 3, z + 1]])

export const PILLARS = {
  bounds: { min: [0, 0, 0], max: [SIDE, 3, SIDE] },
  boxes: [...shell([0, 0, 0], [SIDE, 3, SIDE]), ...pillars],
  /** Every point of whole metres that is clear of the pillars and the walls. */
  places: squares.filter(([x, z]) => Math.min(x, z) > 0 && (x % 4 > 1 || z % 4 > 1)).map(([x, z]) => [x, 1.5, z]),
  shortest: (from, to) => shortestPath(plan, [from[0], from[2]], [to[0], to[2]]).length,
}
