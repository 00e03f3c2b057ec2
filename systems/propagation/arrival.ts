// One voice's way from rays and routes to its `Arrival`: measure, propagate, write. Estimates and candidates share it.
import { vec3 } from 'gl-matrix'
import { MAX_SIZE } from '../../components/voice.js'
import { overallDb } from '../../src/acoustics/bands.js'
import { sizeSpread } from '../../src/acoustics/distance.js'
import { PropagationResult } from '../../src/acoustics/summary.js'
import type { Point } from '../../src/core/point.js'
import { dbToEnergy, SILENCE_DB } from '../../src/core/units.js'
import { type Measurement, Subject } from '../../src/propagation/measurement.js'
import { Detail } from '../../src/propagation/path-finder.js'
import type { PropagatedSound } from '../../src/propagation/propagated-sound.js'
import type { Receiver } from '../../src/propagation/receiver.js'
import type { PropagationContext } from './context.js'
import { measureReflections } from './reflections.js'

const subject = new Subject(), baked = new PropagationResult()

/**
 * Measures what lies between a voice and its listener, and keeps no record of it. No route longer than `limit` metres is searched for.
 * True if the voice's baked field answered.
 */
export function measurePaths(context: PropagationContext, row: number, detail: Detail, limit: number, out: Measurement): boolean {
  const { propagation, world, bakedFields, components: { Voice } } = context
  const receiver = propagation.receivers[propagation.voicePaths.receiver[row]]
  const isBaked = Voice.field[row] !== 0 && bakedFields.hear(row, receiver.position, baked)
  world.readSubject(row, subject)
  if (bakedFields.isAmbient(row)) out.clear().count = 0
  else if (isBaked) measureMapped(context, row, receiver, detail, out)
  else {
    if (propagation.hasWalls) propagation.rides.measure(receiver, subject, detail, limit, out)
    else out.clear().count = 0
    measureReflections(context, receiver, subject, detail === Detail.Exact, out)
  }
  return isBaked
}

/** As `measurePaths`, and records that the voice has been measured. */
export function measureVoice(context: PropagationContext, row: number, detail: Detail, limit: number, out: Measurement): void {
  const { propagation, world, bakedFields, components: { Voice } } = context, { voicePaths, finder } = propagation
  voicePaths.measuredAt[row] = propagation.versionOf(row)
  voicePaths.known[row] = 1
  const isBaked = measurePaths(context, row, detail, limit, out)
  // A tier that searches may be on its way, as when `auto` has just met the first wall.
  const { changing, current } = propagation.tiers
  const awaitsTier = out.count === 0 && changing !== null && !current.createSolver
  voicePaths.unanswered[row] = Number(out.unanswered || (out.blocked && awaitsTier) || (out.reflected.pending && out.isHidden))
  if (propagation.isWindy)
    voicePaths.roofed[row] = +(propagation.hasWalls && !bakedFields.isAmbient(row) && finder.isRoofed(world.readSubject(row, subject)))
  // The voice stays due while the tier has yet to answer, a tile of its field may be on its way, or its routes were only refitted.
  if (out.pending || (out.refits > 0 && out.count > 0) || (Voice.field[row] !== 0 && !isBaked)) voicePaths.measuredAt[row] = 0
}

/** Measures a voice that has a sound map. A map of version 1 holds no reflections, so those are read from the listener's field. */
function measureMapped(context: PropagationContext, row: number, receiver: Receiver, detail: Detail, out: Measurement): void {
  const { propagation, bakedFields, settings } = context
  out.clear().count = 0
  if (!settings.reverb || bakedFields.reflect(row, receiver.position, out.reflected)) return
  if (propagation.hasWalls) propagation.finder.placeEnds(receiver, subject, 0)
  measureReflections(context, receiver, subject, detail === Detail.Exact, out)
}

/** Finds a voice's paths from its measurement, and writes the fields of `Arrival` that are never smoothed. */
export function propagateVoice(context: PropagationContext, row: number, measurement: Measurement, out: PropagatedSound): PropagatedSound {
  const { propagation, world, bakedFields, settings, components: { Voice, Arrival } } = context
  const { position } = propagation.receivers[propagation.voicePaths.receiver[row]], isAmbient = bakedFields.isAmbient(row)
  world.readSubject(row, subject)
  if (isAmbient) vec3.copy(subject.position, position)
  propagation.readDirection(row, out.straight)
  out.update(position, subject, measurement, settings.diffractionLimitDb)
  if (Voice.field[row] !== 0) useBakedField(context, row, position, isAmbient, out)
  propagation.voicePaths.occlusionScale[row] = propagation.occlusionScaleOf(row)
  if (!isAmbient) out.scaleOcclusion(propagation.voicePaths.occlusionScale[row])

  const { length, travelDb } = out.paths.direct
  const pastPortals = travelDb[1] < 0 ? dbToEnergy(travelDb[1]) : 1
  propagation.voicePaths.detour[row] = out.length - length
  Arrival.pathLength[row] = out.length
  Arrival.obstruction[row] = 1 - (1 - measurement.obstruction) * pastPortals
  Arrival.diffractionAngle[row] = out.route?.angle ?? 0
  Arrival.material[row] = measurement.material
  for (let axis = 0; axis < 3; axis++) propagation.second[axis][row] = out.secondDirection[axis]
  Arrival.secondShare[row] = out.secondShare
  return out
}

/** Puts what a voice's baked field says in place of the model's result. An ambient field is silent where it does not know. */
function useBakedField({ bakedFields }: PropagationContext, row: number, at: Point, isAmbient: boolean, out: PropagatedSound): void {
  const known = bakedFields.hear(row, at, out)
  if (known) out.route = null
  if (!isAmbient) return
  vec3.zero(out.straight)
  if (known) return
  out.db.fill(SILENCE_DB)
  out.length = Infinity
}

/** Writes the rest of `Arrival`. A candidate passes smoothed values in place of the sound's own. */
export function writeArrival(
  { propagation, bakedFields, components: { Voice, Arrival } }: PropagationContext, row: number, sound: PropagatedSound,
  db = sound.db, direction = sound.direction, spread = sound.spread,
): void {
  const { voicePaths } = propagation
  Arrival.lowDb[row] = db[0]
  Arrival.midDb[row] = db[1]
  Arrival.highDb[row] = db[2]
  voicePaths.geometryDb[row] = db[2] === 0 ? 0 : overallDb(db)
  for (let axis = 0; axis < 3; axis++) propagation.direction[axis][row] = direction[axis]
  voicePaths.bent[row] = vec3.dot(direction, sound.straight) < 0.9999 ? 1 : 0
  const width = bakedFields.isAmbient(row) ? 0 : sizeSpread(Math.min(Voice.size[row], MAX_SIZE), sound.paths.direct.length)
  Arrival.spread[row] = 1 - (1 - spread) * (1 - width)
}

/** Keeps up the `Arrival` of a voice that was in full view and still is. It needs nothing from the acoustic model. */
export function followStraightLine({ propagation, components: { Voice, Arrival } }: PropagationContext, row: number): void {
  for (let axis = 0; axis < 3; axis++) propagation.second[axis][row] = propagation.direction[axis][row]
  Arrival.spread[row] = sizeSpread(Math.min(Voice.size[row], MAX_SIZE), Arrival.directLength[row])
}
