// The exact paths of the candidates, which are the real voices and the next few in line.
import { vec3 } from 'gl-matrix'
import { BAND_COUNT } from '../../src/acoustics/bands.js'
import { smoothDb, smoothingShare } from '../../src/acoustics/smoothing.js'
import { MinHeap } from '../../src/core/collections/min-heap.js'
import { newPoint } from '../../src/core/point.js'
import { Detail } from '../../src/propagation/path-finder.js'
import type { CandidateVoice } from '../priority/state.js'
import { followStraightLine, measureVoice, propagateVoice, writeArrival } from './arrival.js'
import type { PropagationContext } from './context.js'
import { writeMeasuredReflections } from './reflections.js'
import { isAnyReal, sharedRange } from './sharing.js'
import { type CandidatePaths, UNPLACED } from './state.js'
import {
  CUT_HOLD_SECONDS, HOLD_SECONDS, LATE_ROUTE_SECONDS, LEAST_CANDIDATES_SHARE, LEAST_REST_SECONDS, LONGEST_REST_SECONDS, MOST_OUTDATED,
  MOST_TURNS, REAL_WEIGHT, REST_METRES, REST_SECONDS_PER_METRE, SHIFTED_SLACK,
} from './tuning.js'

/** An outdated candidate goes as if it had waited this many frames longer, which is more than any does. */
const HEAD_START = 1e6

const turns = new MinHeap()
const direction = newPoint(), voice = newPoint()

/** A voice that is no longer a candidate is smoothed no further, so it takes the values that it was on the way to. */
export function finishFormerCandidates(context: PropagationContext): void {
  const { propagation: { candidates, voicePaths }, priority: { former }, playback: { timing } } = context
  for (const { row, slot } of former) {
    const { snap, measurement, sound } = candidates[slot]
    if (snap || !timing.live[row] || voicePaths.receiver[row] >= UNPLACED) continue
    writeArrival(context, row, propagateVoice(context, row, measurement, sound))
    writeMeasuredReflections(context, row, measurement)
  }
}

/**
 * Finds direct and indirect paths. A new candidate is measured at once, whatever the budget, so that no voice starts on a guess.
 * The others take turns, and the one that has waited longest goes first.
 */
export function measureCandidates(context: PropagationContext, dt: number): void {
  const { audio, propagation, priority: { candidates }, world: { listeners }, settings, components: { Voice, Arrival } } = context
  const { voicePaths: { receiver, measuredAt }, finder: { rays } } = propagation, { withheld } = context.playback.timing
  const started = performance.now()
  propagation.snapped = false
  turns.size = 0
  let outdated = 0
  for (let i = 0; i < candidates.length; i++) {
    const { row, slot } = candidates[i], paths = propagation.candidates[slot]
    if (receiver[row] >= UNPLACED || paths.row !== row) continue
    paths.age++
    if (paths.measurement.pending) paths.waited += dt
    // A loop that waits for its route is silent meanwhile, so it can wait for its turn too. A level may start with dozens.
    if (context.settling || listeners[receiver[row]].teleported || (withheld[row] && !Voice.loop[row])) paths.snap = true
    if (paths.snap) measureCandidate(context, candidates[i])
    else if (measuredAt[row] !== propagation.versionOf(row)
      && !isResting(context, row, paths, dt) && !isCarried(context, row, paths, dt)) {
      const isHeard = Arrival.real[row] | withheld[row]
      turns.push(i, -(paths.age + (paths.outdated ? HEAD_START : 0)) * (isHeard ? REAL_WEIGHT : 1))
      outdated += Number(paths.outdated && isHeard)
    }
  }
  // One is always served, so that no budget is too small for every voice to have its turn.
  const { slowdown } = propagation.finder.workBudget
  const most = Math.max(MOST_TURNS, candidates.length / 3) / slowdown, least = Math.max(1, Math.min(outdated, MOST_OUTDATED / slowdown))
  const budget = settings.rayBudget / slowdown, until = Math.max(budget, rays.spent + LEAST_CANDIDATES_SHARE * budget)
  for (let served = 0; turns.size > 0 && served < most && (served < least || rays.spent < until); served++)
    measureCandidate(context, candidates[turns.pop()])
  propagation.tiers.workMs += performance.now() - started
  audio.stats.rays = Math.ceil(rays.spent)
}

/**
 * Routes that only follow their ends change slowly, and the longer they are, the more so. A voice that is not real can wait too, and so
 * can one whose ends have hardly moved in a scene that has not changed.
 */
function isResting({ geometry, components: { Arrival } }: PropagationContext, row: number, paths: CandidatePaths, dt: number): boolean {
  const { refits, count, pending, obstruction } = paths.measurement
  // At the edge of a shadow the level and the direction change quickly, and a wait would be heard as steps.
  if (paths.outdated || (Arrival.real[row] && obstruction > 0 && obstruction < 1)) return false
  if (refits === 0 || count === 0) {
    return !pending && dt > 0 && ((!Arrival.real[row] && paths.age < REAL_WEIGHT)
      || (paths.drift < REST_METRES && paths.sceneVersion === geometry.version && paths.age * dt < LEAST_REST_SECONDS))
  }
  const seconds = Math.max(LEAST_REST_SECONDS, REST_SECONDS_PER_METRE * Arrival.pathLength[row]) * (Arrival.real[row] ? 1 : REAL_WEIGHT)
  return dt > 0 && paths.age * dt < Math.min(seconds, LONGEST_REST_SECONDS)
}

/** A voice that stands still in its listener's vehicle moves only in the world, where its routes follow the vehicle. */
function isCarried({ propagation, geometry, world }: PropagationContext, row: number, paths: CandidatePaths, dt: number): boolean {
  const passenger = propagation.rides.passengerOf(propagation.receivers[propagation.voicePaths.receiver[row]])
  return passenger !== undefined && !paths.outdated && !geometry.portals.swung && dt > 0 && paths.age * dt < LONGEST_REST_SECONDS
    && paths.fieldVersion === propagation.fieldVersion && passenger.isAsMeasured(world.readPosition(row, voice), paths.measurement)
}

function measureCandidate(context: PropagationContext, { row, slot }: CandidateVoice): void {
  const paths = context.propagation.candidates[slot], { measurement } = paths
  if (paths.snap) {
    paths.waited = 0
    paths.unanswered = true
  }
  if (paths.snap ? !hasShiftedWhole(context, row, paths) : paths.waited > HOLD_SECONDS) measurement.count = 0
  measurement.isOverdue = paths.waited > CUT_HOLD_SECONDS
  measurement.mayRefit = !paths.snap && !paths.outdated
  measureVoice(context, row, Detail.Exact, sharedRange(context, row), measurement)
  measurement.unpinSpareRoutes()
  paths.age = paths.drift = paths.modelledAt = 0
  paths.sceneVersion = context.geometry.version
  paths.fieldVersion = context.propagation.fieldVersion
  paths.outdated = false
  paths.clear &&= measurement.isClear
  paths.snap ||= context.playback.timing.withheld[row] === 1
  context.propagation.snapped ||= paths.snap
  if (measurement.pending) return
  if (paths.unanswered && paths.waited < LATE_ROUTE_SECONDS) paths.snap = true
  paths.unanswered = false
  paths.waited = 0
}

/** Whether a voice's route has jumped along with both its ends, as when the game shifts its origin. It then serves until the next. */
function hasShiftedWhole({ propagation, world, components: { Arrival } }: PropagationContext, row: number, paths: CandidatePaths): boolean {
  const { teleported, position } = world.listeners[propagation.voicePaths.receiver[row]], { route } = paths.sound
  if (!teleported || !route?.firstPin.solid) return false
  route.followCorners()
  return Math.abs(route.length(position, world.readPosition(row, voice)) - Arrival.pathLength[row]) < SHIFTED_SLACK
}

/**
 * Between its measurements, a candidate's routes follow its two ends, and what is heard moves smoothly towards them. One that is not real
 * takes fewer and longer steps.
 */
export function smoothCandidates(context: PropagationContext, dt: number): void {
  const { propagation, priority, components: { Voice } } = context
  const share = smoothingShare(dt), unheardShare = smoothingShare(REAL_WEIGHT * dt)
  for (const { row, slot } of priority.candidates) {
    const paths = propagation.candidates[slot]
    if (propagation.voicePaths.receiver[row] >= UNPLACED || paths.row !== row) continue
    if (paths.clear && !paths.snap && Voice.field[row] === 0) followClear(context, row, paths)
    else if (paths.snap || isAnyReal(context, row)) smooth(context, row, paths, share, dt)
    else if (paths.age % REAL_WEIGHT === 0) smooth(context, row, paths, unheardShare, REAL_WEIGHT * dt)
  }
}

function followClear(context: PropagationContext, row: number, { departure }: CandidatePaths): void {
  followStraightLine(context, row)
  vec3.negate(departure, context.propagation.readDirection(row, departure))
}

/** Whether the acoustic model would give what it last did. A baked field or a wave correction may change by itself. */
function isModelled({ propagation, components: { Voice } }: PropagationContext, row: number, paths: CandidatePaths): boolean {
  const { modelledAt, range, measurement } = paths
  return modelledAt === propagation.versionOf(row) && Voice.field[row] === 0 && !measurement.corrected
    && range.minDistance === Voice.minDistance[row] && range.maxDistance === Voice.maxDistance[row] && range.rolloff === Voice.rolloff[row]
    && propagation.voicePaths.occlusionScale[row] === propagation.occlusionScaleOf(row)
}

function model(context: PropagationContext, row: number, paths: CandidatePaths): void {
  const { propagation, components: { Voice } } = context, { range } = paths
  propagateVoice(context, row, paths.measurement, paths.sound)
  paths.modelledAt = Voice.field[row] === 0 ? propagation.versionOf(row) : 0
  range.minDistance = Voice.minDistance[row]
  range.maxDistance = Voice.maxDistance[row]
  range.rolloff = Voice.rolloff[row]
}

function smooth(context: PropagationContext, row: number, paths: CandidatePaths, share: number, dt: number): void {
  const { db, bend, departure, measurement, sound } = paths
  if (!isModelled(context, row, paths)) model(context, row, paths)
  vec3.sub(direction, sound.direction, sound.straight)
  if (paths.snap) {
    vec3.copy(db, sound.db)
    vec3.copy(bend, direction)
    vec3.copy(departure, sound.departure)
    paths.spread = sound.spread
    paths.snap = false
  } else {
    for (let band = 0; band < BAND_COUNT; band++) db[band] = smoothDb(db[band], sound.db[band], share, dt)
    const routed = measurement.count > 0 || vec3.squaredLength(bend) > 1e-4
    const turn = sound.contest > 0 ? smoothingShare(dt, sound.contest) : share
    vec3.lerp(bend, bend, direction, vec3.squaredDistance(bend, direction) > 1e-10 ? turn : 1)
    vec3.normalize(departure, vec3.lerp(departure, departure, sound.departure, routed ? turn : 1))
    paths.spread += (sound.spread - paths.spread) * (Math.abs(sound.spread - paths.spread) > 1e-5 ? share : 1)
  }
  const length = vec3.length(vec3.add(direction, sound.straight, bend))
  if (length > 1e-6) vec3.scale(direction, direction, 1 / length)
  writeArrival(context, row, sound, db, length > 1e-6 ? direction : sound.direction, paths.spread)
  paths.clear = measurement.isClear && db[0] + db[1] + db[2] === 0 && paths.spread + vec3.squaredLength(bend) === 0
}
