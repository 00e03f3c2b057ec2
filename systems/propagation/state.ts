// Propagation owns the tier, each listener's searches, which listener hears each voice, and each voice's paths. It writes the
// geometric fields of `Arrival`. Candidates are measured exactly and smoothed; all other voices are estimated in turn.
import { vec3 } from 'gl-matrix'
import { bytes, doubles, floats, resetRow, type Store } from '../../components/store.js'
import { newBands } from '../../src/acoustics/bands.js'
import { newPoint, type Point } from '../../src/core/point.js'
import { SILENCE_DB } from '../../src/core/units.js'
import { Rays } from '../../src/geometry/rays.js'
import { FurtherPaths } from '../../src/propagation/further-paths.js'
import { Measurement } from '../../src/propagation/measurement.js'
import { PathFinder } from '../../src/propagation/path-finder.js'
import { LEAST_EARSHOT } from '../../src/propagation/pathing/tuning.js'
import { PropagatedSound } from '../../src/propagation/propagated-sound.js'
import { Receiver } from '../../src/propagation/receiver.js'
import { ReflectionReader } from '../../src/propagation/reflections/energy/reflection-reader.js'
import { ReflectionTracer } from '../../src/propagation/reflections/energy/reflection-tracer.js'
import { Rides } from '../../src/propagation/riding/rides.js'
import type { Shared, View, WritesArrival } from '../context.js'
import type { GeometryState } from '../geometry/state.js'
import type { VoiceObserver } from '../playback/state.js'
import type { CandidateObserver, CandidateVoice, PriorityState } from '../priority/state.js'
import type { ListenerObserver, ReceiverPose, WorldState } from '../world/state.js'
import type { TierSettings } from './tiers/registry.js'
import { TierSwitch } from './tiers/switch.js'
import { VOICES_WITH_PATHS } from './tuning.js'

/** Values of `receiver` that are no index: the voice comes from nowhere, or it has no listener. */
export const UNPLACED = 254
export const UNHEARD = 255

export const GEOMETRIC_FIELDS = [
  'listener', 'directLength', 'pathLength', 'directionX', 'directionY', 'directionZ', 'spread', 'secondX', 'secondY', 'secondZ',
  'secondShare', 'lowDb', 'midDb', 'highDb', 'obstruction', 'diffractionAngle', 'material', 'reflectedLowDb',
  'reflectedMidDb', 'reflectedHighDb',
] as const

export interface TierObserver {
  /** The tier in use is about to be disposed, so its searches must be let go. */
  onTierChange(): void
}

/** A candidate's last exact measurement, its paths, and the smoothed values that follow them. */
export class CandidatePaths {
  /** The voice that it is measured for, and a number that tells which of two voices became a candidate first. */
  row = 0
  joined = 0
  readonly measurement = new Measurement()
  /** Its paths as of this frame, unless it is `clear`. */
  readonly sound = new PropagatedSound()
  /** What `versionOf` gave when `sound` was worked out, or 0 if it has been measured since; and the voice's range at the time. */
  modelledAt = 0
  readonly range = { minDistance: NaN, maxDistance: NaN, rolloff: NaN }
  /** Updates since the measurement, the metres that the faster of its ends has moved in them, and the geometry's version then. */
  age = 0
  drift = NaN
  sceneVersion = -1
  /** What `fieldVersion` was then. */
  fieldVersion = 0
  /** Seconds since a tier last answered for it. */
  waited = NaN
  /** It is a new candidate or has teleported, so its next measurement is taken at once and is not smoothed. */
  snap = true
  /** Its routes are known to be wrong, so it goes before its turn. */
  outdated = false
  /** Where it was in the last frame; and the length of its open route by the last field that it was checked against. */
  readonly lastPosition = newPoint()
  fieldLength = NaN
  /** The tier has not answered for it since it last snapped. */
  unanswered = true
  /** Nothing is in its way, and nothing that was is still heard. */
  clear = false
  readonly db = newBands()
  /** Its direction less that of the straight line. Smoothing this, and not the direction itself, leaves a voice in view no lag. */
  readonly bend = newPoint()
  spread = NaN
  /** The unit vector along which its sound leaves it. */
  readonly departure = newPoint()
  readonly reflectedDb = newBands()
  /** Its listener had no field of reflected energy when it was last measured. */
  awaitsReflections = false
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
const createVoicePaths = (rows: number) => ({
  /** The index of its listener in `receivers`, or `UNPLACED` or `UNHEARD`. */
  receiver: bytes(rows, UNHEARD),
  /** What `versionOf` gave when it was last measured in full, or 0. */
  measuredAt: doubles(rows),
  /** 1 once it has been measured, even roughly, since it got its listener or that last jumped. Until then its level is a guess. */
  known: bytes(rows),
  /** 1 if it was hidden when it was last measured, and the tier had yet to say whether there is a route. */
  unanswered: bytes(rows),
  /** Metres by its route, less those of the straight line. `Infinity` until it is measured. */
  detour: floats(rows, Infinity),
  /** 1 while its direction is that of a route, and so is not rewritten from the straight line. */
  bent: bytes(rows),
  /** What geometry adds to its level, over the three bands. */
  geometryDb: floats(rows),
  /** The `occlusionScale`, its own and its group's together, that is in that level. */
  occlusionScale: floats(rows, 1),
  /** 1 if something is above it, which keeps the wind off. It is measured only while there is a wind. */
  roofed: bytes(rows),
  /** Its true reflected level, over the three bands. */
  reflectedDb: floats(rows, SILENCE_DB),
})

export class PropagationState implements VoiceObserver, ListenerObserver, CandidateObserver {
  readonly finder: PathFinder
  readonly rides: Rides
  readonly tiers: TierSwitch
  readonly tracer: ReflectionTracer
  readonly reflections: ReflectionReader
  /** One for each of the world's `listeners`, in the same order. */
  readonly receivers: Receiver<ReceiverPose>[] = []
  readonly observers: TierObserver[] = []
  /** By row. */
  readonly voicePaths: ReturnType<typeof createVoicePaths>
  readonly arrival: Store
  /** The columns of `Arrival`'s two directions, in the order of Earshot's own axes. */
  readonly direction: Float32Array[]
  readonly second: Float32Array[]
  /** By a candidate's slot: the paths that it is heard by, which may be those of a voice that it shares with; and its own. */
  readonly candidates: CandidatePaths[] = []
  readonly ownPaths: CandidatePaths[] = []
  joinCount = 0
  /** By row: the next in a ring of the voices that share one result, or 0. */
  readonly sharing: Int32Array
  readonly furtherPaths = Array.from({ length: VOICES_WITH_PATHS }, () => new FurtherPaths())
  /** Whether any candidate was measured afresh in this frame, with no smoothing. */
  snapped = false
  /** Rows that have not been measured for their listener, the newest last. A row may have left since. */
  readonly unmeasured: number[] = []
  /** While settling: the fields have been finished once, so a crowd is measured exactly in every round from now on. */
  fieldsHaveSettled = false
  /** A listener has come or gone, so the indices in `voicePaths.receiver` are out of date. */
  receiversChanged = false
  /** A voice in the world has no listener, for want of a position, although there are listeners. */
  anyUnheard = false
  /** The world's counts when the straight lines were last drawn. A `listenerVersion` of NaN has them all drawn again. */
  readonly lines = { listenerVersion: NaN, moveCount: 0 }
  /** The greatest `maxDistance` among the voices that have a listener. */
  earshot = 0
  /** Metres within which each listener keeps routes ready. A sound that has once carried further raises it for good. */
  standingEarshot = LEAST_EARSHOT
  /** In metres a second. */
  readonly wind: Point = [0, 0, 0]
  isWindy = false
  /** Goes up when a listener's search has a new result. */
  fieldVersion = 1
  /** The versions of the scene and the listeners when the receivers were last told of a change, summed. */
  receiversPlacedAt = -1
  /** For each step that visits voices in turn, the index that it last visited. `lap` counts the rounds of `nearAudible`. */
  readonly walks = { nearAudible: 0, lap: 0, inaudible: 0, unknown: -1, virtualListeners: 0, candidateListeners: 0, furtherPaths: 0 }

  constructor(
    readonly shared: Shared & { components: WritesArrival<(typeof GEOMETRIC_FIELDS)[number]> },
    readonly world: View<WorldState>,
    readonly geometry: View<GeometryState>,
    readonly priority: View<PriorityState>,
    options: TierSettings,
  ) {
    const { audio, queue, settings: { headless, reflectionsWorkerUrl: workerUrl } } = shared
    const { Arrival } = shared.components, { axes } = options
    const rays = new Rays(geometry.physics.scene)
    const finder = (this.finder = new PathFinder(rays, geometry, (error, tier) => this.tiers.outOfMemory(error, tier)))
    this.tiers = new TierSwitch({ audio, queue, options, headless, finder, receivers: this.receivers, onChange: () => this.dropTier() })
    this.tracer = new ReflectionTracer(rays.scene, { flat: axes.flat, workerUrl, fault: (message) => queue.faultOnce(message) })
    this.rides = new Rides(finder, this.tracer, axes.flat, this.invalidate)
    this.reflections = new ReflectionReader(rays, geometry.rooms)
    this.sharing = new Int32Array(Arrival.state.length)
    this.voicePaths = createVoicePaths(Arrival.state.length)
    this.arrival = Object.fromEntries(GEOMETRIC_FIELDS.map((field) => [field, Arrival[field]]))
    this.direction = axes.arrange(Arrival.directionX, Arrival.directionY, Arrival.directionZ)
    this.second = axes.arrange(Arrival.secondX, Arrival.secondY, Arrival.secondZ)
  }

  /** Whether listeners' sound can meet anything. */
  get hasWalls(): boolean {
    return this.shared.audio.tier !== 'off' && !this.geometry.physics.scene.isEmpty
  }

  /**
   * The versions of all that a voice's measurement depends on: the scene, the listeners, their fields and its own pose. Each only
   * goes up, so their sum stays the same just as long as all of them do.
   */
  versionOf(row: number): number {
    return this.geometry.version + this.world.listenerVersion + this.fieldVersion + this.world.voicePoses.version[row]
  }

  /** Writes `Arrival`'s direction in Earshot's own axes. */
  readDirection(row: number, out: Point): Point {
    for (let axis = 0; axis < 3; axis++) out[axis] = this.direction[axis][row]
    return out
  }

  /** The listener that hears a voice. For a voice from nowhere, that is the one that its group is bound to. */
  listenerOf(row: number): ReceiverPose | undefined {
    const own = this.voicePaths.receiver[row], index = own < UNPLACED ? own : this.world.boundListenerOf(row)
    return index < 0 ? undefined : this.world.listeners[index]
  }

  /** Writes the unit vector to where a voice seems to be, in the frame that the listener pans in. */
  readViewDirection(listener: ReceiverPose, row: number, out: Point): Point {
    const { position, viewpoint } = listener, { bakedFields, components: { Arrival } } = this.shared
    this.readDirection(row, out)
    if (!vec3.exactEquals(viewpoint, position) && !bakedFields.isAmbient(row)) {
      // The character hears the sound at a place, and the camera sees that place from elsewhere.
      vec3.sub(out, vec3.scaleAndAdd(out, position, out, Arrival.directLength[row]), viewpoint)
      if (vec3.squaredLength(vec3.normalize(out, out)) === 0) this.readDirection(row, out)
    }
    return vec3.transformQuat(out, out, listener.inverseRotation) as Point
  }

  setWind(wind: Point): void {
    const wasCalm = !this.isWindy
    this.isWindy = vec3.squaredLength(vec3.copy(this.wind, wind)) > 0
    if (wasCalm && this.isWindy) this.invalidate()
  }

  /** A voice's `occlusionScale` times its groups'. A value that is not a number from 0 up counts as 1. */
  occlusionScaleOf(row: number): number {
    const { Voice } = this.shared.components, { idMask, groupTree } = this.world
    const scale = Math.fround(Voice.occlusionScale[row] * groupTree.inherited.occlusionScale[Voice.group[row] & idMask])
    return scale >= 0 && scale < Infinity ? scale : 1
  }

  /** Only the loudest few voices have any. */
  furtherPathsOf(row: number): FurtherPaths | null {
    for (const held of this.furtherPaths) if (held.row === row) return held
    return null
  }

  /** Puts every measurement out of date. */
  readonly invalidate = (): void => {
    this.fieldVersion++
    for (const receiver of this.receivers) receiver.moved = true
  }

  dropTier(): void {
    for (const receiver of this.receivers) receiver.dropTier()
    this.rides.eachPassenger((receiver) => receiver.dropTier())
    for (const observer of this.observers) observer.onTierChange()
    this.invalidate()
  }

  closeOrigin(receiver: Receiver): void {
    receiver.origin?.close()
    receiver.origin = null
  }

  dispose(): void {
    this.tracer.dispose()
    this.tiers.dispose()
    this.rides.dispose()
    for (const receiver of this.receivers) receiver.dispose()
  }

  onListenersChange(): void {
    const { receivers, world: { listeners } } = this, before = receivers.splice(0)
    for (const pose of listeners) receivers.push(before.find((each) => each.pose === pose) ?? new Receiver(pose, this.invalidate))
    for (const receiver of before.filter((each) => !receivers.includes(each))) {
      this.closeOrigin(receiver)
      receiver.dispose()
      this.rides.forget(receiver)
    }
    for (const { row, slot } of this.priority.candidates)
      this.candidates[slot].snap ||= !receivers.includes(before[this.voicePaths.receiver[row]])
    this.receiversChanged = true
  }

  onVoiceReset(row: number): void {
    resetRow(this.voicePaths, row)
    resetRow(this.arrival, row)
  }

  /** Until one of them ends, a new voice shares the result of another at the same place. */
  share(row: number, other: number): void {
    this.sharing[row] = this.sharing[other] || other
    this.sharing[other] = row
  }

  onVoiceEnd(row: number): void {
    const { sharing } = this, next = sharing[row]
    this.voicePaths.receiver[row] = UNHEARD
    this.furtherPathsOf(row)?.release()
    if (next === 0) return
    let before = next
    while (sharing[before] !== row) before = sharing[before]
    sharing[before] = before === next ? 0 : next
    sharing[row] = 0
  }

  onCandidateLeave({ row }: CandidateVoice): void {
    this.furtherPathsOf(row)?.release()
  }

  onCandidateJoin({ row, slot }: CandidateVoice): void {
    const paths = (this.candidates[slot] = this.ownPaths[slot] ??= new CandidatePaths())
    paths.row = row
    paths.joined = ++this.joinCount
    paths.snap = true
    paths.fieldLength = NaN
  }
}
