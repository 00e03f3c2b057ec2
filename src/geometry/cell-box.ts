import type { CellBox } from './voxel-grid.js'
import type { Point } from '../point.js'

export const cellsIn = ({ min, max }: CellBox): number =>
  Math.max(0, max[0] - min[0]) * Math.max(0, max[1] - min[1]) * Math.max(0, max[2] - min[2])

/** Visits each row of `box` in memory order, with its first cell, the cell past its last, and its place in a copy of the box alone. */
export function forEachRow(size: Point, box: CellBox, visit: (start: number, end: number, offset: number) => void): void {
  const { min, max } = box
  const width = max[0] - min[0]
  if (width <= 0) return
  for (let z = min[2], offset = 0; z < max[2]; z++) {
    for (let y = min[1]; y < max[1]; y++, offset += width) {
      const start = min[0] + size[0] * (y + size[1] * z)
      visit(start, start + width, offset)
    }
  }
}
