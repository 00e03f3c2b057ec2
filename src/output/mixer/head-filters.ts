// Fits one filter for each ambisonic channel to a head, by magnitude least squares.
//
// Third order can follow the delay between the ears only in the bass, which is also where hearing uses it. Higher up,
// chasing it would cost treble, so each bin asks for the head's magnitudes with whatever phases the bin below came out
// with. The directions cover the sphere evenly, which makes each fit a plain projection onto the harmonics.
import { AMBISONIC_CHANNELS, encodeDirection, orderOf } from './ambisonics.js'
import { BLOCK } from './controls.js'
import { leftEarResponse } from './head-model.js'

const DIRECTIONS = 160
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))
/** Between these the delays are wound back to none, so that the treble is in phase with the centre bus. */
const TRUE_DELAY_HZ = 1100
const NO_DELAY_HZ = 2400
/** The filters start this much before the sound reaches the centre of the head. */
const LEAD_SECONDS = 0.0008
const BINS = BLOCK / 2

interface Fit {
  re: Float64Array
  im: Float64Array
}

const createFit = (): Fit => ({ re: new Float64Array(AMBISONIC_CHANNELS), im: new Float64Array(AMBISONIC_CHANNELS) })

const WEIGHTS = Array.from({ length: AMBISONIC_CHANNELS }, (_, channel) => 2 * orderOf(channel) + 1)

function dot(gains: number[], channels: Float64Array): number {
  let sum = 0
  for (let channel = 0; channel < AMBISONIC_CHANNELS; channel++) sum += gains[channel] * channels[channel]
  return sum
}

function fitBins(sampleRate: number): Fit[] {
  const directions = Array.from({ length: DIRECTIONS }, (_, i) => {
    // The spiral winds round the axis through the ears, so each ring of equal delay is sampled alike.
    const x = (2 * i + 1) / DIRECTIONS - 1
    const y = Math.sqrt(1 - x * x) * Math.cos(i * GOLDEN_ANGLE)
    const z = Math.sqrt(1 - x * x) * Math.sin(i * GOLDEN_ANGLE)
    return { gains: encodeDirection(x, y, z), ear: leftEarResponse(x, y, z) }
  })
  const binHz = sampleRate / BLOCK
  const fits: Fit[] = []
  for (let bin = 0; bin <= BINS; bin++) {
    const hz = bin * binHz
    const delayHz = Math.min(hz, (TRUE_DELAY_HZ * Math.max(0, NO_DELAY_HZ - hz)) / (NO_DELAY_HZ - TRUE_DELAY_HZ))
    const { re, im } = (fits[bin] = createFit())
    for (const { gains, ear } of directions) {
      const phase = hz - binHz < NO_DELAY_HZ
        ? -2 * Math.PI * delayHz * ear.delaySeconds
        : Math.atan2(dot(gains, fits[bin - 1].im), dot(gains, fits[bin - 1].re))
      const gain = ear.gainAt(hz)
      const wantedRe = gain * Math.cos(phase)
      const wantedIm = gain * Math.sin(phase)
      for (let channel = 0; channel < AMBISONIC_CHANNELS; channel++) {
        re[channel] += WEIGHTS[channel] * gains[channel] * wantedRe
        im[channel] += WEIGHTS[channel] * gains[channel] * wantedIm
      }
    }
    // Averaged over the sphere, each ear gets half the power at every frequency, as each speaker does in stereo.
    const power = WEIGHTS.reduce((sum, weight, channel) => sum + (re[channel] ** 2 + im[channel] ** 2) / weight, 0)
    for (let channel = 0; channel < AMBISONIC_CHANNELS; channel++) {
      re[channel] /= Math.sqrt(2 * power)
      im[channel] /= Math.sqrt(2 * power)
    }
  }
  return fits
}

/** The left ear's `BLOCK` taps for each ambisonic channel. */
export function createHeadFilters(sampleRate: number): Float64Array[] {
  const fits = fitBins(sampleRate)
  const lead = Math.min(BLOCK / 2, Math.round(LEAD_SECONDS * sampleRate))
  const filters = WEIGHTS.map(() => new Float64Array(BLOCK))
  for (let tap = 0; tap < BLOCK; tap++) {
    // Tapering the outer half of each side keeps the response smooth between the bins.
    const outwards = tap < lead ? (lead - tap) / lead : (tap - lead) / (BLOCK - lead)
    const taper = outwards < 0.5 ? 1 : Math.sin(Math.PI * outwards) ** 2
    for (let bin = 0; bin <= BINS; bin++) {
      const angle = (2 * Math.PI * bin * (tap - lead)) / BLOCK
      const share = (taper * (bin % BINS === 0 ? 1 : 2)) / BLOCK
      const cos = share * Math.cos(angle)
      const sin = share * Math.sin(angle)
      const { re, im } = fits[bin]
      for (let channel = 0; channel < AMBISONIC_CHANNELS; channel++) filters[channel][tap] += re[channel] * cos - im[channel] * sin
    }
  }
  return filters
}
