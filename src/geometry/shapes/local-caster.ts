import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'
import type { Caster, Solid } from '../solid.js'

/** What a ray meets, in the coordinates of a shape. */
export interface LocalHit {
  /** The most that is of interest; and after a hit, how many lengths of the ray's direction away it is. */
  distance: number
  /** Out of the surface's front, at any length. */
  readonly normal: Point
}

const start = newPoint(), way = newPoint(), normal = newPoint()
const hit: LocalHit = { distance: NaN, normal: newPoint() }

/** The transpose of a column-major 3 by 3 matrix, times a vector. */
function transposedTimes(matrix: ArrayLike<number>, vector: Point, out: Point): void {
  const x = vector[0], y = vector[1], z = vector[2]
  for (let i = 0; i < 3; i++) out[i] = matrix[3 * i] * x + matrix[3 * i + 1] * y + matrix[3 * i + 2] * z
}

/** Casts on a solid by taking each ray into the coordinates of its shape, so nothing need be done when it moves. */
export abstract class LocalCaster implements Caster {
  readonly normal = normal
  backFace = false

  constructor(protected readonly solid: Solid) {}

  /** It is small enough to be inlined, which spares the engine from allocating its two numbers. */
  cast(origin: Point, direction: Point, length: number, isFilled: boolean): number {
    hit.distance = length
    return this.hits(origin, direction, isFilled) ? hit.distance : -1
  }

  /** The direction is not made a unit vector again, so distances stay the world's. */
  private hits(origin: Point, direction: Point, isFilled: boolean): boolean {
    const { solid } = this
    transposedTimes(solid.axes, direction, way)
    if (solid.unscale) vec3.transformMat3(way, way, solid.unscale)
    return this.meets(solid.toShape(origin, start), way, hit, isFilled)
  }

  castForSurface(origin: Point, direction: Point, length: number): number {
    const distance = this.cast(origin, direction, length, false), { axes, unscale } = this.solid, face = hit.normal
    if (distance < 0) return -1
    this.backFace = vec3.dot(face, way) > 0
    if (unscale) transposedTimes(unscale, face, face)
    const x = face[0], y = face[1], z = face[2], factor = (this.backFace ? -1 : 1) / Math.sqrt(x * x + y * y + z * z)
    for (let i = 0; i < 3; i++) normal[i] = (axes[i] * x + axes[3 + i] * y + axes[6 + i] * z) * factor
    return distance
  }

  abstract contains(point: Point): boolean
  abstract nearest(point: Point, out: Point): boolean

  /** True if the ray meets the shape within `hit.distance`, and then it writes `hit`. With `isFilled`, a start inside is a hit at 0. */
  protected abstract meets(origin: Point, direction: Point, hit: LocalHit, isFilled: boolean): boolean
}

/** One that only casts rays. Its solid's source answers for points, which are asked about far less often. */
export abstract class RayCaster<Form> extends LocalCaster {
  constructor(solid: Solid, protected readonly shape: Form, protected readonly source: Caster) {
    super(solid)
  }

  contains(point: Point): boolean {
    return this.source.contains(point)
  }

  nearest(point: Point, out: Point): boolean {
    return this.source.nearest(point, out)
  }
}
