import { MAX } from '../../shapes/shape-bounds.js'
import type { Heightfield, Triangle } from '../../shapes/shape.js'

// Shapes read as triangles, in their own frames. A triangle is nine coordinates: corner A, then B, then C.

export const CORNER_B = 3
export const CORNER_C = 6
export const TRIANGLE_STRIDE = 9

export function readTriangle({ a, b, c }: Triangle, out: Float64Array): void {
  out[0] = a.x
  out[1] = a.y
  out[2] = a.z
  out[CORNER_B] = b.x
  out[CORNER_B + 1] = b.y
  out[CORNER_B + 2] = b.z
  out[CORNER_C] = c.x
  out[CORNER_C + 1] = c.y
  out[CORNER_C + 2] = c.z
}

/** One triangle of a mesh or a hull. */
export function readMeshTriangle(vertices: Float32Array, indices: Uint32Array, triangle: number, out: Float64Array): void {
  const a = 3 * indices[3 * triangle]
  const b = 3 * indices[3 * triangle + 1]
  const c = 3 * indices[3 * triangle + 2]
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = vertices[a + axis]
    out[CORNER_B + axis] = vertices[b + axis]
    out[CORNER_C + axis] = vertices[c + axis]
  }
}

export function meshTriangleBounds(vertices: Float32Array, indices: Uint32Array, triangle: number, out: Float64Array): void {
  const a = 3 * indices[3 * triangle], b = 3 * indices[3 * triangle + 1], c = 3 * indices[3 * triangle + 2]
  const ax = vertices[a], ay = vertices[a + 1], az = vertices[a + 2], bx = vertices[b], by = vertices[b + 1], bz = vertices[b + 2]
  const cx = vertices[c], cy = vertices[c + 1], cz = vertices[c + 2]
  out[0] = Math.min(ax, bx, cx)
  out[1] = Math.min(ay, by, cy)
  out[2] = Math.min(az, bz, cz)
  out[3] = Math.max(ax, bx, cx)
  out[4] = Math.max(ay, by, cy)
  out[5] = Math.max(az, bz, cz)
}

/** Writes a heightfield's vertex at `at`. Rows run along z and columns along x, and heights are stored column by column. */
function readHeightfieldVertex(field: Heightfield, row: number, column: number, out: Float64Array, at: number): void {
  const { nrows, ncols, heights, scale } = field
  out[at] = (column / ncols - 0.5) * scale.x
  out[at + 1] = heights[row + column * (nrows + 1)] * scale.y
  out[at + 2] = (row / nrows - 0.5) * scale.z
}

/** One `half` (0 or 1) of a heightfield's cell, split along the diagonal that Rapier uses, and facing up. */
export function readHeightfieldTriangle(field: Heightfield, row: number, column: number, half: number, out: Float64Array): void {
  const isMirrored = field.scale.x * field.scale.z < 0
  readHeightfieldVertex(field, row + half, column + half, out, 0)
  readHeightfieldVertex(field, row + 1 - half, column + half, out, isMirrored ? CORNER_C : CORNER_B)
  readHeightfieldVertex(field, row + half, column + 1 - half, out, isMirrored ? CORNER_B : CORNER_C)
}

export function triangleBounds(triangle: Float64Array, out: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = Math.min(triangle[axis], triangle[CORNER_B + axis], triangle[CORNER_C + axis])
    out[MAX + axis] = Math.max(triangle[axis], triangle[CORNER_B + axis], triangle[CORNER_C + axis])
  }
}
