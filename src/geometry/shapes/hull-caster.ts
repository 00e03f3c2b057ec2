// Rays on convex hulls, such as rocks and props. Clipping a ray by each face's plane costs far less than Rapier's iterative search.
import type { Point } from '../../core/point.js'
import { type LocalHit, RayCaster } from './local-caster.js'
import type { Mesh } from './shape.js'

/** With more triangles than this, Rapier's search is the quicker. */
const MOST_TRIANGLES = 400

/** A unit normal, and its dot product with any point of the plane. */
const PLANE_STRIDE = 4

/** Two faces whose normals differ by less than this are one. */
const SAME_NORMAL = 1e-5

/** A hull that is thinner than this share of its size is flat, and its faces do not bound its rim. */
const FLAT = 1e-3

/** Metres. If a vertex is further than this outside a triangle's plane, the triangle is not a face of the hull. */
const MOST_OUTSIDE = 0.002

/** A closed hull has four triangles fewer than twice its vertices. Up to 0.19, Rapier joins faces that are nearly flat, and loses some. */
export const suitsHullCaster = ({ vertices, indices }: Mesh): boolean =>
  indices?.length === 2 * vertices.length - 12 && indices.length <= 3 * MOST_TRIANGLES

/**
 * The planes of a hull's faces, or null if it is flat or its triangles are not its faces. Each is put through the farthest vertex, so it
 * holds the whole hull however its triangle is wound.
 */
function planesOf({ vertices, indices }: Mesh): number[] | null {
  const planes: number[] = []
  let thinnest = Infinity, widest = 0
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i], b = 3 * indices[i + 1], c = 3 * indices[i + 2], ax = vertices[a], ay = vertices[a + 1], az = vertices[a + 2]
    const bx = vertices[b] - ax, by = vertices[b + 1] - ay, bz = vertices[b + 2] - az
    const cx = vertices[c] - ax, cy = vertices[c + 1] - ay, cz = vertices[c + 2] - az
    const nx = by * cz - bz * cy, ny = bz * cx - bx * cz, nz = bx * cy - by * cx, length = Math.sqrt(nx * nx + ny * ny + nz * nz)
    if (!(length > 0)) continue
    let least = Infinity, most = -Infinity
    for (let at = 0; at < vertices.length; at += 3) {
      const height = (nx * vertices[at] + ny * vertices[at + 1] + nz * vertices[at + 2]) / length
      least = Math.min(least, height)
      most = Math.max(most, height)
    }
    thinnest = Math.min(thinnest, most - least)
    widest = Math.max(widest, Math.abs(bx) + Math.abs(by) + Math.abs(bz))
    const own = (nx * ax + ny * ay + nz * az) / length, facesOut = 2 * own > least + most, per = (facesOut ? 1 : -1) / length
    if (Math.min(most - own, own - least) > MOST_OUTSIDE) return null
    const x = nx * per, y = ny * per, z = nz * per, last = planes.length - PLANE_STRIDE
    if (last >= 0 && Math.abs(planes[last] - x) + Math.abs(planes[last + 1] - y) + Math.abs(planes[last + 2] - z) < SAME_NORMAL) continue
    planes.push(x, y, z, facesOut ? most : -least)
  }
  return planes.length > 0 && thinnest > FLAT * widest ? planes : null
}

export class HullCaster extends RayCaster<Mesh> {
  /** They are found for the first ray, since most of a level's hulls never meet one. */
  private planes: number[] | null | undefined = undefined

  override cast(origin: Point, direction: Point, length: number, isFilled: boolean): number {
    if (this.planes === undefined) this.planes = planesOf(this.shape)
    return this.planes ? super.cast(origin, direction, length, isFilled) : this.source.cast(origin, direction, length, isFilled)
  }

  override castForSurface(origin: Point, direction: Point, length: number): number {
    if (this.planes === undefined) this.planes = planesOf(this.shape)
    if (this.planes) return super.castForSurface(origin, direction, length)
    const { source, normal } = this, distance = source.castForSurface(origin, direction, length)
    for (let axis = 0; axis < 3; axis++) normal[axis] = source.normal[axis]
    return distance
  }

  protected meets(origin: Point, direction: Point, hit: LocalHit, isFilled: boolean): boolean {
    const planes = this.planes!, x = origin[0], y = origin[1], z = origin[2], dx = direction[0], dy = direction[1], dz = direction[2]
    let enter = -Infinity, leave = Infinity, enterFace = 0, leaveFace = 0
    for (let at = 0; at < planes.length; at += PLANE_STRIDE) {
      const nx = planes[at], ny = planes[at + 1], nz = planes[at + 2], rising = nx * dx + ny * dy + nz * dz || 1e-30
      const distance = (planes[at + 3] - nx * x - ny * y - nz * z) / rising
      if (rising < 0 ? !(distance > enter) : !(distance < leave)) continue
      if (rising < 0) {
        enter = distance
        enterFace = at
      } else {
        leave = distance
        leaveFace = at
      }
      if (enter > leave || leave < 0) return false
    }
    const distance = enter >= 0 ? enter : isFilled ? 0 : leave, face = enter >= 0 ? enterFace : leaveFace
    if (!(distance <= hit.distance)) return false
    hit.distance = distance
    for (let axis = 0; axis < 3; axis++) hit.normal[axis] = planes[face + axis]
    return true
  }
}
