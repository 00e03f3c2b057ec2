// Whether a point is inside a solid, and whether there is a floor under it.
import { vec3 } from 'gl-matrix'
import { boundsAround, DOWN, emptyBounds, newPoint, type Point, UP } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { ShellKind } from '../shapes/mesh-shells.js'
import { ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'
import { DEEPEST_GROUND } from './tuning.js'

/** The level probes are askew, so that neither runs along the seams of a square level. */
const PROBES: Point[] = [UP, [0.8, 0, 0.6], [-0.6, 0, -0.8]]

const local = newPoint(), spot = newPoint()

/** Whether a primitive or a hull holds a point. A triangle mesh has no inside of this kind. */
export function holds(solid: Solid, point: Point): boolean {
  const { centre, half } = solid
  solid.toLocal(point, local)
  for (let axis = 0; axis < 3; axis++) if (Math.abs(local[axis] - centre[axis]) > half[axis]) return false
  return solid.isBox || (!solid.shells && solid.caster.contains(point))
}

/** Whether a point is inside a closed piece of a mesh whose faces are turned outwards. From the air, no back of such a face is in view. */
export function isInsideMesh(rays: Rays, mesh: Solid, point: Point): boolean {
  return isInClosedPiece(mesh, point) && seesBackFace(rays, mesh, point, ShellKind.Outward)
}

/** Whether a point is within the bounds of a closed piece of a mesh. */
export const isInClosedPiece = (mesh: Solid, point: Point): boolean =>
  mesh.shells !== null && mesh.shells.anyClosedAt(mesh.toShape(point, local), mesh.unitsPerMetre)

/** Whether the back of a face of a mesh, on a piece of this kind or of any, is in view of a point. */
export function seesBackFace(rays: Rays, mesh: Solid, point: Point, kind?: number): boolean {
  const caster = rays.casterOf(mesh), length = 2 * vec3.length(mesh.half)
  for (const probe of PROBES) {
    rays.spent += CAST_COST
    const distance = caster.castForSurface(point, probe, length)
    if (distance < 0 || !caster.backFace) continue
    if (kind === undefined || mesh.shellAt(vec3.scaleAndAdd(spot, point, probe, distance) as Point)!.kind === kind) return true
  }
  return false
}

const query = { rays: null as unknown as Rays, point: newPoint(), bounds: emptyBounds(), left: null as Solid | null, butKind: -1 }

const fills = (solid: Solid): boolean =>
  solid.kind !== query.butKind && query.rays.heeds(solid) && (holds(solid, query.point) || isInsideMesh(query.rays, solid, query.point))

/** Whether a point is inside anything that the rays heed, other than shapes of one kind. */
export function isInSolid(rays: Rays, point: Point, butKind = -1): boolean {
  query.butKind = butKind
  query.rays = rays
  vec3.copy(query.point, point)
  return rays.scene.solids.within(boundsAround(point, 0, query.bounds), fills)
}

const isSheetOnLine = (solid: Solid): boolean =>
  solid !== query.left && (solid.shells !== null || solid.kind === ShapeKind.HeightField) && query.rays.meets(solid)

/** Whether the way out of one solid goes on through the surface of another that has no inside, such as the ground that it stands on. */
export function crossesSheet(rays: Rays, from: Point, to: Point, left: Solid): boolean {
  query.rays = rays
  query.left = left
  rays.segment.set(from, to)
  return rays.eachNear(isSheetOnLine)
}

export const hasGround = (rays: Rays, point: Point, within = DEEPEST_GROUND): boolean =>
  rays.blocked(point, vec3.scaleAndAdd(spot, point, DOWN, within) as Point)

/** Whether a place has no floor, and is hidden from `known`, which is in the air or else NaN. */
export const isUnderTheWorld = (rays: Rays, point: Point, known: Point): boolean =>
  !hasGround(rays, point) && (Number.isNaN(known[0]) || rays.blocked(point, known))
