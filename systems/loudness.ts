import { MAX_RATE, MAX_VOLUME_DB } from '../components/voice.js'
import { energyToDb } from '../src/acoustics/bands.js'
import { AIR_DB_PER_METRE, distanceGain } from '../src/acoustics/distance.js'
import { SILENCE_DB } from '../src/output/output.js'
import type { Audio } from './state/audio.js'
import { UNHEARD } from './state/voices.js'

/** Gives every voice its level: its volume and its group's, its fade, distance and air, and what geometry was last found to do. */
export function loudnessSystem(audio: Audio): void {
  for (let i = 0, count = setLevels(audio); i < count; i++) reportBadField(audio, audio.voices.aside[i])
}

/** Returns how many voices it has put aside for a bad field. */
function setLevels({ voices, link: { idMask }, components: { Voice, Group, Arrival } }: Audio): number {
  const { rows, count, aside, state: { ear, faded, openDb, geometryDb } } = voices
  const { volumeDb, group, minDistance, maxDistance, rolloff, rate } = Voice
  const { directLength, levelDb, rate: finalRate } = Arrival
  const groupDb = Group.volumeDb
  const airDb = AIR_DB_PER_METRE[1]
  let setAside = 0

  for (let i = 0; i < count; i++) {
    const row = rows[i]
    const min = minDistance[row], max = maxDistance[row], speed = rate[row]
    const volume = volumeDb[row] + groupDb[group[row] & idMask]
    const distance = directLength[row]
    if (volume <= 2 * MAX_VOLUME_DB && min > 0 && max > min && speed >= 0 && speed <= MAX_RATE) {
      finalRate[row] = speed
      if (distance < max && ear[row] !== UNHEARD) {
        // A voice from nowhere has a distance of 0.
        const gain = distanceGain(distance, min, max, rolloff[row]) * (1 - faded[row])
        const db = volume + 2 * energyToDb(gain) - airDb * distance
        openDb[row] = Math.max(db, SILENCE_DB)
        levelDb[row] = Math.max(db + geometryDb[row], SILENCE_DB)
        continue
      }
    } else aside[setAside++] = row
    openDb[row] = levelDb[row] = SILENCE_DB
  }
  return setAside
}

function reportBadField({ voices, link, queue, components: { Voice, Group } }: Audio, row: number): void {
  if (voices.state.reported[row]) return
  voices.state.reported[row] = 1
  const min = Voice.minDistance[row], max = Voice.maxDistance[row], rate = Voice.rate[row], volumeDb = Voice.volumeDb[row]
  const groupDb = Group.volumeDb[Voice.group[row] & link.idMask]
  const problem = !(min > 0 && max > min) ? `minDistance (${min}) must be above 0 and below maxDistance (${max})`
    : !(rate >= 0 && rate <= MAX_RATE) ? `rate (${rate}) must be from 0 to ${MAX_RATE}`
    : `volumeDb (${volumeDb}) and that of its group (${groupDb}) must be at most ${MAX_VOLUME_DB}`
  queue.fault(`entity ${voices.names[row]}: its voice is silent, as ${problem}`, voices.names[row])
}
