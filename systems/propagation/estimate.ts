// Measures the voices that are not candidates, roughly and in turn, so that the ranking knows what geometry does to them.
import { newPoint } from '../../src/core/point.js'
import { dbToGain, SILENCE_DB } from '../../src/core/units.js'
import { Measurement } from '../../src/propagation/measurement.js'
import { Detail } from '../../src/propagation/path-finder.js'
import { PropagatedSound } from '../../src/propagation/propagated-sound.js'
import { LOOP_ADVANTAGE_DB } from '../priority/state.js'
import { followStraightLine, measureVoice, propagateVoice, writeArrival } from './arrival.js'
import type { PropagationContext } from './context.js'
import { writeMeasuredReflections } from './reflections.js'
import { isEstimatedByAnother, sharedRange, shareResult } from './sharing.js'
import { UNPLACED } from './state.js'
import {
  FEW_NEW, HALVES_WAIT_DB, INAUDIBLE_LAP_FRAMES, INAUDIBLE_SHARE, LONGEST_WAIT_LAPS, NEAR_AUDIBLE_SHARE, NEW_SHARE, UNKNOWN_RAYS,
} from './tuning.js'

/** The most voices that each of the two walks below visits in a frame, whether or not it measures them. */
const MOST_LOOKED_AT = { nearAudible: 2500, inaudible: 250 }

/** Settling takes more virtual voices than this as a crowd. */
const LEAST_CROWD = 500

/** The width in metres of the strips of ground along which a crowd is measured. */
const STRIP = 1

const measurement = new Measurement(), sound = new PropagatedSound(), position = newPoint()

/** New voices go first. Next come the near-audible ones, which would be real if nothing were in their way; and then, slowly, the rest. */
export function estimateVirtualVoices(context: PropagationContext): void {
  const { propagation: { unmeasured, finder: { rays } }, playback: { voices, starting, timing }, settings: { rayBudget } } = context
  if (context.settling) return settleVirtualVoices(context)
  context.propagation.fieldsHaveSettled = false
  // A voice that waits for its route may be too quiet, as heard through the wall, to be a candidate.
  for (let i = 0; i < starting.count; i++)
    if (timing.withheld[starting.rows[i]] && isDue(context, starting.rows[i])) unmeasured.push(starting.rows[i])
  const detail = unmeasured.length <= FEW_NEW ? Detail.Exact : Detail.Fair
  for (const until = rays.spent + NEW_SHARE * rayBudget; unmeasured.length > 0 && rays.spent < until;) {
    const row = unmeasured.pop()!
    if (!voices.has(row) || !isDue(context, row)) continue
    estimate(context, row, detail === Detail.Fair && isKnownInaudible(context, row) ? Detail.Rough : detail)
  }
  // Voices that come and go faster than they are measured leave rows behind. The walks reach whichever are still there.
  if (unmeasured.length > voices.count) unmeasured.length = voices.count
  walkNearAudible(context, NEAR_AUDIBLE_SHARE * rayBudget)
  walkInaudible(context, INAUDIBLE_SHARE * rayBudget)
  walkUnknown(context)
}

/**
 * Measures them all exactly. More rounds must follow until the fields are finished, so a crowd is only estimated until then: at first a
 * sample of it, which asks the searches for nearly all that the rest will.
 */
function settleVirtualVoices(context: PropagationContext): void {
  const { propagation, playback: { voices } } = context, { receivers, tracer } = propagation
  let rows = voices.list().filter((row) => isDue(context, row))
  const isCrowd = rows.length > LEAST_CROWD && propagation.hasWalls, mayWait = isCrowd && !propagation.fieldsHaveSettled
  const findsWork = (some: number[]): boolean => {
    for (const row of some) estimate(context, row, Detail.Rough)
    return !!tracer.working() || receivers.some((receiver) => receiver.pose.placed && receiver.working().length > 0)
  }
  const stride = Math.ceil(rows.length / LEAST_CROWD)
  if (mayWait && findsWork(rows.filter((_, i) => i % stride === 0))) return
  propagation.unmeasured.length = 0
  if (isCrowd) rows = inStrips(context, rows)
  if (mayWait && receivers.some(({ searches }) => searches.open ?? searches.portals) && findsWork(rows)) return
  propagation.fieldsHaveSettled ||= isCrowd
  for (const row of rows) estimate(context, row, Detail.Exact)
}

/** Orders voices along strips of the ground. One then takes much the same steps as the last, which the processor runs faster. */
function inStrips({ world }: PropagationContext, rows: number[]): number[] {
  return rows.map((row) => ({ row, x: world.readPosition(row, position)[0], strip: Math.floor(position[2] / STRIP) }))
    .sort((a, b) => a.strip - b.strip || a.x - b.x).map(({ row }) => row)
}

function isDue(context: PropagationContext, row: number): boolean {
  const { propagation, priority, components: { Voice, Arrival } } = context
  const { receiver, measuredAt, occlusionScale } = propagation.voicePaths
  return receiver[row] < UNPLACED && priority.places[row] === 0
    && (measuredAt[row] !== propagation.versionOf(row) || occlusionScale[row] !== propagation.occlusionScaleOf(row))
    && Arrival.directLength[row] < Voice.maxDistance[row] && !isEstimatedByAnother(context, row)
}

/** How far a voice would be above the quietest real one if nothing were in its way. */
const spareDbOf = ({ loudness, priority, components: { Voice } }: PropagationContext, row: number): number =>
  loudness.levels.openDb[row] + (Voice.loop[row] ? LOOP_ADVANTAGE_DB : 0) - priority.cutDb

/** A voice has no level until the end of its first frame. */
const isKnownInaudible = (context: PropagationContext, row: number): boolean =>
  context.loudness.levels.openDb[row] > SILENCE_DB && spareDbOf(context, row) <= 0

/**
 * Goes round the near-audible voices, and measures the louder ones on more of its laps. On a voice's other laps, one ray tells whether it
 * has come into view.
 */
function walkNearAudible(context: PropagationContext, budget: number): void {
  const { propagation: { walks, tiers, finder: { rays } }, playback: { voices: { rows, count } }, components: { Arrival } } = context
  const { openDb } = context.loudness.levels
  const until = rays.spent + budget, least = context.priority.cutDb - LOOP_ADVANTAGE_DB
  const detail = tiers.current.createSolver ? Detail.Rough : Detail.Fair
  let at = walks.nearAudible
  for (let left = Math.min(count, MOST_LOOKED_AT.nearAudible); left > 0 && rays.spent < until; left--) {
    if (++at >= count) {
      at = 0
      walks.lap = (walks.lap + 1) % LONGEST_WAIT_LAPS
    }
    const row = rows[at]
    if (openDb[row] <= least || !isDue(context, row)) continue
    const spareDb = spareDbOf(context, row)
    if (spareDb <= 0) continue
    const wait = LONGEST_WAIT_LAPS >> Math.min(2, Math.floor(spareDb / HALVES_WAIT_DB))
    const inTurn = (row + walks.lap) % wait === 0 || Arrival.obstruction[row] < 0.5
    if (inTurn || isInView(context, row)) estimate(context, row, inTurn ? detail : Detail.Rough)
  }
  walks.nearAudible = at
}

function walkInaudible(context: PropagationContext, budget: number): void {
  const { propagation: { walks, finder: { rays } }, playback: { voices: { rows, count } } } = context
  const most = Math.min(Math.ceil(count / INAUDIBLE_LAP_FRAMES), MOST_LOOKED_AT.inaudible)
  for (let left = most, until = rays.spent + budget; left > 0 && rays.spent < until; left--) {
    const row = rows[(walks.inaudible = (walks.inaudible + 1) % count)]
    if (isDue(context, row)) estimate(context, row, Detail.Rough)
  }
}

/** While louder loops wait to be measured, a voice in view would wait behind them all. So one lap looks for those, with a ray each. */
function walkUnknown(context: PropagationContext): void {
  const { isCrowded } = context.priority
  const { propagation: { walks, voicePaths: { known }, finder: { rays } }, playback: { voices: { rows, count } } } = context
  if (!isCrowded) walks.unknown = -1
  for (const until = rays.spent + UNKNOWN_RAYS; isCrowded && walks.unknown + 1 < count && rays.spent < until;) {
    const row = rows[++walks.unknown]
    if (!known[row] && isDue(context, row) && isInView(context, row)) estimate(context, row, Detail.Rough)
  }
}

function isInView({ propagation: { finder, receivers, voicePaths }, world }: PropagationContext, row: number): boolean {
  return finder.sees(receivers[voicePaths.receiver[row]], world.readPosition(row, position))
}

/** For an exact result the search must go as far as the voice carries. Otherwise it goes only as far as could make the voice real. */
function estimate(context: PropagationContext, row: number, detail: Detail): void {
  const { propagation: { finder, voicePaths: { detour } }, components: { Voice, Arrival } } = context
  const wholeRange = detail === Detail.Exact || context.settling, spareDb = spareDbOf(context, row)
  finder.rays.spent++
  const worthwhile = wholeRange || Voice.rolloff[row] > 0 ? Infinity
    : Math.max(Arrival.directLength[row], Voice.minDistance[row]) * dbToGain(spareDb)
  measurement.count = 0
  measureVoice(context, row, detail, Math.min(sharedRange(context, row), wholeRange || spareDb > 0 ? worthwhile : 0), measurement)
  writeMeasuredReflections(context, row, measurement)
  // A route from before is a better guess than none.
  if (measurement.pending && measurement.count === 0 && detour[row] > 0 && detour[row] < Infinity) return
  if (measurement.isClear && wasClear(context, row)) followStraightLine(context, row)
  else writeArrival(context, row, propagateVoice(context, row, measurement, sound))
  shareResult(context, row)
}

/** Whether the acoustic model last found a voice in full view, under the settings that it has now. */
function wasClear({ propagation, components: { Voice, Arrival } }: PropagationContext, row: number): boolean {
  const { detour, bent, occlusionScale } = propagation.voicePaths
  return detour[row] === 0 && bent[row] === 0 && Voice.field[row] === 0 && occlusionScale[row] === propagation.occlusionScaleOf(row)
    && Arrival.obstruction[row] === 0 && Arrival.lowDb[row] + Arrival.midDb[row] + Arrival.highDb[row] === 0
}
