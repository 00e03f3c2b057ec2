// Brings shapes that are in the game's axes and units into Earshot's.
import { mat3, quat, vec3 } from 'gl-matrix'
import type { Axes } from '../../core/axes.js'
import { newPoint, type Point, type Quaternion } from '../../core/point.js'
import { HALF_WALL_HEIGHT } from './shapes-2d/flatland.js'
import { type Cuboid, type Shape, type ShapeFields, ShapeKind, type Vector } from '../shapes/shape.js'
import type { Caster } from '../solid.js'

/** In metres: so near the plane of a 2D game, a face lies in it. */
export const IN_PLANE = 1e-3

const start = newPoint(), way = newPoint()

/** A copy, `by` times the size. With a `mirror` of −1, z changes sign. */
function scaledShape(shape: Shape, by: number, mirror: number): Shape {
  const given: ShapeFields = shape, copy = { ...given }
  const size = ({ x, y, z }: Vector): Vector => ({ x: x * by, y: y * by, z: z * by })
  const place = ({ x, y, z }: Vector): Vector => size({ x, y, z: z * mirror })
  for (const field of ['radius', 'halfHeight', 'borderRadius'] as const) if (given[field]) copy[field] = given[field] * by
  for (const field of ['halfExtents', 'voxelSize'] as const) if (given[field]) copy[field] = size(given[field])
  for (const field of ['a', 'b', 'c', 'normal', 'scale'] as const) if (given[field]) copy[field] = place(given[field])
  copy.vertices &&= copy.vertices.map((value, i) => value * by * (i % 3 === 2 ? mirror : 1))
  copy.shapes &&= copy.shapes.map((child) => scaledShape(child, by, mirror))
  copy.positions &&= copy.positions.map(place)
  copy.rotations &&= copy.rotations.map(({ x, y, z, w }) => ({ x: x * mirror, y: y * mirror, z, w }))
  copy.data &&= copy.data.map((index, i) => (mirror < 0 && i % 3 === 2 ? -1 - index : index))
  // The last two corners of each triangle change places, so that it faces the same way.
  if (mirror < 0) copy.indices &&= copy.indices.map((_, i, all) => all[i + [0, 1, -1][i % 3]])
  return copy as Shape
}

/** Asks a collider in the game's terms, and answers in Earshot's. */
class GameCaster implements Caster {
  readonly normal = newPoint()

  constructor(private readonly inner: Caster, private readonly axes: Axes) {}

  get backFace(): boolean {
    return this.inner.backFace
  }

  cast(origin: Point, direction: Point, length: number, solid: boolean): number {
    return this.metres(this.inner.cast(this.place(origin), this.heading(direction), length / this.axes.metresPerUnit, solid))
  }

  castForSurface(origin: Point, direction: Point, length: number): number {
    const distance = this.inner.castForSurface(this.place(origin), this.heading(direction), length / this.axes.metresPerUnit)
    if (distance >= 0) this.axes.fromGame(vec3.copy(this.normal, this.inner.normal) as Point, 1)
    return this.metres(distance)
  }

  contains(point: Point): boolean {
    return this.inner.contains(this.place(point))
  }

  nearest(point: Point, out: Point): boolean {
    const found = this.inner.nearest(this.place(point), out)
    if (found) this.axes.fromGame(out)
    return found
  }

  private place(point: Point): Point {
    return this.axes.toGame(vec3.copy(start, point) as Point)
  }

  private heading(direction: Point): Point {
    return this.axes.toGame(vec3.copy(way, direction) as Point, 1)
  }

  private metres(distance: number): number {
    return distance < 0 ? -1 : distance * this.axes.metresPerUnit
  }
}

/** A shape keeps its own axes, since a cylinder or a heightfield has one that matters. The change of axes goes into its rotation. */
export class GameSpace {
  /** Takes the game's axes, with z mirrored if they are left-handed, to where they lie in Earshot's. */
  private readonly change: Quaternion
  private readonly scaled = new WeakMap<Shape, Shape>()
  private readonly walls = new WeakMap<Shape, Shape>()

  constructor(readonly axes: Axes) {
    const basis = ([[1, 0, 0], [0, 1, 0], [0, 0, axes.handedness]] as Point[]).flatMap((axis) => axes.fromGame(axis, 1))
    this.change = quat.fromMat3([0, 0, 0, 1], basis as mat3) as Quaternion
  }

  caster(inner: Caster): Caster {
    return new GameCaster(inner, this.axes)
  }

  /** Converts the pose in place, and returns the shape that goes with it: the same object for as long as `shape` is. */
  place(shape: Shape, position: Point, rotation: Quaternion): Shape {
    const { axes, scaled, walls } = this
    axes.fromGame(position)
    quat.multiply(rotation, axes.turnFromGame(rotation), this.change)
    if (!scaled.has(shape)) scaled.set(shape, scaledShape(shape, axes.metresPerUnit, axes.handedness))
    const inMetres = scaled.get(shape)!
    if (!axes.flat || shape.type !== ShapeKind.Cuboid) return inMetres
    // A 2D game gives no thought to z, so an upright cuboid that stands in its plane is a wall, however low.
    const { halfExtents } = inMetres as Cuboid
    const upright = Math.abs(vec3.transformQuat(way, [0, 0, 1], rotation)[1]) > 0.9999
    if (!upright || position[1] - halfExtents.z > IN_PLANE || position[1] + halfExtents.z < Math.min(IN_PLANE, halfExtents.z))
      return inMetres
    position[1] = 0
    if (!walls.has(shape)) walls.set(shape, { type: shape.type, halfExtents: { ...halfExtents, z: HALF_WALL_HEIGHT } })
    return walls.get(shape)!
  }
}
