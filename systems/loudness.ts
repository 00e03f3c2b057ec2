import { MAX_RATE, MAX_VOLUME_DB } from '../components/voice.js'
import { energyToDb } from '../src/acoustics/bands.js'
import { AIR_DB_PER_METRE, distanceDb } from '../src/acoustics/distance.js'
import { SILENCE_DB } from '../src/output/output.js'
import type { Audio } from './state/audio.js'
import { Status, UNHEARD, UNPLACED } from './state/voices.js'

/** Gives every voice its level: its volume and its group's, its fade, distance and air, and what geometry was last found to do. */
export function loudnessSystem(audio: Audio): void {
  const { voices, link: { idMask }, components: { Voice, Group, Arrival } } = audio
  const { rows, count } = voices
  const { status, ear, faded, openDb, geometryDb } = voices.state
  const { volumeDb, group, minDistance, maxDistance, rolloff, rate } = Voice
  const { directLength, levelDb, rate: finalRate } = Arrival
  const groupDb = Group.volumeDb
  const airDb = AIR_DB_PER_METRE[1]

  for (let i = 0; i < count; i++) {
    const row = rows[i]
    if (status[row] === Status.Ended) continue
    const min = minDistance[row], max = maxDistance[row], speed = rate[row]
    let db = volumeDb[row] + groupDb[group[row] & idMask]
    if (!(db <= 2 * MAX_VOLUME_DB && min > 0 && max > min && speed >= 0 && speed <= MAX_RATE)) {
      reportBadField(audio, row)
      db = SILENCE_DB
    } else {
      finalRate[row] = speed
      if (faded[row] > 0) db += 2 * energyToDb(1 - faded[row])
      if (ear[row] === UNHEARD) db = SILENCE_DB
      else if (ear[row] !== UNPLACED) {
        const distance = directLength[row]
        db = distance < max ? db + distanceDb(distance, min, max, rolloff[row]) - airDb * distance : SILENCE_DB
      }
    }
    openDb[row] = db > SILENCE_DB ? db : SILENCE_DB
    db += geometryDb[row]
    levelDb[row] = db > SILENCE_DB ? db : SILENCE_DB
  }
}

function reportBadField({ voices, link, queue, components: { Voice, Group } }: Audio, row: number): void {
  if (voices.state.reported[row]) return
  voices.state.reported[row] = 1
  const min = Voice.minDistance[row], max = Voice.maxDistance[row], rate = Voice.rate[row], volumeDb = Voice.volumeDb[row]
  const problem = !(min > 0 && max > min) ? `minDistance (${min}) must be above 0 and below maxDistance (${max})`
    : !(rate >= 0 && rate <= MAX_RATE) ? `rate (${rate}) must be from 0 to ${MAX_RATE}`
    : `volumeDb (${volumeDb}) and that of its group (${Group.volumeDb[Voice.group[row] & link.idMask]}) must be at most ${MAX_VOLUME_DB}`
  queue.fault(`entity ${voices.names[row]}: its voice is silent, as ${problem}`, voices.names[row])
}
