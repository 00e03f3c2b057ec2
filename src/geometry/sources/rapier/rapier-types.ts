// The public calls of Rapier that Earshot makes. Each release and each build has classes of its own, so they are typed by structure.
import type { Rotation, Vector } from '../../shapes/shape.js'

export interface RapierRay { origin: Vector, dir: Vector }

interface RayHit { timeOfImpact: number, normal: Vector, featureId?: number }

/** One of Rapier's shapes, such as `new RAPIER.Cuboid(1, 1, 1)`. */
export interface RapierShape {
  readonly type: number
  castRayAndGetNormal(ray: RapierRay, position: Vector, rotation: Rotation, length: number, solid: boolean): RayHit | null
}

/** Rapier's `ColliderDesc`: a shape, and where it sits. */
export interface RapierColliderDesc {
  shape: RapierShape
  translation: Vector
  rotation: Rotation
}

/** Rapier's `RigidBody`. */
export interface RapierBody {
  readonly handle: number
  isFixed(): boolean
  isDynamic(): boolean
}

/** Rapier's `Collider`. Before 0.20 a getter ignores its `out`, so only what it returns can be trusted. */
export interface RapierCollider {
  readonly handle: number
  readonly shape: RapierShape
  /** From 0.16. */
  clearShapeCache?(): void
  /** From 0.21. */
  isDeformable?(): boolean
  shapeType(): number
  parent(): RapierBody | null
  isEnabled(): boolean
  isSensor(): boolean
  collisionGroups(): number
  translation(out?: Vector): Vector
  rotation(out?: Rotation): Rotation
  setTranslation(translation: Vector): void
  setRotation(rotation: Rotation): void
  halfExtents(out?: Vector): Vector | null
  radius(): number | undefined
  halfHeight(): number | undefined
  roundRadius(): number | undefined
  vertices(): Float32Array
  indices(): Uint32Array | undefined
  heightfieldHeights(): Float32Array
  containsPoint(point: Vector): boolean
  projectPoint(point: Vector, solid: boolean): { point: Vector } | null
  castRay(ray: RapierRay, length: number, solid: boolean): number
  castRayAndGetNormal(ray: RapierRay, length: number, solid: boolean, out?: object): RayHit | null
}

/** Rapier's `World`. Once it is freed, it has no `colliders`. */
export interface RapierWorld<Collider extends RapierCollider = RapierCollider> {
  readonly colliders: {
    len(): number
    get(handle: number): Collider | null
    forEach(visit: (collider: Collider) => void): void
  }
  castRay(
    ray: RapierRay, length: number, solid: boolean, flags?: number, groups?: number, butCollider?: undefined, butBody?: undefined,
    filter?: (collider: Collider) => boolean,
  ): unknown
  createCollider(description: RapierColliderDesc): Collider
  removeCollider(collider: RapierCollider, wakeUp: boolean): void
  free(): void
}

/** The game's own copy of Rapier, as either form of import gives it. */
export interface Rapier {
  version?(): string
  World: new (gravity: Vector) => RapierWorld
  ColliderDesc: {
    new (shape: never): RapierColliderDesc
    trimesh(vertices: Float32Array, indices: Uint32Array): RapierColliderDesc
  }
}

/** Rapier aborts on a handle that is gone, and leaves the game's world unusable. So ask this before any call on a collider. */
export const hasCollider = (world: RapierWorld, collider: RapierCollider): boolean => world.colliders?.get(collider.handle) === collider

const OLDEST_MINOR = 14

/** Throws if the module is of a release that Earshot cannot read, or is not ready. */
export function checkRelease(what: string, rapier: Rapier): void {
  let version
  try {
    version = rapier.version?.()
  } catch (error) {
    throw new Error(`${what} is not ready: await RAPIER.init() first`, { cause: error })
  }
  const [major, minor] = version?.split('.').map(Number) ?? []
  if (major === 0 && minor < OLDEST_MINOR) throw new Error(`${what} is Rapier ${version}, which is too old: use 0.${OLDEST_MINOR} or later`)
}
