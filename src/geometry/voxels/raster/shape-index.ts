// Each shape's tree of parts. It is built once, a little in each frame if it is large, and serves every tier.
import type { PlacedShape, Shape } from '../../shapes/shape.js'
import { buildPartTree, type PartTree } from '../../spatial/part-tree.js'
import type { Steps } from '../../spatial/steps.js'
import { partsOf } from './parts.js'

const trees = new WeakMap<Shape, PartTree>()
const builds = new WeakMap<Shape, Steps<PartTree>>()

/** Returns the steps taken. If they are fewer than `budget`, the shape has its tree or needs none. */
export function indexShape(shape: Shape, budget: number): number {
  if (trees.has(shape)) return 0
  const parts = partsOf(shape)
  if (!parts) return 0
  const build = builds.get(shape) ?? buildPartTree(parts)
  // A build that throws is over, and the next attempt must begin afresh.
  builds.delete(shape)
  let steps = 0
  while (steps < budget) {
    const { done, value } = build.next()
    if (done) {
      trees.set(shape, value)
      return steps
    }
    steps += value
  }
  builds.set(shape, build)
  return steps
}

/** Works on the trees that these shapes lack, and returns the steps taken. If they are fewer than `budget`, all are ready. */
export function indexShapes(shapes: PlacedShape[], budget: number): number {
  let steps = 0
  for (let i = 0; i < shapes.length && steps < budget; i++) steps += indexShape(shapes[i].shape, budget - steps)
  return steps
}

/** Finishes the tree at once if need be. A shape that is all one has none. */
export function treeOf(shape: Shape): PartTree | undefined {
  indexShape(shape, Infinity)
  return trees.get(shape)
}

export const builtTreeOf = (shape: Shape): PartTree | undefined => trees.get(shape)
