// The flood's kernel on the CPU. gpu/flood/flood.wgsl is its twin.
import { cellsIn, eachAxis, forEachRow, overlap } from '../../../geometry/voxels/cell-box.js'
import type { CellBox, VoxelGrid } from '../../../geometry/voxels/voxel-grid.js'
import { BAND, CELL_UNITS, firstFloor, fullRange, seedRange, TOLERANCE } from './flood-range.js'
import type { FloodRequest } from './flood.js'

/** Set on a cell that is in a list. It outweighs any range, so one comparison finds a neighbour that is both behind and idle. */
const LISTED = 1 << 30
const LINKS = 6
/** Lists are checked for room once for this many cells, not once for each. */
const RUN = 256

export interface March {
  grid: VoxelGrid
  /** The range left at each cell (see flood-range.ts); all zero between floods. */
  ranges: Int32Array
  full: number
  /** The band being settled is of the cells with more range than this. */
  floor: number
  /** The cells to visit are `frontier[head]` up to `frontier[tail]`. */
  frontier: Int32Array
  head: number
  tail: number
  /** Cells that wait for the next band. */
  held: Int32Array
  heldCount: number
  box: CellBox
  /** Whether a cell was refused for lying beyond the reach. */
  clipped: boolean
  fence: number[]
}

export function createMarch(grid: VoxelGrid): March {
  const ranges = new Int32Array(grid.walls.length)
  const box: CellBox = { min: [0, 0, 0], max: [0, 0, 0] }
  const [frontier, held] = [new Int32Array(0), new Int32Array(0)]
  return { grid, ranges, full: 0, floor: 0, frontier, head: 0, tail: 0, held, heldCount: 0, box, clipped: false, fence: [] }
}

export function beginMarch(march: March, request: FloodRequest): void {
  const { grid, ranges, box } = march
  const { seedCells, seedDistances } = request
  march.full = fullRange(request, grid.cellSize)
  march.floor = firstFloor(march.full, request, grid.cellSize)
  march.head = march.tail = march.heldCount = 0
  march.fence = request.fence ?? []
  march.clipped = march.fence.length > 0
  // A cell that seems to be in a list already is never woken.
  for (const cell of march.fence) ranges[cell] = LISTED
  for (let axis = 0; axis < 3; axis++) {
    box.min[axis] = grid.size[axis]
    box.max[axis] = 0
  }
  for (let i = 0; i < seedCells.length; i++) {
    ranges[seedCells[i]] = seedRange(march.full, seedDistances[i], grid.cellSize)
    growBox(march, seedCells[i])
  }
  makeRoom(march, seedCells.length)
  for (let i = 0; i < seedCells.length; i++) {
    const cell = seedCells[i]
    for (let link = 0, stride = 1; link < LINKS; stride *= link & 1 ? grid.size[link >> 1] : 1, link++) {
      const neighbour = link & 1 ? cell + stride : cell - stride
      if ((grid.walls[cell] >> link) & 1 || ranges[neighbour] >= (ranges[cell] & ~LISTED)) continue
      ranges[neighbour] |= LISTED
      march.frontier[march.tail++] = neighbour
    }
  }
}

/** Clears the cells that it has reached, those next to them, which may be listed, and its fence. */
export function abandonMarch({ grid: { size }, ranges, box, fence }: March): void {
  const grown = { min: eachAxis((axis) => box.min[axis] - 1), max: eachAxis((axis) => box.max[axis] + 1) }
  const touched = overlap(grown, { min: [0, 0, 0], max: size })
  if (cellsIn(touched) > 0) forEachRow(size, touched, (start, end) => ranges.fill(0, start, end))
  for (const cell of fence.splice(0)) ranges[cell] = 0
}

export const isSettled = (march: March): boolean => march.head === march.tail && march.heldCount === 0

/** Visits up to `budget` cells, and returns how many it did. */
export function advanceMarch(march: March, budget: number): number {
  let visited = 0
  while (visited < budget && !isSettled(march)) {
    if (march.head === march.tail) openNextBand(march)
    const count = Math.min(Math.ceil(budget - visited), RUN, march.tail - march.head)
    makeRoom(march, count)
    visit(march, count)
    visited += count
  }
  if (isSettled(march)) for (const cell of march.fence.splice(0)) march.ranges[cell] = 0
  return visited
}

function openNextBand(march: March): void {
  march.head = march.tail = 0
  makeRoom(march, Math.ceil(march.heldCount / LINKS))
  for (let i = 0; i < march.heldCount; i++) march.frontier[march.tail++] = march.held[i]
  march.heldCount = 0
  march.floor = Math.max(0, march.floor - BAND)
}

/** Lets both lists take all that visiting `count` cells can add. */
function makeRoom(march: March, count: number): void {
  if (march.tail + LINKS * count > march.frontier.length) {
    march.frontier.copyWithin(0, march.head, march.tail)
    march.tail -= march.head
    march.head = 0
    // A third stays free, or the list would be moved down again at once.
    march.frontier = withRoom(march.frontier, 1.5 * (march.tail + LINKS * count))
  }
  march.held = withRoom(march.held, march.heldCount + count)
}

function withRoom(list: Int32Array, length: number): Int32Array {
  if (length <= list.length) return list
  const longer = new Int32Array(Math.ceil(1.25 * length))
  longer.set(list)
  return longer
}

function growBox({ grid, box }: March, cell: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const at = cell % grid.size[axis]
    if (at < box.min[axis]) box.min[axis] = at
    if (at >= box.max[axis]) box.max[axis] = at + 1
    cell = (cell / grid.size[axis]) | 0
  }
}

/** Without a branch, which the processor would guess wrongly half the time. */
const larger = (a: number, b: number): number => (a - ((a - b) & ((a - b) >> 31))) | 0

/**
 * A visit solves the eikonal equation at one cell, by upwind differences from the better neighbour on each axis, and if
 * the cell gains, wakes the neighbours that are now behind it. The frontier is first in, first out. In open air that
 * order brings each cell up just after the three that it depends on, so one visit settles it. Behind an obstacle a
 * shorter route may arrive later and wake cells again; holding the front at the end of each band keeps that local.
 */
function visit(march: March, count: number): void {
  const { ranges, frontier, held, head } = march
  const { walls, size } = march.grid
  const strideY = size[0] | 0
  const strideZ = (size[0] * size[1]) | 0
  const end = (head + count) | 0
  const floor = march.floor | 0
  // A bundler turns a module's constants into variables, which would be loaded and checked at every use.
  const listed = LISTED | 0, rangeBits = ~listed, tolerance = TOLERANCE | 0, width = CELL_UNITS | 0
  let tail = march.tail | 0

  for (let i = head | 0; i < end; i++) {
    const cell = frontier[i]
    // A cut link leads back to the cell itself, which can neither improve on itself nor be woken while it is listed.
    const open = ~walls[cell]
    const west = (cell - (open & 1)) | 0
    const east = (cell + ((open >> 1) & 1)) | 0
    const below = (cell - (strideY & ((open << 29) >> 31))) | 0
    const above = (cell + (strideY & ((open << 28) >> 31))) | 0
    const north = (cell - (strideZ & ((open << 27) >> 31))) | 0
    const south = (cell + (strideZ & ((open << 26) >> 31))) | 0
    const atWest = ranges[west], atEast = ranges[east]
    const atBelow = ranges[below], atAbove = ranges[above]
    const atNorth = ranges[north], atSouth = ranges[south]
    const before = ranges[cell] & rangeBits

    const x = larger(atWest & rangeBits, atEast & rangeBits)
    const y = larger(atBelow & rangeBits, atAbove & rangeBits)
    const z = larger(atNorth & rangeBits, atSouth & rangeBits)
    const xy = larger(x, y)
    const best = larger(xy, z)
    const second = larger((x + y - xy) | 0, (xy + z - best) | 0)
    const third = (x + y + z - best - second) | 0
    const range = (best - upwindCost((best - second) | 0, (best - third) | 0, width)) | 0

    if (before !== 0 && range <= before + tolerance) {
      ranges[cell] = before
      continue
    }
    if (range <= floor) {
      if (floor > 0) held[march.heldCount++] = cell
      else {
        ranges[cell] = before
        march.clipped = true
      }
      continue
    }
    ranges[cell] = range
    // A cell with reached neighbours on two axes shares each of its coordinates with one of them.
    if (second === 0) growBox(march, cell)

    if (atWest < range) ranges[(frontier[tail++] = west)] = atWest | listed
    if (atEast < range) ranges[(frontier[tail++] = east)] = atEast | listed
    if (atBelow < range) ranges[(frontier[tail++] = below)] = atBelow | listed
    if (atAbove < range) ranges[(frontier[tail++] = above)] = atAbove | listed
    if (atNorth < range) ranges[(frontier[tail++] = north)] = atNorth | listed
    if (atSouth < range) ranges[(frontier[tail++] = south)] = atSouth | listed
  }
  march.head = end
  march.tail = tail
}

/** How far a cell lies beyond its best neighbour, when the best on the other two axes lag that one by `b` and `c` ≥ `b`. */
function upwindCost(b: number, c: number, width: number): number {
  if (b >= width) return width
  const square = Math.imul(width, width)
  const onTwo = (2 * square - Math.imul(b, b)) | 0
  // The third axis counts only if its neighbour is nearer the origin than the cell turns out to be.
  const surplus = c < width ? (square - Math.imul(c, c) - Math.imul(c - b, c - b)) | 0 : 0
  if (surplus <= 0) return ((b + Math.sqrt(onTwo)) * 0.5 + 0.5) | 0
  return ((b + c + Math.sqrt(onTwo + surplus)) * (1 / 3) + 0.5) | 0
}
