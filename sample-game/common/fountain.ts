import { addNoise, RATE, type Recipe, strike, TURN } from './synth.js'

/** It rises in pitch as it bursts. */
export function bubble(clip: Float32Array, at: number, hz: number, size: number): void {
  strike(clip, at, 0.03 + 30 / hz, (time) => size * Math.sin(TURN * hz * time * (1 + 5 * time)))
}

/** Falling water: a rush, and many small bubbles. */
export const FOUNTAIN: Recipe = {
  seconds: 4,
  loop: true,
  write(loop, random) {
    const seconds = loop.length / RATE
    addNoise(loop, random, 500, 0.7)
    addNoise(loop, random, 5000, 0.2)
    for (let n = 0; n < 90 * seconds; n++) {
      const hz = 250 * 14 ** random(), size = 0.5 * random() ** 2
      bubble(loop, random() * seconds, hz, size)
    }
  },
}
