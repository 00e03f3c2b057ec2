// The guard's voice: a rough buzz through the resonances of a long throat.
import { addFiltered, RATE, type Recipe, resonator, TURN, whiteNoise } from '../../common/synth.js'

/** Hertz. */
const VOWELS = { oo: [280, 640, 2100, 3300], er: [420, 1050, 2200, 3400], ah: [640, 1080, 2400, 3600] }

/** `pitch` gives hertz for each share of the growl's length. */
const growl = (seconds: number, vowel: number[], breath: number, pitch: (share: number) => number): Recipe => ({
  seconds,
  write(clip, random) {
    const key = 0.9 + 0.2 * random(), flutterHz = 19 + 9 * random()
    let phase = 0, wander = 1, force = 1
    const buzz = clip.map((_, i) => {
      phase += (key * wander * pitch(i / clip.length)) / RATE
      if (phase >= 1) {
        // No two beats of the throat are alike, which is what makes it rough.
        phase -= 1
        wander = 0.88 + 0.24 * random()
        force = 0.45 + 0.55 * random()
      }
      return force * (1 - phase) ** 3 * (1 + breath * (2 * random() - 1)) * (1 + 0.45 * Math.sin((TURN * flutterHz * i) / RATE))
    })
    const swell = (time: number): number => Math.sin(Math.PI * (time / seconds) ** 0.6) ** 1.2
    addFiltered(clip, buzz, resonator(110, 1.5), (time) => 0.5 * swell(time))
    vowel.forEach((hz, n) => addFiltered(clip, buzz, resonator(key * hz, 5), (time) => (1.6 + 0.3 * n) * swell(time)))
    // Overdriven, it is fuller for the same peak.
    clip.forEach((sample, i) => (clip[i] = Math.tanh(2.5 * sample)))
  },
})

export const GROWL = growl(1.7, VOWELS.oo, 0.5, (share) => 58 - 16 * share + 7 * Math.sin(TURN * share))

/** It rises, as a question does. */
export const QUERY = growl(0.8, VOWELS.er, 0.4, (share) => 58 + 70 * share ** 2)

export const ROAR = growl(1.6, VOWELS.ah, 1.1, (share) => 75 + 65 * Math.sin(Math.PI * share ** 0.7))

/** In through the teeth, and out with a rattle. */
export const BREATH: Recipe = {
  seconds: 3,
  loop: true,
  write(loop, random) {
    const air = whiteNoise(loop, random)
    const lungs = (time: number): number => Math.sin((TURN * time) / 3)
    addFiltered(loop, air, resonator(1700, 2), (time) => 0.35 * Math.max(0, lungs(time)) ** 2 + 0.03)
    for (const hz of [130, ...VOWELS.oo.slice(0, 2)]) {
      addFiltered(loop, air, resonator(hz, 4), (time) => (Math.min(0, lungs(time)) ** 2 + 0.1) * (1 + 0.8 * Math.sin(TURN * 27 * time)))
    }
  },
}
