import { setBandGains } from './band-filter.js'
import { aimBed } from './bed.js'
import { BLOCK, Control, MAIN_ROUTE, RAMPED_CONTROLS } from './controls.js'
import { createFade, type Fade, setFade, stepFade } from './fade.js'
import type { Mix } from './mixes.js'
import { aimRamp, createRamp, finishRamp, type Ramp, startRamp, stepRamp } from './ramp.js'
import { addSend, Bus, type Buses } from './sends.js'
import { createStrip, mixStrip, restStrip, silence, type Strip } from './strip.js'
import { createVoiceExtras, Extra, filterInput, hasExtras, restExtras, setExtras, type VoiceExtras } from './voice-extras.js'

/** One input of the mixer. */
export interface MixerVoice {
  sampleRate: number
  tenant: number
  fadeIn: boolean
  /** False until the first sound arrives. A stream can take a while, and must still get its fade. */
  begun: boolean
  ramp: Ramp
  fade: Fade
  /** A mono sound, or the mean of two channels. */
  main: Strip
  /** Half the difference of two channels. It runs only for stereo sounds that are not spatial. */
  difference: Strip
  /** Set once the tenant has used any. `kept` saves making them again for a later one. */
  extras?: VoiceExtras
  kept?: VoiceExtras
}

export function createMixerVoice(sampleRate: number): MixerVoice {
  return {
    sampleRate, tenant: 0, fadeIn: false, begun: false, ramp: createRamp(RAMPED_CONTROLS, sampleRate), fade: createFade(sampleRate),
    main: createStrip(sampleRate), difference: createStrip(sampleRate), extras: undefined, kept: undefined,
  }
}

const PLAIN_PAGE: Float32Array[] = []

/** Takes the voice's numbers from one column of a page. */
export function setControls(voice: MixerVoice, page: Float32Array[], column: number): void {
  const tenant = Math.round(page[Control.tenant][column])
  if (tenant !== voice.tenant) {
    voice.tenant = tenant
    voice.fadeIn = page[Control.fadeIn][column] > 0.5
    voice.begun = false
    voice.fade.stamp = 0
    voice.extras = undefined
  }
  if (tenant === 0) return
  const first = setFade(voice.fade, page, column) ? Control.high + 1 : 0
  for (let control = first; control < RAMPED_CONTROLS; control++) {
    aimRamp(voice.ramp, control, control === Control.spatial ? Math.round(page[control][column]) : page[control][column])
  }
  if (!voice.extras && hasExtras(page, column)) {
    voice.extras = voice.kept ??= createVoiceExtras(voice.sampleRate)
    setExtras(voice.extras, PLAIN_PAGE, column)
    restExtras(voice.extras)
    for (const strip of voice.extras.bed) restStrip(strip)
  }
  if (voice.extras) setExtras(voice.extras, page, column)
}

const mean = new Float32Array(BLOCK)
const halfDifference = new Float32Array(BLOCK)

/** Adds the sends to one mix, of a voice that is not a bed. */
function place({ ramp: { values }, main, difference }: MixerVoice, { layout, base }: Mix, gain: number): void {
  const spatial = values[Control.spatial]
  main.sends.base = base
  if (spatial > 0) layout.pan(values, gain * spatial, main.sends)
  if (spatial < 1) {
    // A bus reaches each speaker 3 dB down, and a sound that is not spatial keeps its level in each.
    const flat = gain * (1 - spatial) * Math.SQRT2
    difference.sends.base = base
    addSend(main.sends, Bus.centre, flat)
    addSend(difference.sends, Bus.side, flat)
  }
}

function placeWithExtras(voice: MixerVoice, { ramp: { values }, bed }: VoiceExtras, mix: Mix, gain: number): void {
  const { layout } = mix
  const asBed = values[Extra.ambix] + values[Extra.fuma]
  if (asBed < 1) place(voice, mix, gain * (1 - asBed))
  if (asBed > 0) {
    for (const { sends } of bed) sends.base = mix.base
    aimBed(layout.bed, voice.ramp.values, values, gain, bed)
  }
  // A bed's first channel holds the sound from all round.
  const { sends } = asBed > 0.5 ? bed[0] : voice.main
  const whole = gain * (1 + values[Extra.fuma] * (Math.SQRT2 - 1))
  addSend(sends, layout.centre, whole * values[Extra.centreGain])
  if (layout.lfe) addSend(sends, layout.lfe, whole * values[Extra.lfeGain])
}

/** Sets the filters and the sends for the end of the next block. */
function aim(voice: MixerVoice, mixes: Mix[]): void {
  const { ramp: { values }, main, extras } = voice
  setBandGains(main.filter, values)
  if (values[Control.spatial] < 1) setBandGains(voice.difference.filter, values)
  if (extras) for (const { filter } of extras.bed) setBandGains(filter, values)
  for (let i = 0; i < mixes.length; i++) {
    const mix = mixes[i]
    const gain = main.filter.gain * mix.share.values[0]
    if (extras) {
      const feed = extras.ramp.values[Extra.feeds + mix.route]
      if (feed !== 0) placeWithExtras(voice, extras, mix, gain * feed)
    } else if (mix.route === MAIN_ROUTE) place(voice, mix, gain)
  }
}

/** Puts every part at the voice's own values, so that nothing glides from the slot's last tenant. */
function begin(voice: MixerVoice, mixes: Mix[]): void {
  const { ramp, extras } = voice
  voice.begun = true
  finishRamp(ramp)
  if (voice.fadeIn) {
    ramp.values.fill(0, Control.low, Control.high + 1)
    startRamp(ramp)
  }
  if (extras) restExtras(extras)
  aim(voice, mixes)
  restStrip(voice.main)
  restStrip(voice.difference)
  extras?.bed.forEach(restStrip)
}

/** A mono or stereo sound has no directions to give, so as a bed it is heard all round. */
function mixBed(strips: Strip[], input: Float32Array[], mono: Float32Array, buses: Buses): void {
  for (let channel = 0; channel < strips.length; channel++) {
    mixStrip(strips[channel], input.length > 2 ? (input[channel] ?? silence) : channel === 0 ? mono : silence, buses)
  }
}

const hasSound = (channel: Float32Array): boolean => channel.some((sample) => sample !== 0)

/** Adds one block to the buses. `input` has no channels while nothing is playing into it. */
export function mixVoice(voice: MixerVoice, input: Float32Array[], mixes: Mix[], buses: Buses): void {
  const { extras } = voice
  if (voice.fade.stamp !== 0) stepFade(voice.fade, voice.ramp)
  if (!voice.begun) {
    if (!input.some(hasSound)) return
    begin(voice, mixes)
  }
  stepRamp(voice.ramp)
  if (extras) {
    stepRamp(extras.ramp)
    input = filterInput(extras, input)
  }
  aim(voice, mixes)
  const stereo = input.length > 1
  if (stereo) {
    const left = input[0], right = input[1]
    for (let i = 0; i < BLOCK; i++) {
      mean[i] = (left[i] + right[i]) / 2
      halfDifference[i] = (right[i] - left[i]) / 2
    }
  }
  const mono = stereo ? mean : input.length > 0 ? input[0] : silence
  mixStrip(voice.main, mono, buses)
  if (voice.difference.sends.count > 0) mixStrip(voice.difference, stereo ? halfDifference : silence, buses)
  if (extras) mixBed(extras.bed, input, mono, buses)
}
