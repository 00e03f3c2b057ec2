// Convolution is the browser's, which does the long part of a response on another thread. A unit's send leaves the mixer
// by its second output, and comes back into an input of its own to be placed.
import { BLOCK, convolverChannelOf, RETURN_CHANNELS, RETURN_PAIR, returnInput, SIDE_CHANNELS } from './mixer/controls.js'
import type { Piece } from './pieces.js'
import { BED_CHANNELS, type Playable } from './playable.js'
import { REVERB_UNITS } from './reverb-frame.js'

/** Readying a response takes the browser some milliseconds, so a few are kept after their tails have ended. */
const MOST_KEPT = 4

interface Convolver {
  sound: Playable
  ambix: boolean
  seconds: number
  input: GainNode
  output: AudioNode
  /** The unit that it returns to, and when its tail ends: `Infinity` while it is fed. */
  unit: number
  endsAt: number
}

export interface Convolvers {
  /** Call it in each frame for each unit. A response that the unit had before rings out. */
  use(unit: number, sound: Playable | undefined, ambix: boolean): void
  close(): void
}

const energyOf = (samples: Float32Array): number => samples.reduce((sum, sample) => sum + sample * sample, 0)

/** A mono response is a field with no direction. */
function build(context: BaseAudioContext, { buffer, from, to }: Piece, ambix: boolean): Pick<Convolver, 'input' | 'output'> {
  const count = ambix ? BED_CHANNELS : Math.min(2, buffer.numberOfChannels), first = count === 2 ? RETURN_PAIR : 0
  const channels = Array.from({ length: count }, (_, channel) => buffer.getChannelData(channel).subarray(from, to))
  const energy = energyOf(channels[0]) + (count === 2 ? energyOf(channels[1]) : 0)
  const input = new GainNode(context, { gain: energy > 0 ? energy ** -0.5 : 0 })
  const merger = context.createChannelMerger(RETURN_CHANNELS)
  channels.forEach((samples, channel) => {
    const response = context.createBuffer(1, samples.length, context.sampleRate)
    response.copyToChannel(samples, 0)
    input.connect(new ConvolverNode(context, { disableNormalization: true, buffer: response })).connect(merger, 0, first + channel)
  })
  // A loop in the graph must hold a delay.
  return { input, output: merger.connect(new DelayNode(context, { delayTime: BLOCK / context.sampleRate })) }
}

export function createConvolvers(mixer: AudioNode, slots: number, onFault: (message: string) => void): Convolvers {
  const { context } = mixer
  const fed = new Array<Convolver | undefined>(REVERB_UNITS).fill(undefined)
  const refused = new WeakSet<Playable>()
  let ringing: Convolver[] = [], kept: Convolver[] = []
  let splitter: AudioNode | undefined

  function take(sound: Playable, ambix: boolean, unit: number): Convolver | undefined {
    const [piece] = sound.pieces ?? []
    if (!piece || (ambix && piece.buffer.numberOfChannels < BED_CHANNELS)) {
      const cause = piece ? `is AmbiX and needs 4 channels, but has ${piece.buffer.numberOfChannels}` : 'is streamed, and must be a clip'
      if (!refused.has(sound)) onFault(`howlerOutput: a reverb's impulse ${cause}. That reverb plays without it.`)
      return void refused.add(sound)
    }
    const fits = (each: Convolver): boolean => each.sound === sound && each.ambix === ambix
    const known = ringing.find((each) => fits(each) && each.unit === unit) ?? kept.find(fits)
    const convolver = known ?? { sound, ambix, seconds: sound.duration, unit, endsAt: 0, ...build(context, piece, ambix) }
    ringing = ringing.filter((each) => each !== known)
    kept = kept.filter((each) => each !== known)
    splitter ??= mixer.connect(context.createChannelSplitter(SIDE_CHANNELS), 1)
    splitter.connect(convolver.input, convolverChannelOf(unit))
    convolver.output.connect(mixer, 0, returnInput(slots, unit))
    return Object.assign(convolver, { unit, endsAt: Infinity })
  }

  /** The unit's send takes a moment to fade, so the convolver stays connected to it until it is replaced or put away. */
  function release(convolver: Convolver): void {
    convolver.endsAt = context.currentTime + convolver.seconds + 0.1
    ringing.push(convolver)
  }

  function putAway(): void {
    const convolver = ringing.find(({ endsAt }) => endsAt < context.currentTime)
    if (!convolver) return
    ringing = ringing.filter((each) => each !== convolver)
    kept = [convolver, ...kept].slice(0, MOST_KEPT)
    convolver.output.disconnect()
    if (!fed[convolver.unit]) splitter!.disconnect(convolverChannelOf(convolver.unit))
  }

  return {
    use(unit, sound, ambix) {
      if (ringing.length > 0) putAway()
      const last = fed[unit]
      if (last?.sound === sound && (!last || last.ambix === ambix)) return
      if (last) release(last)
      if (sound) splitter?.disconnect(convolverChannelOf(unit))
      fed[unit] = sound && take(sound, ambix, unit)
    },
    close() {
      for (const convolver of [...fed, ...ringing]) convolver?.output.disconnect()
      splitter?.disconnect()
    },
  }
}
