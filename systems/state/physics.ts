import type { Collider, ColliderDesc, Shape, World } from '@dimforge/rapier3d-compat'
import { quat, vec3 } from 'gl-matrix'
import type { OccluderStore } from '../../components/occluder.js'
import { type Material, type Materials, NO_MATERIAL } from '../../src/acoustics/materials.js'
import { messageOf, refuse } from '../../src/check.js'
import type { Rapier } from '../../src/geometry/collider-caster.js'
import { ColliderWatch } from '../../src/geometry/collider-watch.js'
import { Obstacles } from '../../src/geometry/obstacles.js'
import { Rays } from '../../src/geometry/rays.js'
import type { Solid } from '../../src/geometry/solid.js'
import { type Bounds, newPoint, type Point, type Quaternion } from '../../src/point.js'
import { Gates } from '../../src/propagation/gates.js'
import { Shadow } from '../../src/propagation/shadow.js'
import { Tautener } from '../../src/propagation/taut.js'
import type { EventQueue } from './events.js'
import type { Poses } from './poses.js'

export interface PhysicsOptions {
  /** The game's own Rapier module, after `init()`. */
  rapier: Rapier
  /** The game's Rapier world. Earshot only reads it. */
  world?: World
  /** A Rapier collision filter. A collider that does not pass it lets sound through. */
  groups?: number
  /** Names a collider's material. Nothing means the default material, and `'none'` lets sound through. */
  materialOf?: (collider: Collider) => string | null | undefined
}

/** The collider that an entity's `Occluder` stands for. */
interface Binding {
  entity: number
  collider: Collider | null
  material: number
  /** For a shape: where it sits on its entity. */
  mount?: { position: Point, rotation: Quaternion }
}

const position = newPoint(), shifted = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]

const passes = (groups: number, filter: number): boolean => ((groups >>> 16) & filter) !== 0 && ((filter >>> 16) & groups) !== 0

/** @internal The game's Rapier world, Earshot's own for occluders given as shapes, and the obstacles that the two make. */
export class Physics {
  readonly obstacles = new Obstacles()
  readonly rays = new Rays(this.obstacles)
  readonly shadow = new Shadow(this.rays)
  readonly tautener = new Tautener(this.rays)
  readonly gates = new Gates()
  private options: PhysicsOptions | undefined
  private game: ColliderWatch | null = null
  private own: ColliderWatch | null = null
  /** By the row of the occluder's entity. */
  private readonly bindings = new Map<number, Binding>()
  private readonly bindingOf = new Map<Collider, Binding>()

  constructor(
    private readonly store: OccluderStore,
    private readonly materials: Materials,
    private readonly defaultMaterial: Material,
    private readonly poses: Poses,
    private readonly queue: EventQueue,
  ) {}

  get hasWorld(): boolean {
    return this.game !== null
  }

  /** 0 is the default material. */
  materialOfId(what: string, id: number): Material {
    return id ? this.materials.get(id) ?? refuse(what, id, 'is unknown: use materialId') : this.defaultMaterial
  }

  use(call: string, options: PhysicsOptions | undefined): void {
    const { rapier, world, groups, materialOf } = options ?? {}
    if (options && !rapier?.VectorOps) refuse(`${call}: physics.rapier`, rapier, "must be the game's Rapier module")
    if (world && !(world instanceof rapier!.World))
      refuse(`${call}: physics.world`, world, 'must be a World of the module in physics.rapier')
    if (world && !world.colliders) refuse(`${call}: physics.world`, world, 'has been freed')
    if (groups !== undefined && !Number.isInteger(groups))
      refuse(`${call}: physics.groups`, groups, 'must be a Rapier collision filter')
    if (materialOf !== undefined && typeof materialOf !== 'function')
      refuse(`${call}: physics.materialOf`, materialOf, 'must be a function')
    this.game?.dispose()
    this.options = options && { ...options }
    this.game = world ? new ColliderWatch(rapier!, world, this.obstacles, this.classify) : null
  }

  /** Throws what `bindCollider` or `bindShape` could not work with, before anything has changed. */
  check(collider: Collider | undefined, shape: Shape | ColliderDesc | undefined): void {
    if (!collider === !shape) throw new Error('addOccluder: give either a collider or a shape')
    if (collider && !this.game) throw new Error('addOccluder: a collider needs physics.world, in createAudio or setPhysics')
    if (collider && !(typeof collider.handle === 'number' && this.game?.home.has(collider))) {
      refuse('addOccluder: collider', collider, "must be Rapier's Collider object, in physics.world")
    }
    if (shape && !this.options) throw new Error('addOccluder: a shape needs physics: { rapier }, in createAudio or setPhysics')
    if (shape && !(typeof shape === 'object' && 'intoRaw' in ('shape' in shape ? shape.shape : shape))) {
      refuse('addOccluder: shape', shape, 'must be a Rapier shape, such as new RAPIER.Cuboid(1, 1, 1)')
    }
  }

  /** With no collider, the store's handle says which. */
  bindCollider(row: number, entity: number, collider: Collider | null): Binding {
    this.unbind(row)
    const binding = { entity, collider, material: NaN }
    this.bindings.set(row, binding)
    if (collider) this.bindingOf.set(collider, binding)
    return binding
  }

  /** Makes the collider for a shape, in Earshot's own world. It blocks nothing until `bindShape`. */
  createShape(given: Shape | ColliderDesc): Collider {
    const { rapier } = this.options!
    this.own ??= new ColliderWatch(rapier, new rapier.World({ x: 0, y: 0, z: 0 }), this.obstacles, (collider) =>
      this.bindingOf.has(collider) && collider.isEnabled() ? this.materialFor(collider, false) : null, true)
    const description = 'shape' in given ? given : new rapier.ColliderDesc(given)
    const collider = this.own.world.createCollider(description)
    collider.setEnabled(false)
    return collider
  }

  bindShape(row: number, entity: number, collider: Collider): void {
    const { x, y, z } = collider.translation(), turn = collider.rotation()
    this.bindCollider(row, entity, collider).mount = { position: [x, y, z], rotation: [turn.x, turn.y, turn.z, turn.w] }
  }

  unbind(row: number): void {
    const binding = this.bindings.get(row)
    this.bindings.delete(row)
    if (!binding?.collider) return
    if (this.bindingOf.get(binding.collider) === binding) this.bindingOf.delete(binding.collider)
    if (binding.mount) this.own!.world.removeCollider(binding.collider, false)
    this.watchOf(binding)?.read(binding.collider)
  }

  colliderOf(row: number): Collider | null {
    return (this.bindings.size && this.bindings.get(row)?.collider) || null
  }

  /** The solid of an entity's own occluder. */
  solidOf(row: number): Solid | undefined {
    const binding = this.bindings.size ? this.bindings.get(row) : undefined
    return binding?.collider ? this.watchOf(binding)?.solidOf(binding.collider) : undefined
  }

  /** Brings the obstacles up to date. With `everything`, every collider is read. */
  update(everything: boolean, nearby: () => Bounds[]): void {
    if (this.game?.freed) {
      this.queue.fault('the Rapier world was freed, so it has no walls: call setPhysics with the new one')
      this.game.dispose()
      this.game = null
    }
    if (this.bindings.size) this.bindings.forEach(this.updateBinding)
    this.game?.update(everything, nearby)
    this.own?.update(everything, nearby)
    this.obstacles.commit()
  }

  dispose(): void {
    this.game?.dispose()
    this.own?.dispose()
    this.own?.world.free()
    this.game = this.own = null
    this.bindings.clear()
    this.bindingOf.clear()
    this.obstacles.commit()
  }

  private watchOf(binding: Binding): ColliderWatch | null {
    return binding.mount ? this.own : this.game
  }

  private readonly updateBinding = (binding: Binding, row: number): void => {
    const handle = this.store.collider[row]
    if (!binding.mount && !Object.is(handle, binding.collider?.handle ?? NaN)) {
      // Rapier finds a collider by the slot in its handle alone, and the slot may have gone to another.
      const found = this.game?.world.colliders.get(handle)
      const collider = found?.handle === handle ? found : null
      // The new binding joins the end of the map, and gets its turn in this same walk.
      if (collider !== binding.collider) this.bindCollider(row, binding.entity, collider)
      return
    }
    const { collider, mount } = binding
    const watch = this.watchOf(binding)
    if (!collider || !watch?.home.has(collider)) return
    if (mount && this.poses.readPosition(binding.entity, position) && this.poses.readRotation(binding.entity, rotation)) {
      const [x, y, z] = vec3.add(position, position, vec3.transformQuat(shifted, mount.position, rotation))
      quat.multiply(rotation, rotation, mount.rotation)
      collider.setTranslation({ x, y, z })
      collider.setRotation({ x: rotation[0], y: rotation[1], z: rotation[2], w: rotation[3] })
      collider.setEnabled(true)
    }
    const changed = binding.material !== this.store.material[row]
    binding.material = this.store.material[row]
    if (changed || mount || collider.parent()?.isFixed() === false) watch.read(collider)
  }

  /** An occluder's word is final. Otherwise a collider blocks sound if it is fixed, no sensor, and passes the filter. */
  private readonly classify = (collider: Collider): Material | null => {
    const groups = this.options?.groups
    const blocks = this.bindingOf.has(collider)
      || (collider.parent()?.isFixed() !== false && !collider.isSensor()
        && (groups === undefined || passes(collider.collisionGroups(), groups)))
    return blocks && collider.isEnabled() ? this.materialFor(collider, true) : null
  }

  private materialFor(collider: Collider, askGame: boolean): Material | null {
    const binding = this.bindingOf.get(collider)
    let material = this.defaultMaterial
    try {
      if (binding?.material) {
        material =
          this.materials.get(binding.material) ??
          this.materialOfId(`entity ${binding.entity}: Occluder.material`, binding.material)
      } else if (askGame) {
        const name = this.options?.materialOf?.(collider)
        if (name != null) material = this.materials.named('physics.materialOf: material', name)
      }
    } catch (error) {
      this.queue.faultOnce(`${messageOf(error)}; the default material stands in`, binding?.entity)
    }
    return material.id === NO_MATERIAL ? null : material
  }
}
