import { Stand } from '../../src/geometry/stand.js'
import { newPoint, type Quaternion } from '../../src/point.js'
import type { Search } from '../tiers/search.js'

/** What systems keep about one listener. */
export class Ear {
  /** NaN until a good one has been read. */
  readonly position = newPoint()
  readonly rotation: Quaternion = [0, 0, 0, 1]
  readonly stand = new Stand()
  radius = NaN
  /** The `epoch` that `stand` was found in. */
  stoodIn = 0
  /** The tier's search from here. Null on a tier that finds no routes. */
  search: Search | null = null
  /** Its next move is not smoothed. */
  teleported = false

  constructor(readonly entity: number, readonly row: number) {}

  get placed(): boolean {
    return !Number.isNaN(this.position[0])
  }
}
