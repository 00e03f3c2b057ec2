// Chooses the candidates from all voices, and the real voices from the candidates.
import { Priority } from '../../components/voice.js'
import { MinHeap } from '../../src/core/collections/min-heap.js'
import { SILENCE_DB } from '../../src/core/units.js'
import { UNPLACED } from '../propagation/state.js'
import { specialisedLoop } from '../specialise.js'
import type { PriorityContext } from './context.js'
import { CandidateVoice, LOOP_ADVANTAGE_DB, type PriorityState } from './state.js'
import { HOLD_DB, RANK_DB, STANDBY } from './tuning.js'

/** A voice whose start is far off ranks below all that sound, and above those under the noise floor. */
const EARLY_RANK = 0.5

/** Of the voices whose start is far off, the soonest goes first. */
const rankedLevel = ({ early, startsIn }: PriorityContext['playback']['timing'], row: number, levelDb: number): number => (
  early[row] ? -10 * Math.log2(startsIn[row]) : levelDb
)

const best = new MinHeap(), unmeasured = new MinHeap()

/** Picks the candidates from all voices, by priority and then by level as heard. */
export function chooseCandidates(context: PriorityContext): void {
  const { priority, settings, components: { Voice } } = context
  const { places, candidates, challengers, demotedIn } = priority
  const limit = settings.maxRealVoices + STANDBY
  priority.former.length = 0

  // The last frame's candidates go first: the lowest of their scores then rules out most other voices with one comparison.
  best.size = unmeasured.size = 0
  for (const { row } of candidates) offer(context, row, HOLD_DB, limit)
  const bar = best.size === limit ? best.scores[0] : -Infinity
  for (let i = 0, count = findChallengers(context, context.playback.voices.count, bar); i < count; i++)
    if (places[challengers[i]] === 0) offer(context, challengers[i], 0, limit)
  priority.isCrowded = unmeasured.size > STANDBY
  if (unmeasured.size > 0) admitUnmeasured(context, limit)

  for (const candidate of candidates) candidate.rank = -1
  for (let i = 0; i < best.size; i++) {
    const row = best.items[i], candidate = priority.candidateOf(row) ?? addCandidate(priority, row)
    candidate.rank = Math.min(Voice.priority[row], Priority.vital) - (demotedIn[row] === priority.round ? 1 : 0)
  }
  for (let i = candidates.length - 1; i >= 0; i--) if (candidates[i].rank < 0) removeCandidate(priority, candidates[i])
}

/** Lists in `challengers` the voices whose score could be over `bar`, and returns how many there are. */
const findChallengers = specialisedLoop((context: PriorityContext) => (from, to, listed, bar: number): number => {
  const { priority: { challengers }, playback, loudness, components, settings } = context
  const { rows } = playback.voices, { openDb } = loudness.levels, { Voice: { priority }, Arrival: { levelDb } } = components
  const { noiseFloorDb } = settings, { comingDb } = playback.timing
  const least = bar - LOOP_ADVANTAGE_DB
  let found = listed
  for (let i = from; i < to; i++) {
    const row = rows[i], level = levelDb[row] + comingDb[row], rank = priority[row]
    if (level > noiseFloorDb ? level + RANK_DB * (rank + 1) > least : rank >= Priority.vital || openDb[row] > least)
      challengers[found++] = row
  }
  return found
})

function offer(context: PriorityContext, row: number, heldDb: number, limit: number): void {
  const { priority, playback: { timing }, loudness: { levels }, settings, components: { Voice, Arrival } } = context
  const vital = Voice.priority[row] >= Priority.vital
  if (!timing.live[row] || priority.barredIn[row] === priority.round || (levels.openDb[row] <= SILENCE_DB && !vital)) return
  const level = Arrival.levelDb[row] + timing.comingDb[row]
  const rank = timing.early[row] ? EARLY_RANK : Voice.priority[row] + (priority.demotedIn[row] === priority.round ? 0 : 1)
  // A voice under the floor is ranked on its level in open air, since a near one may turn out audible once it is measured exactly.
  const score = (level > settings.noiseFloorDb || vital ? rankedLevel(timing, row, level) + RANK_DB * rank : levels.openDb[row])
    + heldDb + LOOP_ADVANTAGE_DB * Math.sign(Voice.loop[row])
  if (best.size === limit && !(score > best.scores[0])) return
  if (isUnmeasuredLoop(context, row)) unmeasured.keepBest(row, score, limit)
  else best.keepBest(row, score, limit)
}

/** A loop that is vital, or whose start the game has timed, does not count: it must be there from its first sample. */
function isUnmeasuredLoop({ propagation, playback: { timing }, settling, components: { Voice } }: PriorityContext, row: number): boolean {
  return !propagation.voicePaths.known[row] && Voice.loop[row] !== 0 && propagation.voicePaths.receiver[row] < UNPLACED && !settling
    && propagation.hasWalls && Voice.priority[row] < Priority.vital && !(Voice.when[row] > 0) && !timing.exact[row]
    && propagation.sharing[row] === 0
}

/** Such loops may seem louder than they are. So they take only the places that are left once every real voice has one. */
function admitUnmeasured({ settings: { maxRealVoices, noiseFloorDb }, components: { Arrival } }: PriorityContext, limit: number): void {
  let audible = 0
  for (let i = 0; i < best.size; i++) audible += Number(Arrival.levelDb[best.items[i]] > noiseFloorDb)
  while (unmeasured.size > limit - Math.min(audible, maxRealVoices)) unmeasured.pop()
  for (let i = 0; i < unmeasured.size; i++) best.keepBest(unmeasured.items[i], unmeasured.scores[i], limit)
}

function addCandidate({ candidates, places, spare, observers }: PriorityState, row: number): CandidateVoice {
  const candidate = spare.pop() ?? new CandidateVoice(candidates.length)
  candidate.row = row
  places[row] = candidates.push(candidate)
  for (const observer of observers) observer.onCandidateJoin?.(candidate)
  return candidate
}

/** The last candidate takes its place, so a loop that removes must walk backwards. */
function removeCandidate({ candidates, places, former, spare, observers, real }: PriorityState, candidate: CandidateVoice): void {
  const last = candidates.pop()!, place = places[candidate.row]
  if (last !== candidate) {
    candidates[place - 1] = last
    places[last.row] = place
  }
  places[candidate.row] = real[candidate.row] = 0
  former.push(candidate)
  spare.push(candidate)
  for (const observer of observers) observer.onCandidateLeave?.(candidate)
}

/** Picks the real voices from the candidates. A new candidate's level is still an estimate, so the choice is provisional. */
export function chooseRealVoices(context: PriorityContext): void {
  pickReal(context)
}

/** Picks them again if any candidate has just had its first exact measurement. */
export function confirmRealVoices(context: PriorityContext): void {
  if (context.propagation.snapped) pickReal(context)
}

function pickReal(context: PriorityContext): void {
  const { priority, playback, audio: { stats }, settings: { maxRealVoices, noiseFloorDb }, components: { Voice, Arrival } } = context
  const { real, levelDb } = Arrival, { timing } = playback
  let vital = 0
  best.size = 0
  for (const { row, rank } of priority.candidates) {
    const heldDb = levelDb[row] + timing.comingDb[row] + (real[row] ? HOLD_DB : 0), early = timing.early[row]
    real[row] = 0
    if (timing.withheld[row]) continue
    if (rank === Priority.vital) vital += 1 - early
    else if (heldDb <= noiseFloorDb) continue
    const score = rankedLevel(timing, row, heldDb) + RANK_DB * (early ? EARLY_RANK - 1 : rank)
    best.keepBest(row, score + (Voice.loop[row] ? LOOP_ADVANTAGE_DB : 0), maxRealVoices)
  }
  let quietest = Infinity
  for (let i = 0; i < best.size; i++) {
    const row = best.items[i]
    real[row] = 1
    quietest = Math.min(quietest, timing.early[row] ? -Infinity : levelDb[row] + (Voice.loop[row] ? LOOP_ADVANTAGE_DB : 0))
  }
  priority.cutDb = best.size === maxRealVoices ? Math.max(noiseFloorDb, quietest) : noiseFloorDb
  stats.realVoices = best.size
  stats.virtualVoices = playback.liveCount - best.size
  if (vital > maxRealVoices)
    context.queue.faultOnce(`there are more vital voices than maxRealVoices (${maxRealVoices}), so some are silent`)
}
