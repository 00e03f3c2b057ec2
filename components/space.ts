import { floats } from './store.js'

/** What surrounds each listener. Only systems write it. */
export type SpaceStore = {
  /** Seconds for sound to fall 60 dB at 250 Hz, 1 kHz and 4 kHz, the air's part left out. Reverb zones count. 0 in the open. */
  decayLow: Float32Array
  decayMid: Float32Array
  decayHigh: Float32Array
  /** The mean distance that sound goes between two surfaces, in metres. */
  size: Float32Array
  /** The share of all directions that are open to the sky. */
  sky: Float32Array
}

export const createSpaceStore = (rows: number): SpaceStore => ({
  decayLow: floats(rows),
  decayMid: floats(rows),
  decayHigh: floats(rows),
  size: floats(rows),
  sky: floats(rows),
})
