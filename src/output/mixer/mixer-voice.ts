import { type BandFilter, createBandFilter, mixFiltered, restBandFilter, setBandGains } from './band-filter.js'
import { BLOCK, Control, RAMPED_CONTROLS } from './controls.js'
import type { Layout } from './layout.js'
import { createRamp, finishRamp, type Ramp, startRamp, stepRamp } from './ramp.js'
import { addSend, Bus, type Buses, createSends, type Sends, settleSends } from './sends.js'

/** One signal on its way to the buses. */
interface Strip {
  filter: BandFilter
  sends: Sends
}

/** One input of the mixer. */
export interface MixerVoice {
  tenant: number
  fadeIn: boolean
  /** False until the first sound arrives. A stream can take a while, and must still get its fade. */
  begun: boolean
  ramp: Ramp
  /** A mono sound, or the mean of two channels. */
  main: Strip
  /** Half the difference of two channels. It runs only for stereo sounds that are not spatial. */
  difference: Strip
}

export function createMixerVoice(sampleRate: number): MixerVoice {
  const strip = (): Strip => ({ filter: createBandFilter(sampleRate), sends: createSends() })
  return { tenant: 0, fadeIn: false, begun: false, ramp: createRamp(RAMPED_CONTROLS, sampleRate), main: strip(), difference: strip() }
}

/** A browser may start a page a rounding error off the sample, which mixes this much of the next column into each number. */
const TRACE = 1e-7

/** Takes the voice's numbers from one column of a page. */
export function setControls(voice: MixerVoice, page: Float32Array[], column: number): void {
  const tenant = Math.round(page[Control.tenant][column])
  if (tenant !== voice.tenant) {
    voice.tenant = tenant
    voice.fadeIn = page[Control.fadeIn][column] > 0.5
    voice.begun = false
  }
  if (tenant === 0) return
  const { targets } = voice.ramp
  for (let control = 0; control < RAMPED_CONTROLS; control++) {
    const target = control === Control.spatial ? Math.round(page[control][column]) : page[control][column]
    if (Math.abs(target - targets[control]) > TRACE) startRamp(voice.ramp)
    targets[control] = target
  }
}

const silence = new Float32Array(BLOCK)
const mean = new Float32Array(BLOCK)
const halfDifference = new Float32Array(BLOCK)

/** Sets the filters and the sends for the end of the next block. */
function aim({ ramp: { values }, main, difference }: MixerVoice, layout: Layout): void {
  const spatial = values[Control.spatial]
  setBandGains(main.filter, values)
  if (spatial > 0) layout.pan(values, main.filter.gain * spatial, main.sends)
  if (spatial < 1) {
    // A bus reaches each speaker 3 dB down, and a sound that is not spatial keeps its level in each.
    const gain = main.filter.gain * (1 - spatial) * Math.SQRT2
    setBandGains(difference.filter, values)
    addSend(main.sends, Bus.centre, gain)
    addSend(difference.sends, Bus.side, gain)
  }
}

function restStrip({ filter, sends }: Strip): void {
  restBandFilter(filter)
  settleSends(sends)
}

/** Puts every part at the voice's own values, so that nothing glides from the slot's last tenant. */
function begin(voice: MixerVoice, layout: Layout): void {
  voice.begun = true
  finishRamp(voice.ramp)
  if (voice.fadeIn) {
    voice.ramp.values.fill(0, Control.low, Control.high + 1)
    startRamp(voice.ramp)
  }
  aim(voice, layout)
  restStrip(voice.main)
  restStrip(voice.difference)
}

function mixStrip(strip: Strip, signal: Float32Array, buses: Buses): void {
  const { filter, sends } = strip
  if (sends.count === 0 || (signal === silence && !filter.ringing)) return restStrip(strip)
  // A source that makes NaN loses its own block, and the others play on. The limiter drops a block that gets past this.
  if (!Number.isFinite(signal[0] + signal[BLOCK - 1])) return restStrip(strip)
  mixFiltered(filter, signal, sends, buses)
  settleSends(sends)
}

const hasSound = (channel: Float32Array): boolean => channel.some((sample) => sample !== 0)

/** Adds one block to the buses. `input` has no channels while nothing is playing into it. */
export function mixVoice(voice: MixerVoice, input: Float32Array[], layout: Layout, buses: Buses): void {
  if (!voice.begun) {
    if (!input.some(hasSound)) return
    begin(voice, layout)
  }
  stepRamp(voice.ramp)
  aim(voice, layout)
  const stereo = input.length > 1
  if (stereo) {
    const left = input[0], right = input[1]
    for (let i = 0; i < BLOCK; i++) {
      mean[i] = (left[i] + right[i]) / 2
      halfDifference[i] = (right[i] - left[i]) / 2
    }
  }
  mixStrip(voice.main, stereo ? mean : input.length > 0 ? input[0] : silence, buses)
  if (voice.difference.sends.count > 0) mixStrip(voice.difference, stereo ? halfDifference : silence, buses)
}
