// What one line of the network loses in a pass: a gain, and a shelf on each side of 1 kHz.
import { BAND_HZ } from '../../../acoustics/bands.js'
import { createShelf, type Shelf, shelfDepth, shelfPower, tuneShelf, warp } from '../shelf.js'

/** A shelf of infinite depth would make a step of `at`. This power of it keeps the depth within reason. */
const STEEPEST = 0.75
const DESIGN_ROUNDS = 3

export interface Damping {
  lower: Shelf
  upper: Shelf
  /** What the shelves do at 1 kHz, in amplitude. */
  midResponse: number
  /** Times the shelves, the whole loss. */
  gain: number
}

export const createDamping = (): Damping => ({ lower: createShelf(), upper: createShelf(), midResponse: 1, gain: 0 })

function depthFor(step: number, at: number): number {
  const most = at ** STEEPEST
  return shelfDepth(Math.max(1 / most, Math.min(most, step)), at)
}

/** `low`, `mid` and `high` are the amplitudes that a pass leaves at 250 Hz, 1 kHz and `highHz`. */
export function designDamping(damping: Damping, low: number, mid: number, high: number, highHz: number, sampleRate: number): void {
  const lowAt = warp(BAND_HZ[0], sampleRate), midAt = warp(BAND_HZ[1], sampleRate), highAt = warp(highHz, sampleRate)
  const lowerCentre = Math.sqrt(lowAt * midAt), upperCentre = Math.sqrt(midAt * highAt)
  let lowerDepth = 1, upperDepth = 1
  const lower = (at: number): number => Math.sqrt(shelfPower(lowerDepth, (at / lowerCentre) ** 4))
  const upper = (at: number): number => Math.sqrt(shelfPower(upperDepth, (at / upperCentre) ** 4))
  // Each shelf leans a little on the other's step.
  for (let round = 0; round < DESIGN_ROUNDS; round++) {
    lowerDepth = depthFor((mid / low) * (upper(lowAt) / upper(midAt)), (midAt / lowAt) ** 2)
    upperDepth = depthFor((high / mid) * (lower(midAt) / lower(highAt)), (highAt / midAt) ** 2)
  }
  tuneShelf(damping.lower, lowerDepth, lowerCentre)
  tuneShelf(damping.upper, upperDepth, upperCentre)
  damping.midResponse = lower(midAt) * upper(midAt)
  // The shelves overshoot beside their bands. No frequency may ring much longer than the longest of the three.
  let peak = Math.max(1, lowerDepth * upperDepth)
  for (let at = midAt / 2; at < highAt; at *= Math.SQRT2) peak = Math.max(peak, lower(at) * upper(at))
  damping.gain = Math.min(mid / damping.midResponse, Math.max(low, mid, high) ** 0.5 / peak)
}
