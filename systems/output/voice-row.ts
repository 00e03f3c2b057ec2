// One real voice's numbers in the output's frame.
import { quat, vec3 } from 'gl-matrix'
import { within } from '../../components/store.js'
import { Bed, MAX_HZ } from '../../components/voice.js'
import { BAND_COUNT, type Bands } from '../../src/acoustics/bands.js'
import { AIR_DB_PER_METRE } from '../../src/acoustics/distance.js'
import { newPoint, type Point, type Quaternion } from '../../src/core/point.js'
import { dbToEnergy, SILENCE_DB } from '../../src/core/units.js'
import { Placing, VoiceField } from '../../src/protocol/output.js'
import { OPEN_HIGHPASS_HZ, OPEN_LOWPASS_HZ } from '../environment/state.js'
import type { CandidateVoice } from '../priority/state.js'
import { UNPLACED } from '../propagation/state.js'
import type { OutputContext } from './context.js'
import { lowerCorner } from './graph-state.js'
import { blendHandover, noteListener } from './handover.js'
import { panFor } from './panning.js'
import type { Panning } from './state.js'
import { writeTiming } from './voice-timing.js'

const MOST_SEND_GAIN = 1000

const point = newPoint()
const turn: Quaternion = [NaN, NaN, NaN, NaN]

/** The row is all zeros to begin with. */
export function writeVoiceRow(context: OutputContext, { row, slot }: CandidateVoice, at: number, dt: number): void {
  const { output, playback: { timing }, components: { Voice, Arrival } } = context
  const out = output.frame.voices, kept = output.candidates[slot], { panning } = kept
  noteListener(kept, Arrival.listener[row], output.keys[row] !== 0)
  out[at + VoiceField.key] = output.keys[row] ||= ++output.lastKey
  out[at + VoiceField.sound] = Arrival.sound[row]
  out[at + VoiceField.offsetSeconds] = timing.playhead[row]
  out[at + VoiceField.rate] = Arrival.rate[row]
  writeTiming(context, row, out, at)
  out[at + VoiceField.lowpassHz] = within(Voice.lowpassHz[row], 0, MAX_HZ)
  out[at + VoiceField.highpassHz] = within(Voice.highpassHz[row], 0, MAX_HZ)
  if (Voice.group[row] !== 0) writeRouting(context, row, out, at)
  writeZoneFilters(context, row, out, at)
  setBandLevels(context, row, slot, panning.db)
  out[at + VoiceField.spatial] = Voice.bed[row] ? placeBed(context, row, panning, out, at) : place(context, row, panning)
  if (kept.handover > 0) blendHandover(kept, dt)
  for (let i = 0; i < 3; i++) {
    out[at + VoiceField.lowDb + i] = panning.db[i]
    out[at + VoiceField.directionX + i] = panning.direction[i]
  }
  out[at + VoiceField.spread] = panning.spread
  if (output.frame.reverbs) writeReverbSends(context, row, slot, out, at)
}

/** Of the voice's filter and its groups', the one that lets less through holds. */
function writeRouting({ world, output, components: { Voice, Group } }: OutputContext, row: number, out: Float64Array, at: number): void {
  const group = Voice.group[row] & world.idMask, { inherited } = world.groupTree, { routing } = output.graph
  const sender = inherited.sender[group]
  // `Voice.group` may name an entity that is no group.
  if (!sender) return
  out[at + VoiceField.group] = routing.id[group]
  out[at + VoiceField.lowpassHz] = lowerCorner(out[at + VoiceField.lowpassHz], routing.lowpassHz[group])
  out[at + VoiceField.highpassHz] = Math.max(out[at + VoiceField.highpassHz], routing.highpassHz[group])
  out[at + VoiceField.centreGain] = within(inherited.centreGain[group], 0, MOST_SEND_GAIN)
  out[at + VoiceField.lfeGain] = within(inherited.lfeGain[group], 0, MOST_SEND_GAIN)
  out[at + VoiceField.endpoint] = inherited.endpoint[group]
  out[at + VoiceField.firstSend] = Group.firstSend[sender]
  out[at + VoiceField.firstSendGain] = within(Group.firstSendGain[sender], 0, MOST_SEND_GAIN)
  out[at + VoiceField.secondSend] = Group.secondSend[sender]
  out[at + VoiceField.secondSendGain] = within(Group.secondSendGain[sender], 0, MOST_SEND_GAIN)
}

/** Of a zone's filter and the group's, the one that lets less through holds. */
function writeZoneFilters({ environment }: OutputContext, row: number, out: Float64Array, at: number): void {
  const low = environment.sumEffects(row, 'lowpassOctaves'), high = environment.sumEffects(row, 'highpassOctaves')
  if (low < 0) out[at + VoiceField.lowpassHz] = Math.min(out[at + VoiceField.lowpassHz] || MAX_HZ, OPEN_LOWPASS_HZ * 2 ** low)
  if (high > 0) out[at + VoiceField.highpassHz] = within(OPEN_HIGHPASS_HZ * 2 ** high, out[at + VoiceField.highpassHz], MAX_HZ)
}

function writeReverbSends(context: OutputContext, row: number, slot: number, out: Float64Array, at: number): void {
  const { environment, loudness, output, propagation, components } = context
  const { near, db, panGain, nearUnit, nearGain, farUnit, farGain, direction, followsDry } = environment.candidates[slot]
  const openDb = loudness.levels.openDb[row], { tiltDb } = loudness.candidates[slot], { panning } = output.candidates[slot]
  if (!near || openDb <= SILENCE_DB || (nearUnit < 0 && farUnit < 0 && panGain === 0)) return
  for (let band = 0; band < BAND_COUNT; band++)
    out[at + VoiceField.reflectedLowDb + band] = Math.max(SILENCE_DB, openDb + db[band] + tiltDb[band]) - panning.db[band]
  out[at + VoiceField.reflectedPanGain] = panGain
  if (nearUnit >= 0) {
    out[at + VoiceField.nearReverb] = nearUnit
    out[at + VoiceField.nearReverbGain] = nearGain
  }
  if (farUnit < 0) return
  out[at + VoiceField.farReverb] = farUnit
  out[at + VoiceField.farReverbGain] = farGain
  const sources = output.unitSources[farUnit], energy = farGain * farGain * dbToEnergy(openDb + db[1])
  if (followsDry) vec3.copy(point, panning.direction)
  else {
    const listener = propagation.listenerOf(row)!
    panFor(components, listener, vec3.normalize(point, vec3.transformQuat(point, direction, listener.inverseRotation)) as Point, 0)
  }
  sources.energy += energy
  vec3.scaleAndAdd(sources.direction, sources.direction, point, energy * vec3.length(direction))
}

function setBandLevels({ loudness, components: { Arrival } }: OutputContext, row: number, slot: number, db: Bands): void {
  const openDb = loudness.levels.openDb[row], { tiltDb } = loudness.candidates[slot]
  vec3.set(db, Arrival.lowDb[row], Arrival.midDb[row], Arrival.highDb[row])
  for (let band = 0; band < BAND_COUNT; band++) {
    // `openDb` has the air absorption of the mid band in it already.
    const airDb = (AIR_DB_PER_METRE[band] - AIR_DB_PER_METRE[1]) * Arrival.directLength[row]
    db[band] = openDb > SILENCE_DB ? Math.max(SILENCE_DB, openDb + db[band] + tiltDb[band] - airDb) : SILENCE_DB
  }
}

/** Sets the voice's direction and spread, and returns its `Placing`. */
function place({ propagation, components }: OutputContext, row: number, panning: Panning): number {
  const { Listener, Arrival } = components
  const listener = propagation.listenerOf(row), index = propagation.voicePaths.receiver[row], placed = index < UNPLACED
  if (placed) propagation.readViewDirection(listener!, row, panning.direction)
  else vec3.set(panning.direction, 0, 0, -1)
  panning.spread = placed ? Math.max(0, Arrival.spread[row] - (propagation.furtherPathsOf(row)?.secondSpread ?? 0)) : 0
  if (!listener || (!Listener.panOffset[listener.row] && (Listener.panScale[listener.row] >= 1 || !placed)))
    return index === UNPLACED ? Placing.flat : Placing.panned
  panning.spread = panFor(components, listener, panning.direction, panning.spread)
  return Placing.panned
}

/** A bed turns with its entity, and against its listener. */
function placeBed(context: OutputContext, row: number, panning: Panning, out: Float64Array, at: number): number {
  const { world, propagation, components: { Voice } } = context, { poses } = world
  const listener = propagation.listenerOf(row) ?? world.listeners[0], parent = world.livingParentOf(row)
  if (!parent || !poses.readRotation(parent, turn)) quat.copy(turn, poses.facing)
  if (listener) quat.multiply(turn, listener.inverseRotation, turn)
  out.set(turn, at + VoiceField.turnX)
  const dim = poses.axes.fromGame(vec3.set(point, Voice.dimX[row], Voice.dimY[row], Voice.dimZ[row]) as Point, 1)
  const share = vec3.length(dim)
  vec3.set(panning.direction, 0, 0, -1)
  panning.spread = 0
  if (share > 0 && share < Infinity) {
    out[at + VoiceField.dim] = Math.min(1, share)
    vec3.normalize(panning.direction, listener ? vec3.transformQuat(dim, dim, listener.inverseRotation) : dim)
  }
  return Voice.bed[row] === Bed.fuma ? Placing.fuma : Placing.ambix
}
