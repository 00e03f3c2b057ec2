import type { Collider, Shape, Vector, World } from '@dimforge/rapier3d-compat'
import { quat, vec3 } from 'gl-matrix'
import type { Material } from '../acoustics/materials.js'
import { ColliderCaster, type Rapier } from './collider-caster.js'
import type { Obstacles } from './obstacles.js'
import { ShapeKind } from './shape-type.js'
import { Solid } from './solid.js'

/** What a collider is made of, or null if sound does not see it. */
export type Classify = (collider: Collider) => Material | null

/** Up to this many colliders, the whole list is compared in every frame; it costs a few nanoseconds each. */
const ALWAYS_LISTED = 4096

/** Each collider is reread within this many frames, as far as the limits on reads in a frame allow. */
const ROUND_FRAMES = 6
const LEAST_READS = 96
const MOST_READS = 512

/** A collider that has moved is read in every frame until it has been still for this many. */
const RESTLESS_FRAMES = 120

/** Shapes known to come from Rapier itself, not from the description that a collider was made with. */
const readOut = new WeakSet<Shape>()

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
  readonly caster: ColliderCaster
  private colliders: Collider[] = []
  private readonly solids = new Map<Collider, Solid>()
  private readonly restless = new Map<Collider, number>()
  private cursor = 0
  private compared = 0
  private differs = false

  constructor(rapier: Rapier, readonly world: World, private readonly obstacles: Obstacles, private readonly classify: Classify) {
    this.caster = new ColliderCaster(rapier, world)
  }

  get freed(): boolean {
    return this.world.colliders === undefined
  }

  get size(): number {
    return this.colliders.length
  }

  solidOf(collider: Collider): Solid | undefined {
    return this.solids.get(collider)
  }

  /** With `everything`, every collider is read. */
  update(everything: boolean): void {
    const count = this.world.colliders.len()
    if (everything || this.differs || count <= ALWAYS_LISTED || count !== this.colliders.length) this.relist()
    if (this.restless.size) this.restless.forEach(this.readRestless)
    const { colliders } = this
    const turns = Math.max(LEAST_READS, Math.min(MOST_READS, Math.ceil(colliders.length / ROUND_FRAMES)))
    for (let left = everything ? colliders.length : Math.min(turns, colliders.length); left > 0; left--) {
      this.cursor = (this.cursor + 1) % colliders.length
      this.read(colliders[this.cursor])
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
    const before = this.colliders.filter((collider) => this.caster.has(collider) || this.drop(collider))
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
    if (solid) this.obstacles.remove(solid)
    this.solids.delete(collider)
    this.restless.delete(collider)
    return false
  }

  /** Brings one collider's solid up to date. */
  read(collider: Collider): void {
    const exists = this.caster.has(collider)
    if (!exists) this.differs = true
    const material = exists && this.classify(collider)
    if (!material) return void this.drop(collider)

    const known = this.solids.get(collider)
    const shape = known?.shape === collider.shape && !isStale(collider, known.shape) ? known.shape : currentShape(collider)
    if (shape.type === ShapeKind.Segment || shape.type === ShapeKind.Polyline) return void this.drop(collider)
    const { x, y, z } = collider.translation(vector)
    collider.rotation(turn)
    if (!Number.isFinite(x + y + z + turn.x + turn.y + turn.z + turn.w)) return

    const solid = known ?? new Solid(collider, this.caster, material)
    const { position, rotation } = solid
    if (solid.shape === shape && solid.material === material && position[0] === x && position[1] === y && position[2] === z
      && rotation[0] === turn.x && rotation[1] === turn.y && rotation[2] === turn.z && rotation[3] === turn.w) return

    this.obstacles.remove(solid)
    solid.material = material
    if (solid.shape !== shape) solid.setShape(shape)
    vec3.set(position, x, y, z)
    quat.set(rotation, turn.x, turn.y, turn.z, turn.w)
    solid.place()
    this.obstacles.add(solid)
    if (known) this.restless.set(collider, RESTLESS_FRAMES)
    else this.solids.set(collider, solid)
  }

  dispose(): void {
    for (const collider of this.solids.keys()) this.drop(collider)
    this.caster.dispose()
  }
}
