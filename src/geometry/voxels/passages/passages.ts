// Keeps a voxel grid's narrow openings open. Each one that `findPassages` finds becomes a chain of open links, so the flood needs
// to know nothing of it. The grid's `bends` and `moved` tell whoever traces a route where those links really go.
import { vec3 } from 'gl-matrix'
import { type Bounds, boundsAround, emptyBounds, growBounds, padBounds, type Point } from '../../../core/point.js'
import type { Solid } from '../../solid.js'
import { narrowGaps } from '../../spatial/narrow-gaps.js'
import { cellsIn, eachAxis, overlap, shifted } from '../cell-box.js'
import { countParts } from '../rasterise.js'
import type { CellBox, VoxelGrid } from '../voxel-grid.js'
import { findPassages, type Passage } from './find-passages.js'
import { HalfGrid, LINKS } from './half-grid.js'

/** The lattice is examined in bricks of this many cells a side, each with a margin that takes in any passage across its faces. */
const BRICK = 16
const MARGIN = 3

/** It takes at least this many triangles or simple shapes to enclose an opening. */
const LEAST_PARTS = 3

/** In the cells of the rasteriser's budget: looking at a brick and at each solid in it, and examining a cell or a triangle. */
const COST_OF_BRICK = 200
const COST_OF_SOLID = 50
const COST_OF_CELL = 12
const COST_OF_PART = 12

/** The search of a brick pauses after drawing this many triangles. */
const MOST_PARTS_AT_ONCE = 6000

/**
 * What has lately been found in one scene, by the cells and by the versions of the solids in them. Each search has a window of its own,
 * and this saves them from all examining the same bricks.
 */
export type KnownPassages = Map<string, Passage[]>

const MOST_KNOWN = 512

/** What passages need of the window that they are in. Boxes are in cells of the lattice. */
export interface PassageWindow {
  readonly grid: VoxelGrid | null
  readonly placed: CellBox
  cellsOf(bounds: Bounds, padding: number): CellBox
  /** These two take a box that is counted from the grid's first cell. */
  spaceOf(box: CellBox, padding: number): Bounds
  solidsRound(box: CellBox): Solid[]
}

const keyOf = ([x, y, z]: Point): number => ((x & 0xffff) * 2 ** 16 + (y & 0xffff)) * 2 ** 16 + (z & 0xffff)

const withMargin = (brick: Point): CellBox => (
  { min: eachAxis((axis) => BRICK * brick[axis] - MARGIN), max: eachAxis((axis) => BRICK * (brick[axis] + 1) + MARGIN) })

/** The cells of a passage and their neighbours, whose links it also changes. */
const boxOf = ({ cells }: Passage, padding = 1): CellBox => ({
  min: eachAxis((axis) => Math.min(cells[0][axis], cells.at(-1)![axis]) - padding),
  max: eachAxis((axis) => Math.max(cells[0][axis], cells.at(-1)![axis]) + 1 + padding),
})

const isSame = (one: Passage[], other: Passage[]): boolean => JSON.stringify(one) === JSON.stringify(other)

export class Passages {
  /** What the last `examine` took of its budget. */
  spent = 0
  /** The bricks that have been rewritten since they were last examined. */
  private readonly due = new Map<number, Point>()
  /** Their keys, the nearest last. It is sorted again when more have come. */
  private order: number[] = []
  private readonly found = new Map<number, Passage[]>()
  /** The search of one brick, while it is paused. It yields its costs, and returns whether any passage came or went. */
  private searching: Generator<number, boolean, void> | null = null
  /** What the last step took beyond the budget. */
  private owed = 0

  constructor(private readonly lattice: PassageWindow, private readonly known: KnownPassages) {}

  get ready(): boolean {
    return this.due.size === 0 && !this.searching
  }

  /** These cells of the lattice have changed. */
  touch({ min, max }: CellBox): void {
    const first = eachAxis((axis) => Math.floor((min[axis] - MARGIN) / BRICK))
    const last = eachAxis((axis) => Math.floor((max[axis] - 1 + MARGIN) / BRICK))
    for (let z = first[2]; z <= last[2]; z++) {
      for (let y = first[1]; y <= last[1]; y++) for (let x = first[0]; x <= last[0]; x++) this.due.set(keyOf([x, y, z]), [x, y, z])
    }
  }

  /**
   * Examines the bricks that are due, nearest to a point first. It tells `closed` of the cells of passages that no longer stand,
   * which must be rasterised again. True if any passage came or went.
   */
  examine(near: Point, budget: number, closed: (box: CellBox) => void): boolean {
    if (this.order.length < this.due.size) this.sort(this.lattice.cellsOf(boundsAround(near, 0), 0).min)
    let changed = false
    for (this.owed -= budget; this.owed < 0 && !this.ready;) {
      const searching = this.searching ?? this.examineNext(budget === Infinity ? Infinity : MOST_PARTS_AT_ONCE, closed)
      // A search that throws is over.
      this.searching = null
      const step = searching.next()
      if (step.done) changed ||= step.value
      else {
        this.owed += step.value
        this.searching = searching
      }
    }
    this.spent = budget === Infinity ? 0 : budget + Math.min(0, this.owed)
    this.owed = Math.max(0, this.owed)
    return changed
  }

  private *examineNext(most: number, closed: (box: CellBox) => void): Generator<number, boolean, void> {
    const { due, found } = this, key = this.order.pop()!, brick = due.get(key)!, passages: Passage[] = []
    due.delete(key)
    const cost = yield* this.search(brick, most, passages)
    this.owed += cost
    if (isSame(passages, found.get(key) ?? [])) return false
    // A neighbour's passage through the same opening may now give way to one of these.
    for (let i = 0; i < 27; i++) {
      const beside = eachAxis((axis) => brick[axis] + (Math.floor(i / 3 ** axis) % 3) - 1)
      for (const old of found.get(keyOf(beside)) ?? []) closed(boxOf(old))
    }
    found.set(key, passages)
    return true
  }

  private sort(cell: Point): void {
    const middle = eachAxis((axis) => cell[axis] / BRICK - 0.5), bricks: { key: number, away: number }[] = []
    this.due.forEach((brick, key) => bricks.push({ key, away: vec3.squaredDistance(brick, middle) }))
    this.order = bricks.sort((a, b) => b.away - a.away).map(({ key }) => key)
  }

  /** It returns the cost that it has not yielded. A brick that changes while it is paused becomes due again. */
  private *search(brick: Point, most: number, out: Passage[]): Generator<number, number, void> {
    const { lattice } = this, { placed } = lattice, grid = lattice.grid!
    const whole = overlap(withMargin(brick), placed)
    if (cellsIn(whole) === 0) return 0
    const solids = lattice.solidsRound(shifted(whole, placed.min)), cost = COST_OF_BRICK + COST_OF_SOLID * solids.length
    const gaps = narrowGaps(solids, lattice.spaceOf(shifted(whole, placed.min), 0), 1.01 * grid.cellSize)
    if (gaps.length === 0) return cost
    const box = overlap(lattice.cellsOf(padBounds(gaps.reduce(growBounds, emptyBounds()), grid.cellSize), MARGIN), whole)
    const inGrid = shifted(box, placed.min)
    if (countParts(grid, inGrid, solids) < LEAST_PARTS || cellsIn(box) === 0) return cost
    const { known } = this, drawn = lattice.solidsRound(inGrid)
    const key = [grid.cellSize, box.min, box.max, drawn.map(({ changedAt }) => changedAt).sort()].join(' ')
    out.push(...known.get(key) ?? [])
    if (known.has(key)) return 2 * cost
    const origin = eachAxis((axis) => grid.origin[axis] + inGrid.min[axis] * grid.cellSize)
    const half = new HalfGrid(origin, shifted(box, box.min).max, grid.cellSize)
    let unpaid = 0
    for (const parts of half.draw(drawn, most)) {
      if ((unpaid += parts) < most / 2) continue
      yield COST_OF_PART * unpaid
      unpaid = 0
    }
    for (const { cells, points } of findPassages(half)) {
      out.push({ cells: cells.map((cell) => eachAxis((axis) => cell[axis] + box.min[axis])), points })
    }
    if (known.set(key, out).size > MOST_KNOWN) known.delete(known.keys().next().value!)
    return cost + COST_OF_CELL * cellsIn(box) + COST_OF_PART * unpaid
  }

  /** Writes every passage into the grid, and tells `rewritten` of the cells that this changes. Those outside it are forgotten. */
  open(rewritten: (box: CellBox) => void): void {
    const { placed } = this.lattice, grid = this.lattice.grid!
    grid.bends = new Map()
    grid.moved = new Map()
    const ends = new Set<number>()
    for (const [key, passages] of [...this.found].sort(([a], [b]) => a - b)) {
      const inside = passages.filter((passage) => cellsIn(overlap(boxOf(passage, 0), placed)) === cellsIn(boxOf(passage, 0)))
      if (inside.length === 0) this.found.delete(key)
      for (const passage of inside) {
        if (carve(grid, placed.min, passage, ends)) rewritten(shifted(overlap(boxOf(passage), placed), placed.min))
      }
    }
  }
}

/**
 * Opens a passage's chain of links. The cells inside the chain move into the passage, and lose their other links. So it gives way to
 * an earlier passage with which it would share one, which is the same opening seen from another brick. True if any link changed.
 */
function carve({ walls, size, bends, moved }: VoxelGrid, corner: Point, { cells, points }: Passage, ends: Set<number>): boolean {
  const strides = [1, size[0], size[0] * size[1]], steps = strides.flatMap((stride) => [-stride, stride])
  const chain = cells.map((cell) => cell.reduce((sum, at, axis) => sum + (at - corner[axis]) * strides[axis], 0)), last = chain.length - 1
  if (chain.some((cell, i) => moved!.has(cell) || (i > 0 && i < last && ends.has(cell)))) return false
  ends.add(chain[0]).add(chain[last])
  const place = (i: number): number => Math.round((i * (points.length - 1)) / last)
  const leadsOut = (cell: Point, link: number): boolean => cell[link >> 1] - corner[link >> 1] === (link & 1 ? size[link >> 1] - 1 : 0)
  let changed = false
  const setLink = (cell: number, link: number, cut: boolean): void => {
    for (const [end, bit] of [[cell, 1 << link], [cell + steps[link], 1 << (link ^ 1)]]) {
      changed ||= ((walls[end] & bit) !== 0) !== cut
      walls[end] = cut ? walls[end] | bit : walls[end] & ~bit
    }
  }
  for (let i = 0; i < last; i++) {
    // In a single layer the steps along y and z are equal, and only the latter is a link.
    const onward = steps.lastIndexOf(chain[i + 1] - chain[i]), between = points.slice(place(i) + 1, place(i + 1))
    if (i > 0) {
      const back = steps.lastIndexOf(chain[i - 1] - chain[i])
      for (let link = 0; link < LINKS; link++)
        if (link !== onward && link !== back && !leadsOut(cells[i], link)) setLink(chain[i], link, true)
      moved!.set(chain[i], points[place(i)])
    }
    setLink(chain[i], onward, false)
    bends!.set(LINKS * chain[i] + onward, between).set(LINKS * chain[i + 1] + (onward ^ 1), [...between].reverse())
  }
  return changed
}
