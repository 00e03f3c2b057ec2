// A hall with three hidden sounds: one down a bent corridor, one beyond a high window, and one behind a door.
import type { Point } from 'bitecs-earshot'
import { Color, Vector3 } from 'three'
import type { Level } from './level.js'

/** A box that is dug out of solid rock, or with `solid`, filled in again. Later ones win. */
interface Space {
  min: Point
  max: Point
  colour: number
  solid?: boolean
}

const STONE = 0xb4bccb, TRIM = 0xe8e2d4

const STAIRS = Array.from({ length: 8 }, (_, step): Space => (
  { min: [0.4 * step, 0, 5], max: [7, 0.25 * (step + 1), 7], colour: TRIM, solid: true }
))

const SPACES: Space[] = [
  { min: [-7, 0, -4], max: [7, 5, 7], colour: STONE },
  { min: [-4.4, 0, 1.6], max: [-3, 5, 3], colour: TRIM, solid: true },
  ...STAIRS,
  // The corridor, and the engine's room.
  { min: [4, 0, -9], max: [6, 2.8, -4], colour: 0xf0c48c },
  { min: [1.7, 0, -9], max: [6, 2.8, -7.2], colour: 0xf0c48c },
  { min: [-1.3, 0, -11], max: [1.7, 3.5, -4.3], colour: 0xd9a066 },
  // The fountain's room, whose only opening is the window.
  { min: [-4.2, 0, -11], max: [-1.6, 5, -4.3], colour: 0x7cc4e0 },
  { min: [-3.7, 3.2, -4.3], max: [-2.1, 4.5, -4], colour: 0xbfe6f5 },
  // The music room, and its doorway.
  { min: [-9, 0, -9], max: [-4.5, 3, -4.3], colour: 0xd7a3d9 },
  { min: [-6.4, 0, -4.3], max: [-5.1, 2.3, -4], colour: TRIM },
]

/** Cuts the world at every side of every box, and makes a face wherever a piece of air meets a piece of rock. */
function surfaceOf(spaces: Space[]): Pick<Level, 'triangles' | 'colours'> {
  const triangles: number[] = [], colours: number[] = []
  const spaceAt = (point: number[]): Space | undefined =>
    spaces.filter(({ min, max }) => point.every((value, axis) => value > min[axis] && value < max[axis])).at(-1)
  const [xs, ys, zs] = [0, 1, 2].map((axis) => {
    const cuts = [...new Set(spaces.flatMap(({ min, max }) => [min[axis], max[axis]]))].sort((a, b) => a - b)
    return cuts.slice(1).map((cut, i) => [cuts[i], cut])
  })
  for (const piece of xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])))) {
    const middle = piece.map(([from, to]) => (from + to) / 2)
    const air = spaceAt(middle)
    if (!air || air.solid) continue
    for (const [axis, side] of [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]) {
      const beyond = spaceAt(middle.map((value, i) => (i === axis ? piece[axis][side] + (side - 0.5) / 100 : value)))
      if (beyond && !beyond.solid) continue
      const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]
      for (const [u, v] of side ? corners.reverse() : corners) {
        triangles.push(...piece.map((span, i) => span[[side, u, v][(i - axis + 3) % 3]]))
        colours.push(...new Color((beyond ?? air).colour).toArray())
      }
    }
  }
  return { triangles: Float32Array.from(triangles), colours: Float32Array.from(colours) }
}

export function builtInLevel(): Level {
  return {
    name: 'Built-in level',
    ...surfaceOf(SPACES),
    door: { hinge: new Vector3(-5.08, -0.02, -4.15), size: new Vector3(1.34, 2.34, 0.08) },
    start: {
      feet: new Vector3(0, 0, 3.5),
      yaw: 0,
      sounds: [
        { name: 'Engine', at: new Vector3(0.6, 1.2, -6) },
        { name: 'Fountain', at: new Vector3(-2.9, 1, -8.5) },
        { name: 'Music', at: new Vector3(-7.6, 1.3, -6) },
      ],
    },
  }
}
