// The bounding volume hierarchy of one shape's parts, which serves both rays and rasterising. Only its top is built at first. A leaf of
// many parts is split when queries have need of it, so the cost follows how much of the shape is used, and answers are exact throughout.
import { isOutOfMemory } from '../../core/out-of-memory.js'
import { BOUNDS_STRIDE } from '../shapes/shape-bounds.js'
import { groupByCell } from './part-cells.js'
import { PartNodes, type Parts, TreeNode } from './part-nodes.js'
import { PartSplitter } from './part-splitter.js'
import { finish, type Steps } from './steps.js'

/** A leaf of more parts than this is sorted into the cells of a grid. A crowded cell gets a grid of its own, up to this many deep. */
const MOST_UNGROUPED = 16_384
const MOST_GRIDS = 3

/** No leaf of a new tree has more parts than this, so no query has long to wait for a split. */
export const MOST_UNSPLIT = 1024

/** A split that a query needs makes leaves of this share of the parts, or goes all the way if there are no more than this many. */
const SPLIT_SHARE = 1 / 8
const MOST_SPLIT_WHOLLY = 32

/** A split costs about as much as testing a ray against all its parts this many times. */
const TESTS_IN_SPLIT = 4

const splitter = new PartSplitter(MOST_UNSPLIT), nodeBounds = new Float64Array(BOUNDS_STRIDE)

export class PartTree extends PartNodes {
  /** The parts that queries have tested in unsplit leaves, less what splits have cost. */
  private tested = 0

  /** A query has tested `count` parts in unsplit leaves, such as this one. It is split once such tests have cost as much as that would. */
  noteTests(leaf: number, count: number): void {
    const cost = TESTS_IN_SPLIT * this.countOf(leaf)
    if ((this.tested += count) < cost) return
    this.tested -= cost
    this.split(leaf, TreeNode.MostInLeaf)
  }

  /**
   * Goes down through the nodes whose bounds `accepts`, and visits those of at most `most` parts. A larger leaf is split, unless it has no
   * more than `mostUnsplit`, or there is no memory for that.
   */
  eachNode(most: number, accepts: (bounds: Float64Array) => boolean, visit: (node: number) => void, mostUnsplit = most): void {
    const descend = (node: number): void => {
      const count = this.countOf(node), isLeaf = this.links[node + TreeNode.Link] < 0
      for (let at = 0; at < BOUNDS_STRIDE; at++) nodeBounds[at] = this.boxes[node + at]
      if (!accepts(nodeBounds)) return
      if (count <= (isLeaf ? mostUnsplit : most) || (isLeaf && !this.split(node, mostUnsplit))) return visit(node)
      const child = this.links[node + TreeNode.Link]
      descend(child)
      descend(child + TreeNode.Stride)
    }
    if (this.parts.count > 0) descend(0)
  }

  /** Visits the parts of each node of at most `most` whose bounds `accepts`. */
  eachPart(accepts: (bounds: Float64Array) => boolean, visit: (part: number) => void, most: number = TreeNode.MostInLeaf): void {
    this.eachNode(most, accepts, (node) => this.eachPartOf(node, visit))
  }

  eachPartOf(node: number, visit: (part: number) => void): void {
    for (let at = this.firstOf(node), end = at + this.countOf(node); at < end; at++) visit(this.order[at])
  }

  /** False if there is no memory for more nodes. The leaf then stays whole, which only slows the queries. */
  private split(leaf: number, most: number): boolean {
    const count = this.countOf(leaf)
    try {
      finish(splitter.splitLeaf(this, leaf, count <= MOST_SPLIT_WHOLLY ? most : Math.max(most, Math.floor(SPLIT_SHARE * count))))
      return true
    } catch (error) {
      if (!isOutOfMemory(error)) throw error
      return false
    }
  }
}

export function* buildPartTree(parts: Parts): Steps<PartTree> {
  const tree = new PartTree(parts)
  if (parts.count <= MOST_UNSPLIT) {
    finish(splitter.splitLeaf(tree, 0, MOST_UNSPLIT))
    yield parts.count
    return tree
  }
  for (let grids = 0; grids < MOST_GRIDS; grids++) for (const leaf of tree.leavesOver(MOST_UNGROUPED)) yield* groupByCell(tree, leaf)
  const leaves = tree.leavesOver(MOST_UNSPLIT), own = new PartSplitter(leaves.reduce((most, leaf) => Math.max(most, tree.countOf(leaf)), 0))
  for (const leaf of leaves) yield* own.splitLeaf(tree, leaf, MOST_UNSPLIT)
  return tree
}
