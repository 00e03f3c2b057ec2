import type { Collider, Shape, Vector, World } from '@dimforge/rapier3d-compat'
import { quat, vec3 } from 'gl-matrix'
import type { Material } from '../acoustics/materials.js'
import { type Bounds, newPoint, type Quaternion } from '../point.js'
import { ColliderCaster, type Rapier, RapierWorld } from './collider-caster.js'
import type { Obstacles } from './obstacles.js'
import { ShapeKind } from './shape-type.js'
import { Solid } from './solid.js'
import { SpatialSet } from './spatial-set.js'

/** What a collider is made of, or null if sound does not see it. */
export type Classify = (collider: Collider) => Material | null

/** Up to this many colliders, the whole list is compared in every frame; it costs a few nanoseconds each. */
const ALWAYS_LISTED = 4096

/** How many colliders are read in turn in a frame. In a world of many, most of those turns go to the ones near a listener. */
const READS = 96
const MANY = 6 * READS
const FAR_READS = 24

/** A collider that has moved is read in every frame until it has been still for this many. */
const RESTLESS_FRAMES = 120

/** Shapes known to come from Rapier itself, not from the description that a collider was made with. */
const readOut = new WeakSet<Shape>()

const position = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]
const vector = { x: NaN, y: NaN, z: NaN }
const turn = { x: NaN, y: NaN, z: NaN, w: NaN }

interface Dimensions { halfExtents?: Vector, radius?: number, halfHeight?: number, borderRadius?: number }

/** Rapier keeps handing out the old shape after `setHalfExtents` and its kin. */
function isStale(collider: Collider, shape: Shape & Dimensions): boolean {
  if (shape.halfExtents) {
    const { x, y, z } = collider.halfExtents(vector) ?? vector
    if (x !== shape.halfExtents.x || y !== shape.halfExtents.y || z !== shape.halfExtents.z) return true
  }
  return (shape.radius !== undefined && collider.radius() !== shape.radius)
    || (shape.halfHeight !== undefined && collider.halfHeight() !== shape.halfHeight)
    || (shape.borderRadius !== undefined && collider.roundRadius() !== shape.borderRadius)
}

function currentShape(collider: Collider): Shape {
  if (!readOut.has(collider.shape) || isStale(collider, collider.shape)) {
    collider.clearShapeCache()
    readOut.add(collider.shape)
  }
  return collider.shape
}

/**
 * Keeps the obstacles equal to a Rapier world, which reports no changes. Additions and removals show in its list of
 * colliders. Anything else takes reading a collider, so colliders are read in turn, and those that move in every frame.
 */
export class ColliderWatch {
  readonly home: RapierWorld
  private colliders: Collider[] = []
  private readonly solids = new Map<Collider, Solid>()
  private readonly restless = new Map<Collider, number>()
  /** Where colliders stood when they last blocked sound, so that a door that is switched on again is noticed soon. */
  private readonly dormant = new SpatialSet<Solid>()
  private readonly sleeping = new Map<Collider, Solid>()
  private near: Solid[] = []
  private cursor = 0
  private compared = 0
  private differs = false

  constructor(
    rapier: Rapier,
    readonly world: World,
    private readonly obstacles: Obstacles,
    private readonly classify: Classify,
    private readonly allMove = false,
  ) {
    this.home = new RapierWorld(rapier, world)
  }

  get freed(): boolean {
    return this.world.colliders === undefined
  }

  solidOf(collider: Collider): Solid | undefined {
    return this.solids.get(collider)
  }

  /** With `everything`, every collider is read. `nearby` gives the spaces in which a change would be heard soonest. */
  update(everything: boolean, nearby: () => Bounds[]): void {
    const count = this.world.colliders.len()
    if (everything || this.differs || count <= ALWAYS_LISTED || count !== this.colliders.length) this.relist()
    if (this.restless.size) this.restless.forEach(this.readRestless)
    const { colliders } = this
    for (let left = everything ? colliders.length : colliders.length > MANY ? FAR_READS : Math.min(READS, colliders.length); left > 0; left--) {
      this.cursor = (this.cursor + 1) % colliders.length
      this.read(colliders[this.cursor])
    }
    this.dormant.commit()
    if (colliders.length <= MANY) return
    if (this.near.length === 0) this.near = nearby().flatMap((bounds) => [this.obstacles.solids, this.dormant].flatMap((set) => set.listWithin(bounds)))
    for (let left = READS - FAR_READS; left > 0 && this.near.length > 0; left--) {
      const collider = this.near.pop()!.source as Collider | null
      if (collider && (this.solids.has(collider) || this.sleeping.has(collider))) this.read(collider)
    }
  }

  private readonly readRestless = (frames: number, collider: Collider): void => {
    if (frames > 1) this.restless.set(collider, frames - 1)
    else this.restless.delete(collider)
    this.read(collider)
  }

  private readonly compare = (collider: Collider): void => {
    if (this.colliders[this.compared++] !== collider) this.differs = true
  }

  private relist(): void {
    this.compared = 0
    this.world.colliders.forEach(this.compare)
    if (!this.differs && this.compared === this.colliders.length) return
    // Both lists are in the order of Rapier's slots, so one pass pairs the survivors.
    const before = this.colliders.filter((collider) => this.home.has(collider) || this.drop(collider))
    this.colliders = this.world.colliders.getAll()
    let survivor = 0
    for (const collider of this.colliders) {
      if (before[survivor] === collider) survivor++
      else this.read(collider)
    }
    this.differs = false
  }

  private drop(collider: Collider): false {
    const solid = this.solids.get(collider)
    if (solid) {
      this.obstacles.remove(solid)
      this.solids.delete(collider)
      this.sleeping.set(collider, solid)
      this.dormant.add(solid)
    }
    if (!this.home.has(collider)) this.forget(collider)
    return false
  }

  private forget(collider: Collider): void {
    if (this.sleeping.has(collider)) this.dormant.remove(this.sleeping.get(collider)!)
    this.sleeping.delete(collider)
    this.restless.delete(collider)
  }

  /** Brings one collider's solid up to date. */
  read(collider: Collider): void {
    const exists = this.home.has(collider)
    if (!exists) this.differs = true
    const material = exists && this.classify(collider)
    if (!material) return void this.drop(collider)

    const known = this.solids.get(collider)
    const shape = known?.shape === collider.shape && !isStale(collider, known.shape) ? known.shape : currentShape(collider)
    if (shape.type === ShapeKind.Segment || shape.type === ShapeKind.Polyline) return void this.drop(collider)
    const { x, y, z } = collider.translation(vector)
    collider.rotation(turn)
    if (!Number.isFinite(x + y + z + turn.x + turn.y + turn.z + turn.w)) return
    vec3.set(position, x, y, z)
    quat.set(rotation, turn.x, turn.y, turn.z, turn.w)
    if (known?.shape === shape && known.material === material && known.isAt(position, rotation)) return

    const solid = known ?? new Solid(new ColliderCaster(this.home, collider), material)
    this.obstacles.remove(solid)
    solid.material = material
    if (solid.shape !== shape) solid.setShape(shape)
    solid.source = collider
    solid.moves = this.allMove || collider.parent()?.isFixed() === false
    solid.moveTo(position, rotation)
    this.obstacles.add(solid)
    if (known) this.restless.set(collider, RESTLESS_FRAMES)
    else {
      this.forget(collider)
      this.solids.set(collider, solid)
    }
  }

  dispose(): void {
    for (const collider of this.solids.keys()) this.drop(collider)
    this.home.dispose()
  }
}
