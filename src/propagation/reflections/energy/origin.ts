// One point that particles leave from, with its latest field, and what that field still needs.
import { vec3 } from 'gl-matrix'
import { type Bounds, boundsAround, boundsOverlap, emptyBounds, newPoint, padBounds, type Point } from '../../../core/point.js'
import { distanceTo } from '../../../geometry/spatial/change-map.js'
import type { RunRequest } from '../transport/run-request.js'
import { type ProbeField, strongestNear } from './probe-field.js'
import {
  FIRST_RUN_WORK, MEMORY_METRES, MOST_QUIET_RUNS, PAUSE_RUNS, RUN_WORK, RUNS_REMEMBERED_AFTER, RUNS_REMEMBERED_MOVING,
  RUNS_REMEMBERED_RESTLESS, RUNS_REMEMBERED_STILL, RUNS_REMEMBERED_STOPPING, SETTLED_NOISE_DB, STALE_DB, STILL_METRES, SUDDEN_RUNS,
  UNTOUCHED_ENERGY, YOUNG_RUNS,
} from './tuning.js'

/** Metres. A body that is longer than this is not judged by the probes round its middle. */
const LONG_BODY = 4

/** Metres. A curved body's faces stand a little outside it, and a body may have moved since the transport was told of it. */
const OWN_SLACK = 0.15

const middle = newPoint(), range = emptyBounds()

/** How much an origin's field is needed, which decides whether and when it has runs. */
export const enum Need {
  /** It has none. */
  None,
  /** It has those that no other origin wants, and settling does not wait for it. */
  Standby,
  InUse,
}

export class Origin {
  /** Null until the first run from about here is over. */
  field: ProbeField | null = null
  readonly point = newPoint()
  /** The bounds of its own body or vehicle, if it has one. */
  private own: Bounds | null = null
  /** For whoever places it: the version of the world when it last did. */
  placedAt = NaN
  need = Need.InUse
  /** How many runs it has begun, and how many of those have ended. */
  begun = 0
  ended = 0
  private awaitedRun = 0
  /** In how many frames its first field has been awaited along with routes. It is infinite once a sound cannot wait for it. */
  earlyFrames = 0
  /** The tracer's count of runs when its last began. */
  ranAt = 0
  /** For whoever ranks it: when it was last read, and when it was last read or kept standing. */
  readAt = -Infinity
  keptAt = -Infinity
  isClosed = false
  /** Its last run was for a move; and it has been moved in this frame, which the tracer clears. */
  ranForMove = false
  isMoving = false
  /** Where its last run was from, and how far that went. */
  private readonly ranFrom = newPoint()
  private reach = 0
  /** By how many decibels portals have swung since its last run. */
  private swungDb = 0
  /** A body has changed since its last run; and how many runs have begun since the last that followed a change. */
  private touched = false
  private calmRuns = Infinity
  /** How many runs have followed a change of the scene, with no long gap between them. */
  private restlessRuns = 0
  /** The number of the first run that knows of the last sudden change. */
  private changedIn = 0
  /** Runs since it was last begun afresh, since it last forgot its past, and since the last one that followed a change. */
  private runs = 0
  private age = 0
  private quietRuns = 0
  /** Runs since its last move, if it has moved since it was begun afresh. */
  private stoppedRuns = Infinity
  /** Its last run remembered only some of its past, because of a move or a change. */
  private hasChanged = false
  /** Goes up with each jump, so that a run from before is not taken for an answer. */
  private jumps = 0

  /** `onField` is called when it has a new field. That is not final before `leastRuns` have been added to it. */
  constructor(readonly id: number, private readonly onField: () => void, private readonly leastRuns = 1) {}

  get hasMoved(): boolean {
    return !(vec3.distance(this.point, this.ranFrom) < STILL_METRES)
  }

  /** Its field is of another place, or of a scene that has changed since. */
  get isOutdated(): boolean {
    return this.touched || this.swungDb > 0 || this.hasMoved
  }

  /** The scene has just changed, and its field is from before. A change that goes on and on is averaged over, and does not count. */
  get isStale(): boolean {
    return this.ended < this.changedIn
  }

  /** Its field rests on too few runs to be right in faint places. */
  get isYoung(): boolean {
    return this.age < YOUNG_RUNS
  }

  /** A sound waits for one of its runs, which is therefore done at once, whatever the budget. */
  get isAwaited(): boolean {
    return this.ended < this.awaitedRun
  }

  /** Call it once in each frame in which a listener has no field. */
  awaitFirstRun(mayWait: boolean): void {
    // The run that is under way will do, though the listener has walked on since it began.
    if (this.earlyFrames === 0 || !this.isAwaited) this.awaitRun()
    this.earlyFrames += mayWait ? 1 : Infinity
  }

  /** Has a field of here and now traced at once. That has come when `ended` reaches the number that this returns. */
  awaitRun(): number {
    return (this.awaitedRun = this.begun + (this.begun > this.ended && !this.isOutdated ? 0 : 1))
  }

  /** Has the run that will end its staleness done at once. */
  awaitChange(): void {
    this.awaitedRun = Math.max(this.awaitedRun, this.changedIn)
  }

  /** The tracer lets it go before its next run. */
  close(): void {
    this.isClosed = true
  }

  needsRun(reach: number): boolean {
    const { field, quietRuns } = this
    if (!field || this.isOutdated || reach > this.reach || quietRuns < this.leastRuns) return true
    return quietRuns < MOST_QUIET_RUNS && field.noiseDb > SETTLED_NOISE_DB
  }

  moveTo(point: Point, own: Bounds | null): void {
    this.own = own && Object.assign(this.own ?? emptyBounds(), own)
    this.isMoving ||= !vec3.exactEquals(this.point, point)
    vec3.copy(this.point, point)
  }

  /** Nothing that it has found holds in its next place. */
  jump(): void {
    this.field = null
    this.earlyFrames = 0
    this.jumps++
  }

  /** Whether a body within these bounds may be met by the particles of its next run. */
  isWithin(reach: number, bounds: Bounds): boolean {
    return boundsOverlap(bounds, boundsAround(this.point, reach + STILL_METRES, range))
  }

  /**
   * A body has come or gone within these bounds, or a portal there has swung by so many decibels. No sound waits for a body beyond
   * `earshot`, such as those of a large level that are read after its start.
   */
  touch(bounds: Bounds, earshot: number, swungDb = 0): void {
    const isSudden = swungDb > 0 ? this.swungDb + swungDb >= STALE_DB
      : this.restlessRuns <= SUDDEN_RUNS && this.changedIn <= this.begun && distanceTo(bounds, this.point) <= earshot
    if ((this.touched && swungDb === 0 && !isSudden) || !this.reaches(bounds)) return
    this.touched ||= swungDb === 0
    this.swungDb += swungDb
    if (isSudden) this.changedIn = this.begun + 1
  }

  private reaches(bounds: Bounds): boolean {
    const { field } = this
    if (!this.isWithin(this.reach, bounds)) return false
    for (let axis = 0; axis < 3; axis++) middle[axis] = (bounds[axis] + bounds[axis + 3]) / 2
    const isLong = Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]) > LONG_BODY
    // Where nothing was reflected before, a body near the origin is still met by the particles' first flights.
    return !field || isLong || vec3.distance(middle, this.point) < 4 * LONG_BODY || strongestNear(field, middle) > UNTOUCHED_ENERGY
  }

  /** Describes its next run. Settling forgets what changed, so that its result does not depend on how the origin came here. */
  beginRun(reach: number, settling: boolean, changeWork: number): RunRequest {
    const changed = this.isOutdated || reach > this.reach, afresh = !this.field || (settling && (changed || this.hasChanged))
    this.calmRuns = afresh ? Infinity : this.touched ? 0 : this.calmRuns + 1
    this.restlessRuns = this.calmRuns > PAUSE_RUNS ? 0 : this.restlessRuns + Number(this.touched)
    if (afresh || this.touched || this.hasMoved) this.stoppedRuns = this.hasMoved && !afresh ? 0 : Infinity
    const memory = afresh ? 0 : this.nextMemory(reach > this.reach), sceneChanged = this.calmRuns <= PAUSE_RUNS + 1
    this.hasChanged = memory < Infinity && !afresh
    this.quietRuns = memory < Infinity ? 0 : this.quietRuns + 1
    this.runs = afresh ? 0 : this.runs + 1
    this.age = afresh || (sceneChanged && memory < 1) ? 0 : this.age + 1
    const work = afresh ? FIRST_RUN_WORK : changed && this.swungDb < STALE_DB ? changeWork : RUN_WORK
    this.touched = false
    this.swungDb = 0
    this.reach = Math.max(reach, afresh ? 0 : this.reach)
    this.ranForMove = this.hasMoved && !afresh
    if (afresh || this.hasMoved) vec3.copy(this.ranFrom, this.point)
    const own = this.own && padBounds(this.own, OWN_SLACK)
    return { id: this.id, origin: [...this.ranFrom], own, reach: this.reach, work, seed: 2 * this.runs, memory, sceneChanged }
  }

  /** How many runs' worth of its past the next run keeps. */
  private nextMemory(isWider: boolean): number {
    const { calmRuns, restlessRuns } = this
    if (this.hasMoved) return RUNS_REMEMBERED_MOVING * Math.exp(-vec3.distance(this.point, this.ranFrom) / MEMORY_METRES)
    if (isWider || calmRuns <= PAUSE_RUNS) return Math.min(RUNS_REMEMBERED_RESTLESS, Math.max(RUNS_REMEMBERED_STILL, restlessRuns))
    if (calmRuns === PAUSE_RUNS + 1) return RUNS_REMEMBERED_AFTER
    return RUNS_REMEMBERED_STOPPING[this.stoppedRuns++] ?? (this.swungDb > 0 ? RUNS_REMEMBERED_RESTLESS : Infinity)
  }

  /** The run under way will never end, so what it was to answer is still to be done. */
  loseRun(): void {
    this.begun--
    this.touched = true
  }

  /** What to call with the result of the run that has just begun. */
  receiver(): (field: ProbeField) => void {
    const { jumps } = this
    this.begun++
    return (field) => {
      this.ended++
      if (jumps !== this.jumps) return
      this.field = field
      this.onField()
    }
  }
}
