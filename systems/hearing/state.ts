// Hearing owns what each hearer has heard, the noises that hearers may yet hear, and the rays, searches and fields that measure them.
import type { Cone } from '../../src/acoustics/directivity.js'
import { newPoint, type Point } from '../../src/core/point.js'
import { SILENCE_DB } from '../../src/core/units.js'
import { Rays } from '../../src/geometry/rays.js'
import { ChangeMap } from '../../src/geometry/spatial/change-map.js'
import { Subject } from '../../src/propagation/measurement.js'
import { PathFinder, type PathingTier } from '../../src/propagation/path-finder.js'
import type { Route } from '../../src/propagation/pathing/route.js'
import { Receiver } from '../../src/propagation/receiver.js'
import type { Origin } from '../../src/propagation/reflections/energy/origin.js'
import { ReflectionReader } from '../../src/propagation/reflections/energy/reflection-reader.js'
import { ReflectionTracer } from '../../src/propagation/reflections/energy/reflection-tracer.js'
import { Rides } from '../../src/propagation/riding/rides.js'
import type { Shared, View } from '../context.js'
import type { GeometryState } from '../geometry/state.js'
import type { TierObserver } from '../propagation/state.js'
import { HEAD_SIZE, THREAD_WORK_PER_SECOND } from './tuning.js'

/** What a hearer heard, from {@link readHearing}. */
export interface Hearing {
  /** The id of the sound. */
  sound: number
  /** The entity that made it: the voice's `source`, or else the entity that carries the voice, or else 0. */
  source: number
  /** The voice's entity or handle. */
  voice: number
  /** Where it was made, in the game's axes and units. */
  position: Point
  /**
   * Its level at the hearer, in decibels. That includes the voice's volume, variation, fades, tone and cone, with distance, air, geometry
   * and reflections. Nothing that a group does counts, so the player's settings make no difference.
   */
  levelDb: number
  /** The length in metres of the shortest route through air. It is `Infinity` if the sound came only through walls. */
  pathLength: number
  /** A unit vector from the hearer to where it seemed to be. */
  direction: Point
}

/** A voice as hearers know it. It outlasts the voice until each of them has had its answer. */
export class Noise extends Subject {
  sound = 0
  source = 0
  /** How many times its source's id had been removed when it took that entity; −1 if that is not known. */
  sourceLife = -1
  channelBit = 0
  loop = false
  /** Its level at the source now, and the highest since a hearer began to wait for its routes. */
  volumeDb = NaN
  peakDb = NaN
  /** Its voice's own `reverbDb`; and the longest route that a hearer who has it by reflections is to be told of. */
  reverbDb = 0
  reflectedLimit = 0
  /** Some hearer is waiting for its route or its reflections. */
  wanted = false
  cone: Cone | null = null
  /** Its voice has ended or paused; and the round in which that was last seen to sound. */
  over = false
  round = 0
  /** By the place of a hearer in the list. */
  readonly receptions: (Reception | undefined)[] = []
  /** The geometry's count of `updates` when it asked for the portals round it to be listed, or −1. */
  portalsListedIn = -1

  constructor(row: number, readonly voice: number, readonly start: number) {
    super()
    this.row = row
  }
}

/** How well a reception's geometry is known. */
export const enum Known {
  Nothing,
  /** What comes through the walls. A route may be stronger. */
  Walls,
  /** The level, by an estimate of the route. */
  Level,
  /** The level and the direction. */
  All,
}

/** What a search found between a noise and a hearer. It serves while both stay near, for that noise and for its source's next. */
export interface Finding {
  /** The strongest route, from the hearer; null if there was none within `limit` metres. */
  route: Route | null
  limit: number
  noiseAt: Point
  hearerAt: Point
  /** The version of the geometry then. */
  version: number
}

/** How one noise reaches one hearer. */
export class Reception {
  known = Known.Nothing
  geometryDb = NaN
  /** Its true reflected level, and the time and the two places at which that was read. */
  reflectedDb = SILENCE_DB
  reflectedAt = -Infinity
  readonly reflectedFrom = newPoint()
  readonly reflectedTo = newPoint()
  /** The origin whose field it waits for, the number of the run that will give that, and the end that the origin is at. */
  awaited: Origin | null = null
  awaitedRun = 0
  awaitsAtHearer = false
  /** Metres by which its route is longer than the straight line. */
  detour = NaN
  /** Its direction, if that is not the straight line's, and the way that it then leaves its voice. */
  bent = false
  readonly direction = newPoint()
  readonly departure = newPoint()
  /** Whether the straight line is blocked, and the stamp of the world when it was looked at. */
  blocked = false
  lookedAt = NaN
  finding: Finding | undefined = undefined
  /** When its route was last searched for, and whether the hearer is waiting for that to be done. */
  searchedAt = -Infinity
  waiting = false
  /** The highest level in open air that has not been passed on to the hearer, and since when one has been waiting. */
  owedDb = -Infinity
  owedSince = NaN
  /** The hearer's `reads` when this was last offered to it, or −1; and the time of the read that followed. */
  offeredIn = -1
  readAt = -Infinity
  /** The level that it was last offered at, if that was before its measurement was over; otherwise NaN. */
  provisionalDb = NaN
}

/** What systems keep about one hearer. */
export class Hearer extends Receiver {
  /** The loudest sound since the last read. Its level is `-Infinity` if there was none. */
  readonly heard: Hearing = {
    sound: 0, source: 0, voice: 0, position: newPoint(), levelDb: -Infinity, pathLength: NaN, direction: newPoint(),
  }
  /** The loudest that it was offered in this update and in the last. */
  loudestDb = -Infinity
  lastLoudestDb = -Infinity
  /** Counts its reads, and the time of the last. */
  reads = 0
  readAt = -Infinity
  /** The origin that is kept ready for it, in the world or in a vehicle, and where the hearer was when that was last placed. */
  standing: Origin | null = null
  readonly stoodAt = newPoint()

  constructor(readonly entity: number, readonly row: number) {
    super({ position: newPoint(), radius: HEAD_SIZE / 2, row })
  }
}

export interface Pair {
  noise: Noise
  hearer: Hearer
  reception: Reception
}

/** What the scout is doing: one search, from a noise or from a hearer, for pairs that all have that end. */
export interface Job {
  from: Noise | Hearer
  /** Those that have yet to be measured. */
  pairs: Pair[]
  /** Whether a hearer waits for it. */
  wanted: boolean
  /** The longest of the pairs' straight lines, and the longest route that any of them could use. */
  direct: number
  limit: number
  /** How many rounds it has had, and the geometry's count of `updates` at the first. */
  rounds: number
  begunIn: number
}

/** Every hearer, and the noises that they may hear. */
export class HearingState implements TierObserver {
  readonly finder: PathFinder
  readonly rides: Rides
  readonly tracer: ReflectionTracer
  readonly reflections: ReflectionReader
  /** A hearer keeps its place, and leaves a gap when it goes. */
  readonly list: (Hearer | undefined)[] = []
  readonly byRow = new Map<number, Hearer>()
  readonly noises: Noise[] = []
  /** How many of `noises` are from earlier frames. The rest are new. */
  earlierNoises = 0
  readonly noiseOf = new Map<number, Noise>()
  /** The one receiver that searches for routes. It goes from job to job. */
  readonly scout = new Receiver({ position: newPoint(), radius: NaN, row: 0 }, undefined, 1)
  job: Job | null = null
  /** The latest of the noises' own `portalsListedIn`. */
  portalsListedIn = -1
  /** The places round hearers that the scout has had the tier prepare, each with the version of the geometry and the time then. */
  prepared: { at: Point, version: number, time: number }[] = []
  /** When the next job that no hearer waits for may begin. */
  restUntil = 0
  /** The version of the geometry when the scout last ran. */
  scoutVersion = 0
  /** By source, the oldest first: its latest noise, for the findings. */
  readonly lastOf = new Map<number, Noise>()
  /** Where the geometry has changed, so that a crate which moves far away spoils no finding. */
  readonly changes = new ChangeMap()
  round = 0
  /** Whose turn is next: among the noises that are passed on, and among the pairs whose straight lines are checked again. */
  walk = 0
  look = 0
  /** How many more pairs' reflections this frame may read again. */
  rereads = 0
  /** The greatest distance at which a hearer has read a noise's reflections. */
  earshot = 0
  /** How long the next frame may take, going by the last few. */
  frameSeconds = 0
  private readonly isHeadless: boolean

  /** `onOutOfMemory` is told if a tier runs out of memory in a search for hearers. */
  constructor(
    { queue, settings }: Shared, geometry: View<GeometryState>, flat: boolean, onOutOfMemory: (error: unknown, tier: PathingTier) => void,
  ) {
    const rays = new Rays(geometry.physics.scene), fault = (message: string): void => queue.faultOnce(message)
    this.isHeadless = settings.headless
    this.finder = new PathFinder(rays, geometry, onOutOfMemory)
    this.tracer = new ReflectionTracer(
      rays.scene, { flat, workerUrl: settings.reflectionsWorkerUrl, threadWorkPerSecond: THREAD_WORK_PER_SECOND, fault },
    )
    this.rides = new Rides(this.finder, this.tracer, flat, () => {})
    this.reflections = new ReflectionReader(rays, geometry.rooms)
    geometry.watch(({ bounds }) => {
      if (this.byRow.size > 0) this.changes.note(bounds, geometry.version + 1)
    })
  }

  onTierChange(): void {
    this.finder.workBudget.begin(!this.isHeadless)
    this.scout.dropTier()
    this.rides.eachPassenger((receiver) => receiver.dropTier())
    this.job = null
    this.prepared = []
    this.forget()
  }

  add(row: number, entity: number): void {
    const hearer = new Hearer(entity, row), gap = this.list.indexOf(undefined)
    this.list[gap < 0 ? this.list.length : gap] = hearer
    this.byRow.set(row, hearer)
    // Starting a worker takes a few milliseconds, which a level's first frame cannot spare.
    if (this.tracer.inWorker) this.tracer.start()
  }

  remove(row: number): void {
    const hearer = this.byRow.get(row)!, place = this.list.indexOf(hearer)
    hearer.origin?.close()
    this.rides.forget(hearer)
    this.list[place] = undefined
    this.byRow.delete(row)
    this.lastOf.clear()
    for (const { receptions } of this.noises) if (place < receptions.length) receptions[place] = undefined
    if (this.byRow.size === 0) this.clear()
  }

  /** Drops all that was measured, since it may be an estimate, or of another level. */
  forget(): void {
    this.lastOf.clear()
    for (const reception of this.noises.flatMap(({ receptions }) => receptions)) {
      if (reception) Object.assign(reception, { known: Known.Nothing, finding: undefined, waiting: false, awaited: null })
    }
  }

  clear(): void {
    this.noises.length = 0
    this.noiseOf.clear()
    this.lastOf.clear()
    this.job = null
    this.prepared = []
    this.earshot = 0
    this.scout.dispose()
    this.rides.dispose()
    this.tracer.clear()
  }
}
