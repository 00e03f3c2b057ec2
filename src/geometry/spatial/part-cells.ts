// The top of a large tree of parts, in two passes over them: a counting sort by the cells of a grid, under a tree of those cells.
import { BOUNDS_STRIDE, clearBounds, MAX, mergeBounds } from '../shapes/shape-bounds.js'
import { type PartNodes, TreeNode } from './part-nodes.js'
import { PartSplitter, READ_STEP } from './part-splitter.js'
import { inRuns, type Steps } from './steps.js'

/** The grid has cells of about this many parts if the shape is a sheet, and no more than this many cells along its longest side. */
const PARTS_IN_CELL = 192
const MOST_ACROSS = 64

/** This many parts tell where the grid lies. Any part outside it goes to the nearest cell. */
const SAMPLE = 1024

/** A part that is longer than this many cells would swell the bounds of its group, so all such parts are one group, set apart. */
const LONG_PART = 2
const LONG_PARTS = 0

const MOVE_STEP = 1 / 16

/** The parts of one leaf, in a group for each cell that has any. */
class Groups {
  /** By group. */
  bounds = new Float64Array(BOUNDS_STRIDE)
  counts = new Int32Array(1)
  size = 1
  /** About where the parts lie. */
  readonly space = new Float64Array(BOUNDS_STRIDE)
  /** By place among the leaf's parts. */
  private readonly parts: Uint32Array
  private readonly groupAt: Int32Array
  /** By cell: its group, or 0 if it has none yet. */
  private readonly ofCell: Int32Array
  private readonly own = new Float64Array(BOUNDS_STRIDE)
  private readonly lastCell: Int32Array
  private readonly cellsPerUnit: number

  constructor(private readonly tree: PartNodes, first: number, count: number) {
    const { space, own } = this, parts = (this.parts = tree.order.slice(first, first + count))
    clearBounds(this.bounds)
    clearBounds(space)
    for (let i = 0; i < SAMPLE; i++) {
      tree.parts.bounds(parts[Math.floor(((i * Math.SQRT2) % 1) * count)], own)
      for (let axis = 0; axis < 3; axis++) own[axis] = own[MAX + axis] = (own[axis] + own[MAX + axis]) / 2
      if (own.every(Number.isFinite)) mergeBounds(space, own)
    }
    const sides = [0, 1, 2].map((axis) => Math.max(1e-9, space[MAX + axis] - space[axis]))
    this.cellsPerUnit = Math.min(MOST_ACROSS, Math.sqrt(count / PARTS_IN_CELL)) / Math.max(...sides)
    this.lastCell = Int32Array.from(sides, (side) => Math.ceil(side * this.cellsPerUnit) - 1)
    this.ofCell = new Int32Array(this.lastCell.reduce((cells, last) => cells * (last + 1), 1))
    this.groupAt = new Int32Array(count)
  }

  read(from: number, to: number): void {
    const { parts, groupAt, ofCell, space, own, lastCell, cellsPerUnit, tree: { parts: shape } } = this
    const lastX = lastCell[0], lastY = lastCell[1], lastZ = lastCell[2], half = cellsPerUnit / 2, longest = LONG_PART / cellsPerUnit
    const startX = 2 * space[0], startY = 2 * space[1], startZ = 2 * space[2]
    for (let place = from; place < to; place++) {
      shape.bounds(parts[place], own)
      const lowX = own[0], lowY = own[1], lowZ = own[2], highX = own[3], highY = own[4], highZ = own[5]
      if (!(highX - lowX <= longest && highY - lowY <= longest && highZ - lowZ <= longest)) {
        this.counts[LONG_PARTS]++
        mergeBounds(this.bounds, own)
        continue
      }
      const x = Math.max(0, Math.min(lastX, (lowX + highX - startX) * half)) | 0
      const y = Math.max(0, Math.min(lastY, (lowY + highY - startY) * half)) | 0
      const z = Math.max(0, Math.min(lastZ, (lowZ + highZ - startZ) * half)) | 0
      const group = (groupAt[place] = ofCell[x + (lastX + 1) * (y + (lastY + 1) * z)] ||= this.addGroup())
      const { bounds } = this, at = BOUNDS_STRIDE * group
      this.counts[group]++
      bounds[at] = Math.min(bounds[at], lowX)
      bounds[at + 1] = Math.min(bounds[at + 1], lowY)
      bounds[at + 2] = Math.min(bounds[at + 2], lowZ)
      bounds[at + 3] = Math.max(bounds[at + 3], highX)
      bounds[at + 4] = Math.max(bounds[at + 4], highY)
      bounds[at + 5] = Math.max(bounds[at + 5], highZ)
    }
  }

  /** Puts parts in the tree's order. `next` has the place for each group's next. */
  move(from: number, to: number, next: Int32Array): void {
    const { parts, groupAt, tree: { order } } = this
    for (let place = from; place < to; place++) order[next[groupAt[place]]++] = parts[place]
  }

  private addGroup(): number {
    const { bounds, counts, size } = this
    if (size === counts.length) {
      this.bounds = new Float64Array(2 * bounds.length)
      this.bounds.set(bounds)
      this.counts = new Int32Array(2 * size)
      this.counts.set(counts)
    }
    clearBounds(this.bounds.subarray(BOUNDS_STRIDE * size))
    return this.size++
  }
}

/** Splits a leaf into one for each group of its parts. */
export function* groupByCell(tree: PartNodes, leaf: number): Steps<void> {
  const count = tree.countOf(leaf), groups = new Groups(tree, tree.firstOf(leaf), count)
  yield* inRuns(count, READ_STEP, (from, to) => groups.read(from, to))
  const { bounds, counts } = groups, cells = groups.size - 1, starts = new Int32Array(groups.size)
  if (cells === 0) return
  let place = tree.firstOf(leaf), root = leaf
  const fill = (node: number, group: number): void => {
    tree.setLeaf(node, (starts[group] = place), counts[group])
    place += counts[group]
  }
  if (counts[LONG_PARTS] > 0) {
    tree.reserve(2)
    const long = tree.branch(leaf)
    tree.setBounds(long, bounds)
    fill(long, LONG_PARTS)
    root = long + TreeNode.Stride
  }
  // The splitter judges a node's size by the root's.
  if (leaf === 0) tree.setBounds(0, groups.space)
  const splitter = new PartSplitter(cells), { list } = splitter
  list.bounds.set(bounds.subarray(BOUNDS_STRIDE, BOUNDS_STRIDE * groups.size))
  for (let cell = 0; cell < cells; cell++) list.order[cell] = cell + 1
  yield* splitter.split(tree, root, cells, 1, (node, from) => fill(node, list.order[from]))
  tree.join(leaf)
  yield* inRuns(count, MOVE_STEP, (from, to) => groups.move(from, to, starts))
}
