// Keeps a field of reflected energy up to date for each of some origins. It decides which has the transport's next run, and when:
// the work is budgeted in counts, so a run with no worker is the same every time.
import { messageOf } from '../../../core/check.js'
import { type Bounds, boundsAround, emptyBounds, growBounds } from '../../../core/point.js'
import { RETRY_MS } from '../../../core/tasks/timeout.js'
import type { AcousticScene } from '../../../geometry/acoustic-scene.js'
import { LEAST_EARSHOT } from '../../pathing/tuning.js'
import { Need, Origin } from './origin.js'
import type { Runner } from './runner.js'
import { SceneFeed } from './scene-feed.js'
import {
  CHANGE_WORK, EARLY_GROWTH, EARLY_SLICE_WORK, LEAST_REACH, MOST_REACH, MOST_SAVED_WORK, MOST_YOUNG_WORK, RUN_WORK, SLICE_WORK,
  THREAD_CHANGE_WORK, THREAD_WORK_PER_SECOND, URGENT_SLICE_WORK, YOUNG_SHARE,
} from './tuning.js'

export interface TracerOptions {
  flat: boolean
  workerUrl: string | undefined
  /** The work that it may do in a second if it has no worker. */
  threadWorkPerSecond?: number
  fault(message: string): void
}

/** With a worker, unspent work is saved for only this many seconds, so that its share of a core holds over any second or two. */
const SAVED_SECONDS = 0.5

/** The most solids that one frame sends to a worker. A large level takes a few frames, and holds up none. */
const MOST_SENT = 2500

/** A frame that has read more changes than this leaves it to the next to send them to a worker, unless a sound waits. */
const MANY_CHANGES = 50

/** By how many runs of other origins a turn is put off: for a field that is only being refined, and for one on standby. */
const REFINING_DELAY = 4
const STANDBY_DELAY = 16

type RunnerMaker = (flat: boolean, url: string | undefined, failed: (reason: string) => void) => Runner

const loadRunnerMaker = async (inWorker: boolean): Promise<RunnerMaker> =>
  (inWorker ? (await import('./worker-runner.js')).createWorkerRunner : (await import('./thread-runner.js')).createThreadRunner)

const space = emptyBounds(), range = emptyBounds()

const isAlways = (): boolean => true
const isAwaited = ({ isAwaited }: Origin): boolean => isAwaited

/** The work that a frame may do on this thread for the sake of one origin. */
function urgentWorkFor({ isAwaited, field, earlyFrames }: Origin): number {
  if (!isAwaited) return 0
  return Math.min(URGENT_SLICE_WORK, field || earlyFrames === 0 ? Infinity : EARLY_SLICE_WORK * EARLY_GROWTH ** (earlyFrames - 1))
}

export class ReflectionTracer {
  readonly origins: Origin[] = []
  /** Null until the tracer has started. */
  private feed: SceneFeed | null = null
  private runner: Runner | null = null
  private makeRunner: RunnerMaker | null = null
  private loading: Promise<void> | null = null
  private retryAt = 0
  private useWorker = typeof Worker !== 'undefined'
  /** The origins whose runs are under way, in order; and what resolves when a worker has finished the first. */
  private readonly running: Origin[] = []
  private finished: Promise<void> | null = null
  private wake = (): void => {}
  /** Work in hand. It goes below 0 when a run that could not wait has spent more. A worker has more for young fields. */
  private saved = MOST_SAVED_WORK
  private savedForYoung = MOST_YOUNG_WORK
  /** What this frame has done on this thread. */
  private spentInFrame = 0
  private earshot = Infinity
  private reach = LEAST_REACH
  private version = NaN
  /** The scene's own version in the last frame, and whether that frame left its work to this one. */
  private sceneVersion = 0
  private hasWaited = false
  private time = 0
  private runs = 0
  private lastId = 0
  private disposed = false

  constructor(private readonly scene: AcousticScene, private readonly options: TracerOptions) {}

  /** Whether an origin that has no field yet can expect one soon. */
  get isAnswering(): boolean {
    return !this.disposed && (this.makeRunner !== null || this.time >= this.retryAt)
  }

  /** Whether its runs are done in a worker, or will be. */
  get inWorker(): boolean {
    return this.useWorker
  }

  /** Whether its budget has any work left. */
  get hasWorkInHand(): boolean {
    return this.saved > 0
  }

  /** Fetches the transport's code. The first `advance` with an origin does so if nothing has. It never rejects. */
  load(): Promise<void> {
    return (this.loading ??= loadRunnerMaker(this.useWorker).then((makeRunner) => void (this.makeRunner = makeRunner), (error) => {
      this.options.fault(`the code for reflections could not load, so walls reflect nothing: ${messageOf(error)}`)
      this.retryAt = this.time + RETRY_MS / 1000
    }).finally(() => (this.loading = null)))
  }

  /** Starts its worker, if its code has loaded. The first `advance` with an origin does so if nothing has. */
  start(): Runner | null {
    if (this.runner || !this.makeRunner || this.disposed) return this.runner
    this.feed = new SceneFeed(this.scene)
    return (this.runner = this.makeRunner(this.options.flat, this.options.workerUrl, (reason) => this.leaveWorker(reason)))
  }

  /** A tracer of another scene. If this one has its code, so has that one, which therefore serves a loop that never awaits too. */
  copyFor(scene: AcousticScene): ReflectionTracer {
    const copy = new ReflectionTracer(scene, this.options)
    copy.useWorker = this.useWorker
    copy.makeRunner = this.makeRunner
    return copy
  }

  /** An origin that is kept up to date until it is closed. Place it before the next `advance`. */
  open(onField = (): void => {}, leastRuns?: number): Origin {
    const origin = new Origin(++this.lastId, onField, leastRuns)
    this.origins.push(origin)
    return origin
  }

  /** Looks for changes if the geometry's `version` has moved on. Call before `advance`. */
  notice(version: number): void {
    if (version === this.version || this.origins.length === 0) return
    this.version = version
    this.feed?.notice(this.touch)
  }

  /**
   * Does one frame's work. A worker may do `workPerSecond`, the farthest voice carries `earshot` metres, and `settling` lifts the budget.
   */
  advance(workPerSecond: number, earshot: number, settling: boolean, dt: number): void {
    const { inWorker, options: { threadWorkPerSecond = THREAD_WORK_PER_SECOND } } = this
    const earned = (inWorker ? workPerSecond : threadWorkPerSecond) * dt
    const forYoung = inWorker ? Math.min(YOUNG_SHARE * earned, MOST_YOUNG_WORK - this.savedForYoung) || 0 : 0
    this.time += dt
    this.spentInFrame = 0
    // The next voice to start may carry further than any that is playing.
    this.earshot = Math.max(earshot, LEAST_EARSHOT)
    this.reach = Math.min(MOST_REACH, LEAST_REACH * Math.max(1, Math.ceil((1.1 * earshot) / LEAST_REACH)))
    this.saved = Math.min(inWorker ? SAVED_SECONDS * workPerSecond : MOST_SAVED_WORK, this.saved + earned - forYoung)
    this.savedForYoung += forYoung
    this.hasWaited = inWorker && !this.hasWaited && this.scene.version - this.sceneVersion > MANY_CHANGES
    this.sceneVersion = this.scene.version
    if (this.hasWaited) this.hurry(settling)
    else this.work(settling, earned)
    for (const origin of this.origins) origin.isMoving = false
  }

  /** Begins the runs that have come to be awaited since `advance`. On this thread it ends them too, as far as the frame allows. */
  hurry(settling: boolean): void {
    if (settling || this.origins.some(isAwaited)) this.work(settling, 0)
  }

  /** Null when every field in use is final. Otherwise it resolves when another `advance` is worth calling. */
  working(): Promise<unknown> | null {
    if (!this.origins.some(({ need, isClosed }) => need === Need.InUse && !isClosed)) return null
    if (!this.runner) return this.loading ?? (this.isAnswering ? Promise.resolve() : null)
    if (this.running.length > 0 && this.inWorker) return (this.finished ??= new Promise((resolve) => (this.wake = resolve)))
    return this.running.length > 0 || this.feed!.isBehind || this.nextOrigin(true) ? Promise.resolve() : null
  }

  /** Closes every origin, and ends the worker. Another starts if an origin is opened later. */
  clear(): void {
    for (const origin of this.origins.splice(0)) origin.close()
    this.runner?.dispose()
    this.stop()
  }

  dispose(): void {
    this.disposed = true
    this.clear()
  }

  /** An origin may move for ever, so on this thread it gets only what the frame has `earned` until it stops, and nothing that was saved. */
  private work(settling: boolean, earned: number): void {
    if (this.origins.length === 0) return
    const { running } = this, runner = this.start()
    if (!runner) return void (this.isAnswering && this.load())
    if (runner.inWorker) while (this.beginRun(runner, settling));
    else while (running.length > 0 || this.beginRun(runner, settling)) {
      const [origin] = running, anyWaits = this.origins.some(isAwaited)
      const usual = origin.ranForMove && origin.isMoving ? Math.min(SLICE_WORK, earned) : SLICE_WORK
      const slice = settling ? Infinity : anyWaits ? Math.max(...this.origins.map(urgentWorkFor)) : usual
      if (this.spentInFrame >= slice || !(settling || anyWaits || this.saved > 0)) return
      const done = runner.advance(slice - this.spentInFrame)
      this.spentInFrame += done
      if (!settling) this.spend(origin, done)
    }
  }

  private mayUseYoungWork({ isYoung }: Origin): boolean {
    return isYoung && this.inWorker && this.savedForYoung > 0
  }

  /** An origin that is put somewhere new in every frame must not run up a debt that would stall its field long after. */
  private spend(origin: Origin, work: number): void {
    if (this.mayUseYoungWork(origin)) this.savedForYoung -= work
    else this.saved = Math.max(-2 * RUN_WORK, this.saved - work)
  }

  /** False if nothing needs a run, or there is no work in hand for one. A worker that is busy is given only runs that are awaited. */
  private beginRun(runner: Runner, settling: boolean): boolean {
    const { origins, running } = this, feed = this.feed!
    if (running.length > 0 && !origins.some((origin) => origin.isAwaited && origin.begun === origin.ended)) return false
    for (let i = origins.length - 1; i >= 0; i--) if (origins[i].isClosed) runner.forget(origins.splice(i, 1)[0].id)
    space.fill(Infinity, 0, 3).fill(-Infinity, 3)
    for (const { point } of origins) if (!Number.isNaN(point[0])) growBounds(space, boundsAround(point, this.reach, range))
    feed.cover(space)
    const changes = feed.take(this.touch, settling ? isAlways : this.isInReach, runner.inWorker ? MOST_SENT : Infinity)
    if (changes) runner.apply(changes)
    const origin = feed.isBehind ? null : this.nextOrigin(settling)
    if (!origin) return false
    const request = origin.beginRun(this.reach, settling, runner.inWorker ? CHANGE_WORK : THREAD_CHANGE_WORK), receive = origin.receiver()
    origin.ranAt = ++this.runs
    running.push(origin)
    runner.run(request, (field, work) => {
      if (!settling) this.spend(origin, work)
      running.shift()
      this.endWait()
      receive(field)
      // A worker that has work in hand does not wait for the next frame.
      if (runner.inWorker && !settling) this.beginRun(runner, false)
    })
    return true
  }

  /** First those that are awaited, then those with no field; then the longest waiting, with a delay for those in less need. */
  private nextOrigin(settling: boolean): Origin | null {
    let best: Origin | null = null, least = Infinity
    for (const origin of this.origins) {
      const { need, isAwaited, field } = origin
      if (origin.isClosed || origin.begun > origin.ended || need < (settling ? Need.InUse : Need.Standby)) continue
      if (!isAwaited && !(origin.needsRun(this.reach) && (settling || this.saved > 0 || this.mayUseYoungWork(origin)))) continue
      const delay = (origin.isOutdated ? 0 : REFINING_DELAY) + (need === Need.InUse ? 0 : STANDBY_DELAY)
      const turn = isAwaited ? -2 : !field ? -1 : origin.ranAt + delay
      if (turn >= least) continue
      least = turn
      best = origin
    }
    return best
  }

  private readonly touch = (bounds: Bounds, swungDb?: number): void => {
    for (const origin of this.origins) origin.touch(bounds, this.earshot, swungDb)
  }

  private readonly isInReach = (bounds: Bounds): boolean => {
    for (const origin of this.origins) if (origin.isWithin(this.reach, bounds)) return true
    return false
  }

  private endWait(): void {
    this.finished = null
    this.wake()
  }

  private stop(): void {
    this.feed?.dispose()
    this.runner = this.feed = null
    for (const origin of this.running.splice(0)) origin.loseRun()
    this.endWait()
  }

  private leaveWorker(reason: string): void {
    this.options.fault(`The reflections worker ${reason}; reflections are traced on this thread, more slowly`)
    this.useWorker = false
    this.makeRunner = null
    this.stop()
    void this.load()
  }
}
