// The scout finds routes between noises and hearers. It stands at one end and serves every pair that has that end, so it takes
// whichever end more pairs share. Pairs that a hearer waits for come first, several in a frame if need be. In quiet moments it
// brings old routes up to date, and has the tier prepare the space round each hearer, so that a sudden noise finds that done.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../src/core/point.js'
import type { Search } from '../../src/propagation/pathing/search/search.js'
import { Effort } from '../../src/propagation/pathing/solver.js'
import { RUSH } from '../../src/propagation/pathing/work-budget.js'
import type { HearingContext } from './context.js'
import { isDue, isFresh, limitOf, measureRoute } from './hearing-routes.js'
import { type Hearer, type HearingState, type Job, Known, Noise, type Pair, type Reception } from './state.js'
import {
  HEAD_SIZE, LONGEST_JOB_FRAMES, LOOP_PATIENCE_SECONDS, PREPARED_METRES, PREPARED_SECONDS, PREPARED_STRIDE, REST_SECONDS,
} from './tuning.js'

/** The most pairs that a frame measures for a job that no hearer waits for. */
const MOST_CALM_PAIRS = 48

/** A search is narrowed towards the pairs' far ends if there are no more than this many. */
const MOST_GOALS = 16

/** What each round of a job costs the frame's rushed work, besides whatever its searches count, in frames of urgent work. */
const COST_OF_ROUND = 0.2

/** The most places round hearers that are kept prepared. */
const MOST_PREPARED = 8

/** How many usual frames' work one frame may do for a one-shot: while it has time, and when it is nearly due. */
const MOST_FRAMES_OF_WORK = 3
const MOST_FRAMES_OF_WORK_WHEN_DUE = 12

export function searchRoutes(context: HearingContext): void {
  const { hearing, settling } = context, { workBudget } = hearing.finder
  if (hearing.byRow.size === 0) return
  for (let first = true, frames = 1; ; first = false) {
    if (!hearing.job?.wanted) hearing.job = pairJob(context, true) ?? hearing.job ?? (first || settling ? calmJob(context) : null)
    const { job } = hearing
    if (!job) return
    if (!first && !settling && !workBudget.mayRush(effortFor(job))) {
      if (frames++ >= framesOfWorkFor(context, job)) return
      workBudget.tick()
    }
    if (effortFor(job) === RUSH) workBudget.endWarming()
    const outcome = work(context, job)
    if (outcome === 'stalled' || (settling ? hearing.job : !job.wanted)) return
    if (!settling) workBudget.chargeRush(COST_OF_ROUND)
  }
}

/** A loop loses nothing by a few frames' wait, so it is not worth a long frame. */
const effortFor = ({ pairs }: Job): number => (pairs.every(({ noise }) => noise.loop) ? Effort.Urgent.level : RUSH)

/** The budget is counted in frames, and a noise is due by the clock. So long frames do more, and so do the last before it is due. */
function framesOfWorkFor(context: HearingContext, { pairs }: Job): number {
  const oneShots = pairs.filter(({ noise }) => !noise.loop)
  if (oneShots.some(({ reception }) => isDue(context, reception, 2))) return MOST_FRAMES_OF_WORK_WHEN_DUE
  return oneShots.length > 0 ? MOST_FRAMES_OF_WORK : 1
}

function calmJob(context: HearingContext): Job | null {
  const { hearing, audio: { time }, settling } = context
  if (settling) return preparingJob(context)
  if (time < hearing.restUntil) return null
  hearing.restUntil = time + REST_SECONDS
  return preparingJob(context) ?? pairJob(context, false)
}

const isStale = (context: HearingContext, noise: Noise, hearer: Hearer, reception: Reception): boolean =>
  reception.blocked && reception.known !== Known.Nothing && !noise.over && !isFresh(context, reception.finding, noise, hearer)

/** The pair that has waited longest, one-shots before loops; or, if not `wanted`, the stale one that has gone longest unsearched. */
function firstPair(context: HearingContext, wanted: boolean): Pair | null {
  const { noises, list } = context.hearing
  let first: Pair | null = null, earliest = Infinity
  for (const noise of noises) {
    for (let place = 0; (noise.wanted || !wanted) && place < noise.receptions.length; place++) {
      const reception = noise.receptions[place], hearer = list[place]!
      if (!reception) continue
      const since = wanted ? reception.owedSince + (noise.loop ? LOOP_PATIENCE_SECONDS : 0) : reception.searchedAt
      if (!(since < earliest) || !(wanted ? reception.waiting : isStale(context, noise, hearer, reception))) continue
      earliest = since
      first = { noise, hearer, reception }
    }
  }
  return first
}

/** The job that serves the first pair, and as many others as it can. */
function pairJob(context: HearingContext, wanted: boolean): Job | null {
  const first = firstPair(context, wanted), { noises, list, byRow } = context.hearing
  if (!first) return null
  const pairsOf = (noise: Noise, place: number): Pair[] => {
    const reception = noise.receptions[place], hearer = list[place]!
    return reception && (wanted ? reception.waiting : isStale(context, noise, hearer, reception)) ? [{ noise, hearer, reception }] : []
  }
  const own = list.indexOf(first.hearer)
  const ofNoise = list.flatMap((_, place) => pairsOf(first.noise, place)), ofHearer = noises.flatMap((noise) => pairsOf(noise, own))
  const fromHearer = (ofHearer.length - ofNoise.length || noises.length - byRow.size) >= 0, pairs = fromHearer ? ofHearer : ofNoise
  const most = (value: (pair: Pair) => number): number => pairs.reduce((greatest, pair) => Math.max(greatest, value(pair)), 0)
  return {
    from: fromHearer ? first.hearer : first.noise,
    pairs,
    wanted,
    direct: most(({ noise, hearer }) => vec3.distance(noise.position, hearer.position)),
    limit: most(({ noise, hearer }) => limitOf(context, noise, hearer)),
    rounds: 0,
    begunIn: NaN,
  }
}

/** A job with no pairs, at a hearer round which the tier has not searched since the geometry there last changed. */
function preparingJob({ hearing, geometry: { version, physics }, propagation: { tiers }, audio: { time } }: HearingContext): Job | null {
  if (!tiers.forHearers.createSolver || physics.scene.isEmpty) return null
  const hearers = [...hearing.byRow.values()].filter(({ position }) => !Number.isNaN(position[0]))
  const isNear = (at: Point, { position }: Hearer): boolean => vec3.distance(at, position) < PREPARED_STRIDE
  hearing.prepared = hearing.prepared.filter((place) => hearers.some((hearer) => isNear(place.at, hearer))
    && !(time - place.time > PREPARED_SECONDS && hearing.changes.touch(place.version, place.at, place.at, 2 * PREPARED_METRES)))
  const hearer = hearing.prepared.length < MOST_PREPARED && hearers.find((each) => !hearing.prepared.some(({ at }) => isNear(at, each)))
  if (!hearer) return null
  hearing.prepared.push({ at: [...hearer.position], version, time })
  return { from: hearer, pairs: [], wanted: false, direct: PREPARED_METRES, limit: PREPARED_METRES, rounds: 0, begunIn: NaN }
}

function moveScout({ scout }: HearingState, from: Noise | Hearer): void {
  vec3.copy(scout.position, from.position)
  scout.pose.row = from.row
  scout.follow = from.follow
  scout.pose.radius = Math.max(0, from instanceof Noise ? from.size : HEAD_SIZE) / 2
}

/** One round of a job. It has `stalled` if nothing more can be done for it in this frame. */
function work(context: HearingContext, job: Job): 'stalled' | 'advanced' {
  const { hearing, geometry, propagation: { tiers, receivers }, audio: { time }, settling } = context
  const { scout, rides } = hearing, conditions = { portals: geometry.portals, settling, listeners: receivers.length }
  const isFirstRound = job.rounds++ === 0, searches: Search[] = []
  let isServed = true
  if (isFirstRound) job.begunIn = geometry.updates
  if (isFirstRound) moveScout(hearing, job.from)
  else rides.passengerOf(scout)?.carry()
  scout.moved = true
  if (!settling) rides.board(scout, isFirstRound ? 0 : Infinity)
  for (const { finder, receiver, tier, vehicle } of rides.stationsOf(scout, tiers.forHearers)) {
    finder.provide(receiver, tier, conditions)
    const own = Object.values(receiver.searches).filter((search) => search !== null)
    // The scout is run only for a job, so it may have slept through a door's swing.
    if (geometry.version !== hearing.scoutVersion) receiver.searches.portals?.invalidate()
    if (isFirstRound) {
      const farEnds = (job.pairs.length > MOST_GOALS ? [] : job.pairs).map(({ noise, hearer }) => {
        const { position } = noise === job.from ? hearer : noise
        return vehicle?.fromWorld(position, newPoint()) ?? position
      })
      // The one for shut portals may be idle now, and come into use before the job is done.
      for (const search of new Set([...own, receiver.avoiding])) search?.aim(farEnds, job.direct, job.limit, job.wanted)
    }
    if (job.wanted) receiver.rush(effortFor(job))
    // With no time passing, a search does not wait between its solves.
    finder.search(receiver, tier, conditions, 0)
    isServed &&= own.every((search) => search.serves(receiver.depenetration.point))
    searches.push(...own)
  }
  hearing.scoutVersion = geometry.version
  if (geometry.updates - job.begunIn > LONGEST_JOB_FRAMES && !settling) giveUp(job)
  else if (!isServed) return settling || searches.some((search) => search.isStalled) ? 'stalled' : 'advanced'
  else if (!measurePairs(context, job)) {
    for (const search of searches) search.takeField()
    return 'advanced'
  }
  if (job.pairs.length > 0) return 'stalled'
  hearing.job = null
  hearing.restUntil = time + REST_SECONDS
  return 'advanced'
}

/** Takes the pairs that it measures out of the job. False if the search must go further for any. */
function measurePairs(context: HearingContext, job: Job): boolean {
  const { hearing: { byRow }, geometry, settling } = context
  let farEnough = true, left = job.wanted || settling ? Infinity : MOST_CALM_PAIRS
  job.pairs = job.pairs.filter(({ noise, hearer, reception }) => {
    if (byRow.get(hearer.row) !== hearer || !reception.blocked || reception.known === Known.Nothing) return false
    if (left-- <= 0 || (noise.portalsListedIn === geometry.updates && !settling)) return true
    const measured = measureRoute(context, noise, hearer, reception, noise === job.from)
    farEnough &&= measured
    return !measured
  })
  return farEnough
}

/** The tier has failed, so the hearers are left with what comes through the walls. */
function giveUp(job: Job): void {
  for (const { reception } of job.pairs.splice(0)) {
    if (reception.known) reception.known = Known.All
    reception.waiting = false
  }
}
