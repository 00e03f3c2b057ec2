// The boxes that a hierarchy is being built from. Both kinds of tree sort them in place, one range at a time.
import { BOUNDS_STRIDE } from '../shapes/shape-bounds.js'

export const halfArea = (boxes: Float64Array, at = 0): number => {
  const x = boxes[at + 3] - boxes[at], y = boxes[at + 4] - boxes[at + 1], z = boxes[at + 5] - boxes[at + 2]
  return x * y + y * z + z * x
}

export class BoxList {
  /** Six bounds for each place. They are moved along with `order`, so that each pass reads memory in sequence. */
  readonly bounds: Float64Array
  /** For each place, the number of the item that is there. */
  readonly order: Uint32Array
  /** Of the boxes that were last measured: their bounds, and those of twice their centres. */
  readonly box = new Float64Array(BOUNDS_STRIDE)
  readonly centres = new Float64Array(BOUNDS_STRIDE)

  constructor(room: number) {
    this.bounds = new Float64Array(BOUNDS_STRIDE * room)
    this.order = new Uint32Array(room)
  }

  /** Measures every box in a range, or one in each `step`. */
  measure(from: number, to: number, step = 1): void {
    const { bounds, box, centres } = this
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity, high = -Infinity, least = Infinity, most = -Infinity
      for (let at = 6 * from + axis; at < 6 * to; at += 6 * step) {
        const min = bounds[at], max = bounds[at + 3]
        low = Math.min(low, min)
        high = Math.max(high, max)
        least = Math.min(least, min + max)
        most = Math.max(most, min + max)
      }
      box[axis] = low
      box[axis + 3] = high
      centres[axis] = least
      centres[axis + 3] = most
    }
  }

  /** The axis on which the measured centres spread most. */
  get longestAxis(): number {
    const { centres } = this, x = centres[3] - centres[0], y = centres[4] - centres[1], z = centres[5] - centres[2]
    return x >= y && x >= z ? 0 : y >= z ? 1 : 2
  }

  /** Puts first the boxes whose doubled centre on an axis is under `limit`, and returns where the rest start. */
  partition(from: number, to: number, axis: number, limit: number): number {
    const { bounds } = this
    let second = from
    for (let place = from; place < to; place++) {
      if (!(bounds[6 * place + axis] + bounds[6 * place + axis + 3] < limit)) continue
      if (place !== second) this.swap(place, second)
      second++
    }
    return second
  }

  swap(one: number, other: number): void {
    const { bounds, order } = this, item = order[one]
    for (let side = 0; side < 6; side++) {
      const value = bounds[6 * one + side]
      bounds[6 * one + side] = bounds[6 * other + side]
      bounds[6 * other + side] = value
    }
    order[one] = order[other]
    order[other] = item
  }
}
