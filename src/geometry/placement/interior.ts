// The inside of one solid, or of one piece of a mesh, as seen from a point in it. Its size and form tell a prop from a wall or a room.
import { vec3 } from 'gl-matrix'
import { DOWN, emptyBounds, newPoint, type Point, UP } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { isOnShell, type Shell, ShellKind } from '../shapes/mesh-shells.js'
import { ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'
import { hasGround, isInSolid } from './containment.js'
import {
  BOOTH, DEEPEST_GROUND, FLUSH, HIGHEST_CROWN, HIGHEST_WHEELS, LEAST_CLEARANCE, LONGEST_PROP, LOWEST_EAVES, PARKED, ROOM, SLAB, SLENDER,
  STAND_OFF, STOUT_VEHICLE, THICKEST_WALL, TREE, WIDEST_PROP, WIDEST_ROUND_PROP, WIDEST_VEHICLE,
} from './tuning.js'

/** Faces are numbered in opposite pairs: four sides, then the bottom and the top. */
export const BOTTOM = 4
export const TOP = 5
export const FACE_COUNT = 6

/** These may lie at any angle to their own axes, so rays measure them, and not their boxes. */
const FREE_FORMS: number[] =
  [ShapeKind.TriMesh, ShapeKind.ConvexPolyhedron, ShapeKind.RoundConvexPolyhedron, ShapeKind.Compound, ShapeKind.Voxels]

const ROUND_FORMS: number[] = [ShapeKind.Ball, ShapeKind.Cylinder, ShapeKind.RoundCylinder, ShapeKind.Cone, ShapeKind.RoundCone]

/** The cosine of the least angle, about 10°, by which a round side is askew to both pairs of faces. */
const ASKEW = 0.985

/** Rapier's ray may slip through a vertex, as at the tip of a cone over its middle. It is then cast again from this far aside. */
const ASIDE: Point = [0.0011, 0.0005, 0.0007]

/** From inside a large hull, such a ray may instead report a surface within this many metres. */
const NO_DEPTH = 1e-4

const local = newPoint(), spot = newPoint(), diagonal = newPoint(), bounds = emptyBounds()

export class Interior {
  readonly point = newPoint()
  /** For each face, the unit vector from `point` towards it, and the distance to it. */
  readonly directions = Array.from({ length: FACE_COUNT }, newPoint)
  readonly depths = Array<number>(FACE_COUNT).fill(NaN)
  /** Its extent between each pair of faces. The last is its height. */
  readonly size = newPoint()
  /** Of a piece of a mesh: whether the point is behind its faces, as it is in a block. */
  private outward = true
  /** Whether it is round in plan. Rays find that out only where it is too wide to be a prop otherwise. */
  private round = false

  get width(): number {
    return Math.min(this.size[0], this.size[1])
  }

  get length(): number {
    return Math.max(this.size[0], this.size[1])
  }

  /** Whether it has the form of a wall or a floor. */
  get isSlab(): boolean {
    const { size } = this
    const thickness = Math.min(this.width, size[2]), length = Math.max(this.length, size[2])
    const breadth = size[0] + size[1] + size[2] - thickness - length
    return thickness <= SLAB.thickest && breadth >= Math.max(SLAB.narrowest, SLAB.breadth * thickness) && length >= SLAB.length * thickness
  }

  /** Whether it is small enough to be a prop. A slab may be one only if it lies flat, as a pool does. */
  get hasPropSize(): boolean {
    const widest = this.round ? WIDEST_ROUND_PROP : WIDEST_PROP
    if (this.isSlab) return this.length <= widest && this.size[2] < this.width
    return this.width <= widest && this.length <= LONGEST_PROP
  }

  /** Measures from a point that a solid holds, or that is within the bounds of `shell`. False if the point proves to be in the air. */
  measure(rays: Rays, solid: Solid, shell: Shell | null, point: Point): boolean {
    vec3.copy(this.point, point)
    const freeForm = FREE_FORMS.includes(solid.kind)
    if (freeForm) this.faceWalls(rays, solid)
    else this.faceAxes(solid)
    this.round = ROUND_FORMS.includes(solid.kind)
    if (solid.isBox) return true
    let backs = 0
    for (let face = 0; face < FACE_COUNT; face++) {
      let depth = this.cast(rays, solid, point, this.directions[face])
      if (freeForm && depth < (solid.shells ? 0 : NO_DEPTH))
        depth = Math.max(depth, this.cast(rays, solid, vec3.add(spot, point, ASIDE) as Point, this.directions[face]))
      const met = depth >= 0 && (!shell || isOnShell(shell, solid.toShape(this.pointAt(face, depth, spot), local), solid.unitsPerMetre))
      if (met) this.depths[face] = depth
      // The mesh of a prop or a hut often has no bottom.
      else if (freeForm && face === BOTTOM) this.depths[face] = shell ? Math.max(0, point[1] - solid.shellBounds(shell, bounds)[1]) : 0
      // Rapier's ray may find no way out of a round primitive. The side of its box is then used.
      else if (freeForm) return false
      if (met && face !== BOTTOM && solid.caster.backFace) backs++
      if (freeForm && face & 1) this.size[face >> 1] = this.depths[face - 1] + this.depths[face]
    }
    if (freeForm && this.width >= ROOM.width) this.round = this.hasAskewSides(rays, solid)
    // Where a piece touches another, a ray may meet either one's face. So most faces decide, and not all.
    this.outward = backs > 2
    return !shell || this.outward || (shell.kind === ShellKind.Closed && !this.isCavity(rays, solid))
  }

  /** Of a piece of a mesh, which may be hollow: whether a person could live in it. */
  isRoom(rays: Rays, mesh: Solid): boolean {
    const { width } = this, height = this.size[2]
    if (!this.outward) return height >= BOOTH.height && width >= BOOTH.width
    const isTrunk = width <= SLENDER.width && height >= SLENDER.height * width
    const isTree = isTrunk || (this.round && width <= TREE.width && height >= Math.max(TREE.height, TREE.ratio * width))
    if (height < ROOM.height || width < ROOM.width || isTree) return false
    // A round thing that is held up in the air is a tree's crown.
    return !(this.round && this.isRaised(rays, HIGHEST_CROWN)) && !this.isVehicle(rays, mesh) && this.hasFloor(rays, mesh)
  }

  /** A lorry and a long hut are of one size. But a lorry moves, or stands on wheels, or at least is higher than it is wide. */
  private isVehicle(rays: Rays, mesh: Solid): boolean {
    const { width, length } = this
    const height = this.size[2]
    if (mesh.moves && width <= WIDEST_VEHICLE && length >= STOUT_VEHICLE * height && !this.isCarried(rays)) return true
    if (width > SLENDER.width || length < SLENDER.length * width) return false
    return (height >= PARKED.height * width && length >= PARKED.length * width) || this.isRaised(rays, HIGHEST_WHEELS)
  }

  /** Writes to `spot` a place just under its bottom, and far enough to one side to be clear of a trunk. */
  private under(): Point {
    const side = this.depths[0] > this.depths[1] ? 0 : 1
    this.pointAt(side, 0.8 * this.depths[side], spot)[1] -= this.depths[BOTTOM] + STAND_OFF
    return spot
  }

  /** Whether there is air under it, and then ground within some metres. */
  private isRaised(rays: Rays, most: number): boolean {
    return !hasGround(rays, this.under(), LEAST_CLEARANCE) && hasGround(rays, spot, most) && !isInSolid(rays, spot)
  }

  /** Whether what is under it moves too, as a ship's deck does under a cabin. */
  private isCarried(rays: Rays): boolean {
    return rays.firstHit(this.under(), vec3.scaleAndAdd(local, spot, DOWN, DEEPEST_GROUND) as Point) && rays.hit!.moves
  }

  pointAt(face: number, distance: number, out: Point): Point {
    return vec3.scaleAndAdd(out, this.point, this.directions[face], distance) as Point
  }

  /** Whether a point is over or under it, or in it. */
  spans(point: Point): boolean {
    vec3.sub(spot, point, this.point)
    for (let face = 0; face < BOTTOM; face++) if (vec3.dot(spot, this.directions[face]) > this.depths[face]) return false
    return true
  }

  /** Takes the faces of the solid's own box, with the most upright pair as its bottom and top. */
  private faceAxes(solid: Solid): void {
    const { axes, half, centre } = solid
    let upright = 0
    for (let axis = 1; axis < 3; axis++) if (Math.abs(axes[3 * axis + 1]) > Math.abs(axes[3 * upright + 1])) upright = axis
    solid.toLocal(this.point, local)
    for (let face = 0; face < FACE_COUNT; face++) {
      const axis = (upright + 1 + (face >> 1)) % 3, sign = Boolean(face & 1) === axes[3 * axis + 1] >= 0 ? 1 : -1
      vec3.scale(this.directions[face], solid.axis(axis, spot), sign)
      this.depths[face] = half[axis] - sign * (local[axis] - centre[axis])
      this.size[face >> 1] = 2 * half[axis]
    }
  }

  /** Takes level directions that are square to the first side that a level ray meets. */
  private faceWalls(rays: Rays, solid: Solid): void {
    const { directions } = this, side = directions[0]
    solid.axis(Math.abs(solid.axes[1]) < Math.abs(solid.axes[7]) ? 0 : 2, side)[1] = 0
    vec3.normalize(side, side)
    const { normal } = solid.caster
    if (this.cast(rays, solid, this.point, side) >= 0 && Math.abs(normal[1]) < 0.99)
      vec3.normalize(side, vec3.set(side, normal[0], 0, normal[2]))
    vec3.cross(directions[2], side, UP)
    vec3.copy(directions[BOTTOM], DOWN)
    for (let face = 0; face < FACE_COUNT; face += 2) vec3.negate(directions[face + 1], directions[face])
  }

  private cast(rays: Rays, solid: Solid, from: Point, direction: Point, length = 2 * vec3.length(solid.half)): number {
    rays.spent += CAST_COST
    return rays.casterOf(solid).castForSurface(from, direction, length)
  }

  /** Whether the sides that lie towards two opposite corners are square to neither pair of faces, as no box's are. */
  private hasAskewSides(rays: Rays, solid: Solid): boolean {
    const { directions } = this, { normal } = solid.caster
    vec3.normalize(diagonal, vec3.add(diagonal, directions[0], directions[2]))
    for (let corner = 0; corner < 2; corner++) {
      if (this.cast(rays, solid, this.point, vec3.negate(diagonal, diagonal) as Point) < 0) return false
      const across = Math.abs(vec3.dot(normal, directions[0])), along = Math.abs(vec3.dot(normal, directions[2]))
      if (Math.max(across, along) >= ASKEW * Math.hypot(across, along)) return false
    }
    return true
  }

  /** Whether most of its faces have another close behind them. They are then the inner faces of walls, as in a safe. */
  private isCavity(rays: Rays, mesh: Solid): boolean {
    let doubled = 0
    for (let face = 0; face < FACE_COUNT; face++) {
      this.pointAt(face, this.depths[face] + STAND_OFF / 10, spot)
      if (face !== BOTTOM && this.cast(rays, mesh, spot, this.directions[face], THICKEST_WALL / 2) >= 0) doubled++
    }
    return doubled > 2
  }

  /** Whether the floor is flat, and has room over it, away from the point too. A boulder's and a fountain's have not. */
  private hasFloor(rays: Rays, mesh: Solid): boolean {
    let level = 0
    for (let face = 0; face < BOTTOM; face++) {
      const drop = this.cast(rays, mesh, this.pointAt(face, 0.4 * this.depths[face], spot), DOWN)
      const isFlat = drop < 0 || Math.abs(drop - this.depths[BOTTOM]) < FLUSH
      if (isFlat && this.depths[BOTTOM] + this.cast(rays, mesh, spot, UP) >= LOWEST_EAVES) level++
    }
    return level > 1
  }
}
