// The bounding volume hierarchy of one shape's parts, which serves both rays and rasterising. It is built from the top down by the
// surface area heuristic with bins: each node is split where the two halves' areas, times their parts, sum to the least. A sample of a
// node's parts chooses the split, so each level of the tree takes only one pass over all of them.
import { BOUNDS_STRIDE, clearBounds, mergeBounds } from '../shapes/shape-bounds.js'
import { BoxList, halfArea } from './box-list.js'

/** A shape made of many pieces. */
export interface Parts {
  count: number
  /** Writes the bounds of one part, in the shape's frame. */
  bounds(part: number, out: Float64Array): void
}

/** Nodes lie in depth-first order, so a node's first child is the next node. A node is named by the index at which it starts. */
export interface PartTree {
  parts: Parts
  order: Uint32Array
  /** Two views of the same nodes: six bounds in `boxes`, and then `Link` and `Count` in `links`. */
  boxes: Float32Array
  links: Int32Array
}

/** The layout of a node. It is an enum so that the build writes the numbers into the loops that use them. */
export const enum TreeNode {
  /** Its second child, or in a leaf the place of its first part in `order`. */
  Link = 6,
  /** How many parts are under it. It is a leaf if they are no more than `MostInLeaf`. */
  Count = 7,
  Stride = 8,
  MostInLeaf = 3,
}

/** No tree is deeper. Below half this depth, nodes are simply halved. */
export const MOST_DEPTH = 64

/** Work that can be paused. It yields the steps that it has taken, each about what one triangle's bounds cost. */
export type Steps<Result> = Generator<number, Result, void>

export function finish<Result>(steps: Steps<Result>): Result {
  let step = steps.next()
  while (!step.done) step = steps.next()
  return step.value
}

/** Parts between two pauses. */
const RUN = 1024

/** What a split costs for each part that it sorts, and for each that it bins. */
const SORT_STEP = 1 / 8
const BIN_STEP = 1 / 2

const MOST_BINS = 16

/** The most parts that are binned for one split. */
const SAMPLE = 256

/** A node with no more than this share of the whole shape's area is seldom entered, so it is simply cut across its longest side. */
const SMALL_NODE = 1e-4

/** Goes through a range a run at a time. The loop itself is in `work`, since the engine compiles a generator's poorly. */
function* inRuns(count: number, stepsEach: number, work: (from: number, to: number) => void): Steps<void> {
  for (let start = 0; start < count; start += RUN) {
    const end = Math.min(count, start + RUN)
    work(start, end)
    yield stepsEach * (end - start)
  }
}

class Builder {
  readonly list: BoxList
  readonly links: Int32Array
  private readonly boxes: Float32Array
  /** For each node that is still to be made: its range of `order`, its depth, and the node whose second child it is, or −1. */
  private readonly waiting: number[]
  /** Where the next node starts. */
  size = 0
  private smallArea = NaN
  private readonly binBoxes = new Float64Array(MOST_BINS * BOUNDS_STRIDE)
  private readonly binCounts = new Int32Array(MOST_BINS)
  private readonly costs = new Float64Array(MOST_BINS)
  private readonly swept = new Float64Array(BOUNDS_STRIDE)
  /** The node that is being split: its range and depth, how far its parts are sorted, and where those of its second child start. */
  private from = 0
  private to = 0
  private depth = 0
  private sorted = 0
  private second = 0
  /** Its best split so far. */
  private cost = NaN
  private axis = 0
  private limit = NaN

  constructor(private readonly parts: Parts) {
    this.list = new BoxList(parts.count)
    this.links = new Int32Array(2 * parts.count * TreeNode.Stride)
    this.boxes = new Float32Array(this.links.buffer)
    this.waiting = parts.count ? [0, parts.count, 0, -1] : []
  }

  read(from: number, to: number): void {
    const { parts, list: { bounds, order }, swept } = this
    for (let part = from; part < to; part++) {
      parts.bounds((order[part] = part), swept)
      // A part whose bounds are not numbers is given none, or it would spoil those of every node above it.
      for (let i = 0; i < 6; i++) bounds[6 * part + i] = swept[i] || 0
    }
  }

  /** Makes nodes until it has done a run's work, and returns the steps taken. Only a leaf's bounds are final. */
  addNodes(): number {
    const { list, waiting } = this
    let steps = 0
    while (steps < RUN && !this.isDone) {
      if (this.sorted === this.to) {
        steps += this.addNode()
        continue
      }
      const { from, to, sorted, depth } = this, end = Math.min(to, sorted + RUN / SORT_STEP)
      this.second = list.partition(sorted, end, this.axis, this.limit, this.second)
      this.sorted = end
      steps += SORT_STEP * (end - sorted)
      if (end < to) continue
      const middle = this.second === from || this.second === to || depth >= MOST_DEPTH / 2 ? (from + to) >> 1 : this.second
      waiting.push(middle, to, depth + 1, this.size - TreeNode.Stride, from, middle, depth + 1, -1)
    }
    return steps
  }

  get isDone(): boolean {
    return this.waiting.length === 0 && this.sorted === this.to
  }

  /** Makes the next node and chooses its split, and returns the steps taken. */
  private addNode(): number {
    const { list, links, boxes, waiting, size: node } = this
    const parent = waiting.pop()!, depth = waiting.pop()!, to = waiting.pop()!, from = waiting.pop()!
    const count = to - from, step = Math.ceil(count / SAMPLE)
    if (parent >= 0) links[parent + TreeNode.Link] = node
    links[node + TreeNode.Link] = from
    links[node + TreeNode.Count] = count
    this.size += TreeNode.Stride
    list.measure(from, to, step)
    if (count <= TreeNode.MostInLeaf) {
      for (let i = 0; i < 6; i++) boxes[node + i] = list.box[i]
      return SORT_STEP * count
    }
    this.from = this.sorted = this.second = from
    this.to = to
    this.depth = depth
    this.cost = Infinity
    this.axis = list.longestAxis
    this.limit = (list.centres[this.axis] + list.centres[this.axis + 3]) / 2
    const area = halfArea(list.box)
    if (node === 0) this.smallArea = SMALL_NODE * area
    if (!(area > this.smallArea)) return SORT_STEP * count / step
    for (let axis = 0; axis < 3; axis++) this.tryAxis(axis, from, to, step)
    return (BIN_STEP * count) / step
  }

  /** Gives nodes the bounds of their children. They are counted from the last, so that children come before their parents. */
  join(from: number, to: number): void {
    const { links, boxes } = this
    for (let place = from; place < to; place++) {
      const node = this.size - TreeNode.Stride * (place + 1), first = node + TreeNode.Stride, second = links[node + TreeNode.Link]
      if (links[node + TreeNode.Count] <= TreeNode.MostInLeaf) continue
      for (let i = 0; i < 3; i++) {
        boxes[node + i] = Math.min(boxes[first + i], boxes[second + i])
        boxes[node + i + 3] = Math.max(boxes[first + i + 3], boxes[second + i + 3])
      }
    }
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

export function* buildPartTree(parts: Parts): Steps<PartTree> {
  const builder = new Builder(parts)
  yield* inRuns(parts.count, 1, (from, to) => builder.read(from, to))
  while (!builder.isDone) yield builder.addNodes()
  yield* inRuns(builder.size / TreeNode.Stride, SORT_STEP, (from, to) => builder.join(from, to))
  const links = builder.links.slice(0, builder.size)
  return { parts, order: builder.list.order, links, boxes: new Float32Array(links.buffer) }
}

const nodeBounds = new Float64Array(BOUNDS_STRIDE)

/** Goes down through the nodes whose bounds `accepts`, and visits those of at most `most` parts. */
export function eachNode(
  { boxes, links }: PartTree, most: number, accepts: (bounds: Float64Array) => boolean, visit: (node: number) => void,
): void {
  const descend = (node: number): void => {
    for (let at = 0; at < BOUNDS_STRIDE; at++) nodeBounds[at] = boxes[node + at]
    if (!accepts(nodeBounds)) return
    if (links[node + TreeNode.Count] <= most) return visit(node)
    descend(node + TreeNode.Stride)
    descend(links[node + TreeNode.Link])
  }
  if (links.length > 0) descend(0)
}

/** Visits the parts of each leaf whose bounds `accepts`. */
export function eachPart(tree: PartTree, accepts: (bounds: Float64Array) => boolean, visit: (part: number) => void): void {
  eachNode(tree, TreeNode.MostInLeaf, accepts, (node) => eachPartOf(tree, node, visit))
}

/** Visits all the parts under a node. They follow one another in `order`, from those of its first leaf. */
export function eachPartOf({ order, links }: PartTree, node: number, visit: (part: number) => void): void {
  let leaf = node
  while (links[leaf + TreeNode.Count] > TreeNode.MostInLeaf) leaf += TreeNode.Stride
  for (let at = links[leaf + TreeNode.Link], end = at + links[node + TreeNode.Count]; at < end; at++) visit(order[at])
}
