// Splits a node of a tree of parts from the top down, by the surface area heuristic with bins: each node is split where the two halves'
// areas, times their parts, sum to the least. A sample of a node's parts chooses the split, so each level takes one pass over all of them.
import { BOUNDS_STRIDE, clearBounds, mergeBounds } from '../shapes/shape-bounds.js'
import { BoxList, halfArea } from './box-list.js'
import { type PartNodes, TreeNode } from './part-nodes.js'
import { inRuns, RUN, type Steps } from './steps.js'

/** This far below the node at which a split began, nodes are simply halved. */
const HALVING_DEPTH = 24

/** So no tree is deeper than this, however many splits have made it. */
export const MOST_DEPTH = 512

/** What it costs to read a part's bounds, to sort them at one level, and to bin them. */
export const READ_STEP = 1 / 4
const SORT_STEP = 1 / 8
const BIN_STEP = 1 / 2

const MOST_BINS = 16

/** The most parts that are binned for one split. */
const SAMPLE = 256

/**
 * A node with no more than this share of the whole shape's area is seldom entered, so it is simply cut across its longest side. In a
 * shape of more than this many parts the share grows with their count, since so fine a mesh has triangles of much the same size.
 */
const SMALL_NODE = 1e-4
const FINE_PARTS = 30_000

export class PartSplitter {
  readonly list: BoxList
  /** For each node that is still to be made: its range of the list, its depth, and the node itself. */
  private readonly waiting: number[] = []
  private readonly binBoxes = new Float64Array(MOST_BINS * BOUNDS_STRIDE)
  private readonly binCounts = new Int32Array(MOST_BINS)
  private readonly costs = new Float64Array(MOST_BINS)
  private readonly swept = new Float64Array(BOUNDS_STRIDE)
  /** The best split so far of the node at hand. */
  private cost = NaN
  private axis = 0
  private limit = NaN

  constructor(room: number) {
    this.list = new BoxList(room)
  }

  /** Gives a leaf its bounds, and splits it until no leaf under it has more than `most` parts. */
  *splitLeaf(tree: PartNodes, leaf: number, most: number): Steps<void> {
    const first = tree.firstOf(leaf), count = tree.countOf(leaf)
    yield* inRuns(count, READ_STEP, (from, to) => this.read(tree, first, from, to))
    yield* this.split(tree, leaf, count, most, (node, from, to) => tree.setLeaf(node, first + from, to - from))
    tree.order.set(this.list.order.subarray(0, count), first)
  }

  /** Makes a tree under `root` of the first `count` boxes of the list. `fill` gives a leaf the parts for a range of the list. */
  *split(tree: PartNodes, root: number, count: number, most: number, fill: (leaf: number, from: number, to: number) => void): Steps<void> {
    const { waiting } = this, start = tree.size
    // A tree that is in use must never be left half split for want of memory.
    tree.reserve(count > most ? 2 * Math.min(count, RUN) : 0)
    waiting.push(0, count, 0, root)
    while (waiting.length > 0) yield this.addNodes(tree, most, fill)
    for (let node = tree.size - TreeNode.Stride; node >= start; node -= TreeNode.Stride) tree.join(node)
    tree.join(root)
  }

  private read({ parts, order }: PartNodes, first: number, from: number, to: number): void {
    const { list, list: { bounds }, swept } = this
    for (let place = from; place < to; place++) {
      parts.bounds((list.order[place] = order[first + place]), swept)
      // A part whose bounds are not numbers is given none, or it would spoil those of every node above it.
      for (let i = 0; i < 6; i++) bounds[6 * place + i] = swept[i] || 0
    }
  }

  /** Makes nodes until it has done a run's work, and returns the steps taken. Only the leaves get bounds. */
  private addNodes(tree: PartNodes, most: number, fill: (leaf: number, from: number, to: number) => void): number {
    const { list, waiting } = this
    let steps = 0
    while (steps < RUN && waiting.length > 0) {
      const node = waiting.pop()!, depth = waiting.pop()!, to = waiting.pop()!, from = waiting.pop()!
      steps += SORT_STEP * (to - from)
      if (to - from <= most) {
        list.measure(from, to)
        tree.setBounds(node, list.box)
        fill(node, from, to)
        continue
      }
      steps += this.choose(tree, from, to)
      const second = to - from === 2 ? from : list.partition(from, to, this.axis, this.limit)
      const middle = second === from || second === to || depth >= HALVING_DEPTH ? (from + to) >> 1 : second
      tree.reserve(2)
      const child = tree.branch(node)
      waiting.push(middle, to, depth + 1, child + TreeNode.Stride, from, middle, depth + 1, child)
    }
    return steps
  }

  /** Chooses the split of a range, and returns the steps taken. */
  private choose({ boxes, parts }: PartNodes, from: number, to: number): number {
    const { list, swept } = this, step = Math.ceil((to - from) / SAMPLE), sampled = (to - from) / step
    list.measure(from, to, step)
    this.cost = Infinity
    this.axis = list.longestAxis
    this.limit = (list.centres[this.axis] + list.centres[this.axis + 3]) / 2
    for (let side = 0; side < BOUNDS_STRIDE; side++) swept[side] = boxes[side]
    if (!(halfArea(list.box) > SMALL_NODE * Math.max(1, parts.count / FINE_PARTS) * halfArea(swept))) return SORT_STEP * sampled
    for (let axis = 0; axis < 3; axis++) this.tryAxis(axis, from, to, step)
    return BIN_STEP * sampled
  }

  /** Bins one part in each `step` along an axis, and keeps the split between two bins with the least sum of area times parts. */
  private tryAxis(axis: number, from: number, to: number, step: number): void {
    const { list: { bounds, centres }, binBoxes, binCounts, costs, swept } = this
    const count = Math.ceil((to - from) / step), bins = Math.min(MOST_BINS, 3 + (count >> 2))
    const least = centres[axis], per = (bins - 1e-3) / (centres[axis + 3] - least)
    if (!(per < Infinity)) return
    for (let bin = 0; bin < bins; bin++) {
      binCounts[bin] = 0
      for (let i = 0; i < 6; i++) binBoxes[6 * bin + i] = i < 3 ? Infinity : -Infinity
    }
    for (let at = 6 * from; at < 6 * to; at += 6 * step) {
      const bin = ((bounds[at + axis] + bounds[at + axis + 3] - least) * per) | 0
      binCounts[bin]++
      mergeBounds(binBoxes, bounds, at, 6 * bin)
    }
    clearBounds(swept)
    for (let bin = bins - 1, after = 0; bin > 0; bin--) {
      mergeBounds(swept, binBoxes, 6 * bin)
      costs[bin] = halfArea(swept) * (after += binCounts[bin])
    }
    clearBounds(swept)
    for (let bin = 1, before = 0; bin < bins; bin++) {
      mergeBounds(swept, binBoxes, 6 * (bin - 1))
      const cost = costs[bin] + halfArea(swept) * (before += binCounts[bin - 1])
      if (!(cost < this.cost && before > 0 && before < count)) continue
      this.cost = cost
      this.axis = axis
      this.limit = least + bin / per
    }
  }
}
