import { messageOf } from '../check.js'
import { inputCount, type MixerOptions, PROCESSOR_NAME, SIDE_CHANNELS } from './mixer/controls.js'
import mixerScript from './worklet/mixer-script.ts?script'

export const isOffline = (context: BaseAudioContext): boolean => 'startRendering' in context

/** An offline context is 'suspended' whenever the game gets to run, but nothing sent to it then is late. */
export const isRunning = (context: BaseAudioContext): boolean => context.state === 'running' || isOffline(context)

async function addModule(context: BaseAudioContext, script: string, workletUrl?: string | URL): Promise<void> {
  if (!context.audioWorklet) throw new Error('howlerOutput: this page has no AudioWorklet. Serve it over https, or from localhost.')
  const address = workletUrl ?? URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))
  try {
    await context.audioWorklet.addModule(address)
  } catch (cause) {
    const cure = workletUrl
      ? `from "${workletUrl}". Serve bitecs-earshot/mixer-worklet.js there, as JavaScript.`
      : 'from a blob. If a content security policy forbids that, serve bitecs-earshot/mixer-worklet.js and pass workletUrl.'
    throw new Error(`howlerOutput: the mixer worklet did not load ${cure}`, { cause })
  } finally {
    if (!workletUrl) URL.revokeObjectURL(address as string)
  }
}

/** Gives what adds a script to a context. It does so once, since a processor's name cannot be registered twice. */
export function moduleLoader(script: string): (context: BaseAudioContext, workletUrl?: string | URL) => Promise<void> {
  const modules = new WeakMap<BaseAudioContext, Promise<void>>()
  return (context, workletUrl) => {
    const module = modules.get(context) ?? addModule(context, script, workletUrl).catch((error) => {
      modules.delete(context)
      throw error
    })
    modules.set(context, module)
    return module
  }
}

export const loadMixerModule = moduleLoader(mixerScript)

/** The worklet's node, not yet connected. */
export function createMixerNode(context: BaseAudioContext, processorOptions: MixerOptions, workletUrl?: string | URL): AudioWorkletNode {
  const { slots } = processorOptions
  try {
    const options = { numberOfInputs: inputCount(slots), numberOfOutputs: 2, outputChannelCount: [2, SIDE_CHANNELS], processorOptions }
    return new AudioWorkletNode(context, PROCESSOR_NAME, options)
  } catch (cause) {
    const from = workletUrl ? ` Check that "${workletUrl}" is bitecs-earshot/mixer-worklet.js.` : ''
    throw new Error(`howlerOutput: the mixer did not start: ${messageOf(cause)}${from}`, { cause })
  }
}
