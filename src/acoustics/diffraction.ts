import { BAND_HZ, type Bands, SPEED_OF_SOUND } from './bands.js'

/** Indoors, reflections fill a deep shadow, so the loss round a corner stops at these. */
export const DIFFRACTION_LIMIT_DB: Readonly<Bands> = [10, 16, 24]

/** The loss behind a screen whose edge adds `detour` metres to the way (Kurze and Anderson). */
export function screenLossDb(detour: number, band: number): number {
  const fresnelNumber = (2 * detour * BAND_HZ[band]) / SPEED_OF_SOUND
  const x = Math.sqrt(2 * Math.PI * fresnelNumber)
  return x > 1e-6 ? 5 + 20 * Math.log10(x / Math.tanh(x)) : 5
}
