import { mat3, quat } from 'gl-matrix'
import type { Compound, PlacedShape } from '../../shapes/shape.js'
import type { VoxelGrid } from '../voxel-grid.js'

/** Takes a shape's own coordinates, in metres, to the grid's, in cells. */
export interface Frame {
  /** Column-major: the rotation, divided by `cellSize`. */
  basis: Float64Array
  offset: Float64Array
  cellSize: number
  /** What is cut out of the shape, if it is a triangle mesh. */
  holes: PlacedShape['holes']
}

export const createFrame = (cellSize: number): Frame => ({ basis: new Float64Array(9), offset: new Float64Array(3), cellSize, holes: null })

const unit = new Float64Array(4)

export function placeFrame(frame: Frame, { origin, cellSize }: VoxelGrid, { position, rotation, scale, holes }: PlacedShape): void {
  frame.holes = holes
  // Rapier's 32-bit quaternions are not quite of unit length, which would skew a large shape by millimetres.
  mat3.fromQuat(frame.basis, quat.normalize(unit, rotation))
  if (scale) mat3.multiply(frame.basis, frame.basis, scale)
  mat3.multiplyScalar(frame.basis, frame.basis, 1 / cellSize)
  for (let axis = 0; axis < 3; axis++) frame.offset[axis] = (position[axis] - origin[axis]) / cellSize
}

export function placeChildFrame(frame: Frame, parent: Frame, { positions, rotations }: Compound, index: number): void {
  const { x, y, z, w } = rotations[index]
  mat3.fromQuat(frame.basis, quat.normalize(unit, quat.set(unit, x, y, z, w)))
  mat3.multiply(frame.basis, parent.basis, frame.basis)
  frame.cellSize = parent.cellSize
  frame.offset[0] = positions[index].x
  frame.offset[1] = positions[index].y
  frame.offset[2] = positions[index].z
  toGrid(parent, frame.offset, frame.offset)
}

/** Transforms packed x, y, z triples. `out` may be `points`. */
export function toGrid({ basis, offset }: Frame, points: Float64Array, out: Float64Array): void {
  const xx = basis[0], xy = basis[1], xz = basis[2], yx = basis[3], yy = basis[4], yz = basis[5]
  const zx = basis[6], zy = basis[7], zz = basis[8], startX = offset[0], startY = offset[1], startZ = offset[2]
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at], y = points[at + 1], z = points[at + 2]
    out[at] = xx * x + yx * y + zx * z + startX
    out[at + 1] = xy * x + yy * y + zy * z + startY
    out[at + 2] = xz * x + yz * y + zz * z + startZ
  }
}
