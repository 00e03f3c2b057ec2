import { SILENCE_DB } from '../output/output.js'
import { type Bands, energyToDb } from './bands.js'

/** What air absorbs at 20 °C and 70% humidity (ISO 9613-2). */
export const AIR_DB_PER_METRE: Readonly<Bands> = [0.0011, 0.005, 0.0229]

/** The share of the span from `minDistance` to `maxDistance` over which a voice eases to silence. */
const EASE_SHARE = 0.2

/** Where the designer's curve ends, at `maxDistance`. */
const CURVE_FLOOR_DB = -50

/**
 * What distance takes off. With a `rolloff` of 0 it is −6 dB for each doubling beyond `min`, eased to silence at `max`.
 * Otherwise it is the designer's curve, which falls to −50 dB at `max` as the distance to the power `rolloff`.
 */
export function distanceDb(distance: number, min: number, max: number, rolloff: number): number {
  if (distance >= max) return SILENCE_DB
  if (distance <= min) return 0
  if (rolloff > 0) return CURVE_FLOOR_DB * ((distance - min) / (max - min)) ** rolloff
  let gain = min / distance
  const ease = EASE_SHARE * (max - min)
  if (max - distance < ease) {
    const left = (max - distance) / ease
    gain *= left * (2 - left)
  }
  return 2 * energyToDb(gain)
}

/** Even a voice with no size surrounds a head that it passes through. */
const HEAD_RADIUS = 0.1

/** How wide a voice of this size sounds: 1 at its centre, a half at its edge, and towards 0 with distance. */
export function sizeSpread(size: number, distance: number): number {
  const radius = size > 2 * HEAD_RADIUS ? size / 2 : HEAD_RADIUS
  return (radius * radius) / (radius * radius + distance * distance)
}
