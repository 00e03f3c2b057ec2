import type { Point } from './point.js'

/**
 * How a game's points become Earshot's, which are in metres with y up. The axes only change places and never sign, so
 * systems can read and write the game's `x`, `y` and `z` arrays under other names.
 */
export class Axes {
  /** Earshot's axis `i` is the game's axis `order[i]`. */
  constructor(readonly order: Readonly<Point> = [0, 1, 2], readonly metresPerUnit = 1) {}

  /** Three of the game's things, such as arrays, in Earshot's order. */
  arrange<Thing>(x: Thing, y: Thing, z: Thing): [Thing, Thing, Thing] {
    const things = [x, y, z]
    return [things[this.order[0]], things[this.order[1]], things[this.order[2]]]
  }

  /** In place. With a `scale` of 1 it turns a direction. */
  fromGame(point: Point, scale = this.metresPerUnit): Point {
    const { order } = this
    const x = point[order[0]], y = point[order[1]], z = point[order[2]]
    point[0] = x * scale
    point[1] = y * scale
    point[2] = z * scale
    return point
  }

  /** In place. With a `scale` of 1 it turns a direction. */
  toGame(point: Point, scale = this.metresPerUnit): Point {
    const { order } = this
    const x = point[0], y = point[1], z = point[2]
    point[order[0]] = x / scale
    point[order[1]] = y / scale
    point[order[2]] = z / scale
    return point
  }
}
