// Voices go to the direction grid, the grid to third-order ambisonics, and that through the head filters to two ears.
//
// The head is symmetric, so each channel needs one filter: channels that a left-right mirror leaves alone sum to the
// centre signal, and those that it negates sum to the side. Two channels share each transform as its real and
// imaginary parts, since the real part of (a + ib) ∗ (f − ig) is a ∗ f + b ∗ g.
import { AMBISONIC_CHANNELS, isSideChannel } from './ambisonics.js'
import { BLOCK, Control } from './controls.js'
import { encodeGrid, GRID_BUSES, panToGrid } from './direction-grid.js'
import { createSpectrum, FFT_SIZE, forwardFft, inverseFft, type Spectrum } from './fft.js'
import { type Layout, toLeftAndRight } from './layout.js'
import { addSend, Bus } from './sends.js'

/** The correlation of a voice through the head filters with itself in the centre bus: ahead, and less at the side. */
const LIKENESS_AHEAD = 0.95
const LIKENESS_LOST_ASIDE = 0.4

/** A voice this nearly a point is played as one, which spares its send to the centre. */
const AS_A_POINT = 0.97

/** The centre or the side: the channels that make it, and two blocks of result for overlap-add. */
interface Half {
  bus: number
  pairs: { first: number; second: number; filter: Spectrum }[]
  result: Float64Array
}

function createHalf(bus: number, headFilters: Float64Array[]): Half {
  const channels = [...headFilters.keys()].filter((channel) => isSideChannel(channel) === (bus === Bus.side))
  // The filters are the left ear's, which hears (centre − side) / √2.
  const scale = (bus === Bus.side ? -Math.SQRT2 : Math.SQRT2) / FFT_SIZE
  const pairs = Array.from({ length: channels.length / 2 }, (_, pair) => {
    const [first, second] = channels.slice(2 * pair)
    const filter = createSpectrum()
    filter.re.set(headFilters[first].map((tap) => tap * scale))
    filter.im.set(headFilters[second].map((tap) => -tap * scale))
    forwardFft(filter)
    return { first, second, filter }
  })
  return { bus, pairs, result: new Float64Array(FFT_SIZE) }
}

const packed = createSpectrum()
const sum = createSpectrum()

function convolve({ pairs, result }: Half, field: Float64Array[]): void {
  const { re, im } = packed
  const sumRe = sum.re.fill(0)
  const sumIm = sum.im.fill(0)
  for (const { first, second, filter } of pairs) {
    re.fill(0, BLOCK).set(field[first])
    im.fill(0, BLOCK).set(field[second])
    forwardFft(packed)
    const { re: filterRe, im: filterIm } = filter
    for (let bin = 0; bin < FFT_SIZE; bin++) {
      const binRe = re[bin], binIm = im[bin], gainRe = filterRe[bin], gainIm = filterIm[bin]
      sumRe[bin] += binRe * gainRe - binIm * gainIm
      sumIm[bin] += binRe * gainIm + binIm * gainRe
    }
  }
  inverseFft(sum)
  for (let i = 0; i < FFT_SIZE; i++) result[i] += sumRe[i]
}

/** `headFilters` holds up to `BLOCK` taps for each ambisonic channel. */
export function binauralLayout(headFilters: Float64Array[]): Layout {
  const field = Array.from({ length: AMBISONIC_CHANNELS }, () => new Float64Array(BLOCK))
  const halves = [createHalf(Bus.centre, headFilters), createHalf(Bus.side, headFilters)]
  // The centre and side buses bypass the head. They wait as long as it does, or a spread voice would be comb-filtered.
  const delay = headFilters[0].indexOf(Math.max(...headFilters[0]))
  return {
    buses: GRID_BUSES,
    pan(controls, gain, sends) {
      const x = controls[Control.x], y = controls[Control.y], z = controls[Control.z]
      // A direction that is ramping through the head is short, and counts as spread.
      const point = Math.min(1, (Math.sqrt(x * x + y * y + z * z) * (1 - controls[Control.spread])) / AS_A_POINT)
      const round = 1 - point
      const likeness = LIKENESS_AHEAD - LIKENESS_LOST_ASIDE * x * x
      const scale = gain / Math.sqrt(point * point + round * round + 2 * likeness * point * round)
      if (point > 0) panToGrid(controls, scale * point, sends)
      addSend(sends, Bus.centre, scale * round)
    },
    decode(buses, output) {
      const sounding = encodeGrid(buses, field)
      for (const half of halves) {
        const result = half.result.copyWithin(0, BLOCK).fill(0, BLOCK)
        if (sounding) convolve(half, field)
        const direct = buses.samples[half.bus]
        for (let i = 0; i < BLOCK; i++) result[i + delay] += direct[i]
      }
      toLeftAndRight(halves[0].result, halves[1].result, output)
    },
  }
}
