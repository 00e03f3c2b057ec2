// Looping sounds made from arithmetic. Each has both bass and treble, so that muffling is easy to hear.
import type { SoundSource } from 'bitecs-earshot'
import { seededRandom } from './random.js'

const RATE = 44_100
const SECONDS = 4
const LENGTH = RATE * SECONDS
const TURN = 2 * Math.PI

/** Every loop is brought to this root mean square, about −15 dB. */
const LOUDNESS = 0.18

type Random = () => number

/** Adds a note or a knock. What runs past the end of the loop comes in at its start, so there is no seam. */
function strike(loop: Float32Array, at: number, seconds: number, wave: (time: number) => number): void {
  const first = Math.round(at * RATE)
  for (let i = 0; i < seconds * RATE; i++) {
    const time = i / RATE
    loop[(first + i) % LENGTH] += wave(time) * Math.min(1, time / 0.002) * (1 - time / seconds) ** 3
  }
}

/** Noise that falls off above `cornerHz`. The first lap only brings the filter to where the second will end. */
function addNoise(loop: Float32Array, random: Random, cornerHz: number, gain: number): void {
  const white = loop.map(() => 2 * random() - 1)
  const follow = 1 - Math.exp((-TURN * cornerHz) / RATE)
  for (let i = -LENGTH, value = 0; i < LENGTH; i++) {
    value += follow * (white.at(i)! - value)
    if (i >= 0) loop[i] += gain * value
  }
}

function engine(loop: Float32Array, random: Random): void {
  addNoise(loop, random, 300, 1.2)
  addNoise(loop, random, 6000, 0.12)
  for (let stroke = 0; stroke < 8 * SECONDS; stroke++) {
    const force = stroke % 4 ? 0.55 : 0.9
    strike(loop, stroke / 8, 0.2, (time) => (force / 2) * [110, 220, 333].reduce((sum, hz) => sum + Math.sin(TURN * hz * time), 0))
    strike(loop, (stroke + 0.5) / 8, 0.07, (time) => force * (2 * random() - 1 + 0.4 * Math.sin(TURN * 2300 * time)))
  }
}

function fountain(loop: Float32Array, random: Random): void {
  addNoise(loop, random, 500, 0.7)
  addNoise(loop, random, 5000, 0.2)
  for (let bubble = 0; bubble < 90 * SECONDS; bubble++) {
    const hz = 250 * 14 ** random(), size = 0.5 * random() ** 2
    strike(loop, random() * SECONDS, 0.03 + 30 / hz, (time) => size * Math.sin(TURN * hz * time * (1 + 5 * time)))
  }
}

function music(loop: Float32Array, random: Random): void {
  const pluck = (semitones: number) => (time: number): number => {
    let sum = 0
    for (let n = 1; n <= 12; n++) sum += (Math.sin(TURN * n * 220 * 2 ** (semitones / 12) * time) * Math.exp(-n * time)) / n
    return 0.4 * sum
  }
  const tune = [0, 7, 12, 15, 14, 12, 7, 10, -4, 3, 8, 12, -2, 5, 10, 14]
  tune.forEach((semitones, beat) => {
    const at = (beat * SECONDS) / tune.length
    strike(loop, at, 0.7, pluck(semitones))
    if (beat % 4 === 0) strike(loop, at, 1.2, pluck(tune[beat < 8 ? 0 : beat] - 12))
    strike(loop, at, beat % 2 ? 0.12 : 0.05, () => 0.5 * (2 * random() - 1))
  })
}

const RECIPES = { Engine: engine, Fountain: fountain, Music: music }

export type SoundName = keyof typeof RECIPES

export const SOUND_NAMES = Object.keys(RECIPES) as SoundName[]

export function synthesise(name: SoundName): Float32Array {
  const loop = new Float32Array(LENGTH)
  RECIPES[name](loop, seededRandom(1))
  const gain = LOUDNESS / Math.sqrt(loop.reduce((sum, sample) => sum + sample * sample, 0) / LENGTH)
  return loop.map((sample) => Math.tanh(gain * sample))
}

/** A mono, 16-bit WAV file. */
function wavOf(samples: Float32Array): Blob {
  const data = Int16Array.from(samples, (sample) => 32_767 * sample)
  const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16)]
  return new Blob(['RIFF', Uint32Array.of(36 + data.byteLength), 'WAVEfmt ', ...format, 'data', Uint32Array.of(data.byteLength), data])
}

/** What `loadSound` takes. A blob's address has no ending, so Howler must be told the format. */
export function soundSource(name: SoundName): SoundSource {
  return { name, src: URL.createObjectURL(wavOf(synthesise(name))), format: 'wav', duration: SECONDS }
}
