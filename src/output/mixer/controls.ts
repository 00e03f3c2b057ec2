// What the page and the worklet agree on. The page sends its numbers as samples: see control-sender.ts.

/** Samples in one render quantum. */
export const BLOCK = 128

/** How long any change takes, a fade included. */
export const RAMP_SECONDS = 0.016

export const PROCESSOR_NAME = 'earshot-mixer'

export const OUTPUT_MODES = ['binaural', 'stereo', 'mono'] as const
export type OutputMode = (typeof OUTPUT_MODES)[number]

export interface MixerOptions {
  mode: OutputMode
  /** The number of voice inputs. The control inputs follow them. */
  slots: number
  /** Binaural only: the left ear's impulse response for each ambisonic channel. They may come later, as a message. */
  headFilters?: Float64Array[]
}

export type MixerMessage = 'close' | Float64Array[]

/** Head filters start this many samples before the sound reaches the centre of the head. */
export const headDelay = (sampleRate: number): number => Math.min(BLOCK / 2, Math.round(0.0011 * sampleRate))

/** A page of controls has one channel for each of these, and one sample for each of `BLOCK` slots. */
export const Control = {
  /** Linear gains of the three bands. */
  low: 0,
  mid: 1,
  high: 2,
  x: 3,
  y: 4,
  z: 5,
  spread: 6,
  spatial: 7,
  /** Changes when another voice takes the slot. 0 while the slot is free. */
  tenant: 8,
  /** 1 if the voice starts in the middle of a sound. */
  fadeIn: 9,
  /** The first sample counts the pages sent, modulo `SERIALS`. */
  serial: 10,
} as const

/** The controls before this one are ramped. */
export const RAMPED_CONTROLS = Control.tenant
export const CONTROL_CHANNELS = Control.serial + 1

/** Counters wrap here, far below where a 32-bit sample would blur them. */
export const SERIALS = 4096

/** Each page arrives on two inputs in turn, so that one of them is whole while the other is being replaced. */
export const LANES = 2

export const pageCount = (slots: number): number => Math.ceil(slots / BLOCK)

export const controlInput = (slots: number, page: number, lane: number): number => slots + page * LANES + lane

export const createPage = (): Float32Array<ArrayBuffer>[] => Array.from({ length: CONTROL_CHANNELS }, () => new Float32Array(BLOCK))
