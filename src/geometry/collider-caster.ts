import type RAPIER from '@dimforge/rapier3d-compat'
import type { Collider, World } from '@dimforge/rapier3d-compat'
import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../point.js'

/** The game's own copy of Rapier, as either form of import gives it. */
export type Rapier = Pick<typeof RAPIER, 'World' | 'ColliderDesc' | 'VectorOps'>

type RawVector = ReturnType<Rapier['VectorOps']['intoRaw']>

function write(vector: RawVector, point: Point): RawVector {
  vector.x = point[0]
  vector.y = point[1]
  vector.z = point[2]
  return vector
}

/**
 * Rapier's queries on one collider at a time. Unlike the world's queries, these see a collider that was added or moved
 * since the last step. They go through the raw collider set with two vectors that are kept, because making and freeing
 * the vectors is most of the cost of `collider.castRay`.
 */
export class ColliderCaster {
  /** Of the last `castForSurface`. It faces the ray. */
  readonly normal = newPoint()
  /** Of the last `castForSurface`: on a mesh, whether it met a triangle from behind. */
  backFace = false
  private readonly origin: RawVector
  private readonly direction: RawVector
  private readonly scratch = new Float32Array(3)
  private readonly asVector = { x: NaN, y: NaN, z: NaN }

  constructor(rapier: Rapier, readonly world: World) {
    this.origin = rapier.VectorOps.intoRaw({ x: 0, y: 0, z: 0 })
    this.direction = rapier.VectorOps.intoRaw({ x: 0, y: 0, z: 0 })
  }

  /** Rapier aborts on a handle that is gone, and leaves the game's world unusable. */
  has(collider: Collider): boolean {
    return this.world.colliders?.get(collider.handle) === collider
  }

  /** The distance to the collider along a unit direction, or −1. With `solid`, a start inside it is a hit at 0. */
  cast(collider: Collider, origin: Point, direction: Point, length: number, solid: boolean): number {
    if (!this.has(collider)) return -1
    return this.world.colliders.raw.coCastRay(collider.handle, write(this.origin, origin), write(this.direction, direction), length, solid)
  }

  /** The same for the next surface, also setting `normal` and `backFace`. */
  castForSurface(collider: Collider, origin: Point, direction: Point, length: number): number {
    if (!this.has(collider)) return -1
    const { raw } = this.world.colliders
    const hit = raw.coCastRayAndGetNormal(collider.handle, write(this.origin, origin), write(this.direction, direction), length, false)
    if (!hit) return -1
    const distance = hit.time_of_impact()
    hit.normal(this.scratch)
    vec3.set(this.normal, this.scratch[0], this.scratch[1], this.scratch[2])
    this.backFace = hit.featureId() === 1
    hit.free()
    return distance
  }

  contains(collider: Collider, point: Point): boolean {
    return this.has(collider) && this.world.colliders.raw.coContainsPoint(collider.handle, write(this.origin, point))
  }

  /** Writes the nearest point of the collider's surface; false if there is none. */
  nearest(collider: Collider, point: Point, out: Point): boolean {
    const { asVector } = this
    ;[asVector.x, asVector.y, asVector.z] = point
    const found = this.has(collider) && collider.projectPoint(asVector, false)?.point
    if (found) vec3.set(out, found.x, found.y, found.z)
    return Boolean(found)
  }

  dispose(): void {
    this.origin.free()
    this.direction.free()
  }
}
