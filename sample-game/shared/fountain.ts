import { addNoise, RATE, type Recipe, strike, TURN } from './synth.js'

/** Falling water: a rush, and many small bubbles, each of which rises in pitch as it bursts. */
export const FOUNTAIN: Recipe = {
  seconds: 4,
  loop: true,
  write(loop, random) {
    const seconds = loop.length / RATE
    addNoise(loop, random, 500, 0.7)
    addNoise(loop, random, 5000, 0.2)
    for (let bubble = 0; bubble < 90 * seconds; bubble++) {
      const hz = 250 * 14 ** random(), size = 0.5 * random() ** 2
      strike(loop, random() * seconds, 0.03 + 30 / hz, (time) => size * Math.sin(TURN * hz * time * (1 + 5 * time)))
    }
  },
}
