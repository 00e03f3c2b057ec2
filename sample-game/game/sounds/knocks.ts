// Footsteps, blows and scrapes. A struck thing is a few decaying modes, and a burst of noise for the grit between.
import type { Random } from '../../common/random.js'
import { addFiltered, RATE, type Recipe, resonator, strike, TURN, whiteNoise } from '../../common/synth.js'

interface Timbre {
  /** Hertz, and the seconds that the lowest of them rings. */
  modes: number[]
  seconds: number
  gritHz: number
}

export const TIMBRES = {
  stone: { modes: [95, 180, 410, 760], seconds: 0.11, gritHz: 3200 },
  wood: { modes: [128, 217, 345, 590, 1130], seconds: 0.24, gritHz: 1500 },
  metal: { modes: [233, 562, 941, 1493, 2317, 3571], seconds: 1.1, gritHz: 4800 },
} satisfies Record<string, Timbre>

export type Stuff = keyof typeof TIMBRES

export function hiss(clip: Float32Array, random: Random, at: number, seconds: number, hz: number, gain: number, attack = 0.002): void {
  const band = resonator(hz, 0.8)
  strike(clip, at, seconds, () => gain * band(2 * random() - 1), attack)
}

/** `hardness`, from 0 to 1, brings out the high modes and the grit. */
export function knock(clip: Float32Array, random: Random, stuff: Stuff, at: number, gain: number, hardness: number): void {
  const { modes, seconds, gritHz } = TIMBRES[stuff]
  modes.forEach((mode, n) => {
    const hz = mode * (0.93 + 0.14 * random()), size = gain * (0.6 + 0.4 * random()) * (0.4 + 0.5 * hardness) ** n
    strike(clip, at, seconds / (1 + 0.3 * n), (time) => size * Math.sin(TURN * hz * time), 0.006 - 0.005 * hardness)
  })
  hiss(clip, random, at, 0.07, gritHz * (0.8 + 0.4 * random()), 2.5 * gain * hardness)
}

export function jingle(clip: Float32Array, random: Random, at: number, seconds: number, links: number, gain: number): void {
  for (let link = 0; link < links; link++) {
    const hz = 2200 + 4000 * random(), size = gain * random()
    strike(clip, at + seconds * random(), 0.12, (time) => size * (Math.sin(TURN * hz * time) + Math.sin(TURN * 1.47 * hz * time)))
  }
}

export type Gait = 'crouch' | 'walk' | 'run' | 'jump' | 'land'

/** Each gait is the heel, the toe and the cloth in another balance. */
export const footstep = (gait: Gait, floor: Stuff): Recipe => ({
  seconds: 0.45,
  write(clip, random) {
    const [heel, toe, toeAfter, hardness, cloth] = {
      crouch: [0.3, 0.35, 0.13, 0.08, 0.35],
      walk: [1, 0.5, 0.075, 0.45, 0.2],
      run: [1, 0.8, 0.025, 0.85, 0.6],
      jump: [0.3, 0.9, 0.05, 0.6, 1.6],
      land: [1.3, 1.2, 0.04, 0.7, 0.9],
    }[gait]
    knock(clip, random, floor, 0, heel, hardness)
    knock(clip, random, floor, toeAfter * (0.8 + 0.4 * random()), toe, 0.8 * hardness)
    hiss(clip, random, 0.02, 0.36, 1900, cloth, 0.09)
  },
})

/** An iron boot, and the chain that comes with it. */
export const guardStep = (floor: Stuff): Recipe => ({
  seconds: 0.7,
  write(clip, random) {
    strike(clip, 0, 0.3, (time) => 1.3 * Math.sin(TURN * (78 - 60 * time) * time), 0.004)
    knock(clip, random, floor, 0, 1, 0.8)
    knock(clip, random, floor, 0.11, 0.55, 0.6)
    jingle(clip, random, 0.05, 0.4, 14, 0.2)
  },
})

export const impact = (stuff: Stuff, force: 'soft' | 'hard'): Recipe => ({
  seconds: TIMBRES[stuff].seconds + 0.2,
  write(clip, random) {
    const hard = force === 'hard'
    knock(clip, random, stuff, 0, 1, hard ? 1 : 0.3)
    // What is loose inside rattles after a hard blow.
    if (hard) for (let n = 1; n <= 3; n++) knock(clip, random, stuff, 0.03 * n + 0.03 * random(), 0.35 / n, 0.9)
  },
})

export const scrape = (stuff: Stuff): Recipe => ({
  seconds: 1.5,
  loop: true,
  write(loop, random) {
    const { modes, seconds, gritHz } = TIMBRES[stuff]
    const grains = whiteNoise(loop, random).map((sample) => (random() < 0.015 ? sample : 0.08 * sample))
    for (const hz of modes) addFiltered(loop, grains, resonator(hz, 60 * seconds), () => 10 * Math.sqrt(seconds))
    addFiltered(loop, grains, resonator(gritHz, 0.7), () => 1)
  },
})

export const COLLAPSE: Recipe = {
  seconds: 2.4,
  write(clip, random) {
    hiss(clip, random, 0, 2.3, 110, 9, 0.02)
    hiss(clip, random, 0.1, 2.2, 4200, 0.35, 0.3)
    for (let stone = 0; stone < 60; stone++) {
      const late = random() ** 1.7
      knock(clip, random, 'stone', 1.9 * late, (1.05 - late) * random(), 0.5 + 0.5 * random())
    }
  },
}

export const THROW: Recipe = { seconds: 0.4, write: (clip, random) => hiss(clip, random, 0, 0.4, 700, 1, 0.18) }

/** A hinge sticks and slips, and each slip rings the boards. `pitch` gives the slips in a second. */
export function addCreak(clip: Float32Array, random: Random, pitch: (time: number) => number, gain: (time: number) => number): void {
  const slips = new Float32Array(clip.length)
  for (let time = 0; time * RATE < clip.length; time += (0.94 + 0.12 * random()) / pitch(time)) {
    slips[Math.floor(time * RATE)] = 0.6 + 0.4 * random()
  }
  for (const hz of [310, 620, 1040, 1710, 2900]) addFiltered(clip, slips, resonator(hz, 16), (time) => (gain(time) * 9000) / hz ** 0.8)
}

export const CREAK: Recipe = {
  seconds: 2,
  loop: true,
  write: (loop, random) => addCreak(loop, random, (time) => 105 + 45 * Math.sin(Math.PI * time) + 18 * Math.sin(3 * TURN * time), () => 1),
}

export const LATCH: Recipe = {
  seconds: 0.5,
  write(clip, random) {
    knock(clip, random, 'wood', 0, 1, 0.6)
    jingle(clip, random, 0.03, 0.05, 4, 0.4)
  },
}

export const LID: Recipe = {
  seconds: 1.2,
  write(clip, random) {
    addCreak(clip, random, (time) => 70 + 210 * time, (time) => 0.3 * Math.max(0, Math.sin(4.2 * Math.min(time, 0.8))))
    jingle(clip, random, 0, 0.04, 4, 0.4)
    knock(clip, random, 'wood', 0.8, 0.6, 0.5)
  },
}

export const GATE: Recipe = {
  seconds: 4,
  write(clip, random) {
    hiss(clip, random, 0, 3.9, 160, 2, 0.8)
    for (let tooth = 0; tooth < 16; tooth++) knock(clip, random, 'metal', 0.17 * tooth, 0.22, 0.7)
    jingle(clip, random, 0, 2.7, 70, 0.1)
    knock(clip, random, 'metal', 2.85, 0.8, 0.9)
  },
}
