// Each voice's rate and level: first for all voices from estimates, and again for the candidates once their paths are exact.
import { MAX_RATE, MAX_VOLUME_DB } from '../../components/voice.js'
import { distanceDb } from '../../src/acoustics/distance.js'
import { exaggeratedDb, reflectedLiftDb } from '../../src/acoustics/reverberation/reflected.js'
import { addDb, SILENCE_DB } from '../../src/core/units.js'
import { UNHEARD } from '../propagation/state.js'
import { specialisedLoop } from '../specialise.js'
import type { LoudnessContext } from './context.js'
import { voiceGainSetter } from './voice-gains.js'

/** A virtual voice's reflected level is worked out when it is measured, and besides once in this many frames. */
const REFLECTED_TURN_FRAMES = 16

/** Gives every voice its rate and its level: its volume and its group's, its own gain, distance and air, and what geometry last did. */
export function setLevels(context: LoudnessContext): void {
  const { loudness, playback: { voices: { rows, count } }, settings, settling } = context
  for (let i = 0, faulty = setGoodLevels(context, count); i < faulty; i++) reportBadField(context, loudness.deferred[i])
  if (!settings.reverb) return
  for (let i = 0, changed = listNewReflections(context, count); i < changed; i++) setReflectedLevel(context, loudness.deferred[i])
  const turns = settling ? 1 : REFLECTED_TURN_FRAMES, share = Math.ceil(count / turns), from = (++loudness.frames % turns) * share
  for (let i = from; i < Math.min(count, from + share); i++) setReflectedLevel(context, rows[i])
}

/** Lists in `deferred` the voices whose reflections have been measured anew, and returns how many there are. */
const listNewReflections = specialisedLoop(({ loudness, playback, propagation }: LoudnessContext) => (from, to, before): number => {
  const { rows } = playback.voices, { deferred, levels: { liftedFromDb } } = loudness, { reflectedDb } = propagation.voicePaths
  let listed = before
  for (let i = from; i < to; i++) {
    const row = rows[i]
    if (liftedFromDb[row] !== reflectedDb[row]) deferred[listed++] = row
  }
  return listed
})

function setReflectedLevel(context: LoudnessContext, row: number): void {
  const { loudness: { levels }, propagation: { voicePaths }, components: { Voice, Arrival } } = context
  const trueDb = voicePaths.reflectedDb[row]
  if (levels.openDb[row] <= SILENCE_DB) return
  const liftDb = trueDb > SILENCE_DB ? liftDbOf(context, row) : -Infinity
  levels.liftedFromDb[row] = trueDb
  levels.heardReflectedDb[row] = trueDb + liftDb
    + distanceDb(Arrival.directLength[row], Voice.minDistance[row], Voice.maxDistance[row], Voice.rolloff[row])
  Arrival.levelDb[row] = levelOf(context, row, liftDb)
}

/** Works the candidates' levels and rates out again, now that their paths and their Doppler shifts are known. */
export function correctLevels(context: LoudnessContext): void {
  const { loudness: { levels, varying, mix, candidates }, world: { idMask }, priority, components: { Voice, Arrival } } = context
  const { gainDb, openDb, pitch } = levels, setGain = voiceGainSetter(context)
  for (const { row } of priority.former) Arrival.levelDb[row] = levelOf(context, row, liftDbOf(context, row))
  for (const candidate of priority.candidates) {
    const { row } = candidate, before = gainDb[row]
    if (setGain(row, candidate)) varying.add(row, 0)
    if (openDb[row] <= SILENCE_DB) continue
    Arrival.rate[row] = Math.min(MAX_RATE, Voice.rate[row] * pitch[row] * mix.rate[Voice.group[row] & idMask])
    if (gainDb[row] !== before) openDb[row] = Math.max(SILENCE_DB, openDb[row] + gainDb[row] - before)
    Arrival.levelDb[row] = levelOf(context, row, (candidates[candidate.slot].reflectedLiftDb = liftDbOf(context, row)))
  }
}

/** The decibels to add to a voice's physically true reflected level, to give the one that is heard against the voice in open air. */
export function liftDbOf(context: LoudnessContext, row: number): number {
  const { loudness, propagation, priority, settings, world, components: { Voice, Arrival } } = context
  const { reflectedDb, geometryDb, occlusionScale } = propagation.voicePaths, db = reflectedDb[row], scale = occlusionScale[row]
  // A candidate may have an echo where its listener's field shows nothing.
  const mayEcho = priority.places[row] !== 0 && settings.reverb && propagation.hasWalls
  if ((db <= SILENCE_DB && !mayEcho) || Voice.bed[row]) return -Infinity
  const sendDb = Math.min(2 * MAX_VOLUME_DB, Voice.reverbDb[row] + loudness.mix.reverbDb[Voice.group[row] & world.idMask])
  const liftDb = settings.reverbLevelDb
    + reflectedLiftDb(db, Arrival.directLength[row], Voice.minDistance[row], Voice.maxDistance[row], Voice.rolloff[row])
  const heardDb = liftDb + sendDb + (scale > 1 ? exaggeratedDb(geometryDb[row], db + liftDb, scale) : 0)
  // A game can write anything to the store.
  return Number.isNaN(heardDb) ? -Infinity : heardDb
}

function levelOf({ loudness: { levels: { openDb } }, propagation: { voicePaths } }: LoudnessContext, row: number, liftDb: number): number {
  if (openDb[row] <= SILENCE_DB) return SILENCE_DB
  return Math.max(SILENCE_DB, openDb[row] + addDb(voicePaths.reflectedDb[row] + liftDb, voicePaths.geometryDb[row]))
}

/** A voice with a bad field is silenced and goes into `deferred`. Their count is returned. */
const setGoodLevels = specialisedLoop((context: LoudnessContext) => (from, to, listed): number => {
  const { loudness, playback, propagation, world: { idMask }, components: { Voice, Arrival } } = context
  const { rows } = playback.voices, { receiver, geometryDb } = propagation.voicePaths
  const { mix, deferred, levels: { gainDb, windDb, pitch, openDb, heardReflectedDb } } = loudness
  const { volumeDb, group, minDistance, maxDistance, rolloff, rate } = Voice
  const { directLength, levelDb, rate: finalRate } = Arrival
  const { layerDb, turns: { ofRow: turn, now } } = context.layers
  // Each array that is read costs every voice about a nanosecond, so those of features that are not in use are left unread.
  const hasLayers = now !== 0, hasWind = loudness.windLingers, hasReverb = context.settings.reverb
  let faultyCount = listed, groupRow = 0, groupDb = mix.gainDb[0], groupRate = mix.rate[0]

  for (let i = from; i < to; i++) {
    const row = rows[i]
    if (hasLayers && turn[row] !== 0 && turn[row] !== now) continue
    if ((group[row] & idMask) !== groupRow) {
      groupRow = group[row] & idMask
      groupDb = mix.gainDb[groupRow]
      groupRate = mix.rate[groupRow]
    }
    const min = minDistance[row], max = maxDistance[row], speed = rate[row]
    const volume = volumeDb[row] + (hasLayers ? layerDb[row] : 0) + groupDb, distance = directLength[row]
    if (volume <= 2 * MAX_VOLUME_DB && min > 0 && max > min && speed >= 0 && speed <= MAX_RATE) {
      finalRate[row] = Math.min(speed * pitch[row] * groupRate, MAX_RATE)
      if (distance < max && receiver[row] !== UNHEARD) {
        // A voice from nowhere has a distance of 0.
        const sourceDb = volume + gainDb[row] + (hasWind ? windDb[row] : 0)
        const db = sourceDb + distanceDb(distance, min, max, rolloff[row]), dryDb = db + geometryDb[row]
        openDb[row] = Math.max(db, SILENCE_DB)
        levelDb[row] = Math.max(hasReverb && db > SILENCE_DB ? addDb(sourceDb + heardReflectedDb[row], dryDb) : dryDb, SILENCE_DB)
        continue
      }
    } else deferred[faultyCount++] = row
    openDb[row] = levelDb[row] = SILENCE_DB
  }
  return faultyCount
})

function reportBadField(context: LoudnessContext, row: number): void {
  const { loudness: { mix, levels }, playback: { voices }, world, queue, components: { Voice } } = context
  if (levels.reported[row]) return
  levels.reported[row] = 1
  const min = Voice.minDistance[row], max = Voice.maxDistance[row], rate = Voice.rate[row], volumeDb = Voice.volumeDb[row]
  const groupDb = mix.gainDb[Voice.group[row] & world.idMask]
  const problem = !(min > 0 && max > min) ? `minDistance (${min}) must be above 0 and below maxDistance (${max})`
    : !(rate >= 0 && rate <= MAX_RATE) ? `rate (${rate}) must be from 0 to ${MAX_RATE}`
    : `volumeDb (${volumeDb}) and that of its group (${groupDb}) must be at most ${MAX_VOLUME_DB}`
  queue.fault(`entity ${voices.names[row]}: its voice is silent, as ${problem}`, voices.names[row])
}
