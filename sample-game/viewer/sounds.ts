// Looping sounds made from arithmetic. Each has both bass and treble, so that muffling is easy to hear.
import { FOUNTAIN } from '../common/fountain.js'
import type { Random } from '../common/random.js'
import { addNoise, type Recipe, strike, TURN } from '../common/synth.js'

const SECONDS = 4

function engine(loop: Float32Array, random: Random): void {
  addNoise(loop, random, 300, 1.2)
  addNoise(loop, random, 6000, 0.12)
  for (let stroke = 0; stroke < 8 * SECONDS; stroke++) {
    const force = stroke % 4 ? 0.55 : 0.9
    strike(loop, stroke / 8, 0.2, (time) => (force / 2) * [110, 220, 333].reduce((sum, hz) => sum + Math.sin(TURN * hz * time), 0))
    strike(loop, (stroke + 0.5) / 8, 0.07, (time) => force * (2 * random() - 1 + 0.4 * Math.sin(TURN * 2300 * time)))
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

export const RECIPES = {
  Engine: { seconds: SECONDS, loop: true, write: engine },
  Fountain: FOUNTAIN,
  Music: { seconds: SECONDS, loop: true, write: music },
} satisfies Record<string, Recipe>

export type SoundName = keyof typeof RECIPES

export const SOUND_NAMES = Object.keys(RECIPES) as SoundName[]
