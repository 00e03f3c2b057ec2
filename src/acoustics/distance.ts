import { dbToEnergy, dbToGain, energyToDb } from '../core/units.js'
import type { Bands } from './bands.js'

/** The share of the span from `minDistance` to `maxDistance` over which a voice eases to silence. */
const EASE_SHARE = 0.2

/** Where the designer's curve ends, at `maxDistance`. */
const CURVE_FLOOR_DB = -50

/** What air absorbs at 20 °C and 70% humidity (ISO 9613-2): in the mid band, which every voice's level needs, and in all three. */
const MID_AIR_DB_PER_METRE = 0.005
export const AIR_DB_PER_METRE: Readonly<Bands> = [0.0011, MID_AIR_DB_PER_METRE, 0.0229]

/**
 * The amplitude that distance leaves, short of `max`. With a `rolloff` of 0 it halves with each doubling beyond `min`, and
 * eases to silence at `max`. Otherwise it is the designer's curve: −50 dB times the share of the way, to the power `rolloff`.
 */
export function distanceGain(distance: number, min: number, max: number, rolloff: number): number {
  return rolloff > 0 ? dbToGain(curveDb(distance, min, max, rolloff)) : naturalGain(distance, min, max)
}

/** The power is taken by way of decibels, whose tables cost a fraction of `**`. */
const curveDb = (distance: number, min: number, max: number, rolloff: number): number =>
  (distance > min && max < Infinity ? CURVE_FLOOR_DB * dbToEnergy(rolloff * energyToDb((distance - min) / (max - min))) : 0)

const naturalGain = (distance: number, min: number, max: number): number =>
  (distance > min ? min / distance : 1) * easeToSilence(distance, min, max)

/** An amplitude that is 1 for most of the way from `min` to `max`, and then eases to 0. */
export function easeToSilence(distance: number, min: number, max: number): number {
  const ease = EASE_SHARE * (max - min)
  if (max - distance >= ease) return 1
  const left = (max - distance) / ease
  return left * (2 - left)
}

/** The change of the mid band over a straight distance in open air. `-Infinity` from `max` on. */
export function distanceDb(distance: number, min: number, max: number, rolloff: number): number {
  if (!(distance < max)) return -Infinity
  const db = rolloff > 0 ? curveDb(distance, min, max, rolloff) : 2 * energyToDb(naturalGain(distance, min, max))
  return db - MID_AIR_DB_PER_METRE * distance
}

/** Ranks routes before the model has heard them: lower is stronger. Each has paid for a bend, so length and portals decide. */
export const weakness = (length: number, lossDb: number): number => 2 * energyToDb(length) + lossDb

/** Even a voice with no size surrounds a head that it passes through. */
const HEAD_RADIUS = 0.1

/** How wide a voice of this size sounds: 1 at its centre, a half at its edge, and towards 0 with distance. */
export function sizeSpread(size: number, distance: number): number {
  const radius = size > 2 * HEAD_RADIUS ? size / 2 : HEAD_RADIUS
  return (radius * radius) / (radius * radius + distance * distance)
}
