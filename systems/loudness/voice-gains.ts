// What changes a voice's level and pitch besides its volume and its paths: variation, fades, tone, its cone, zones and the
// listener's pattern. Most voices use none of these, so only those that do are visited in every frame.
import { vec3 } from 'gl-matrix'
import { hasCone, MAX_VOLUME_DB } from '../../components/voice.js'
import { BAND_COUNT, newBands, overallDb } from '../../src/acoustics/bands.js'
import { addConeDb, addPatternDb, Cone } from '../../src/acoustics/directivity.js'
import { newPoint, type Point } from '../../src/core/point.js'
import { dbToEnergy } from '../../src/core/units.js'
import type { CandidateVoice } from '../priority/state.js'
import { UNPLACED } from '../propagation/state.js'
import { specialised } from '../specialise.js'
import type { LoudnessContext } from './context.js'

/** In each frame, this many voices are checked for a field that the game has written since their start. */
const LOOKED_OVER = 32

/** An octave doubles the rate, as this many decibels for each cent would double an energy. */
const DB_PER_CENT = (10 * Math.log10(2)) / 1200

const db = newBands(), direction = newPoint(), cone = new Cone()

export function setVoiceGains(context: LoudnessContext): void {
  const { loudness, environment, playback: { voices }, world: { listeners }, components: { Listener } } = context
  const { varying } = loudness, { rows, count } = voices, setGain = voiceGainSetter(context)
  let all = context.settling || loudness.allVary || environment.effectsChanged
  loudness.allVary = false
  for (const row of environment.changedAmbiences) varying.add(row, 0)
  for (const { row } of listeners) all ||= Listener.pattern[row] !== 0
  for (let left = all ? count : Math.min(count, LOOKED_OVER); left > 0; left--) {
    const row = rows[all ? left - 1 : (loudness.walk = (loudness.walk + 1) % count)]
    if (!varying.has(row) && (all || varies(context, row))) varying.add(row, 0)
  }
  for (let i = varying.count - 1; i >= 0; i--) {
    const row = varying.rows[i]
    if (!voices.has(row) || !setGain(row, context.priority.candidateOf(row))) varying.remove(row)
  }
}

function varies(
  { playback: { timing }, world: { idMask, groupTree: { inherited } }, components: { Voice } }: LoudnessContext, row: number,
): boolean {
  const group = Voice.group[row] & idMask
  return Voice.lowDb[row] !== 0 || Voice.midDb[row] !== 0 || Voice.highDb[row] !== 0
    || Voice.wobbleCents[row] !== 0 || Voice.wobbleDb[row] !== 0 || hasCone(Voice, row)
    || timing.stopDb[row] < 0 || timing.fadeInDb[row] < 0
    || inherited.lowDb[group] !== 0 || inherited.midDb[group] !== 0 || inherited.highDb[group] !== 0
}

/** Gives a function that writes a voice's `gainDb` and `pitch`. That returns true if they may be different in the next frame. */
export const voiceGainSetter = specialised((context: LoudnessContext) => (row: number, candidate: CandidateVoice | undefined): boolean => {
  const { loudness, world, playback, propagation, environment, components: { Voice, Listener, Arrival } } = context
  const { levels } = loudness, index = propagation.voicePaths.receiver[row]
  const listener = index < UNPLACED ? world.listeners[index] : undefined
  const pattern = listener && !Voice.bed[row] ? Listener.pattern[listener.row] : 0
  const changing = pattern !== 0 || varies(context, row)
  let cents = playback.timing.drawnCents[row], gainDb = playback.timing.drawnDb[row]
  if (changing) {
    const group = Voice.group[row] & world.idMask
    const { inherited } = world.groupTree
    vec3.set(db, inherited.lowDb[group], inherited.midDb[group], inherited.highDb[group])
    loudness.addOwnDb(row, db)
    if (listener && hasCone(Voice, row)) {
      const paths = candidate && propagation.candidates[candidate.slot]
      const departure = paths && !paths.snap ? paths.departure : vec3.negate(direction, propagation.readDirection(row, direction))
      addConeDb(world.readCone(row, cone), departure as Point, db)
    }
    if (pattern) addPatternDb(pattern, propagation.readViewDirection(listener!, row, direction), Arrival.spread[row], db)
    cents += Voice.wobbleCents[row] && Voice.wobbleCents[row] * loudness.wobble(row, 0)
    gainDb = overallDb(db)
  }
  const pitch = cents === 0 ? 1 : dbToEnergy(DB_PER_CENT * cents)
  const good = gainDb <= 2 * MAX_VOLUME_DB && pitch < Infinity && !(changing && Number.isNaN(db[0] + db[1] + db[2]))
  if (!good && !levels.reported[row]) {
    levels.reported[row] = 1
    const name = playback.voices.names[row]
    context.queue.fault(`entity ${name}: its voice's tone, cone or variation, or its group's tone, is out of range and is ignored`, name)
  }
  const kept = candidate && loudness.candidates[candidate.slot]
  levels.gainDb[row] = (good ? gainDb : 0) + environment.ambienceDb[row] + environment.sumEffects(row, 'db')
  levels.pitch[row] = (good ? pitch : 1) * (kept?.doppler || 1)
  if (kept) for (let band = 0; band < BAND_COUNT; band++) kept.tiltDb[band] = good && changing ? db[band] - gainDb : 0
  return changing
})
