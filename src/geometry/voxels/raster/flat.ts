import { vec3 } from 'gl-matrix'
import { widenBounds, MAX, transformBounds } from '../../shapes/shape-bounds.js'
import { cutBox, type Canvas } from './canvas.js'
import { toGrid, type Frame } from './frame.js'
import { createPolytope, cutPolytope, meetsLink, SLAB_HIGH, SLAB_LOW, SLAB_STRIDE, type Narrow } from './polytope.js'
import { CORNER_B, CORNER_C, triangleBounds, TRIANGLE_STRIDE } from './triangles.js'
import type { Vector } from '../../shapes/shape.js'

// Each shape here is swept by a small cube, aligned with the grid, whose half-width is the margin. The faces of the
// result are the shape's own, the cube's, and one for each edge crossed with each axis. Those last bevel the edges, so
// even the sharpest sliver grows by at least the margin and at most √3 times that.

/** A cuboid whose edges stray from the grid's axes by less than this share of the margin is drawn as its bounds. */
const ALIGNED = 0.05

const polytope = createPolytope()
const { bounds, slabs } = polytope
const normal = new Float64Array(3)
const edge = new Float64Array(3)
const otherEdge = new Float64Array(3)
const corners = new Float64Array(TRIANGLE_STRIDE)

/** Draws the cuboid that has the bounds `local` in its own frame, or what `narrow` leaves of it. */
export function drawCuboid(canvas: Canvas, frame: Frame, local: Float64Array, narrow?: Narrow): void {
  const { basis } = frame
  transformBounds(local, 0, basis, frame.offset, bounds)
  widenBounds(bounds, canvas.margin)
  if (!meetsLink(canvas, bounds)) return
  if (!narrow && isAligned(canvas, frame, local)) return cutBox(canvas, bounds)

  polytope.count = 0
  for (let column = 0; column < 3; column++) {
    for (let axis = 0; axis < 3; axis++) normal[axis] = basis[3 * column + axis]
    addCuboidSlab(canvas, frame, local)
  }
  polytope.deep = polytope.count
  for (let column = 0; column < 3; column++) {
    for (let axis = 0; axis < 3; axis++) edge[axis] = basis[3 * column + axis]
    for (let axis = 0; axis < 3; axis++) if (setBevel(axis)) addCuboidSlab(canvas, frame, local)
  }
  cutPolytope(canvas, polytope, narrow)
}

function isAligned({ margin }: Canvas, { basis }: Frame, local: Float64Array): boolean {
  let stray = 0
  for (let column = 0; column < 3; column++) {
    const x = Math.abs(basis[3 * column])
    const y = Math.abs(basis[3 * column + 1])
    const z = Math.abs(basis[3 * column + 2])
    stray += (x + y + z - Math.max(x, y, z)) * (local[MAX + column] - local[column])
  }
  return stray <= ALIGNED * margin
}

function addCuboidSlab({ margin }: Canvas, { basis, offset }: Frame, local: Float64Array): void {
  let middle = normal[0] * offset[0] + normal[1] * offset[1] + normal[2] * offset[2]
  let reach = margin * cubeReach()
  for (let column = 0; column < 3; column++) {
    const weight = normal[0] * basis[3 * column] + normal[1] * basis[3 * column + 1] + normal[2] * basis[3 * column + 2]
    middle += weight * (local[MAX + column] + local[column]) / 2
    reach += Math.abs(weight) * (local[MAX + column] - local[column]) / 2
  }
  const slab = addSlab()
  slabs[slab + SLAB_LOW] = middle - reach
  slabs[slab + SLAB_HIGH] = middle + reach
}

/** Draws a triangle given in its own frame. With `narrow`, draws what that leaves of the space within `border` metres of it. */
export function drawTriangle(canvas: Canvas, frame: Frame, local: Float64Array, border = 0, narrow?: Narrow): void {
  const pad = canvas.margin + border / frame.cellSize
  toGrid(frame, local, corners)
  triangleBounds(corners, bounds)
  widenBounds(bounds, pad)
  if (!meetsLink(canvas, bounds)) return

  for (let axis = 0; axis < 3; axis++) {
    edge[axis] = corners[CORNER_B + axis] - corners[axis]
    otherEdge[axis] = corners[CORNER_C + axis] - corners[axis]
  }
  // gl-matrix's functions meet every kind of array, and are slow for it.
  for (let axis = 0; axis < 3; axis++) {
    normal[axis] = edge[(axis + 1) % 3] * otherEdge[(axis + 2) % 3] - edge[(axis + 2) % 3] * otherEdge[(axis + 1) % 3]
  }
  if (!narrow && cubeReach() === 0) return
  polytope.count = 0
  addTriangleSlab(pad)
  for (let from = 0; from < TRIANGLE_STRIDE; from += 3) {
    const to = (from + 3) % TRIANGLE_STRIDE
    for (let axis = 0; axis < 3; axis++) edge[axis] = corners[to + axis] - corners[from + axis]
    for (let axis = 0; axis < 3; axis++) if (setBevel(axis)) addTriangleSlab(pad)
  }
  polytope.deep = polytope.count
  cutPolytope(canvas, polytope, narrow)
}

/** All three corners are measured, so the slab holds the triangle even where rounding has spoiled a sliver's normal. */
function addTriangleSlab(pad: number): void {
  let low = Infinity
  let high = -Infinity
  for (let at = 0; at < TRIANGLE_STRIDE; at += 3) {
    const distance = normal[0] * corners[at] + normal[1] * corners[at + 1] + normal[2] * corners[at + 2]
    low = Math.min(low, distance)
    high = Math.max(high, distance)
  }
  const reach = pad * cubeReach()
  const slab = addSlab()
  slabs[slab + SLAB_LOW] = low - reach
  slabs[slab + SLAB_HIGH] = high + reach
}

/** Draws all that lies behind the plane through the frame's origin. */
export function drawHalfSpace(canvas: Canvas, frame: Frame, { x, y, z }: Vector): void {
  vec3.transformMat3(normal, vec3.set(normal, x, y, z), frame.basis)
  bounds.fill(-Infinity, 0, MAX).fill(Infinity, MAX)
  polytope.count = 0
  const slab = addSlab()
  slabs[slab + SLAB_LOW] = -Infinity
  slabs[slab + SLAB_HIGH] = vec3.dot(normal, frame.offset) + canvas.margin * cubeReach()
  polytope.deep = polytope.count
  if (cubeReach() > 0) cutPolytope(canvas, polytope)
}

/** Sets `normal` to `edge` crossed with an axis. False if that is itself along an axis, where the bounds already hold. */
function setBevel(axis: number): boolean {
  const next = (axis + 1) % 3
  const previous = (axis + 2) % 3
  normal[axis] = 0
  normal[next] = edge[previous]
  normal[previous] = -edge[next]
  return edge[previous] !== 0 && edge[next] !== 0
}

/** How far along `normal` a cube of half-width 1 reaches. */
const cubeReach = (): number => Math.abs(normal[0]) + Math.abs(normal[1]) + Math.abs(normal[2])

function addSlab(): number {
  const slab = polytope.count++ * SLAB_STRIDE
  for (let axis = 0; axis < 3; axis++) slabs[slab + axis] = normal[axis]
  return slab
}
