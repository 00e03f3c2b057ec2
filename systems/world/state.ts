// World owns what is read from the game's world: which entities there are, and where the listeners and the voices are.
import { vec3 } from 'gl-matrix'
import { capacityOf } from '../../components/index.js'
import { MAX_LISTENERS } from '../../components/listener.js'
import { bytes, doubles, floats, ids, ints, resetRow } from '../../components/store.js'
import { MAX_SIZE } from '../../components/voice.js'
import type { Cone } from '../../src/acoustics/directivity.js'
import { Motion } from '../../src/core/motion.js'
import { newPoint, type Point, type Quaternion } from '../../src/core/point.js'
import { SparseSet } from '../../src/core/collections/sparse-set.js'
import type { Subject } from '../../src/propagation/measurement.js'
import type { Components, View } from '../context.js'
import type { PlaybackState, VoiceObserver } from '../playback/state.js'
import { GroupTree } from './group-tree.js'
import type { Poses } from './poses.js'
import type { WorldLink } from './world-link.js'

export type { Poses }

/** How a voice is placed, as of the last frame. */
export const enum Placement {
  /** It has not been read since it began, or it has ended. */
  Unread,
  /** It comes from nowhere, like music. */
  Nowhere,
  InWorld,
}

export interface ListenerObserver {
  /** A listener has come or gone, so the indices into `listeners` have changed. */
  onListenersChange(): void
}

/** Where a listener is, and how it moves. */
export class ReceiverPose {
  /** NaN until a good one has been read. */
  readonly position = newPoint()
  /** Where it pans from, which is its camera's place if it has one, and the rotation from the world into that frame. */
  readonly viewpoint = newPoint()
  readonly inverseRotation: Quaternion = [0, 0, 0, 1]
  /** The `Listener.camera` that has been taken up, and how many times that id had been removed by then. */
  camera = 0
  cameraLife = 0
  readonly motion = new Motion()
  radius = NaN
  /** Its next move is not smoothed. */
  teleported = true
  /** Its move in this frame was a teleport, or was too long to be anything else. */
  jumped = false
  /** Metres that it moved in this frame. */
  step = NaN

  constructor(readonly entity: number, readonly row: number) {}

  get placed(): boolean {
    return !Number.isNaN(this.position[0])
  }
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
const createVoicePoses = (rows: number) => ({
  placement: bytes(rows),
  x: doubles(rows, NaN),
  y: doubles(rows, NaN),
  z: doubles(rows, NaN),
  /** The way that a directional voice last faced. One with no entity keeps it. */
  facingX: floats(rows, NaN),
  facingY: floats(rows, NaN),
  facingZ: floats(rows, NaN),
  /** The world's `moveCount` when it last moved. */
  version: doubles(rows),
  /** The `Voice.follow` that has been taken up, and how many times that id had been removed by then. */
  followed: ints(rows),
  followedLife: ids(rows),
  /** The same count for the `Voice.source` that a call gave it, or −1. */
  sourceLife: ints(rows, -1),
})

export class WorldState implements VoiceObserver {
  link: WorldLink = null!
  /** The bits of an entity id that are not its version. */
  idMask = -1
  readonly groups: SparseSet
  readonly groupTree: GroupTree
  /** Every entity with a `Listener`, and the poses of those that hear: the first `MAX_LISTENERS` of them. */
  readonly listenerRows: SparseSet
  readonly listeners: ReceiverPose[] = []
  /** Goes up when a listener moves, comes or goes. */
  listenerVersion = 0
  /** Goes up when any voices move. */
  moveCount = 0
  readonly observers: ListenerObserver[] = []
  /** By row. */
  readonly voicePoses: ReturnType<typeof createVoicePoses>
  /** The voices whose facing is kept. */
  readonly directional: SparseSet
  /** Voices are checked in turn for a cone that the game has written. This is the index last checked. */
  coneWalk = 0
  /**
   * The first `rereadCount` rows are the voices that this frame read in full, and so those whose placement may have changed. The last
   * `mountedCount` are those whose positions had to be asked for or worked out.
   */
  readonly reread: Int32Array
  rereadCount = 0
  mountedCount = 0
  /** The voices that follow an entity that is gone. */
  readonly orphans: number[] = []

  constructor(readonly components: Components, readonly poses: Poses, readonly playback: View<PlaybackState>) {
    const rows = components.Voice.sound.length
    this.groups = new SparseSet(capacityOf(components) + 1)
    this.groupTree = new GroupTree(components.Group, this.groups)
    this.listenerRows = new SparseSet(capacityOf(components) + 1)
    this.voicePoses = createVoicePoses(rows)
    this.reread = new Int32Array(rows)
    this.directional = new SparseSet(rows)
  }

  readPosition(row: number, out: Point): Point {
    out[0] = this.voicePoses.x[row]
    out[1] = this.voicePoses.y[row]
    out[2] = this.voicePoses.z[row]
    return out
  }

  /** The entity that gives a voice its place, or 0. It may be gone. */
  parentEntityOf(row: number): number {
    return this.components.Voice.follow[row] || (row < this.playback.firstPoolRow ? this.playback.voices.names[row] : 0)
  }

  /** The same entity, or 0 if it is gone. */
  livingParentOf(row: number): number {
    const follow = this.components.Voice.follow[row]
    return follow === 0 || this.voicePoses.followedLife[row] === this.link.lives[follow & this.idMask] ? this.parentEntityOf(row) : 0
  }

  /** The index in `listeners` of the listener that a voice's group is bound to, or −1. */
  boundListenerOf(row: number): number {
    const { listeners, groupTree, components: { Voice } } = this, bound = groupTree.inherited.listener[Voice.group[row] & this.idMask]
    if (bound !== 0) for (let i = 0; i < listeners.length; i++) if (listeners[i].entity === bound) return i
    return -1
  }

  /** The row of the group whose name has this id, or 0. */
  groupNamed(name: number): number {
    const { groups: { rows, count }, components: { Group } } = this
    for (let i = 0; i < count; i++) if (Group.name[rows[i]] === name) return rows[i]
    return 0
  }

  /** Writes a voice as the far end of a measurement. */
  readSubject<Out extends Subject>(row: number, out: Out): Out {
    const { Voice } = this.components
    this.readPosition(row, out.position)
    out.size = Math.min(Voice.size[row], MAX_SIZE)
    out.row = row
    out.follow = Voice.follow[row] && this.livingParentOf(row) & this.idMask
    out.minDistance = Voice.minDistance[row]
    out.maxDistance = Voice.maxDistance[row]
    out.rolloff = Voice.rolloff[row]
    out.occlusionScale = Voice.occlusionScale[row] >= 0 ? Voice.occlusionScale[row] : 1
    return out
  }

  /** Writes the way that a voice's entity faces now. False if the entity is gone, or its rotation is bad. */
  readFacing(row: number, out: Point): boolean {
    const parent = this.livingParentOf(row)
    return parent !== 0 && this.poses.readForward(parent, out)
  }

  setFacing(row: number, facing: Point): void {
    const { facingX, facingY, facingZ } = this.voicePoses
    facingX[row] = facing[0]
    facingY[row] = facing[1]
    facingZ[row] = facing[2]
  }

  /** A cone that `readVoiceFacings` has yet to notice is read from its entity. */
  readCone(row: number, out: Cone): Cone {
    const { Voice } = this.components, { facingX, facingY, facingZ } = this.voicePoses
    vec3.set(out.facing, facingX[row], facingY[row], facingZ[row])
    if (!this.directional.has(row)) this.readFacing(row, out.facing)
    out.inner = Voice.coneInner[row]
    out.outer = Voice.coneOuter[row]
    out.db = Voice.coneDb[row]
    out.highDb = Voice.coneHighDb[row]
    return out
  }

  /** False if there are too many listeners for this one to hear yet. */
  addListener(row: number, eid: number): boolean {
    this.listenerRows.add(row, eid)
    listListeners(this)
    return this.listenerRows.count <= MAX_LISTENERS
  }

  removeListener(row: number): void {
    this.listenerRows.remove(row)
    listListeners(this)
  }

  removeGroup(row: number): void {
    this.groups.remove(row)
    this.groupTree.remove(row)
  }

  onVoiceReset(row: number): void {
    resetRow(this.voicePoses, row)
    this.directional.remove(row)
  }

  onVoiceEnd(row: number): void {
    this.voicePoses.placement[row] = Placement.Unread
  }
}

function listListeners(world: WorldState): void {
  const { listeners, listenerRows } = world
  for (let i = listeners.length - 1; i >= 0; i--) if (!listenerRows.has(listeners[i].row)) listeners.splice(i, 1)
  for (const row of listenerRows.list()) {
    if (listeners.length < MAX_LISTENERS && !listeners.some((listener) => listener.row === row))
      listeners.push(new ReceiverPose(listenerRows.names[row], row))
  }
  world.listenerVersion++
  for (const observer of world.observers) observer.onListenersChange()
}
