import { quat, vec3 } from 'gl-matrix'
import type { Material } from '../../../acoustics/materials.js'
import type { Axes } from '../../../core/axes.js'
import { messageOf } from '../../../core/check.js'
import { isOutOfMemory } from '../../../core/out-of-memory.js'
import { newPoint, type Point, type Quaternion } from '../../../core/point.js'
import type { AcousticScene } from '../../acoustic-scene.js'
import { HeightfieldCaster } from '../../shapes/heightfield-caster.js'
import { HullCaster, suitsHullCaster } from '../../shapes/hull-caster.js'
import { RoundCaster } from '../../shapes/round-caster.js'
import { type Shape, ShapeKind } from '../../shapes/shape.js'
import { type Caster, Solid } from '../../solid.js'
import { GameSpace, IN_PLANE } from '../game-space.js'
import { judgeBody } from './body-size.js'
import { ColliderCaster, numbersTriangles } from './collider-caster.js'
import { DoorLeaves } from './door-leaves.js'
import { type LastShape, readShape } from './rapier-shape.js'
import { hasCollider, type Rapier, type RapierBody, type RapierCollider as Collider, type RapierWorld } from './rapier-types.js'
import { standInFor } from './stand-in.js'
import { TrimeshCaster } from './trimesh-caster.js'
import { LEAST_STEPS } from './tuning.js'

/** What the game has said of its colliders. */
export interface ColliderRules {
  /** An occluder stands for it, so it blocks whatever it is. */
  isOccluder(collider: Collider): boolean
  /** A Rapier collision filter that any other must pass. */
  groups?: number
  /** Asked only of those that would block. Null lets sound through. */
  materialOf(collider: Collider): Material | null
}

/** The colliders of one rigid body. */
interface Body {
  members: Set<ColliderRecord>
  /** Whether it was last judged large enough to block, or to be a door, while it is not fixed. */
  large: boolean
}

/** Why a collider does or does not block, as far as that bears on how it is checked for changes. */
const enum State { Loose, Exempt, Disabled, Blocking, BlockingDynamic }

/** What is known of one collider. */
export interface ColliderRecord extends LastShape {
  readonly collider: Collider
  readonly body: Body | null
  solid: Solid | null
  /** In the game's units. Null unless it is enabled and of a kind that may block. */
  shape: Shape | null
  state: State
  /** It is a capsule with no body, which a character controller moves. */
  walks: boolean
  /** The frame in which the source last read it out of turn. */
  readIn: number
  /** If its shape could not be read: what Rapier gave for it, and what stands in for it. */
  unreadable: { given: object | null, standIn: Shape | null } | null
}

/** Metres. A body at rest on a joint or on water trembles by less than this, and is left where it was. */
const TREMBLE = 1e-3

const position = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]
const anyVector = { x: NaN, y: NaN, z: NaN }, anyRotation = { x: NaN, y: NaN, z: NaN, w: NaN }

const passes = (groups: number, filter: number): boolean => ((groups >>> 16) & filter) !== 0 && ((filter >>> 16) & groups) !== 0

/** Rapier throws if the game's build of it has no class for the shape. */
function givenShape(collider: Collider): object | null {
  try {
    return collider.shape
  } catch {
    return null
  }
}

/** Reads the colliders of one world into solids, when it is told to. */
export class ColliderSolids {
  readonly entries = new Map<Collider, ColliderRecord>()
  readonly all = new Set<ColliderRecord>()
  /** All but the characters and the small loose things, whose changes are not heard. */
  readonly watched = new Set<ColliderRecord>()
  /** Of those, the ones that are switched off or dynamic. */
  readonly elusive = new Set<ColliderRecord>()
  /** A collider has been met that is gone or new, so the world's list has changed, though its length may not have. */
  listDiffers = false
  private readonly space: GameSpace | null
  private readonly numbersTriangles: boolean
  private readonly bodies = new WeakMap<RapierBody, Body>()
  private readonly unjudged = new Set<Body>()
  private readonly leaves: DoorLeaves<Body>
  /** Counts the times that a body has begun or ceased to block. */
  private verdicts = 0

  /** With `allMove`, every solid counts as one that moves, though it has no body. */
  constructor(
    rapier: Rapier,
    readonly world: RapierWorld,
    private readonly scene: AcousticScene,
    private readonly axes: Axes,
    private readonly rules: ColliderRules,
    private readonly allMove = false,
  ) {
    this.space = axes.plain ? null : new GameSpace(axes)
    this.numbersTriangles = numbersTriangles(rapier)
    this.leaves = new DoorLeaves(scene, axes, (collider) => hasCollider(world, collider), (body, isDoor) => this.setLarge(body, isDoor))
  }

  entryOf(collider: Collider): ColliderRecord {
    let entry = this.entries.get(collider)
    if (entry) return entry
    const parent = collider.parent()
    if (parent && !this.bodies.has(parent)) this.bodies.set(parent, { members: new Set(), large: false })
    const body = parent && this.bodies.get(parent)!
    entry = {
      collider, body, solid: null, shape: null, given: null, copy: null, state: State.Loose, walks: false, readIn: 0, unreadable: null,
    }
    entry.body?.members.add(entry)
    this.entries.set(collider, entry)
    this.all.add(entry)
    return entry
  }

  forget(collider: Collider): void {
    const entry = this.entries.get(collider)
    if (!entry) return
    this.drop(entry, State.Loose)
    this.entries.delete(collider)
    this.all.delete(entry)
    if (entry.body?.members.delete(entry) && entry.body.large) this.unjudged.add(entry.body)
  }

  /** Brings a collider's solid up to date. True if it had one, and that changed. `exact` follows even a tremble. */
  read(entry: ColliderRecord, exact = false): boolean {
    const { collider } = entry
    if (!hasCollider(this.world, collider)) {
      this.listDiffers ||= this.entries.has(collider)
      this.forget(collider)
      return false
    }
    try {
      return this.reread(entry, exact)
    } catch (error) {
      return this.readStandIn(entry, error)
    }
  }

  private readStandIn(entry: ColliderRecord, error: unknown): boolean {
    const { collider } = entry, given = givenShape(collider)
    const why = `${isOutOfMemory(error) ? 'there is no memory to read a collider' : 'a collider cannot be read'} (${messageOf(error)})`
    try {
      entry.unreadable = { given, standIn: standInFor(collider, this.axes.metresPerUnit) }
      const changed = this.reread(entry, true)
      this.scene.fault(`${why}; it blocks sound, but routes and reflections take its shape roughly`)
      return changed
    } catch {
      this.scene.fault(`${why}, and Rapier cannot answer for it either; it blocks nothing`)
      entry.unreadable = { given, standIn: (entry.shape = null) }
      return this.drop(entry, State.Exempt)
    }
  }

  /**
   * Far cheaper than `read`. True if the collider has gone, has been switched on or off, stands somewhere else, or may have begun to block.
   */
  glance({ collider, solid, state }: ColliderRecord): boolean {
    if (!hasCollider(this.world, collider) || collider.isEnabled() === (state === State.Disabled)) return true
    if (!solid) return state === State.Exempt
    const { x, y, z } = collider.translation(anyVector), { axes } = this, place = solid.position
    if (axes.plain) return x !== place[0] || y !== place[1] || z !== place[2]
    axes.fromGame(vec3.set(position, x, y, z) as Point)
    return position[0] !== place[0] || position[2] !== place[2] || (!axes.flat && position[1] !== place[1])
  }

  /** Decides which of the bodies whose colliders have changed are large enough to block. Call it after a round of reads. */
  judgeBodies(): void {
    if (this.unjudged.size === 0) return
    for (const body of this.unjudged) {
      const parts = [...body.members].filter((entry): entry is ColliderRecord & { shape: Shape } =>
        entry.shape !== null && hasCollider(this.world, entry.collider))
      const verdict = parts.length > 0 && judgeBody(parts, parts[0].collider.parent()!.isDynamic(), this.axes)
      if (typeof verdict === 'object') this.leaves.set(body, verdict)
      else {
        this.leaves.delete(body)
        this.setLarge(body, verdict)
      }
    }
    this.unjudged.clear()
  }

  /** Decides which bodies of a door's size are doors. Call it after the scene's commit. True if that has changed the scene. */
  findDoors(everything: boolean): boolean {
    const { verdicts } = this
    this.leaves.update(everything)
    return this.verdicts !== verdicts
  }

  private setLarge(body: Body, large: boolean): void {
    if (large === body.large) return
    body.large = large
    this.verdicts++
    for (const entry of body.members) if (entry.shape) this.read(entry)
  }

  dispose(): void {
    for (const entry of this.watched) this.drop(entry, State.Loose)
  }

  private reread(entry: ColliderRecord, exact: boolean): boolean {
    const { collider, body } = entry, { rules } = this
    const enabled = collider.isEnabled(), parent = collider.parent(), moves = parent !== null && !parent.isFixed()
    const isOccluder = rules.isOccluder(collider)
    // A soft body's vertices move by themselves, so no copy of its shape would stay true.
    const eligible = isOccluder || !(collider.isSensor() || (moves && collider.isDeformable?.())
      || (rules.groups !== undefined && !passes(collider.collisionGroups(), rules.groups)))
    const shape = enabled && eligible ? this.shapeOf(entry) : null
    if (moves && (shape !== entry.shape || entry.solid?.moves === false)) this.unjudged.add(body!)
    entry.shape = shape
    entry.walks = !parent && shape?.type === ShapeKind.Capsule && (entry.walks
      || (entry.solid?.moveCount ?? 0) >= LEAST_STEPS && !judgeBody([{ collider, shape }], false, this.axes))
    if (shape && !isOccluder && (moves ? !body!.large : entry.walks)) return this.drop(entry, State.Loose)
    const material = shape && rules.materialOf(collider)
    if (!material) return this.drop(entry, enabled ? State.Exempt : State.Disabled)

    const known = entry.solid, inMetres = this.readPose(entry)
    if (!inMetres) return !known && this.drop(entry, State.Exempt)
    const alike = known?.shape === inMetres && known.material === material && known.moves === (moves || this.allMove)
    if (alike && (known.isAt(position, rotation) || (moves && !exact && known.distanceFromPose(position, rotation) < TREMBLE))) return false
    const solid = (entry.solid ??= new Solid(null as unknown as Caster, material))
    if (!alike) {
      if (known) this.scene.remove(solid)
      solid.material = material
      solid.source = collider
      solid.moves = moves || this.allMove
      if (solid.shape !== inMetres) {
        solid.setShape(inMetres)
        solid.caster = this.casterOf(collider, solid)
      }
      this.setState(entry, parent?.isDynamic() ? State.BlockingDynamic : State.Blocking)
    }
    this.place(solid)
    if (alike && body && body.members.size > 1) this.followBody(entry, body)
    return known !== null
  }

  private shapeOf(entry: ColliderRecord): Shape | null {
    const { collider, unreadable } = entry
    return unreadable && unreadable.given === givenShape(collider) ? unreadable.standIn : readShape(collider, entry)
  }

  /** Writes `position` and `rotation`, and returns the shape that goes with them; or null if they are not numbers. */
  private readPose({ collider, shape }: ColliderRecord): Shape | null {
    const { x, y, z } = collider.translation(anyVector), turn = collider.rotation(anyRotation)
    if (!Number.isFinite(x + y + z + turn.x + turn.y + turn.z + turn.w)) return null
    vec3.set(position, x, y, z)
    quat.set(rotation, turn.x, turn.y, turn.z, turn.w)
    return this.space ? this.space.place(shape!, position, rotation) : shape
  }

  private place(solid: Solid): void {
    this.scene.move(solid, position, rotation)
    // What lies under a 2D game's plane is its ground, and would fill the one layer of cells.
    if (this.axes.flat && solid.bounds[4] <= IN_PLANE) this.scene.remove(solid)
  }

  /** If the next collider of its body has moved too, the body has, and all must move in this frame, or its walls would come apart. */
  private followBody(moved: ColliderRecord, { members }: Body): void {
    let first = true
    for (const entry of members) {
      const { solid } = entry
      if (entry === moved || !solid || !hasCollider(this.world, entry.collider) || this.readPose(entry) !== solid.shape) continue
      if (!solid.isAt(position, rotation)) this.place(solid)
      else if (first) return
      first = false
    }
  }

  private casterOf(collider: Collider, solid: Solid): Caster {
    const { shape } = solid, mesh = shape.type === ShapeKind.TriMesh ? shape : null
    const inGame = new ColliderCaster(this.world, collider, this.numbersTriangles && mesh ? mesh.indices.length / 3 : 1)
    const caster = this.space?.caster(inGame) ?? inGame
    const ground = shape.type === ShapeKind.HeightField ? new HeightfieldCaster(solid, shape, caster) : null
    if (ground?.isWhole) return ground
    if (shape.type === ShapeKind.Ball || shape.type === ShapeKind.Capsule || shape.type === ShapeKind.Cylinder)
      return new RoundCaster(solid, shape, caster)
    if (shape.type === ShapeKind.ConvexPolyhedron && suitsHullCaster(shape)) return new HullCaster(solid, shape, caster)
    return mesh ? new TrimeshCaster(caster, solid, mesh) : caster
  }

  private setState(entry: ColliderRecord, state: State): void {
    if (state === entry.state) return
    entry.state = state
    this.watched[state === State.Loose ? 'delete' : 'add'](entry)
    this.elusive[state === State.Disabled || state === State.BlockingDynamic ? 'add' : 'delete'](entry)
  }

  private drop(entry: ColliderRecord, state: State): boolean {
    const { solid } = entry
    if (solid) this.scene.remove(solid)
    entry.solid = null
    this.setState(entry, state)
    return solid !== null
  }
}
