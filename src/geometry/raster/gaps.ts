import { vec3 } from 'gl-matrix'
import { MAX } from '../shape-bounds.js'
import { CORNER_B, CORNER_C, TRIANGLE_STRIDE } from './triangles.js'

/** Replaces `point` by the vector that leads to it from the nearest point of a convex core: zero if it is inside. */
export type Gap = (point: Float64Array, core: Float64Array) => void

/** `core` is the box's bounds. A ball is a point with a border, and a capsule a line with one, so this serves them too. */
export const boxGap: Gap = (point, core) => {
  for (let axis = 0; axis < 3; axis++) point[axis] -= Math.min(Math.max(point[axis], core[axis]), core[MAX + axis])
}

/** `core` is the bounds of a cylinder about y. */
export const cylinderGap: Gap = (point, core) => {
  const radius = core[MAX]
  const halfHeight = core[MAX + 1]
  const out = Math.sqrt(point[0] * point[0] + point[2] * point[2])
  const share = out > radius ? 1 - radius / out : 0
  point[0] *= share
  point[1] -= Math.min(Math.max(point[1], -halfHeight), halfHeight)
  point[2] *= share
}

/** `core` is the bounds of a cone with its tip towards +y. It is solved in the plane through the axis and the point. */
export const coneGap: Gap = (point, core) => {
  const radius = core[MAX]
  const height = 2 * core[MAX + 1]
  const out = Math.sqrt(point[0] * point[0] + point[2] * point[2])
  // Both are measured from the rim, where the base meets the slope.
  let gapOut = out - radius
  let gapUp = point[1] + height / 2
  if (gapUp <= 0 && gapOut <= 0) {
    gapOut = 0
  } else if (gapUp > 0 && gapUp <= height && gapOut * height + gapUp * radius <= 0 && gapOut <= 0) {
    gapOut = gapUp = 0
  } else {
    const slope = clampedShare(gapUp * height - gapOut * radius, radius * radius + height * height)
    gapOut += slope * radius
    gapUp -= slope * height
  }
  const share = out > 0 ? gapOut / out : 0
  point[0] *= share
  point[1] = gapUp
  point[2] *= share
}

const clampedShare = (part: number, whole: number): number => (part <= 0 ? 0 : part >= whole ? 1 : part / whole)

const normal = new Float64Array(3)
const edge = new Float64Array(3)
const fromCorner = new Float64Array(3)
const inward = new Float64Array(3)
const best = new Float64Array(3)

/** `core` is a triangle's corners. The nearest point is on an edge that the point lies outside of, or else on the face. */
export const triangleGap: Gap = (point, core) => {
  for (let axis = 0; axis < 3; axis++) {
    edge[axis] = core[CORNER_B + axis] - core[axis]
    fromCorner[axis] = core[CORNER_C + axis] - core[axis]
  }
  const areaSquared = vec3.squaredLength(vec3.cross(normal, edge, fromCorner))
  let least = Infinity
  for (let from = 0; from < TRIANGLE_STRIDE; from += 3) {
    const to = (from + 3) % TRIANGLE_STRIDE
    for (let axis = 0; axis < 3; axis++) {
      edge[axis] = core[to + axis] - core[from + axis]
      fromCorner[axis] = point[axis] - core[from + axis]
    }
    if (vec3.dot(vec3.cross(inward, normal, edge), fromCorner) > 0) continue
    vec3.scaleAndAdd(fromCorner, fromCorner, edge, -clampedShare(vec3.dot(fromCorner, edge), vec3.squaredLength(edge)))
    const squared = vec3.squaredLength(fromCorner)
    if (squared >= least) continue
    least = squared
    vec3.copy(best, fromCorner)
  }
  if (least < Infinity) vec3.copy(point, best)
  else vec3.scale(point, normal, vec3.dot(fromCorner, normal) / areaSquared)
}
