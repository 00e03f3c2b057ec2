import { mat3, quat, vec3 } from 'gl-matrix'
import type { Material } from '../acoustics/materials.js'
import { type Bounds, emptyBounds, newPoint, type Plane, type Point, type Quaternion } from '../core/point.js'
import type { Hole } from './shapes/holes.js'
import { type Shell, Shells } from './shapes/mesh-shells.js'
import { localBounds, transformBounds } from './shapes/shape-bounds.js'
import { type Mesh, type PlacedShape, type Shape, ShapeKind } from './shapes/shape.js'

/** Boxes are grown by this, so that no line slips through the seam where two of them meet. */
const SEAM = 0.0005

/** Stands in for the endless sides of a half-space, which would turn sums into NaN. */
const ENDLESS = 1e8

/** A surface whose unit normal rises more than this is a floor. */
export const LEVEL = 0.7

const isSquare = (cosine: number): boolean => Math.abs(cosine) < 1e-12 || Math.abs(cosine) > 1 - 1e-12

const extent = new Float64Array(6), placed = new Float64Array(6), basis = new Float64Array(9)
const local = newPoint()

/** What it takes a walk through a mesh to learn, which its instances share. */
const meshFacts = new WeakMap<Mesh, { shells: Shells, bounds: Float64Array }>()

function factsOf(mesh: Mesh): { shells: Shells, bounds: Float64Array } {
  if (!meshFacts.has(mesh)) {
    const bounds = new Float64Array(extent.length)
    localBounds(mesh, bounds)
    meshFacts.set(mesh, { shells: new Shells(mesh), bounds })
  }
  return meshFacts.get(mesh)!
}

/** The queries on one solid that is not a box. Directions are unit vectors. */
export interface Caster {
  /** Of the last `castForSurface`: the normal, facing the ray, and on a mesh whether it met a triangle from behind. */
  readonly normal: Point
  readonly backFace: boolean
  /** The distance to the solid, or −1. With `solid`, a start inside it is a hit at 0. */
  cast(origin: Point, direction: Point, length: number, solid: boolean): number
  castForSurface(origin: Point, direction: Point, length: number): number
  contains(point: Point): boolean
  /** Writes the nearest point of its surface; false if there is none. */
  nearest(point: Point, out: Point): boolean
  /** For one that keeps something in the world's coordinates: its solid has been placed, for the first time or anew. */
  moved?(position: Point, rotation: Quaternion): void
}

/** Something that blocks sound: a collider as it was last read, a wall of a room, or a piece of either. */
export class Solid implements PlacedShape {
  readonly isPortal: boolean = false
  /** The collider that it stands for, if any. */
  source: object | null = null
  /** It is on a body that is not fixed. */
  moves = false
  /** It lies round the level, with a listener in it, and so blocks nothing. */
  isVolume = false
  /** Of a mesh in which only some pieces are such volumes: the rest of it, which stands in the scene for it. */
  remainder: Solid | null = null
  /** The scene's count of commits when it last moved, and how many moves it has made since it last stood still. */
  movedAt = -Infinity
  moveCount = 0
  /** How many times it has been placed in all. */
  placings = 0
  /** For a side of a room: the planes of all its sides. */
  room: Plane[] | null = null
  /** The solid that a portal left it as a piece of; or else itself. */
  whole: Solid = this
  /** Of one that only stands for several, such as the parts of a model, and is not in the scene itself: those several. */
  parts: Solid[] | null = null
  shape: Shape = null!
  kind = -1
  scale: Float64Array | null = null
  /** The inverse of `scale`. */
  unscale: Float64Array | null = null
  holes: Hole[] | null = null
  position = newPoint()
  rotation: Quaternion = [NaN, NaN, NaN, NaN]
  /** The rotation as a matrix: its three local axes in the world, one after another. */
  axes = [NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN]
  /** The centre and half the size of the shape's own box. */
  centre = newPoint()
  half = newPoint()
  bounds = emptyBounds()
  /** Its axes lie along the world's, so `bounds` is its own box. */
  isAligned = false
  shells: Shells | null = null
  /** Which tree of the obstacles holds it now. */
  tree: object | null = null
  /** The scene's `version` when it last came or went. */
  changedAt = 0
  /** Equal to the rays' own stamp while they pass through it. */
  ignoredStamp = 0
  /** Of a mesh: the pieces that rays pass through, while `shellsStamp` is equal to their stamp. */
  readonly ignoredShells: Shell[] = []
  shellsStamp = 0

  constructor(public caster: Caster, public material: Material) {}

  get isBox(): boolean {
    return this.kind === ShapeKind.Cuboid
  }

  setShape(shape: Shape, scale: Float64Array | null = null): void {
    const facts = shape.type === ShapeKind.TriMesh ? factsOf(shape) : null
    this.shape = shape
    this.kind = shape.type
    this.scale = scale
    this.unscale = scale && (mat3.invert(new Float64Array(scale.length), scale) as Float64Array)
    this.shells = facts?.shells ?? null
    if (!facts) localBounds(shape, extent)
    else if (scale) transformBounds(facts.bounds, 0, scale, [0, 0, 0], extent)
    else extent.set(facts.bounds)
    for (let axis = 0; axis < 3; axis++) {
      const min = Math.max(extent[axis], -ENDLESS)
      const max = Math.min(extent[axis + 3], ENDLESS)
      this.centre[axis] = (min + max) / 2
      this.half[axis] = (max - min) / 2 + SEAM
    }
  }

  /** Call after `setShape` too. */
  moveTo(position: Point, rotation: Quaternion): void {
    const { axes, half, bounds } = this
    vec3.copy(this.position, position)
    mat3.fromQuat(axes, quat.copy(this.rotation, rotation))
    this.middle(local)
    for (let i = 0; i < 3; i++) {
      const reach = Math.abs(axes[i]) * half[0] + Math.abs(axes[3 + i]) * half[1] + Math.abs(axes[6 + i]) * half[2]
      bounds[i] = local[i] - reach
      bounds[i + 3] = local[i] + reach
    }
    this.placings++
    this.isAligned = axes.every(isSquare)
    this.caster?.moved?.(position, rotation)
  }

  isAt(position: Point, rotation: Quaternion): boolean {
    return vec3.exactEquals(position, this.position) && quat.exactEquals(rotation, this.rotation)
  }

  /** No point of it would move by more metres than this, if it were put at this pose. */
  distanceFromPose(position: Point, rotation: Quaternion): number {
    const sign = quat.dot(rotation, this.rotation) < 0 ? -1 : 1
    let turned = 0
    for (let i = 0; i < 4; i++) turned += Math.abs(sign * rotation[i] - this.rotation[i])
    return vec3.distance(position, this.position) + 2 * turned * (vec3.length(this.centre) + vec3.length(this.half))
  }

  /** The middle of its own box, in the world. */
  middle(out: Point): Point {
    return this.toWorld(this.centre, out)
  }

  toWorld(point: ArrayLike<number>, out: Point): Point {
    const { axes, position } = this
    const x = point[0], y = point[1], z = point[2]
    for (let i = 0; i < 3; i++) out[i] = position[i] + axes[i] * x + axes[3 + i] * y + axes[6 + i] * z
    return out
  }

  toLocal(point: Point, out: Point): Point {
    const { axes, position } = this
    const x = point[0] - position[0], y = point[1] - position[1], z = point[2] - position[2]
    for (let i = 0; i < 3; i++) out[i] = axes[3 * i] * x + axes[3 * i + 1] * y + axes[3 * i + 2] * z
    return out
  }

  /** A point of the world in the coordinates of its shape, which are its local ones without its `scale`. */
  toShape(point: Point, out: Point): Point {
    this.toLocal(point, out)
    return this.unscale ? (vec3.transformMat3(out, out, this.unscale) as Point) : out
  }

  /** How far a point is from the box of its shape: 0 inside. */
  distanceToBox(point: Point): number {
    this.toLocal(point, local)
    for (let axis = 0; axis < 3; axis++) local[axis] = Math.max(0, Math.abs(local[axis] - this.centre[axis]) - this.half[axis])
    return vec3.length(local)
  }

  /** One of its local axes, in the world. */
  axis(index: number, out: Point): Point {
    for (let i = 0; i < 3; i++) out[i] = this.axes[3 * index + i]
    return out
  }

  isOnIgnoredShell(point: Point): boolean {
    return this.shells!.isOnlyOn(this.ignoredShells, this.toShape(point, local), this.unitsPerMetre)
  }

  /** About how long a metre is in the coordinates of its shape. */
  get unitsPerMetre(): number {
    return this.unscale ? mat3.frob(this.unscale) / Math.sqrt(3) : 1
  }

  /** The bounds of a piece of its mesh, in the world. */
  shellBounds({ bounds }: Shell, out: Bounds): Bounds {
    const { axes, scale, position } = this
    extent.set(bounds)
    transformBounds(extent, 0, scale ? mat3.multiply(basis, axes, scale) : axes, position, placed)
    for (let i = 0; i < placed.length; i++) out[i] = placed[i]
    return out
  }

  /** The piece of a triangle mesh that this point of the world is on. */
  shellAt(point: Point): Shell | null {
    return this.shells && this.shells.at(this.toShape(point, local), this.unitsPerMetre)
  }
}
