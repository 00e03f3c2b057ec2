// How a tree of parts lies in memory. A node is named by the index at which it starts, and the root is 0.
import { BOUNDS_STRIDE } from '../shapes/shape-bounds.js'

/** A shape made of many pieces. */
export interface Parts {
  count: number
  /** Writes the bounds of one part, in the shape's frame. */
  bounds(part: number, out: Float64Array): void
}

/** The layout of a node, after its six bounds. It is an enum so that the build writes the numbers into the loops that use them. */
export const enum TreeNode {
  /** Its first child, which the second follows. In a leaf it is negative: the complement of its first part's place in `order`. */
  Link = 6,
  /** How many parts are under it. A leaf of more than `MostInLeaf` has yet to be split. */
  Count = 7,
  Stride = 8,
  MostInLeaf = 3,
}

export class PartNodes {
  /** The parts under any node follow one another here. */
  readonly order: Uint32Array
  /** Two views of the same nodes. Both are replaced when the tree grows. */
  links = new Int32Array(TreeNode.Stride)
  boxes = new Float32Array(this.links.buffer)
  /** Where the next node starts. */
  size: number = TreeNode.Stride

  constructor(readonly parts: Parts) {
    const order = (this.order = new Uint32Array(parts.count))
    for (let part = 0; part < order.length; part++) order[part] = part
    this.setLeaf(0, 0, parts.count)
  }

  countOf(node: number): number {
    return this.links[node + TreeNode.Count]
  }

  /** The place in `order` of a node's first part. */
  firstOf(node: number): number {
    let link = this.links[node + TreeNode.Link]
    while (link >= 0) link = this.links[link + TreeNode.Link]
    return ~link
  }

  /** The leaves of more than `most` parts. */
  leavesOver(most: number): number[] {
    const leaves: number[] = []
    for (let node = 0; node < this.size; node += TreeNode.Stride)
      if (this.countOf(node) > most && this.links[node + TreeNode.Link] < 0) leaves.push(node)
    return leaves
  }

  setLeaf(node: number, first: number, count: number): void {
    this.links[node + TreeNode.Link] = ~first
    this.links[node + TreeNode.Count] = count
  }

  setBounds(node: number, bounds: Float64Array, at = 0): void {
    for (let side = 0; side < BOUNDS_STRIDE; side++) this.boxes[node + side] = bounds[at + side]
  }

  /** Makes room for this many more nodes. If there is no memory for them, it throws and is as it was. */
  reserve(nodes: number): void {
    const needed = this.size + TreeNode.Stride * nodes
    if (needed <= this.links.length) return
    const links = new Int32Array(Math.max(needed, Math.ceil(1.5 * this.links.length)))
    links.set(this.links)
    this.links = links
    this.boxes = new Float32Array(links.buffer)
  }

  /** Gives a leaf two children, for which there must be room, and returns the first. */
  branch(leaf: number): number {
    const child = (this.links[leaf + TreeNode.Link] = this.size)
    this.size += 2 * TreeNode.Stride
    return child
  }

  /** Gives a node the bounds and the count of its children. */
  join(node: number): void {
    const { links, boxes } = this, first = links[node + TreeNode.Link], second = first + TreeNode.Stride
    if (first < 0) return
    links[node + TreeNode.Count] = links[first + TreeNode.Count] + links[second + TreeNode.Count]
    for (let i = 0; i < 3; i++) {
      boxes[node + i] = Math.min(boxes[first + i], boxes[second + i])
      boxes[node + i + 3] = Math.max(boxes[first + i + 3], boxes[second + i + 3])
    }
  }
}
