import { messageOf } from '../check.js'
import { controlInput, MAIN_OUTPUTS, type MixerOptions, MOST_ENDPOINTS, pageCount, PROCESSOR_NAME } from './mixer/controls.js'
import workletSource from './mixer-worklet.ts?script'

export const isOffline = (context: BaseAudioContext): boolean => 'startRendering' in context

/** An offline context is 'suspended' whenever the game gets to run, but nothing sent to it then is late. */
export const isRunning = (context: BaseAudioContext): boolean => context.state === 'running' || isOffline(context)

/** A processor's name can be registered only once in a context, however many outputs share it. */
const modules = new WeakMap<BaseAudioContext, Promise<void>>()

async function addModule(context: BaseAudioContext, workletUrl?: string | URL): Promise<void> {
  if (!context.audioWorklet) throw new Error('howlerOutput: this page has no AudioWorklet. Serve it over https, or from localhost.')
  const address = workletUrl ?? URL.createObjectURL(new Blob([workletSource], { type: 'text/javascript' }))
  try {
    await context.audioWorklet.addModule(address)
  } catch (cause) {
    modules.delete(context)
    const cure = workletUrl
      ? `from "${workletUrl}". Serve bitecs-earshot/mixer-worklet.js there, as JavaScript.`
      : 'from a blob. If a content security policy forbids that, serve bitecs-earshot/mixer-worklet.js and pass workletUrl.'
    throw new Error(`howlerOutput: the mixer worklet did not load ${cure}`, { cause })
  } finally {
    if (!workletUrl) URL.revokeObjectURL(address as string)
  }
}

export function loadMixerModule(context: BaseAudioContext, workletUrl?: string | URL): Promise<void> {
  const module = modules.get(context) ?? addModule(context, workletUrl)
  modules.set(context, module)
  return module
}

/** The worklet's node, not yet connected. */
export function createMixerNode(context: BaseAudioContext, processorOptions: MixerOptions, workletUrl?: string | URL): AudioWorkletNode {
  const { slots } = processorOptions
  const outputChannelCount = [...MAIN_OUTPUTS, ...new Array<number>(MOST_ENDPOINTS).fill(2)]
  try {
    return new AudioWorkletNode(context, PROCESSOR_NAME, {
      numberOfInputs: controlInput(slots, pageCount(slots), 0), numberOfOutputs: outputChannelCount.length, outputChannelCount, processorOptions,
    })
  } catch (cause) {
    const from = workletUrl ? ` Check that "${workletUrl}" is bitecs-earshot/mixer-worklet.js.` : ''
    throw new Error(`howlerOutput: the mixer did not start: ${messageOf(cause)}${from}`, { cause })
  }
}
