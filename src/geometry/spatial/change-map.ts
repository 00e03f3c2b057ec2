import { type Bounds, emptyBounds, growBounds, type Point } from '../../core/point.js'

const CELL_METRES = 4
const MOST_CELLS = 512
/** A solid this near a route may change it. */
const MARGIN_METRES = 2

export function distanceTo(bounds: Bounds, point: Point): number {
  let square = 0
  for (let axis = 0; axis < 3; axis++) square += Math.max(0, bounds[axis] - point[axis], point[axis] - bounds[axis + 3]) ** 2
  return Math.sqrt(square)
}

/** Roughly where the geometry has changed, and when. */
export class ChangeMap {
  private readonly cells = new Map<number, { bounds: Bounds, version: number }>()
  private forgottenAt = 0

  /** `version` is the first that has the change. */
  note(bounds: Bounds, version: number): void {
    const key = Math.floor(bounds[0] / CELL_METRES) * 2 ** 24 + Math.floor(bounds[2] / CELL_METRES)
    if (!this.cells.has(key)) {
      if (this.cells.size === MOST_CELLS) {
        this.cells.clear()
        this.forgottenAt = version
      }
      this.cells.set(key, { bounds: emptyBounds(), version })
    }
    const cell = this.cells.get(key)!
    growBounds(cell.bounds, bounds)
    cell.version = version
  }

  /** Whether a change after `version` could lie on a way of at most `length` between two points. */
  touch(version: number, from: Point, to: Point, length: number): boolean {
    if (version < this.forgottenAt) return true
    for (const cell of this.cells.values()) {
      if (cell.version > version && !(distanceTo(cell.bounds, from) + distanceTo(cell.bounds, to) > length + MARGIN_METRES)) return true
    }
    return false
  }
}
