import { binauralLayout } from './binaural-layout.js'
import { BLOCK, Control, CONTROL_CHANNELS, controlInput, LANES, type MixerOptions, pageCount, SERIALS } from './controls.js'
import { type Layout, monoLayout, stereoLayout } from './layout.js'
import { createLimiter, limit, type Limiter } from './limiter.js'
import { createMixerVoice, type MixerVoice, mixVoice, setControls } from './mixer-voice.js'
import { type Buses, clearBuses, createBuses } from './sends.js'

/** All that the audio thread does. It needs no browser. */
export interface Mixer {
  voices: MixerVoice[]
  /** The serial number last taken for each page; −1 before the first. */
  serials: number[]
  layout: Layout
  buses: Buses
  limiter: Limiter
}

export function createMixer({ mode, slots, headFilters }: MixerOptions, sampleRate: number): Mixer {
  const layout = mode === 'binaural' ? binauralLayout(sampleRate, headFilters) : mode === 'stereo' ? stereoLayout : monoLayout
  return {
    voices: Array.from({ length: slots }, () => createMixerVoice(sampleRate)),
    serials: new Array<number>(pageCount(slots)).fill(-1),
    layout,
    buses: createBuses(layout.buses),
    limiter: createLimiter(2, sampleRate),
  }
}

/** Takes each page from the lane that has the later copy. The two lanes are always one serial number apart. */
function readControls({ voices, serials }: Mixer, inputs: Float32Array[][]): void {
  for (let index = 0; index < serials.length; index++) {
    let page: Float32Array[] | undefined
    let latest = -1
    for (let lane = 0; lane < LANES; lane++) {
      const copy = inputs[controlInput(voices.length, index, lane)]
      if (copy.length < CONTROL_CHANNELS) continue
      // Serial numbers count from 1, so that a silent input is not taken for a page.
      const serial = Math.round(copy[Control.serial][0])
      if (serial === 0 || (page && (serial - latest + SERIALS) % SERIALS > SERIALS / 2)) continue
      page = copy
      latest = serial
    }
    if (!page || latest === serials[index]) continue
    serials[index] = latest
    const first = index * BLOCK
    for (let slot = first; slot < Math.min(voices.length, first + BLOCK); slot++) setControls(voices[slot], page, slot - first)
  }
}

/** Renders one block. `inputs` holds the channels of each slot, then those of each control lane. */
export function mixBlock(mixer: Mixer, inputs: Float32Array[][], output: Float32Array[]): void {
  const { voices, layout, buses } = mixer
  readControls(mixer, inputs)
  clearBuses(buses)
  for (let slot = 0; slot < voices.length; slot++) if (voices[slot].tenant !== 0) mixVoice(voices[slot], inputs[slot], layout, buses)
  layout.decode(buses, output)
  limit(mixer.limiter, output)
}
