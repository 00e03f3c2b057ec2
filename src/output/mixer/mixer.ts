import {
  BLOCK, channelsIn, Control, controlInput, LANES, MAIN_ROUTE, type MixerOptions, PAGE_SERIALS, pageCount, PLAIN_CONTROLS,
} from './controls.js'
import { type Reverbs, scope } from './extension.js'
import { createMixerVoice, type MixerVoice, mixVoice, setControls } from './mixer-voice.js'
import { createMixes, finishMixes, type Mixes, setRoute, startMixes } from './mixes.js'

/** All that the audio thread does. It needs no browser. */
export interface Mixer {
  voices: MixerVoice[]
  /** The serial number last taken for each page, the reverbs' included, and that last seen on each lane. 0 before the first. */
  serials: number[]
  seen: number[]
  mixes: Mixes
  reverbs?: Reverbs
}

export function createMixer({ mode, speakers, slots, headFilters }: MixerOptions, sampleRate: number): Mixer {
  const mixes = createMixes(sampleRate, headFilters)
  setRoute(mixes, { route: MAIN_ROUTE, mode, speakers })
  return {
    voices: Array.from({ length: slots }, () => createMixerVoice(sampleRate)),
    serials: new Array<number>(pageCount(slots) + 1).fill(0),
    seen: [],
    mixes,
    reverbs: undefined,
  }
}

/** Obeys a copy of a page, unless a later one has come first. */
function obey(mixer: Mixer, index: number, page: Float32Array[], serial: number): void {
  const { voices, serials } = mixer
  if ((serial - serials[index] + PAGE_SERIALS) % PAGE_SERIALS > PAGE_SERIALS / 2) return
  serials[index] = serial
  if (index === serials.length - 1) (mixer.reverbs ??= scope.earshotExtension!.createReverbs(mixer.mixes, voices.length)).set(page)
  const first = index * BLOCK
  for (let slot = first; slot < Math.min(voices.length, first + BLOCK); slot++) setControls(voices[slot], page, slot - first)
}

/** For a page that came as a message. */
export function takePage(mixer: Mixer, samples: Float32Array): void {
  const page = channelsIn(samples), stamp = page[Control.serial]
  obey(mixer, stamp[1], page, stamp[0])
}

/** A lane repeats its last page for as long as it likes, so only a change counts. A silent one has the serial number 0. */
function readControls(mixer: Mixer, inputs: Float32Array[][]): void {
  const { voices, serials, seen } = mixer
  for (let lane = 0; lane < LANES * serials.length; lane++) {
    const page = inputs[controlInput(voices.length, 0, lane)]
    const serial = page.length < PLAIN_CONTROLS ? 0 : Math.round(page[Control.serial][0])
    if (serial !== 0 && serial !== seen[lane]) obey(mixer, Math.floor(lane / LANES), page, serial)
    seen[lane] = serial
  }
}

/** Renders one block. `inputs` holds the channels of each slot, those of each control lane, and the convolvers'. */
export function mixBlock(mixer: Mixer, inputs: Float32Array[][], outputs: Float32Array[][]): void {
  const { voices, mixes } = mixer
  readControls(mixer, inputs)
  startMixes(mixes)
  const { all, buses } = mixes
  for (let slot = 0; slot < voices.length; slot++) if (voices[slot].tenant !== 0) mixVoice(voices[slot], inputs[slot], all, buses)
  mixer.reverbs?.run(inputs, outputs[1])
  finishMixes(mixes, outputs)
}
