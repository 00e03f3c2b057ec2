import { SPEED_OF_SOUND } from './bands.js'

/** Up to this share of the speed of sound the formula holds exactly. Faster speeds ease towards this much more. */
const EXACT_MACH = 0.5
const EXTRA_MACH = 0.25

function mach(speed: number): number {
  const share = Math.abs(speed) / SPEED_OF_SOUND
  return Math.sign(speed) * (share > EXACT_MACH ? EXACT_MACH + EXTRA_MACH * Math.tanh((share - EXACT_MACH) / EXTRA_MACH) : share)
}

/** The change of rate when each end closes on the other, along the sound's route, at these metres a second. */
export const dopplerRatio = (listenerSpeed: number, voiceSpeed: number): number => (1 + mach(listenerSpeed)) / (1 - mach(voiceSpeed))
