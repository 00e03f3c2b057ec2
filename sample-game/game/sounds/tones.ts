// The keys, the chimes and the music, all in D minor. Pitches are rounded so that a loop holds a whole number of waves.
import { type Recipe, strike, sustain, TURN } from '../../common/synth.js'
import { hiss } from './knocks.js'

const hzOf = (semitonesOverD3: number): number => 146.83 * 2 ** (semitonesOverD3 / 12)
const fitted = (hz: number, seconds: number): number => Math.round(hz * seconds) / seconds

function bell(clip: Float32Array, at: number, seconds: number, semitones: number, gain: number): void {
  for (const [n, ratio] of [1, 2, 3.01, 4.2, 5.43].entries()) {
    const turns = TURN * ratio * hzOf(semitones)
    strike(clip, at, seconds / (1 + 0.5 * n), (time) => (gain / (1 + n)) * Math.sin(turns * time))
  }
}

/**
 * A pure tone is hard to place, and a wall only makes it quieter. So a hum has partials in every band, and sparks whose
 * sharp starts tell the ears a direction. Each key has a note and a pulse of its own.
 */
export const hum = (semitones: number, pulses: number): Recipe => ({
  seconds: 4,
  loop: true,
  write(loop, random) {
    const hz = fitted(hzOf(semitones), 4)
    for (const n of [1, 2, 3, 4, 5, 6, 8, 12, 16]) {
      const phase = TURN * random(), beat = n % 3 ? 0.25 : 0.5
      sustain(loop, (time) => (Math.sin(TURN * n * hz * time + phase) * (1 + 0.4 * Math.sin(TURN * beat * time + phase))) / n ** 0.9)
    }
    loop.forEach((sample, i) => (loop[i] = sample * (1 + 0.4 * Math.cos((TURN * pulses * i) / loop.length))))
    for (let pulse = 0; pulse < pulses; pulse++) {
      const at = (4 * pulse) / pulses
      bell(loop, at, 0.7, semitones + [24, 31, 36, 31][pulse % 4], 0.7)
      hiss(loop, random, at, 0.25, 6000, 0.8)
    }
  },
})

/** Each stroke rings on under the next, so that there is always something to follow. */
export const BELL: Recipe = {
  seconds: 4,
  loop: true,
  write(loop, random) {
    for (const [stroke, semitones] of [12, 7, 15, 7].entries()) {
      bell(loop, stroke + 0.1, 3, semitones, 1)
      bell(loop, stroke + 0.1, 1, semitones + 24, 0.4)
      hiss(loop, random, stroke + 0.1, 0.1, 4000, 1.5)
    }
  },
}

const chime = (seconds: number, apart: number, notes: number[]): Recipe => ({
  seconds,
  write: (clip) => notes.forEach((note, n) => bell(clip, n * apart, seconds - n * apart, note, 1)),
})

export const TAKEN = chime(2, 0.09, [12, 19, 24, 27, 31])
export const WON = chime(4.5, 0.2, [0, 7, 12, 16, 19, 24, 28])
export const LOST = chime(4.5, 0.45, [1, -6, -12])

/** It keeps to the bass, and leaves the rest of the ear to the keys. */
export const DRONE: Recipe = {
  seconds: 8,
  loop: true,
  write(loop) {
    for (const [n, semitones] of [-12, -5, 0, 3].entries()) {
      const turns = TURN * fitted(hzOf(semitones), 8)
      sustain(loop, (time) => (Math.sin(turns * time) * (1.2 + Math.sin((TURN * time) / 8 + 1.7 * n))) / (1 + n))
    }
  },
}

/** A racing heart, under two notes a semitone apart. */
export const PURSUIT: Recipe = {
  seconds: 2,
  loop: true,
  write(loop) {
    for (let beat = 0; beat < 5; beat++) {
      for (const [late, gain] of [[0, 1], [0.14, 0.6]]) {
        strike(loop, 0.4 * beat + late, 0.28, (time) => gain * Math.sin(TURN * (95 - 90 * time) * time), 0.006)
      }
    }
    for (const hz of [12, 13, 31].map((note) => fitted(hzOf(note), 2))) {
      sustain(loop, (time) => 0.035 * Math.sin(TURN * hz * time + Math.sin(2 * TURN * hz * time)) * (1.3 + Math.sin(TURN * 10 * time)))
    }
  },
}
