// What most voices do without: pass filters, endpoints and sends, centre and LFE feeds, and being a bed.
import { BLOCK, Control, MAIN_ROUTE, MOST_ENDPOINTS, NO_ROUTE, readOptional } from './controls.js'
import { createPassFilter, isPassing, type PassFilter, restPassFilter, runPassFilter, setCorner } from './pass-filter.js'
import { aimRamp, createRamp, finishRamp, type Ramp } from './ramp.js'
import { createStrip, silence, type Strip } from './strip.js'

export const BED_CHANNELS = 4

/** Places in the ramp. Up to `feeds`, they are the controls from `Control.centreGain` on. */
export const Extra = {
  centreGain: 0,
  lfeGain: 1,
  ambix: 2,
  fuma: 3,
  dim: 4,
  turnX: 5,
  turnY: 6,
  turnZ: 7,
  turnW: 8,
  /** The voice's gain on each route. A change of endpoint is thus a cross-fade. */
  feeds: 9,
} as const

export interface VoiceExtras {
  ramp: Ramp
  passes: [lowpass: PassFilter, highpass: PassFilter]
  /** The channels that the input last had. The filters ring on in as many. */
  channels: number
  /** One for each channel of a bed. Empty until the slot has played one. */
  bed: Strip[]
}

export function createVoiceExtras(sampleRate: number): VoiceExtras {
  return {
    ramp: createRamp(Extra.feeds + 1 + MOST_ENDPOINTS, sampleRate),
    passes: [createPassFilter(false, BED_CHANNELS, sampleRate), createPassFilter(true, BED_CHANNELS, sampleRate)],
    channels: 0,
    bed: [],
  }
}

/** Corners are whole hertz and routes are whole numbers, so that a trace of a neighbour's is not taken for one. */
function readExtra(page: Float32Array[], control: number, column: number): number {
  const value = readOptional(page, control, column)
  return control <= Control.firstSend || control === Control.secondSend ? Math.round(value) : value
}

export function hasExtras(page: Float32Array[], column: number): boolean {
  for (let control: number = Control.lowpassHz; control < page.length; control++) if (readExtra(page, control, column) !== 0) return true
  return false
}

const wanted = new Float64Array(Extra.feeds + 1 + MOST_ENDPOINTS)

/** An empty page stands for a plain voice. */
export function setExtras({ ramp, passes, bed }: VoiceExtras, page: Float32Array[], column: number): void {
  setCorner(passes[0], readExtra(page, Control.lowpassHz, column))
  setCorner(passes[1], readExtra(page, Control.highpassHz, column))

  wanted.fill(0)
  for (let extra = 0; extra < Extra.feeds; extra++) wanted[extra] = readExtra(page, Control.centreGain + extra, column)
  if (wanted[Extra.ambix] + wanted[Extra.fuma] > 0) while (bed.length < BED_CHANNELS) bed.push(createStrip(passes[0].sampleRate))
  if (!wanted[Extra.turnX] && !wanted[Extra.turnY] && !wanted[Extra.turnZ]) wanted[Extra.turnW] = 1
  // A quaternion and its negative are one turn. The nearer of the two is the short way round.
  let nearness = 0
  for (let part: number = Extra.turnX; part <= Extra.turnW; part++) nearness += wanted[part] * ramp.values[part]
  if (nearness < 0) for (let part: number = Extra.turnX; part <= Extra.turnW; part++) wanted[part] = -wanted[part]

  const endpoint = readExtra(page, Control.endpoint, column)
  if (endpoint !== NO_ROUTE) wanted[Extra.feeds + endpoint] = 1
  for (let send: number = Control.firstSend; send <= Control.secondSend; send += 2) {
    const route = readExtra(page, send, column)
    if (route > MAIN_ROUTE) wanted[Extra.feeds + route] += readExtra(page, send + 1, column)
  }
  for (let extra = 0; extra < wanted.length; extra++) aimRamp(ramp, extra, wanted[extra])
}

/** Forgets the past, and jumps to the latest values. */
export function restExtras({ ramp, passes }: VoiceExtras): void {
  finishRamp(ramp)
  passes.forEach(restPassFilter)
}

const blocks = Array.from({ length: BED_CHANNELS }, () => new Float32Array(BLOCK))
const blocksByCount = Array.from({ length: BED_CHANNELS + 1 }, (_, count) => blocks.slice(0, count))

/** The input after the voice's pass filters. It holds until the next call. */
export function filterInput(extras: VoiceExtras, input: Float32Array[]): Float32Array[] {
  const { passes } = extras
  if (!passes.some(isPassing)) return input
  if (input.length > 0) extras.channels = Math.min(input.length, BED_CHANNELS)
  const filtered = blocksByCount[extras.channels]
  for (let channel = 0; channel < filtered.length; channel++) filtered[channel].set(input[channel] ?? silence)
  for (const pass of passes) if (isPassing(pass)) runPassFilter(pass, filtered)
  return filtered
}
