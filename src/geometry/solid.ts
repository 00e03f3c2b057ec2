import type { Collider, Shape, TriMesh } from '@dimforge/rapier3d-compat'
import { mat3 } from 'gl-matrix'
import type { Material } from '../acoustics/materials.js'
import { emptyBounds, newPoint, type Point, type Quaternion } from '../point.js'
import type { ColliderCaster } from './collider-caster.js'
import { type Shell, Shells } from './mesh-shells.js'
import type { PlacedShape } from './placed-shape.js'
import { localBounds } from './shape-bounds.js'
import { ShapeKind } from './shape-type.js'

/** Boxes are grown by this, so that no line slips through the seam where two of them meet. */
const SEAM = 0.0005

/** Stands in for the endless sides of a half-space, which would turn sums into NaN. */
export const ENDLESS = 1e8

const extent = new Float64Array(6)
const local = newPoint()

/** A collider that blocks sound, as it was last read. */
export class Solid implements PlacedShape {
  shape!: Shape
  kind = -1
  position = newPoint()
  rotation: Quaternion = [NaN, NaN, NaN, NaN]
  /** The rotation as a matrix: its three local axes in the world, one after another. */
  axes = [NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN]
  /** The centre and half the size of the shape's own box. */
  centre = newPoint()
  half = newPoint()
  bounds = emptyBounds()
  shells: Shells | null = null
  /** Which tree of the obstacles holds it now. */
  tree: object | null = null
  /** Equal to the rays' own stamp while they pass through it. */
  ignoredStamp = 0

  constructor(readonly collider: Collider, readonly caster: ColliderCaster, public material: Material) {}

  get isBox(): boolean {
    return this.kind === ShapeKind.Cuboid
  }

  setShape(shape: Shape): void {
    this.shape = shape
    this.kind = shape.type
    this.shells = this.kind === ShapeKind.TriMesh ? new Shells(shape as TriMesh) : null
    localBounds(shape, extent)
    for (let axis = 0; axis < 3; axis++) {
      const min = Math.max(extent[axis], -ENDLESS)
      const max = Math.min(extent[axis + 3], ENDLESS)
      this.centre[axis] = (min + max) / 2
      this.half[axis] = (max - min) / 2 + SEAM
    }
  }

  /** Call after writing `position`, `rotation` or the shape. */
  place(): void {
    const { axes, centre, half, position, bounds } = this
    mat3.fromQuat(axes, this.rotation)
    for (let i = 0; i < 3; i++) {
      const middle = position[i] + axes[i] * centre[0] + axes[3 + i] * centre[1] + axes[6 + i] * centre[2]
      const reach = Math.abs(axes[i]) * half[0] + Math.abs(axes[3 + i]) * half[1] + Math.abs(axes[6 + i]) * half[2]
      bounds[i] = middle - reach
      bounds[i + 3] = middle + reach
    }
  }

  toLocal(point: Point, out: Point): Point {
    const { axes, position } = this
    const x = point[0] - position[0], y = point[1] - position[1], z = point[2] - position[2]
    for (let i = 0; i < 3; i++) out[i] = axes[3 * i] * x + axes[3 * i + 1] * y + axes[3 * i + 2] * z
    return out
  }

  /** One of its local axes, in the world. */
  axis(index: number, out: Point): Point {
    for (let i = 0; i < 3; i++) out[i] = this.axes[3 * index + i]
    return out
  }

  /** The piece of a triangle mesh that this point of the world is on. */
  shellAt(point: Point): Shell | null {
    return this.shells && this.shells.at(this.toLocal(point, local))
  }
}
