// The browser's nodes that convolve with one response. A `ConvolverNode` transforms its whole buffer as it is made, and holds up the page
// meanwhile. So a long response is cut into segments, each behind a delay, and each node is made in a task of its own.
import { BLOCK } from '../../../core/block.js'
import { nextTask } from '../../../core/tasks/next-task.js'
import { RETURN_CHANNELS, RETURN_PAIR } from '../../../protocol/mixer-controls.js'
import { isOffline } from '../worklet/mixer-node.js'

/** Chromium takes about 4 ms to make a node of this many samples, whether it has one channel or two. So channels go in pairs. */
const SEGMENT_SAMPLES = 40_000
/** Each node costs the audio thread something for as long as it plays. Past this many, segments are made longer instead. */
const MOST_NODES = 12

export interface ImpulseGraph {
  input: GainNode
  output: AudioNode
  /** The graph is silent until this resolves. */
  built: Promise<void>
}

/**
 * A convolver, unlike a source, takes its buffer at the context's rate. This fills `out` from the resampled index `first` on. It reads
 * `step` samples for each one, and skips none.
 */
function resample(samples: Float32Array, step: number, first: number, out: Float32Array): void {
  if (step === 1) return out.set(samples.subarray(first, first + out.length))
  const reach = Math.max(1, step)
  for (let i = 0; i < out.length; i++) {
    const middle = (first + i) * step, end = Math.min(samples.length, middle + reach)
    for (let at = Math.max(0, Math.ceil(middle - reach)); at < end; at++) out[i] += samples[at] * (1 - Math.abs(at - middle) / reach)
  }
}

function energyOf(samples: Float32Array): number {
  let energy = 0
  for (let i = 0; i < samples.length; i++) energy += samples[i] * samples[i]
  return energy
}

async function addSegments(input: GainNode, merger: AudioNode, response: Float32Array[], step: number): Promise<void> {
  const { context } = input, { sampleRate } = context, stereo = response.length === 2, length = Math.ceil(response[0].length / step)
  const pairs = response.flatMap((_, channel) => (channel % 2 ? [] : [response.slice(channel, channel + 2)]))
  const size = Math.ceil(length / Math.min(Math.ceil(length / SEGMENT_SAMPLES), Math.floor(MOST_NODES / pairs.length)))
  const splitters = pairs.map((pair, index) => {
    const splitter = context.createChannelSplitter(pair.length)
    pair.forEach((_, side) => splitter.connect(merger, side, (stereo ? RETURN_PAIR : 2 * index) + side))
    return splitter
  })
  let energy = 0
  for (let first = 0; first < length; first += size) {
    const delayTime = first / sampleRate
    const delayed = first === 0 ? input : input.connect(new DelayNode(context, { delayTime, maxDelayTime: delayTime + BLOCK / sampleRate }))
    for (const [index, pair] of pairs.entries()) {
      // An offline render must not depend on when tasks run.
      if (!isOffline(context)) await nextTask()
      const buffer = context.createBuffer(pair.length, Math.min(size, length - first), sampleRate)
      pair.forEach((samples, side) => {
        resample(samples, step, first, buffer.getChannelData(side))
        if (index + side === 0 || stereo) energy += energyOf(buffer.getChannelData(side))
      })
      delayed.connect(new ConvolverNode(context, { disableNormalization: true, buffer })).connect(splitters[index])
    }
  }
  input.gain.value = energy > 0 ? energy ** -0.5 : 0
}

/** `speed` is the response's frames in a second. A mono response is a field with no direction. */
export function buildImpulseGraph(context: BaseAudioContext, response: Float32Array[], speed: number): ImpulseGraph {
  const input = new GainNode(context, { gain: 0 }), merger = context.createChannelMerger(RETURN_CHANNELS)
  // A loop in the graph must hold a delay.
  const output = merger.connect(new DelayNode(context, { delayTime: BLOCK / context.sampleRate }))
  return { input, output, built: addSegments(input, merger, response, speed / context.sampleRate) }
}
