import { createFieldPool, returnField, takeField } from './flood-fields.js'
import { abandonMarch, advanceMarch, beginMarch, createMarch, isSettled, type March } from './flood-march.js'
import { metresPerStep, stepShift } from './flood-range.js'
import type { FloodField, FloodSolver } from './flood.js'

/** Packing this many cells takes about as long as visiting one. */
const PACKED_FOR_EACH_VISIT = 10

/** Floods on the calling thread, only inside `advance`. How the work is sliced makes no difference to the field. */
export function createCpuFlood(): FloodSolver {
  let march: March | undefined
  let pool = createFieldPool(0)
  let onDone: ((field: FloodField) => void) | undefined
  /** The field being packed, once the march has settled. */
  let field: FloodField | undefined
  let rowsPacked = 0

  return {
    device: 'cpu',
    setGrid(grid) {
      march = createMarch(grid)
      if (pool.cells !== grid.walls.length) pool = createFieldPool(grid.walls.length)
    },
    updateWalls() {
      // The walls are read in place.
    },
    start(request, done) {
      if (!march) throw new Error('start: the flood solver has no grid; call setGrid first')
      beginMarch(march, request)
      onDone = done
    },
    advance(cells) {
      if (!march || !onDone) return 0
      const visited = advanceMarch(march, cells), budget = cells - visited
      if (!isSettled(march) || !(budget > 0)) return visited

      const shift = stepShift(march.full - march.floor - 1)
      if (!field) {
        field = takeField(pool, march.box)
        field.metresPerStep = metresPerStep(shift, march.grid.cellSize)
        field.exhausted = !march.clipped
        rowsPacked = 0
      }
      const width = field.box.max[0] - field.box.min[0]
      const rows = field.steps.length / width
      const end = Math.min(rows, rowsPacked + Math.ceil((budget * PACKED_FOR_EACH_VISIT) / width))
      const spent = visited + ((end - rowsPacked) * width) / PACKED_FOR_EACH_VISIT
      for (; rowsPacked < end; rowsPacked++) packRow(march, field.steps, rowsPacked, shift)
      if (rowsPacked < rows) return spent

      // The callback may start the next flood.
      const done = onDone
      const finished = field
      onDone = field = undefined
      done(finished)
      return spent
    },
    cancel() {
      if (march) abandonMarch(march)
      if (field) returnField(pool, field)
      onDone = field = undefined
    },
    recycle: (spent) => returnField(pool, spent),
    dispose() {
      march = onDone = field = undefined
      pool = createFieldPool(0)
    },
  }
}

/** Publishes one row of the box reached, and clears it for the next flood. */
function packRow({ grid: { size }, box: { min, max }, ranges, full }: March, steps: Uint16Array, row: number, shift: number): void {
  const width = max[0] - min[0]
  const height = max[1] - min[1]
  const first = min[0] + size[0] * (min[1] + (row % height) + size[1] * (min[2] + Math.floor(row / height)))
  const offset = (row * width - first) | 0
  for (let cell = first | 0, end = (first + width) | 0; cell < end; cell++) {
    const range = ranges[cell]
    // The second term is all ones, which is UNREACHED, where the range is zero.
    steps[cell + offset] = ((full - range) >> shift) | ((range - 1) >> 31)
    ranges[cell] = 0
  }
}
