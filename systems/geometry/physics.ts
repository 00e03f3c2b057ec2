import type { AudioComponents } from '../../components/index.js'
import { type Material, type Materials, NO_MATERIAL } from '../../src/acoustics/materials.js'
import { messageOf, refuse } from '../../src/core/check.js'
import { isOutOfMemory } from '../../src/core/out-of-memory.js'
import { nextTask } from '../../src/core/tasks/next-task.js'
import { AcousticScene } from '../../src/geometry/acoustic-scene.js'
import { ShapeLibrary } from '../../src/geometry/shapes/shape-library.js'
import { Assembly } from '../../src/geometry/sources/assembly.js'
import { isModel, type Model, partSolids } from '../../src/geometry/sources/meshes/model.js'
import { OwnWorld } from '../../src/geometry/sources/rapier/own-world.js'
import { RapierSource } from '../../src/geometry/sources/rapier/rapier-source.js'
import { checkRelease } from '../../src/geometry/sources/rapier/rapier-types.js'
import type { Rapier, RapierCollider as Collider, RapierColliderDesc, RapierWorld } from '../../src/geometry/sources/rapier/rapier-types.js'
import { figureSolids } from '../../src/geometry/sources/shapes-2d/figure.js'
import { Storey } from '../../src/geometry/sources/shapes-2d/flatland.js'
import { isOutline, type Outline, partsOf } from '../../src/geometry/sources/shapes-2d/outline.js'
import type { Earshot, ShapeBody } from '../../src/geometry/sources/source.js'
import type { EventQueue } from '../events.js'
import type { Poses } from '../world/state.js'
import { type Binding, type OccluderHost, Occluders } from './occluders.js'

/**
 * The game's Rapier world, whose colliders block sound with no mark-up. Every enabled collider that is not a sensor blocks if it is fixed,
 * or if its body is large enough. Segments, polylines and soft bodies block nothing. A shape that cannot be read gives a fault, and
 * blocks all the same.
 *
 * A dynamic or kinematic body is judged by the box round its solid colliders, less any as slight as a sword or a handle. In a 2D game
 * everything is taken to be 2 m high.
 *
 * - One that is mostly a capsule or a ball blocks if it is over 2.5 m wide, or 1.5 m wide and 6 m long. So a boulder and a fuselage do, and
 *   a character does not. A capsule with no body is judged so too, once it keeps moving.
 * - One that is mostly a long cylinder blocks if it is over 1.5 m wide, so a tank does and a barrel does not.
 * - A panel, such as a door, blocks if it is 0.4 m wide and, if it is dynamic, 1.7 m long. A kinematic one 2.2 m long need be only 0.2 m
 *   wide. A panel is at most 0.35 times as thick as it is wide, or 0.45 times from 0.9 m wide. One that may be a character does
 *   not: it is up to 1.15 m wide, and narrow, thick or 1.4 to 1.85 m long.
 * - Any other blocks if it is 1 m wide and its length times its width is 3 m², so a car does and a 1.5 m crate does not.
 * - A smaller panel or kinematic box, from 0.4 m wide, blocks while it is at an opening that it shuts, as a thick door or a trapdoor is.
 *
 * Changes need no call. A collider that is added or removed is noticed at once, and a change on a real voice's straight line or routes
 * within three frames. Other changes are found in turn. Rapier moves a body's colliders only when it steps. If the game shifts its origin,
 * call {@link teleport} for the listeners and the voices in the same frame. A shape that changes is read again whole, so make a world
 * that can be dug from many colliders.
 *
 * @typeParam GameCollider - The collider class of the game's own Rapier. It is inferred.
 */
export interface PhysicsOptions<GameCollider extends Collider = Collider> {
  /** The game's own Rapier module, after `init()`. Any 3D build of 0.14 or later works: compat, SIMD, deterministic or plain. */
  rapier: Rapier
  /** The game's Rapier world. Earshot only reads it. If it is freed, there are no walls until {@link setPhysics} gives another. */
  world?: RapierWorld<GameCollider>
  /** A Rapier collision filter. A collider that does not pass it lets sound through. By default all pass. */
  groups?: number
  /**
   * Names the material of each collider that blocks. Returning nothing means the default, and `'none'` lets sound through. It is not asked
   * of characters and small loose things: {@link addOccluder} makes one of those block.
   */
  materialOf?(collider: GameCollider): string | null | undefined
}

const NOWHERE: Earshot = { wallsBlock: true, eachPlace() {}, eachRange() {}, eachLine() {} }

/** @internal The scene and its sources: the game's Rapier world, and occluders given as meshes and shapes. */
export class Physics implements OccluderHost {
  readonly scene = new AcousticScene((message) => this.queue.faultOnce(message))
  readonly shapes: ShapeLibrary
  readonly occluders: Occluders
  colliders: RapierSource | null = null
  private starts = 0
  /** Counts the calls of `use`. */
  private uses = 0
  private readonly storey: Storey | null
  private options: PhysicsOptions | undefined
  private own: OwnWorld | null = null

  constructor(
    { Occluder, Room, Zone }: AudioComponents,
    private readonly materials: Materials,
    private readonly defaultMaterial: Material,
    private readonly poses: Poses,
    private readonly queue: EventQueue,
  ) {
    this.occluders = new Occluders(this, Occluder, poses, queue)
    this.shapes = new ShapeLibrary([Occluder.shape, Room.points, Zone.mesh])
    this.storey = poses.axes.flat ? new Storey(this.scene, defaultMaterial) : null
  }

  get hasWorld(): boolean {
    return this.colliders !== null
  }

  /** 0 is the default material. */
  materialOfId(what: string, id: number): Material {
    return id ? this.materials.get(id) ?? refuse(what, id, 'is unknown: use materialId') : this.defaultMaterial
  }

  use(call: string, options: PhysicsOptions | undefined): void {
    const { rapier, world, groups, materialOf } = options ?? {}
    if (options && !(rapier?.World && rapier.ColliderDesc)) refuse(`${call}: physics.rapier`, rapier, "must be the game's Rapier module")
    if (options && !('cylinder' in rapier!.ColliderDesc))
      throw new Error(`${call}: physics.rapier must be Rapier's 3D module: a 2D game can leave it out, and use plain shapes`)
    // @react-three/rapier hands out a proxy for its world, which `instanceof` does not see through.
    if (world && world.free !== rapier!.World.prototype.free)
      refuse(`${call}: physics.world`, world, 'must be a World of the module in physics.rapier')
    if (world && !world.colliders) refuse(`${call}: physics.world`, world, 'has been freed')
    if (groups !== undefined && !Number.isInteger(groups))
      refuse(`${call}: physics.groups`, groups, 'must be a Rapier collision filter')
    if (materialOf !== undefined && typeof materialOf !== 'function')
      refuse(`${call}: physics.materialOf`, materialOf, 'must be a function')
    if (options) checkRelease(`${call}: physics.rapier`, rapier!)
    const { byCollider } = this.occluders, source = world && new RapierSource(rapier!, world, this.scene, this.poses.axes, {
      groups,
      isOccluder: (collider) => byCollider.has(collider),
      materialOf: (collider) => this.materialFor(byCollider.get(collider), collider),
    })
    this.colliders?.dispose()
    this.colliders = source || null
    this.options = options && { ...options }
    this.uses++
  }

  checkCollider(collider: Collider): void {
    if (!this.colliders) throw new Error('addOccluder: a collider needs physics.world, in createAudio or setPhysics')
    if (!(typeof collider.handle === 'number' && this.colliders.has(collider)))
      refuse('addOccluder: collider', collider, "must be Rapier's Collider object, in physics.world")
  }

  attemptOf(id: number): number {
    return 2 * this.uses + Number(this.shapes.has(id))
  }

  createBody(what: string, id: number): ShapeBody {
    const { scene, poses: { axes } } = this
    const shape = this.shapes.read<Outline | Model | RapierColliderDesc>(what, id)
    if (isOutline(shape)) return new Assembly(figureSolids(partsOf(what, shape, axes), this.defaultMaterial), scene)
    if (isModel(shape)) return this.assemble(what, shape)
    if (!this.options) throw new Error(`${what} needs physics: { rapier }, in createAudio or setPhysics`)
    this.own ??= new OwnWorld(this.options.rapier, scene, axes)
    try {
      return this.own.createBody(shape)
    } catch (error) {
      throw new Error(`${what} was refused by Rapier (${messageOf(error)}): check its sizes and points`, { cause: error })
    }
  }

  private assemble(what: string, { parts }: Model): Assembly {
    const solids = parts.map((part) =>
      partSolids(part, this.shapes.readMesh(what, part.mesh), this.materialOfId(`${what}: material`, part.material), this.poses.axes))
    const named = new Set(solids.filter((_, i) => parts[i].material !== 0).flat())
    return new Assembly(solids.flat(), this.scene, named, this.shapes.holdMeshes(parts.map(({ mesh }) => mesh)))
  }

  /** Brings the scene up to date. With `everything`, every collider is read. */
  update(everything: boolean, earshot = NOWHERE): void {
    if (this.colliders?.freed) {
      this.queue.fault('the Rapier world was freed, so it has no walls: call setPhysics with the new one')
      this.colliders.dispose()
      this.colliders = null
    }
    this.occluders.update()
    this.colliders?.update(everything, earshot)
    try {
      this.scene.commit(everything)
      if (this.colliders?.findDoors(everything)) this.scene.commit(everything)
      this.storey?.update()
    } catch (error) {
      if (!isOutOfMemory(error)) throw error
      this.queue.faultOnce(`there is no memory to index the colliders (${messageOf(error)}); the latest block nothing until there is`)
    }
  }

  /** Reads the level before the first frame, and lets the page have its turn between slices. */
  async readLevel(): Promise<void> {
    for (this.update(false); this.colliders?.isBehind; this.update(false)) await nextTask()
  }

  /** One collider added and one removed leave the count unchanged. So when a voice starts, the whole list is compared. */
  noteStarts(starts: number): void {
    if (starts !== this.starts) this.colliders?.suspectList()
    this.starts = starts
  }

  dispose(): void {
    this.occluders.clear()
    this.colliders?.dispose()
    this.own?.dispose()
    this.shapes.clear()
    this.colliders = this.own = null
    this.scene.commit(true)
  }

  /** The occluder's material if it names one, else `materialOf`'s, else the default. Null lets sound through. */
  materialFor(binding: Binding | undefined, collider?: Collider): Material | null {
    let material = this.defaultMaterial
    try {
      if (binding?.material) {
        material =
          this.materials.get(binding.material) ??
          this.materialOfId(`entity ${binding.entity}: Occluder.material`, binding.material)
      } else if (collider) {
        const name = this.options?.materialOf?.(collider)
        if (name != null) material = this.materials.named('physics.materialOf: material', name)
      }
    } catch (error) {
      this.queue.faultOnce(`${messageOf(error)}; the default material stands in`, binding?.entity)
    }
    return material.id === NO_MATERIAL ? null : material
  }
}
