// Wind, fire and water.
import { bubble } from '../../common/fountain.js'
import { addFiltered, addNoise, type Recipe, resonator, strike, TURN, whiteNoise } from '../../common/synth.js'
import { hiss } from './knocks.js'

/** Bands of noise that swell in turn. The narrower they are, the more it whistles. */
const wind = (bandsHz: number[], q: number): Recipe => ({
  seconds: 5,
  loop: true,
  write(loop, random) {
    addNoise(loop, random, 3000, 0.2 / q)
    bandsHz.forEach((hz, n) => {
      const gust = (time: number): number => (1.3 + Math.sin((TURN * time) / 5 + 1.3 * n)) * Math.sqrt(200 / hz)
      addFiltered(loop, whiteNoise(loop, random), resonator(hz, q), gust)
    })
  },
})

export const WIND = wind([140, 310, 520, 880, 1600], 3)
export const DRAUGHT = wind([660, 990, 1480], 22)

export const FLAME: Recipe = {
  seconds: 3,
  loop: true,
  write(loop, random) {
    addNoise(loop, random, 160, 2.2)
    addNoise(loop, random, 4000, 0.04)
    for (let spark = 0; spark < 36; spark++) hiss(loop, random, 3 * random(), 0.025, 1200 + 4000 * random(), 1.6 * random() ** 2)
  },
}

/** Shallow water over stones: finer bubbles than a fountain's, in slow swells. */
export const STREAM: Recipe = {
  seconds: 6,
  loop: true,
  write(loop, random) {
    for (const [n, hz] of [380, 900, 2600].entries()) {
      addFiltered(loop, whiteNoise(loop, random), resonator(hz, 1), (time) =>
        (0.5 - 0.13 * n) * (1 + 0.4 * Math.sin((TURN * time) / 3 + 2 * n)))
    }
    for (let n = 0; n < 800; n++) bubble(loop, 6 * random(), 400 * 7 ** random(), 0.35 * random() ** 3)
  },
}

export const SPLASH: Recipe = {
  seconds: 0.5,
  write(clip, random) {
    hiss(clip, random, 0, 0.16, 600, 2, 0.008)
    hiss(clip, random, 0.02, 0.4, 2800, 0.8, 0.03)
    for (let n = 0; n < 25; n++) bubble(clip, 0.02 + 0.33 * random() ** 2, 350 * 8 ** random(), 0.4 * random())
  },
}

export const DRIP: Recipe = {
  seconds: 0.3,
  write(clip, random) {
    const hz = 700 + 700 * random()
    strike(clip, 0, 0.16, (time) => Math.sin(TURN * hz * time * (1 + 4 * time)))
    hiss(clip, random, 0, 0.03, 5000, 0.6)
  },
}
