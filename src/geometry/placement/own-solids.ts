// A game puts a voice at the middle or the base of the thing that makes it, and a listener inside its vehicle or its capsule. Such a prop
// must not block that point's sound. A wall, a floor and a room still must, so this file tells them apart by size, form and neighbours.
import { vec3 } from 'gl-matrix'
import { boundsAround, emptyBounds, newPoint, type Point, UP } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { type Shell, ShellKind } from '../shapes/mesh-shells.js'
import { ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'
import { crossesSheet, hasGround, holds, isInSolid, seesBackFace } from './containment.js'
import { BOTTOM, FACE_COUNT, Interior, TOP } from './interior.js'
import { piecesNear, Skin } from './skin.js'
import {
  FLUSH, HIGHEST_LID, LONGEST_PROP, MOST_SUNK, MOST_SUNK_IN_GROUND, OFF_MIDDLE, ROOM, SHALLOW, STAND_OFF, WIDEST_BODY, WIDEST_PROP,
} from './tuning.js'

/** These have no inside, or no end. */
const NEVER_PROPS: number[] = [ShapeKind.HeightField, ShapeKind.HalfSpace, ShapeKind.Triangle, ShapeKind.RoundTriangle]

/** A prop may be made of this many solids or pieces of a mesh. */
const MOST_PARTS = 16

/** How far beyond an edge a neighbour is looked for, and from how far off the surface. */
const NEIGHBOUR_REACH = 0.1

const prop = new Interior(), part = new Interior()
const inside = newPoint(), beside = newPoint(), from = newPoint(), to = newPoint()
const space = emptyBounds(), pieceSpace = emptyBounds()
const shells: Shell[] = [], partShells: Shell[] = []

/** Whether a solid that is no mesh can be a prop at all. A room's side, and a wall that a portal has cut, cannot. */
const mayBeProp = (solid: Solid): boolean => solid.whole === solid && !solid.room && !NEVER_PROPS.includes(solid.kind)
  && (solid.moves || Math.max(solid.bounds[3] - solid.bounds[0], solid.bounds[5] - solid.bounds[2]) <= Math.SQRT2 * LONGEST_PROP)

/** Whatever its size, a piece of a mesh with a door or a window is a room. */
const hasPortal = ({ scene }: Rays, mesh: Solid, shell: Shell): boolean =>
  mesh.holes !== null && scene.portalsWithin(mesh.shellBounds(shell, pieceSpace)).length > 0

/** The props that one point belongs to: whole solids, and pieces of meshes. */
export class OwnSolids {
  count = 0
  /** Half the diagonal of the largest, in plan. A tier's copy of the geometry still has them in it, so the tier looks this far for air. */
  radius = 0
  private readonly solids: Solid[] = []
  /** For each of `solids`: its piece, or null for all of it. */
  private readonly shells: (Shell | null)[] = []
  private rays: Rays = null!

  /** Those that are whole solids. */
  list(): Solid[] {
    return this.solids.slice(0, this.count).filter((_, i) => !this.shells[i])
  }

  /** Makes rays pass through them, until the rays' `heedAll`. */
  letThrough(rays: Rays): void {
    for (let i = 0; i < this.count; i++) rays.ignore(this.solids[i], this.shells[i])
  }

  clear(): void {
    this.count = this.radius = 0
  }

  /** Adds the point's props among the first `count` of `near`, and makes the rays pass through them. */
  find(rays: Rays, point: Point, near: Solid[], count: number): void {
    this.rays = rays
    for (let i = 0; i < count; i++) this.searchAt(near[i], point, 0)
    // A car's origin is on the road, under its body.
    for (let i = 0; i < count && this.count === 0; i++) {
      const rise = this.riseTo(near[i], point)
      if (rise > 0) this.searchAt(near[i], point, rise)
    }
    if (this.count > 0 || !rays.scene.anyMesh) return
    vec3.scaleAndAdd(inside, point, UP, STAND_OFF / 4)
    rays.scene.solids.alongSegment(inside, vec3.scaleAndAdd(to, inside, UP, HIGHEST_LID) as Point, 0, this.searchUnderLid)
  }

  /** If each face of a prop is a mesh of its own, no mesh's bounds hold a point in it. Its top is then seen from behind. */
  private readonly searchUnderLid = (lid: Solid): boolean => {
    const { rays } = this
    if (!lid.shells || lid.holes || !mayBeProp(lid) || !rays.heeds(lid) || lid.bounds[1] < inside[1]) return false
    rays.spent += CAST_COST
    const rise = lid.caster.castForSurface(inside, UP, HIGHEST_LID)
    const shell = rise >= 0 && lid.caster.backFace ? lid.shellAt(vec3.scaleAndAdd(from, inside, UP, rise) as Point) : null
    if (shell?.kind === ShellKind.Open) this.searchSkin(lid, shell, false)
    return this.count > 0
  }

  /** The distance up to a solid's surface, if that is near enough for the point to be at its base; or else −1. */
  private riseTo(solid: Solid, point: Point): number {
    const { rays } = this, { segment } = rays
    segment.set(point, vec3.scaleAndAdd(to, point, UP, MOST_SUNK_IN_GROUND) as Point)
    if (!rays.heeds(solid) || !segment.crossesBox(solid, 0)) return -1
    if (solid.isBox) return segment.enter
    if (solid.shells ? piecesNear(solid, point, MOST_SUNK_IN_GROUND, shells) === 0 : !mayBeProp(solid)) return -1
    rays.spent += CAST_COST
    return rays.casterOf(solid).cast(point, UP, MOST_SUNK_IN_GROUND, true)
  }

  /** Looks for a prop round the place `rise` over the point. That place is raised a little more, to be clear of the prop's bottom. */
  private searchAt(solid: Solid, point: Point, rise: number): void {
    const { rays } = this, isUnder = rise > STAND_OFF
    if (!rays.heeds(solid)) return
    vec3.scaleAndAdd(inside, point, UP, rise + STAND_OFF / 4)
    if (solid.shells) this.searchMesh(solid, isUnder)
    else if (mayBeProp(solid) && holds(solid, inside) && prop.measure(rays, solid, null, inside)) this.consider(solid, null, isUnder)
  }

  /** The smallest piece that encloses `inside` decides, so a crate in a hut is a prop and the hut is not. */
  private searchMesh(mesh: Solid, isUnder: boolean): void {
    const { rays } = this
    let isBehindFaces: boolean | undefined, open: Shell | undefined
    for (let i = 0, count = piecesNear(mesh, inside, 0, shells); i < count; i++) {
      const shell = shells[i]
      if (shell.kind !== ShellKind.Closed && !(isBehindFaces ??= seesBackFace(rays, mesh, inside))) continue
      if (shell.kind === ShellKind.Open) open ??= shell
      if (!prop.measure(rays, mesh, shell, inside)) continue
      if (!prop.isRoom(rays, mesh) && !hasPortal(rays, mesh, shell) && this.consider(mesh, shell, isUnder) && shell === open)
        this.addSkin(new Skin(rays, mesh, shell))
      return
    }
    if (open && !mesh.holes) this.searchSkin(mesh, open, isUnder)
  }

  private searchSkin(mesh: Solid, open: Shell, isUnder: boolean): void {
    const { rays } = this, skin = new Skin(rays, mesh, open)
    if (!prop.measure(rays, skin.solid, null, inside)) return
    // A wide ring with no top is a yard's wall.
    if (skin.isTopless ? prop.width >= ROOM.width : prop.isRoom(rays, skin.solid)) return
    if (this.consider(mesh, open, isUnder)) this.addSkin(skin)
  }

  private addSkin(skin: Skin): void {
    skin.addEnclosed()
    for (const [mesh, shell] of skin.pieces) if (this.rays.heedsShell(mesh, shell)) this.add(mesh, shell, prop)
  }

  /** Takes the solid that `prop` has just measured, if it is the point's own, with the parts that belong to it. */
  private consider(solid: Solid, shell: Shell | null, isUnder: boolean): boolean {
    if (!this.isSignboard() && !this.isPlatform(solid)) {
      if (solid.moves ? !prop.hasPropSize && prop.isSlab : !prop.hasPropSize || (prop.length > WIDEST_PROP && this.isBuiltIn()))
        return false
      if (isUnder ? this.isCeiling(solid) : this.hasSunkIn(solid)) return false
    }
    this.add(solid, shell, prop)
    boundsAround(inside, vec3.length(prop.size), space)
    this.rays.scene.solids.within(space, this.addParts)
    return true
  }

  /** Whether it is an upright slab that stands free, with the point on its middle line: a screen or a sign, and no wall. */
  private isSignboard(): boolean {
    const { size, depths } = prop
    if (!prop.isSlab || size[2] <= prop.width || prop.length > WIDEST_PROP) return false
    return Math.max(Math.abs(depths[0] - depths[1]), Math.abs(depths[2] - depths[3])) < OFF_MIDDLE && !this.isBuiltIn()
  }

  /** Whether it is a slab that moves, such as a lift's platform, with the point at its very middle. */
  private isPlatform(solid: Solid): boolean {
    const { depths } = prop
    return solid.moves && prop.hasPropSize && [0, 2, BOTTOM].every((face) => Math.abs(depths[face] - depths[face + 1]) < OFF_MIDDLE)
  }

  /** Whether it runs into other solids at its top or an end, as a wall does and a railway carriage does not. */
  private isBuiltIn(): boolean {
    const firstEnd = prop.size[0] > prop.size[1] ? 0 : 2
    // In a 2D game everything runs into the ceiling, which is a half-space.
    return [firstEnd, firstEnd + 1, TOP].some((face) =>
      isInSolid(this.rays, prop.pointAt(face, prop.depths[face] + STAND_OFF, from), ShapeKind.HalfSpace))
  }

  /** Whether what is just over the point is a part of a ceiling or of a floor, and no prop that stands on the ground there. */
  private isCeiling(solid: Solid): boolean {
    const { rays } = this
    if (this.flushNeighbours(solid, BOTTOM) > 1 || this.flushNeighbours(solid, TOP) > 1) return true
    prop.pointAt(BOTTOM, prop.depths[BOTTOM] + STAND_OFF, from)
    // A vehicle may have left the ground.
    if (solid.moves && !prop.isSlab) return false
    return !(hasGround(rays, from, MOST_SUNK_IN_GROUND) || isInSolid(rays, from) || crossesSheet(rays, inside, from, solid))
  }

  /** Whether the point has only sunk in through a face: by very little, or into what is a part of a larger surface. */
  private hasSunkIn(solid: Solid): boolean {
    const { kind } = solid
    const isBody = (kind === ShapeKind.Capsule || kind === ShapeKind.Ball) && prop.width <= WIDEST_BODY
    for (let face = 0; face < FACE_COUNT && !isBody; face++) {
      const depth = prop.depths[face]
      if (depth > (face === TOP ? MOST_SUNK_IN_GROUND : MOST_SUNK) || isInSolid(this.rays, prop.pointAt(face, depth + STAND_OFF, from)))
        continue
      if (face !== TOP && crossesSheet(this.rays, inside, from, solid)) continue
      const shallow = face !== BOTTOM && depth <= Math.min(SHALLOW, prop.size[face >> 1] / 4)
      if (shallow || prop.isSlab || this.flushNeighbours(solid, face) > 1) return true
    }
    return false
  }

  /** On how many sides a face of the prop goes on as the face of something else, as a block's does in a wall or a floor of blocks. */
  private flushNeighbours(solid: Solid, face: number): number {
    const { rays } = this
    let count = 0
    for (let side = 0; side < FACE_COUNT; side++) {
      if (side >> 1 === face >> 1) continue
      prop.pointAt(side, prop.depths[side] + NEIGHBOUR_REACH, beside)
      vec3.scaleAndAdd(from, beside, prop.directions[face], prop.depths[face] + NEIGHBOUR_REACH)
      vec3.scaleAndAdd(to, from, prop.directions[face], -NEIGHBOUR_REACH - FLUSH)
      if (!rays.firstHit(from, to) || rays.hitDistance <= NEIGHBOUR_REACH - FLUSH) continue
      // The ray may have met the floor that the prop stands on, or the prop's own curve. Neither fills the space beside it.
      if ((face !== BOTTOM && rays.hit !== solid) || isInSolid(rays, beside)) count++
    }
    return count
  }

  private add(solid: Solid, shell: Shell | null, { size }: Interior): void {
    this.solids[this.count] = solid
    this.shells[this.count] = shell && solid.shells!.count > 1 ? shell : null
    this.radius = Math.max(this.radius, Math.hypot(size[0], size[1]) / 2)
    this.rays.ignore(solid, this.shells[this.count++])
  }

  /** Takes what stands on the prop or in it, such as a car's cabin, a tree's crown or the column of a fountain. */
  private readonly addParts = (solid: Solid): boolean => {
    if (!this.rays.heeds(solid)) return false
    if (!solid.shells) {
      if (mayBeProp(solid) && holds(solid, solid.middle(from))) this.addPart(solid, null)
    } else {
      for (let i = 0, count = piecesNear(solid, inside, vec3.length(prop.size), partShells); i < count; i++) {
        solid.shellBounds(partShells[i], pieceSpace)
        for (let axis = 0; axis < 3; axis++) from[axis] = (pieceSpace[axis] + pieceSpace[axis + 3]) / 2
        if (this.rays.heedsShell(solid, partShells[i])) this.addPart(solid, partShells[i])
      }
    }
    return this.count >= MOST_PARTS
  }

  /** `from` is the middle of the solid or of its piece. */
  private addPart(solid: Solid, shell: Shell | null): void {
    const { rays } = this
    if (this.count >= MOST_PARTS || !prop.spans(from) || !part.measure(rays, solid, shell, from)) return
    const height = from[1] - inside[1]
    const touches = height - part.depths[BOTTOM] < prop.depths[TOP] + FLUSH
    // What the prop only rests on may be a block of the floor.
    const reachesIn = height + part.depths[TOP] > (solid.moves ? -FLUSH : FLUSH) - prop.depths[BOTTOM]
    if (touches && reachesIn && part.hasPropSize && !part.isSlab && !(shell && part.isRoom(rays, solid))) this.add(solid, shell, part)
  }
}
