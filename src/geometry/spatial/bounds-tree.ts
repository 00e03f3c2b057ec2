import type { Bounds, Point } from '../../core/point.js'
import { BoxList, halfArea } from './box-list.js'

export interface Bounded {
  bounds: Bounds
  /** An item counts only in the tree that this names, so leaving a tree costs nothing. */
  tree: object | null
}

/** Returns true to end the search. */
export type Visitor<Item> = (item: Item) => boolean

/** The layout of a node: its six bounds, and then the index at which its subtree ends. The build writes these numbers into the loops. */
const enum Node { End = 6, Stride = 8, Shift = 3 }

/** A node with more than this share of the surface area of the one above it is left out, since most searches would enter it anyway. */
const MOST_AREA_SHARE = 0.5

/** Items with more than this share of a node's surface area, such as a level's floor, are set apart, or they would swell every node. */
const LARGE_ITEM_SHARE = 0.3

/** Making a node, or fetching an item's bounds, costs as much as sorting this many boxes. */
const NODE_COST = 4

/**
 * A hierarchy of boxes, made by halving the items across their longest side. Nodes lie in depth-first order, and each
 * knows where its subtree ends, so a search is one loop with no stack: step on a hit, jump on a miss.
 */
export class BoundsTree<Item extends Bounded> {
  private nodes = new Float64Array(0)
  /** While it is built: the bounds of the items. Reading those from the items misses the cache. */
  private list = new BoxList(0)
  /** By node: its item, or null if it is no leaf. */
  private readonly leaves: (Item | null)[] = []
  /** While it is built: its items, and how many of their bounds have been listed. */
  private items: readonly Item[] = []
  private listed = 0
  /** For each range of the list that has yet to become nodes: its ends and the area above it. A node that awaits its end has −1. */
  private readonly waiting: number[] = []

  /** If there is no memory for the items, it throws and is as it was. */
  build(items: readonly Item[]): void {
    this.begin(items)
    this.advance(Infinity)
    for (let i = 0; i < items.length; i++) items[i].tree = this
  }

  /** Starts a build that `advance` does in parts. The tree must not be searched until then, and holds only the items that name it. */
  begin(items: readonly Item[]): void {
    if (this.list.order.length < items.length) {
      const room = Math.ceil(1.25 * items.length), list = new BoxList(room)
      this.nodes = new Float64Array(2 * Node.Stride * room)
      this.list = list
    }
    this.items = items
    this.leaves.length = this.waiting.length = this.listed = 0
    if (items.length) this.waiting.push(0, items.length, Infinity)
  }

  /** Handles about this many boxes, where a whole build handles each once for each level of the tree. True when it is built. */
  advance(budget: number): boolean {
    const { items, waiting, nodes, leaves, list } = this
    let left = budget
    for (; this.listed < items.length && left > 0; left -= NODE_COST) {
      const i = this.listed++, { bounds } = items[(list.order[i] = i)]
      for (let side = 0; side < 6; side++) list.bounds[6 * i + side] = bounds[side]
    }
    while (waiting.length > 0 && left > 0) {
      const areaAbove = waiting.pop()!, to = waiting.pop()! | 0, from = waiting.pop()! | 0, at = Node.Stride * leaves.length
      if (to < 0) {
        nodes[from + Node.End] = at
        continue
      }
      list.measure(from, to)
      const area = halfArea(list.box), isLeaf = to - from === 1, isKept = isLeaf || !(area > MOST_AREA_SHARE * areaAbove)
      if (isKept) {
        leaves.push(isLeaf ? items[list.order[from]] : null)
        for (let side = 0; side < 6; side++) nodes[at + side] = list.box[side]
        if (isLeaf) nodes[at + Node.End] = at + Node.Stride
        else waiting.push(at, -1, 0)
      }
      left -= NODE_COST + to - from
      if (isLeaf) continue
      const middle = to - from === 2 ? from + 1 : split(list, from, to, area), above = isKept ? area : areaAbove
      waiting.push(middle, to, above, from, middle, above)
    }
    return waiting.length === 0
  }

  /** Visits the items whose bounds come within `margin` of a segment. True if the visitor ended the search. */
  alongSegment(from: Point, to: Point, margin: number, visit: Visitor<Item>): boolean {
    const { nodes, leaves } = this, end = Node.Stride * leaves.length
    const perX = 1 / (to[0] - from[0] || 1e-30), perY = 1 / (to[1] - from[1] || 1e-30), perZ = 1 / (to[2] - from[2] || 1e-30)
    // The side of a box that the segment meets first on each axis is the same for every box.
    const nearX = perX < 0 ? 3 : 0, nearY = perY < 0 ? 4 : 1, nearZ = perZ < 0 ? 5 : 2
    const farX = 3 - nearX, farY = 5 - nearY, farZ = 7 - nearZ
    // Moving the segment's start towards a side is the same as moving that side out.
    const slackX = perX < 0 ? -margin : margin, slackY = perY < 0 ? -margin : margin, slackZ = perZ < 0 ? -margin : margin
    const enterX = from[0] + slackX, enterY = from[1] + slackY, enterZ = from[2] + slackZ
    const leaveX = from[0] - slackX, leaveY = from[1] - slackY, leaveZ = from[2] - slackZ
    for (let at = 0; ; at += Node.Stride) {
      // This loop calls nothing, so the JavaScript engine checks its array once and not at every use.
      while (at < end) {
        const enter = Math.max(Math.max((nodes[at | nearX] - enterX) * perX, (nodes[at | nearY] - enterY) * perY),
          Math.max((nodes[at | nearZ] - enterZ) * perZ, 0))
        const leave = Math.min(Math.min((nodes[at | farX] - leaveX) * perX, (nodes[at | farY] - leaveY) * perY),
          Math.min((nodes[at | farZ] - leaveZ) * perZ, 1))
        const past = nodes[at | Node.End] | 0
        if (enter > leave) at = past
        else if (past === at + Node.Stride) break
        else at += Node.Stride
      }
      if (at >= end) return false
      const item = leaves[at >> Node.Shift]!
      if (item.tree === this && visit(item)) return true
    }
  }

  /** Visits the items whose bounds touch these. True if the visitor ended the search. */
  within(bounds: Bounds, visit: Visitor<Item>): boolean {
    const { nodes, leaves } = this, end = Node.Stride * leaves.length
    for (let at = 0; at < end;) {
      if (nodes[at] > bounds[3] || nodes[at + 3] < bounds[0] || nodes[at + 2] > bounds[5] || nodes[at + 5] < bounds[2]
        || nodes[at + 1] > bounds[4] || nodes[at + 4] < bounds[1]) {
        at = nodes[at + Node.End] | 0
        continue
      }
      const item = leaves[at / Node.Stride]
      at += Node.Stride
      if (item !== null && item.tree === this && visit(item)) return true
    }
    return false
  }
}

/**
 * Parts the items that were last measured, and returns where the second part starts. A few large ones go last, by themselves.
 * Otherwise they are parted at the middle of the axis on which their centres spread most.
 */
function split(list: BoxList, from: number, to: number, area: number): number {
  let small = to
  for (let place = to - 1; place >= from; place--) if (halfArea(list.bounds, 6 * place) > LARGE_ITEM_SHARE * area) list.swap(place, --small)
  if (small < to && 2 * small > from + to) return small
  const axis = list.longestAxis, second = list.partition(from, to, axis, (list.centres[axis] + list.centres[axis + 3]) / 2)
  return second === from || second === to ? (from + to) >> 1 : second
}
