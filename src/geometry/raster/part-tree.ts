import { BOUNDS_STRIDE, emptyBounds, MAX, mergeBounds, transformBounds } from '../shape-bounds.js'
import { reaches, type Canvas } from './canvas.js'
import type { Frame } from './frame.js'

/** A shape made of many pieces, each of which can be drawn alone. */
export interface Parts {
  count: number
  /** Writes the bounds of one part, in the shape's frame. */
  bounds(part: number, out: Float64Array): void
  draw(canvas: Canvas, frame: Frame, part: number): void
}

/**
 * A tree of bounds that needs no pointers and no splitting. Parts are sorted along a Z-order curve, which puts
 * neighbours together; each run of `BRANCHES` parts is a node, each run of nodes is a node above, and so on to the root.
 */
export interface PartTree {
  parts: Parts
  order: Uint32Array
  /** The bounds of each level's nodes, from the leaves up. */
  levels: Float64Array[]
}

const BRANCHES = 8
/** Bits for each axis in a sort key, and also for each pass of the sort. */
const KEY_BITS = 10
const KEY_STEPS = 1 << KEY_BITS

export function buildPartTree(parts: Parts): PartTree {
  const order = new Uint32Array(parts.count)
  for (let part = 0; part < order.length; part++) order[part] = part
  // Sorting a few dozen parts costs more than looking at them all.
  const tree: PartTree = { parts, order: parts.count > BRANCHES ** 2 ? sortByKey(order, curveKeys(parts)) : order, levels: [] }
  const node = new Float64Array(BOUNDS_STRIDE)
  const partBounds = new Float64Array(BOUNDS_STRIDE)
  let children = parts.count
  do {
    const below = tree.levels.at(-1)
    const nodes = Math.ceil(children / BRANCHES)
    const level = new Float64Array(nodes * BOUNDS_STRIDE)
    for (let index = 0; index < nodes; index++) {
      emptyBounds(node)
      for (let child = index * BRANCHES, end = Math.min(child + BRANCHES, children); child < end; child++) {
        if (below) {
          mergeBounds(node, below, child * BOUNDS_STRIDE)
        } else {
          parts.bounds(tree.order[child], partBounds)
          mergeBounds(node, partBounds)
        }
      }
      for (let at = 0; at < BOUNDS_STRIDE; at++) level[index * BOUNDS_STRIDE + at] = node[at]
    }
    tree.levels.push(level)
    children = nodes
  } while (children > 1)
  return tree
}

/** Each part's place on the curve: the bits of its centre's three coordinates, interleaved. */
function curveKeys(parts: Parts): Uint32Array {
  const centres = new Float32Array(3 * parts.count)
  const bounds = new Float64Array(BOUNDS_STRIDE)
  const range = new Float64Array(BOUNDS_STRIDE)
  emptyBounds(range)
  for (let part = 0; part < parts.count; part++) {
    parts.bounds(part, bounds)
    for (let axis = 0; axis < 3; axis++) {
      const centre = (bounds[axis] + bounds[MAX + axis]) / 2
      centres[3 * part + axis] = centre
      if (centre < range[axis]) range[axis] = centre
      if (centre > range[MAX + axis]) range[MAX + axis] = centre
    }
  }
  const scale = (KEY_STEPS - 1) / Math.max(range[MAX] - range[0], range[MAX + 1] - range[1], range[MAX + 2] - range[2])
  const keys = new Uint32Array(parts.count)
  for (let part = 0; part < parts.count; part++) {
    let key = 0
    for (let axis = 0; axis < 3; axis++) key |= SPREAD[((centres[3 * part + axis] - range[axis]) * scale) & (KEY_STEPS - 1)] << axis
    keys[part] = key
  }
  return keys
}

/** Each coordinate with two zeros put between its bits. */
const SPREAD = new Uint32Array(KEY_STEPS)
for (let value = 1; value < KEY_STEPS; value++) SPREAD[value] = (SPREAD[value >> 1] << 3) | (value & 1)

/** A radix sort, lowest digit first. */
function sortByKey(order: Uint32Array, keys: Uint32Array): Uint32Array {
  let from = order
  let to: Uint32Array = new Uint32Array(order.length)
  const starts = new Uint32Array(KEY_STEPS + 1)
  for (let shift = 0; shift < 3 * KEY_BITS; shift += KEY_BITS) {
    starts.fill(0)
    for (let part = 0; part < keys.length; part++) starts[((keys[part] >> shift) & (KEY_STEPS - 1)) + 1]++
    for (let digit = 1; digit < KEY_STEPS; digit++) starts[digit] += starts[digit - 1]
    for (let at = 0; at < from.length; at++) to[starts[(keys[from[at]] >> shift) & (KEY_STEPS - 1)]++] = from[at]
    const sorted = to
    to = from
    from = sorted
  }
  return from
}

/** Draws the parts that lie near the canvas. */
export function drawPartTree(canvas: Canvas, frame: Frame, tree: PartTree): void {
  if (tree.order.length > 0) drawNode(canvas, frame, tree, tree.levels.length - 1, 0)
}

const inGrid = new Float64Array(BOUNDS_STRIDE)

function drawNode(canvas: Canvas, frame: Frame, tree: PartTree, level: number, node: number): void {
  // The node goes to the grid and not the reverse: a thin slab of cells, turned into the shape's frame, has huge bounds.
  transformBounds(tree.levels[level], node * BOUNDS_STRIDE, frame.basis, frame.offset, inGrid)
  if (!reaches(canvas, inGrid, 1)) return
  const children = level === 0 ? tree.order.length : tree.levels[level - 1].length / BOUNDS_STRIDE
  for (let child = node * BRANCHES, end = Math.min(child + BRANCHES, children); child < end; child++) {
    if (level === 0) tree.parts.draw(canvas, frame, tree.order[child])
    else drawNode(canvas, frame, tree, level - 1, child)
  }
}
