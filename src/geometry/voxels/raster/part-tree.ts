// The parts of a shape that lie near a canvas.
import { BOUNDS_STRIDE, transformBounds } from '../../shapes/shape-bounds.js'
import type { Compound, Shape } from '../../shapes/shape.js'
import { MOST_UNSPLIT, type PartTree } from '../../spatial/part-tree.js'
import { type Canvas, reaches } from './canvas.js'
import { createFrame, type Frame, placeChildFrame } from './frame.js'
import { treeOf } from './shape-index.js'

/** Triangles and cubes are sought no further down than nodes of this many, since drawing passes cheaply over those that are far off. */
const ROUGH_PARTS = 64

const inGrid = new Float64Array(BOUNDS_STRIDE)

/** A node goes to the grid and not the reverse: a thin slab of cells, turned into the shape's frame, has huge bounds. */
const isNear = (canvas: Canvas, { basis, offset }: Frame) => (bounds: Float64Array): boolean => {
  transformBounds(bounds, 0, basis, offset, inGrid)
  return reaches(canvas, inGrid, 1)
}

export function eachPartNear(canvas: Canvas, frame: Frame, tree: PartTree, visit: (part: number) => void): void {
  tree.eachPart(isNear(canvas, frame), visit, ROUGH_PARTS)
}

/** The largest nodes of at most `most` parts that lie near the canvas, and the leaves that have yet to be split. */
export function nodesNear(canvas: Canvas, frame: Frame, tree: PartTree, most: number): number[] {
  const nodes: number[] = []
  tree.eachNode(most, isNear(canvas, frame), (node) => void nodes.push(node), MOST_UNSPLIT)
  return nodes
}

/** The most that `eachPartNear` would visit, at a small share of its cost. */
export const countPartsNear = (canvas: Canvas, frame: Frame, tree: PartTree): number =>
  nodesNear(canvas, frame, tree, ROUGH_PARTS).reduce((parts, node) => parts + tree.countOf(node), 0)

/** Visits the shapes of a compound that lie near the canvas, each with its own frame. */
export function eachChildNear(canvas: Canvas, frame: Frame, compound: Compound, visit: (frame: Frame, child: Shape) => void): void {
  const childFrame = createFrame(1)
  treeOf(compound)!.eachPart(isNear(canvas, frame), (part) => {
    placeChildFrame(childFrame, frame, compound, part)
    visit(childFrame, compound.shapes[part])
  })
}
