// Sounds made from arithmetic, and wrapped as files that Howler can load.
import type { SoundSource } from 'bitecs-earshot'
import { type Random, seededRandom } from './random.js'

export const RATE = 44_100
export const TURN = 2 * Math.PI

/** Every loop is brought to this root mean square, about −15 dB, and every one-shot to this peak. */
const LOOP_LOUDNESS = 0.18, SHOT_PEAK = 0.8

export type Wave = (time: number) => number

export interface Recipe {
  seconds: number
  loop?: boolean
  write(clip: Float32Array, random: Random): void
}

/** Adds a note or a knock. What runs past the end of a loop comes in at its start, so there is no seam. */
export function strike(clip: Float32Array, at: number, seconds: number, wave: Wave, attackSeconds = 0.002): void {
  const first = Math.round(at * RATE)
  for (let i = 0; i < seconds * RATE; i++) {
    const time = i / RATE, left = 1 - time / seconds
    clip[(first + i) % clip.length] += wave(time) * Math.min(1, time / attackSeconds) * left * left * left
  }
}

/** Adds a wave from end to end. In a loop it must fit a whole number of times. */
export function sustain(clip: Float32Array, wave: Wave): void {
  for (let i = 0; i < clip.length; i++) clip[i] += wave(i / RATE)
}

/** Adds `source` to a loop through a filter. The first lap only brings the filter to where the second will end. */
export function addFiltered(loop: Float32Array, source: Float32Array, filter: (sample: number) => number, gain: Wave): void {
  source.forEach((sample) => filter(sample))
  for (let i = 0; i < loop.length; i++) loop[i] += gain(i / RATE) * filter(source[i])
}

export const whiteNoise = (like: Float32Array, random: Random): Float32Array => like.map(() => 2 * random() - 1)

/** Noise that falls off above `cornerHz`. */
export function addNoise(loop: Float32Array, random: Random, cornerHz: number, gain: number): void {
  const follow = 1 - Math.exp((-TURN * cornerHz) / RATE)
  let value = 0
  addFiltered(loop, whiteNoise(loop, random), (sample) => (value += follow * (sample - value)), () => gain)
}

/** A band-pass filter with a gain of 1 at `hz`. Feed it samples in order. */
export function resonator(hz: number, q: number): (sample: number) => number {
  const alpha = Math.sin((TURN * hz) / RATE) / (2 * q), cosine = Math.cos((TURN * hz) / RATE)
  let in1 = 0, in2 = 0, out1 = 0, out2 = 0
  return (sample) => {
    const out = (alpha * (sample - in2) + 2 * cosine * out1 - (1 - alpha) * out2) / (1 + alpha)
    in2 = in1
    in1 = sample
    out2 = out1
    return (out1 = out)
  }
}

/** Each `take` of a recipe is a little different, and the same in every run. */
export function synthesise({ seconds, loop, write }: Recipe, take = 0): Float32Array {
  const clip = new Float32Array(Math.round(seconds * RATE))
  write(clip, seededRandom(1 + 7919 * take))
  if (loop) {
    const gain = LOOP_LOUDNESS / Math.sqrt(clip.reduce((sum, sample) => sum + sample * sample, 0) / clip.length)
    return clip.map((sample) => Math.tanh(gain * sample))
  }
  const gain = SHOT_PEAK / clip.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0)
  return clip.map((sample) => gain * sample)
}

/** A mono, 16-bit WAV file. */
function wavOf(samples: Float32Array): Blob {
  const data = new Int16Array(samples.map((sample) => 32_767 * sample))
  const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16)]
  return new Blob(['RIFF', Uint32Array.of(36 + data.byteLength), 'WAVEfmt ', ...format, 'data', Uint32Array.of(data.byteLength), data])
}

/** What `loadSound` takes. The headless output reads only the name and the duration, so the samples are made when `src` is read. */
export function soundSource(name: string, recipe: Recipe, take = 0): SoundSource {
  let address: string | undefined
  return {
    name,
    duration: recipe.seconds,
    // A blob's address has no ending, so Howler must be told the format.
    format: 'wav',
    get src() {
      return (address ??= URL.createObjectURL(wavOf(synthesise(recipe, take))))
    },
  }
}
