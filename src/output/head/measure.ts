// Measures the browser's own HRTF: one offline render plays a click through a panner in each direction, in turn.
import { createSpectrum, FFT_SIZE, forwardFft, placeOfBin } from '../mixer/fft.js'
import { type EarResponse, nextTask } from './fit.js'

/** The rate at which browsers store their responses. Any other would make them resample the whole set. */
const RATE = 44100
const BIN_HZ = RATE / FFT_SIZE
/** Higher up, the measurements hold little but noise, which levelling would raise. */
const LAST_BIN = Math.round(15000 / BIN_HZ)
/** All to the left. The head is taken as symmetric, so the right ear stands for the left in the mirrored direction. */
const DIRECTIONS = 64
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))
/** Long enough for a panner's latency and its whole response. */
const TURN = 3 * FFT_SIZE
/** A panner takes about a millisecond to make. */
const DIRECTIONS_PER_TASK = 4
const TRIES = 4
/**
 * Chromium may never finish a render that starts just after its first HRTF panner, which sets the responses loading.
 * Waiting avoids the race. If it is lost all the same, later renders stall too, so an overdue one is not tried again.
 */
const LOAD_MS = 300
const OVERDUE_MS = 15_000

/** The spiral winds round the axis through the ears, so each ring of equal delay is sampled alike. */
function directionAt(index: number): [number, number, number] {
  const x = -(index + 0.5) / DIRECTIONS
  const radius = Math.sqrt(1 - x * x)
  return [x, radius * Math.cos(index * GOLDEN_ANGLE), radius * Math.sin(index * GOLDEN_ANGLE)]
}

/** A browser may play silence until its responses have loaded, and drop them when no panner is left. So `panners` keeps ours. */
async function renderClicks(panners: PannerNode[] = []): Promise<AudioBuffer> {
  const context = new OfflineAudioContext(2, DIRECTIONS * TURN, RATE)
  const buffer = context.createBuffer(1, FFT_SIZE, RATE)
  buffer.getChannelData(0)[0] = 1
  for (let index = 0; index < DIRECTIONS; index++) {
    if (index % DIRECTIONS_PER_TASK === 0) await nextTask()
    const [positionX, positionY, positionZ] = directionAt(index)
    const panner = new PannerNode(context, { panningModel: 'HRTF', positionX, positionY, positionZ })
    panners.push(panner)
    const click = new AudioBufferSourceNode(context, { buffer })
    click.connect(panner).connect(context.destination)
    click.start((index * TURN) / RATE)
  }
  await new Promise((resolve) => setTimeout(resolve, LOAD_MS))
  const rendered = await new Promise<AudioBuffer>((resolve, reject) => {
    const overdue = setTimeout(() => reject(new Error('its offline render did not finish')), OVERDUE_MS)
    context.startRendering().then(resolve, reject).finally(() => clearTimeout(overdue))
  })
  if (rendered.getChannelData(0).subarray(0, TURN).some((sample) => sample !== 0)) return rendered
  if (panners.length === TRIES * DIRECTIONS) throw new Error('its panner is silent')
  return renderClicks(panners)
}

/** Folding the response onto one transform's length leaves its spectrum at the bins as it was. */
function spectrumOf(response: Float32Array): { gains: number[]; phases: number[] } {
  const spectrum = createSpectrum()
  const { re, im } = spectrum
  for (let i = 0; i < TURN; i++) re[i % FFT_SIZE] += response[i]
  forwardFft(spectrum)
  const places = Array.from({ length: LAST_BIN + 1 }, (_, bin) => placeOfBin(bin))
  const gains = places.map((at) => Math.hypot(re[at], im[at]))
  return { gains, phases: places.map((at) => Math.atan2(im[at], re[at])) }
}

/** Bin 0 has no phase, and counts as the next. Those past the last count as the last. */
function valueAt(values: number[], hz: number): number {
  const bin = Math.min(LAST_BIN, Math.max(1, hz / BIN_HZ))
  const below = Math.floor(bin)
  return values[below] + (bin - below) * (values[Math.ceil(bin)] - values[below])
}

/** The left ear in `DIRECTIONS` directions and their mirror images. Rejects with the bare cause. */
export async function measureHead(): Promise<EarResponse[]> {
  const rendered = await renderClicks()
  const ears: EarResponse[] = []
  for (let index = 0; index < DIRECTIONS; index++) {
    if (index % DIRECTIONS_PER_TASK === 0) await nextTask()
    const [near, far] = [0, 1].map((ear) => spectrumOf(rendered.getChannelData(ear).subarray(index * TURN)))
    // Only the lag between the ears can be heard. Splitting it evenly keeps neighbouring directions in phase.
    let lag = 0
    const halfLags = near.phases.map((phase, bin) => {
      if (bin === 0) return 0
      const step = phase - far.phases[bin] - lag
      lag += step - 2 * Math.PI * Math.round(step / (2 * Math.PI))
      return lag / (4 * Math.PI * bin * BIN_HZ)
    })
    const [x, y, z] = directionAt(index)
    ears.push(
      { x, y, z, gainAt: (hz) => valueAt(near.gains, hz), delayAt: (hz) => -valueAt(halfLags, hz) },
      { x: -x, y, z, gainAt: (hz) => valueAt(far.gains, hz), delayAt: (hz) => valueAt(halfLags, hz) },
    )
  }
  return ears
}
