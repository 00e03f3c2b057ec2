// The flat faces of the bodies within one cube of the world, packed for ray tests. A face is a triangle or a parallelogram.
import { vec3 } from 'gl-matrix'
import { type Bounds, newPoint } from '../../../core/point.js'
import { TILE } from '../../../geometry/navmesh/patch.js'
import type { TileGeometry } from '../../../geometry/navmesh/tiles/tile-geometry.js'
import { WIDEST_CRACK } from '../../../geometry/tuning.js'
import type { Body } from './bodies.js'

/** Metres along a side of the cube. */
export const CUBE = TILE

/**
 * Offsets in a face's row, in metres from the cube's corner. `Plane`, `U` and `V` each hold a vector and a constant: at a point
 * they give its height over the face, and its two coordinates along the face's edges. `MostSum` bounds the sum of those two.
 * A crack beside the face takes neither coordinate more than `Slack` out of its range.
 */
export const enum Face { Plane = 0, U = 4, V = 8, MostSum = 12, Slack = 13, Min = 14, Max = 17, Stride = 20 }

/** Faces are this much larger, as a share of their edges, so that no ray slips between two that meet. */
export const OVERHANG = 2e-5

/** Metres. A face that comes this near a box counts as touching it. */
const TOUCHING = 1e-3

const corner = newPoint(), edgeU = newPoint(), edgeV = newPoint()

const lengthOf = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z)

export class Faces {
  rows = new Float32Array(0)
  /** By face. */
  readonly bodies: Body[] = []
  private readonly free: number[] = []

  /** `x`, `y` and `z` are the cube's least corner, in the world. */
  constructor(readonly x: number, readonly y: number, readonly z: number) {}

  /** Adds those of a body's faces that are within the cube, and returns them. */
  add(body: Body, { boxes, triangles }: TileGeometry): number[] {
    const out: number[] = []
    for (let at = 0; at < boxes.length; at += 6) {
      for (let side = 0; side < 6; side++) {
        const axis = side % 3, u = (axis + 1) % 3, v = (axis + 2) % 3
        vec3.set(corner, boxes[at], boxes[at + 1], boxes[at + 2])[axis] = boxes[at + side]
        vec3.zero(edgeU)[u] = boxes[at + 3 + u] - boxes[at + u]
        vec3.zero(edgeV)[v] = boxes[at + 3 + v] - boxes[at + v]
        this.addFace(body, 2, out)
      }
    }
    for (let at = 0; at < triangles.length; at += 9) {
      const a = triangles[at + 1] - this.y, b = triangles[at + 4] - this.y, c = triangles[at + 7] - this.y
      if (Math.min(a, b, c) > CUBE + TOUCHING || Math.max(a, b, c) < -TOUCHING) continue
      const first = parallelogramCorner(triangles, at), from = Math.max(0, first)
      for (let axis = 0; axis < 3; axis++) {
        corner[axis] = triangles[at + 3 * from + axis]
        edgeU[axis] = triangles[at + 3 * ((from + 1) % 3) + axis] - corner[axis]
        edgeV[axis] = triangles[at + 3 * ((from + 2) % 3) + axis] - corner[axis]
      }
      this.addFace(body, first < 0 ? 1 : 2, out)
      if (first >= 0) at += 9
    }
    return out
  }

  /** Frees these rows. No node may list them any more. */
  release(faces: Iterable<number>): void {
    for (const face of faces) this.free.push(face)
  }

  /** `bounds` are in the world. */
  isWithin(face: number, bounds: Bounds): boolean {
    const { rows, x, y, z } = this, min = face * Face.Stride + Face.Min, max = face * Face.Stride + Face.Max
    return rows[min] + x >= bounds[0] && rows[min + 1] + y >= bounds[1] && rows[min + 2] + z >= bounds[2]
      && rows[max] + x <= bounds[3] && rows[max + 1] + y <= bounds[4] && rows[max + 2] + z <= bounds[5]
  }

  /** A bit for each of the eight spaces round a point that a face's bounds touch. */
  octantsOf(face: number, x: number, y: number, z: number): number {
    const { rows } = this, min = face * Face.Stride + Face.Min, max = face * Face.Stride + Face.Max
    return ((rows[min] <= x + TOUCHING ? 0x55 : 0) | (rows[max] >= x - TOUCHING ? 0xaa : 0))
      & ((rows[min + 1] <= y + TOUCHING ? 0x33 : 0) | (rows[max + 1] >= y - TOUCHING ? 0xcc : 0))
      & ((rows[min + 2] <= z + TOUCHING ? 0x0f : 0) | (rows[max + 2] >= z - TOUCHING ? 0xf0 : 0))
  }

  /** Whether a face may touch a cube within this one. It errs only towards true. */
  touches(face: number, x: number, y: number, z: number, size: number): boolean {
    const { rows } = this, at = face * Face.Stride, half = size / 2 + TOUCHING
    x += size / 2
    y += size / 2
    z += size / 2
    if (rows[at + Face.Min] > x + half || rows[at + Face.Min + 1] > y + half || rows[at + Face.Min + 2] > z + half) return false
    if (rows[at + Face.Max] < x - half || rows[at + Face.Max + 1] < y - half || rows[at + Face.Max + 2] < z - half) return false
    const nx = rows[at], ny = rows[at + 1], nz = rows[at + 2]
    if (Math.abs(nx * x + ny * y + nz * z + rows[at + 3]) > half * (Math.abs(nx) + Math.abs(ny) + Math.abs(nz))) return false
    const ux = rows[at + Face.U], uy = rows[at + Face.U + 1], uz = rows[at + Face.U + 2]
    const vx = rows[at + Face.V], vy = rows[at + Face.V + 1], vz = rows[at + Face.V + 2]
    const u = ux * x + uy * y + uz * z + rows[at + Face.U + 3], v = vx * x + vy * y + vz * z + rows[at + Face.V + 3]
    return Math.abs(u - 0.5) <= 0.5 + half * (Math.abs(ux) + Math.abs(uy) + Math.abs(uz))
      && Math.abs(v - 0.5) <= 0.5 + half * (Math.abs(vx) + Math.abs(vy) + Math.abs(vz))
      && u + v <= rows[at + Face.MostSum] + half * (Math.abs(ux + vx) + Math.abs(uy + vy) + Math.abs(uz + vz))
  }

  /** Adds the face that `corner`, `edgeU` and `edgeV` span, if it has any area within the cube. */
  private addFace(body: Body, mostSum: number, out: number[]): void {
    const x = corner[0], y = corner[1] - this.y, z = corner[2]
    const ux = edgeU[0], uy = edgeU[1], uz = edgeU[2], vx = edgeV[0], vy = edgeV[1], vz = edgeV[2]
    const crossX = uy * vz - uz * vy, crossY = uz * vx - ux * vz, crossZ = ux * vy - uy * vx, area = lengthOf(crossX, crossY, crossZ)
    if (!(area > 1e-10)) return
    const face = this.free.pop() ?? this.bodies.length, at = face * Face.Stride
    if (at >= this.rows.length) {
      const rows = new Float32Array(2 * at + 8 * Face.Stride)
      rows.set(this.rows)
      this.rows = rows
    }
    const { rows } = this, per = 1 / area, nx = crossX * per, ny = crossY * per, nz = crossZ * per
    const alongUX = (vy * nz - vz * ny) * per, alongUY = (vz * nx - vx * nz) * per, alongUZ = (vx * ny - vy * nx) * per
    const alongVX = (ny * uz - nz * uy) * per, alongVY = (nz * ux - nx * uz) * per, alongVZ = (nx * uy - ny * ux) * per
    rows[at + Face.Plane] = nx
    rows[at + Face.Plane + 1] = ny
    rows[at + Face.Plane + 2] = nz
    rows[at + Face.Plane + 3] = -(nx * x + ny * y + nz * z)
    rows[at + Face.U] = alongUX
    rows[at + Face.U + 1] = alongUY
    rows[at + Face.U + 2] = alongUZ
    rows[at + Face.U + 3] = -(alongUX * x + alongUY * y + alongUZ * z)
    rows[at + Face.V] = alongVX
    rows[at + Face.V + 1] = alongVY
    rows[at + Face.V + 2] = alongVZ
    rows[at + Face.V + 3] = -(alongVX * x + alongVY * y + alongVZ * z)
    rows[at + Face.MostSum] = mostSum + OVERHANG
    rows[at + Face.Slack] = (WIDEST_CRACK * (lengthOf(ux, uy, uz) + lengthOf(vx, vy, vz))) / area
    corner[1] = y
    for (let axis = 0; axis < 3; axis++) {
      const u = edgeU[axis], v = edgeV[axis], far = mostSum > 1 ? u + v : 0
      rows[at + Face.Min + axis] = corner[axis] + Math.min(0, u, v, far)
      rows[at + Face.Max + axis] = corner[axis] + Math.max(0, u, v, far)
    }
    this.bodies[face] = body
    if (this.touches(face, 0, 0, 0, CUBE)) out.push(face)
    else this.free.push(face)
  }
}

/**
 * If a triangle and the next make a parallelogram, as the halves of a box's side or of a mesh's quad do, returns the corner of
 * the first that they do not share. Otherwise −1. One test then serves for both.
 */
function parallelogramCorner(triangles: number[], at: number): number {
  const next = at + 9
  if (next >= triangles.length) return -1
  let lone = -1
  for (let i = 0, own = at; i < 3; i++, own += 3) {
    if (hasCorner(triangles, next, triangles[own], triangles[own + 1], triangles[own + 2])) continue
    if (lone >= 0) return -1
    lone = i
  }
  if (lone < 0) return -1
  const own = at + 3 * lone, x = triangles[at] + triangles[at + 3] + triangles[at + 6] - 2 * triangles[own]
  const y = triangles[at + 1] + triangles[at + 4] + triangles[at + 7] - 2 * triangles[own + 1]
  const z = triangles[at + 2] + triangles[at + 5] + triangles[at + 8] - 2 * triangles[own + 2]
  return hasCorner(triangles, next, x, y, z) ? lone : -1
}

function hasCorner(triangles: number[], at: number, x: number, y: number, z: number): boolean {
  for (const end = at + 9; at < end; at += 3)
    if (Math.abs(triangles[at] - x) + Math.abs(triangles[at + 1] - y) + Math.abs(triangles[at + 2] - z) < OVERHANG) return true
  return false
}
