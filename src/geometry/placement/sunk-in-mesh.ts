// A triangle mesh may be a block, a room or a sheet, and nothing in it says which. These are the signs that a point has sunk into one.
import { vec3 } from 'gl-matrix'
import { DOWN, newPoint, type Point, UP } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { type Shell, ShellKind } from '../shapes/mesh-shells.js'
import { LEVEL, type Solid } from '../solid.js'
import { hasGround } from './containment.js'
import {
  DEAD_LEVEL, DEEPEST_GROUND, HIGHEST_STOREY, LONGEST_PROP, LOWEST_STOREY, MOST_SUNK, SHALLOW, STAND_OFF, TALLEST_LISTENER, THICKEST_WALL,
} from './tuning.js'

const spot = newPoint(), start = newPoint(), back = newPoint()

/** The piece of the mesh that a ray meets within this distance, at `spot`. The mesh's caster then says from which side. */
function pieceAlong(rays: Rays, mesh: Solid, from: Point, direction: Point, length: number): Shell | null {
  rays.spent += CAST_COST
  const distance = Number.isNaN(from[0]) ? -1 : rays.casterOf(mesh).castForSurface(from, direction, length)
  return distance < 0 ? null : mesh.shellAt(vec3.scaleAndAdd(spot, from, direction, distance) as Point)
}

/** Whether a piece that faces outwards is a room: it is hollow, and the way out of it is down through a floor or `known` is in it. */
export function isRoom(rays: Rays, mesh: Solid, shell: Shell, point: Point, out: Point, known: Point): boolean {
  vec3.scaleAndAdd(start, point, out, -SHALLOW / 4)
  if (pieceAlong(rays, mesh, start, vec3.negate(back, out) as Point, THICKEST_WALL) === shell) return false
  return out[1] < -LEVEL || (pieceAlong(rays, mesh, known, UP, 2 * vec3.length(mesh.half)) === shell && mesh.caster.backFace)
}

/** Whether a deep closed piece is the ground: `known` stands on it, or is higher than its top while nothing lies under it. */
function isGround(rays: Rays, mesh: Solid, shell: Shell, point: Point, depth: number, known: Point): boolean {
  if (pieceAlong(rays, mesh, known, DOWN, DEEPEST_GROUND) === shell && !mesh.caster.backFace) return true
  if (!(known[1] > point[1] + depth) || !pieceAlong(rays, mesh, point, DOWN, 2 * vec3.length(mesh.half))) return false
  return !hasGround(rays, vec3.scaleAndAdd(start, spot, DOWN, STAND_OFF) as Point)
}

/**
 * Whether a sheet over a point is the land, whichever way it is wound: `known` stands on it, it has nothing of its own under the point, and
 * it slopes or lies too high over anything else to be a storey's ceiling.
 */
function isTerrain(rays: Rays, mesh: Solid, shell: Shell, behindFace: boolean, point: Point, out: Point, known: Point): boolean {
  if (Math.max(mesh.bounds[3] - mesh.bounds[0], mesh.bounds[5] - mesh.bounds[2]) < LONGEST_PROP) return false
  if (pieceAlong(rays, mesh, known, DOWN, TALLEST_LISTENER) !== shell || mesh.caster.backFace === behindFace) return false
  return !pieceAlong(rays, mesh, point, DOWN, DEEPEST_GROUND) && (out[1] < DEAD_LEVEL || !hasGround(rays, point, HIGHEST_STOREY))
}

const isOverCeiling = (rays: Rays, mesh: Solid, point: Point): boolean =>
  pieceAlong(rays, mesh, point, DOWN, DEEPEST_GROUND) !== null && mesh.caster.backFace

/**
 * Whether a point belongs beyond a face of a piece of a mesh. `out` leads from the point to that face, which is `depth` away, and which
 * the point is behind if `behindFace`. `known` is a point in the air, or NaN.
 */
export function isSunkInMesh(
  rays: Rays, mesh: Solid, shell: Shell, behindFace: boolean, point: Point, out: Point, depth: number, known: Point,
): boolean {
  const isFloor = out[1] > LEVEL
  if (shell.kind === ShellKind.Open && isFloor && isTerrain(rays, mesh, shell, behindFace, point, out, known)) return true
  if (shell.kind !== ShellKind.Closed && !behindFace) return false
  const backedBy = pieceAlong(rays, mesh, point, vec3.negate(back, out) as Point, THICKEST_WALL)
  const facesBack = backedBy !== null && mesh.caster.backFace
  if (shell.kind !== ShellKind.Open && backedBy === shell) return true
  if (shell.kind === ShellKind.Outward) {
    return (depth < SHALLOW || (isFloor && isGround(rays, mesh, shell, point, depth, known)))
      && !isRoom(rays, mesh, shell, point, out, known)
  }
  // Between the back of a floor and the back of a ceiling is the inside of a slab.
  if (shell.kind === ShellKind.Open && isFloor && (facesBack || (!backedBy && isOverCeiling(rays, mesh, point)))) return true
  if (depth >= SHALLOW) {
    // A floor may be laid a little over the ground, or far over it, with no storey between the two.
    return shell.kind === ShellKind.Open && isFloor && depth <= MOST_SUNK && known[1] > point[1] + depth
      && (hasGround(rays, point, LOWEST_STOREY - depth) || !hasGround(rays, point, HIGHEST_STOREY))
  }
  // A sheet may part two rooms, and then both its sides are air. Its back is no place to be if it is a floor; if another
  // back faces it, as inside a box with no bottom; or if there is ground only in front, as outside a level's shell.
  if (shell.kind === ShellKind.Open && (isFloor || facesBack)) return true
  return behindFace && !hasGround(rays, point) && hasGround(rays, vec3.scaleAndAdd(start, point, out, depth + 3 * SHALLOW) as Point)
}
