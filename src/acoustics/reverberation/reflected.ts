// Reflected sound, as the energy transport or a sound map gives it for one voice and one listener.
import { type Point, pointAt } from '../../core/point.js'
import { addDb, energyToDb, SILENCE_DB } from '../../core/units.js'
import { BAND_COUNT, type Bands } from '../bands.js'
import { AIR_DB_PER_METRE, distanceGain, easeToSilence } from '../distance.js'

/** At its true level a bare room drowns a game's mix, so `reverb.levelDb` is this unless the game says otherwise. */
export const DEFAULT_REVERB_LEVEL_DB = -12

/** A large `minDistance` raises reflections to no more than this over the voice's own volume, before `reverb.levelDb`. */
const LOUDEST_DB = 18

export class Reflected {
  /** Against the same voice at one metre in open air. */
  readonly energy: Bands = pointAt(0, 0, 0)
  /** The part of that which has bounced only once. */
  readonly first: Bands = pointAt(0, 0, 0)
  /** Seconds in which the rest falls by 60 dB. */
  readonly decay: Bands = pointAt(0, 0, 0)
  /** The mean direction, from the listener, that the earliest of it comes from. The more it is spread, the shorter this is. */
  readonly toward: Point = pointAt(0, 0, 0)
  /** Its field has yet to come, so it is taken as none. */
  pending = false

  /** The level of the three bands' mean energy. */
  get overallDb(): number {
    const { energy } = this
    return Math.max(SILENCE_DB, energyToDb((energy[0] + energy[1] + energy[2]) / BAND_COUNT))
  }

  get isSilent(): boolean {
    return this.energy[0] + this.energy[1] + this.energy[2] === 0
  }

  dbOf(band: number): number {
    return Math.max(SILENCE_DB, energyToDb(this.energy[band]))
  }

  clear(): void {
    for (let i = 0; i < 3; i++) this.energy[i] = this.first[i] = this.decay[i] = this.toward[i] = 0
    this.pending = false
  }
}

/**
 * What to add to a reflected level `db`, which is against the voice at 1 m, to have it against the same voice in open air at `distance`.
 * Reflections grow with `min` as dry sound does, and ease to silence at `max`. A designer's curve lowers them where it is under
 * the natural one, and never raises them.
 */
export function reflectedLiftDb(db: number, distance: number, min: number, max: number, rolloff: number): number {
  let gain = distance > min ? distance : min
  if (rolloff > 0) gain = Math.min(gain, min / distanceGain(distance, min, max, rolloff)) * easeToSilence(distance, min, max)
  const tooLoudDb = min > 1 ? Math.max(0, 2 * energyToDb(min) + Math.min(0, db - LOUDEST_DB)) : 0
  return 2 * energyToDb(gain) + AIR_DB_PER_METRE[1] * distance - tooLoudDb
}

/** A reflected level against the same voice in open air at `distance`. */
export const liftedDb = (db: number, distance: number, range: { minDistance: number, maxDistance: number, rolloff: number }): number =>
  db + reflectedLiftDb(db, distance, range.minDistance, range.maxDistance, range.rolloff)

/**
 * What an `occlusionScale` above 1 takes off reflections: as much as makes the loss of the whole sound grow by that scale. Both levels
 * are against open air, and the dry one has been scaled already.
 */
export const exaggeratedDb = (scaledDryDb: number, reflectedDb: number, scale: number): number =>
  (scale - 1) * Math.min(0, addDb(scaledDryDb / scale, reflectedDb))
