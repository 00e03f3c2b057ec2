import { messageOf } from '../check.js'
import { browserHeadFilters } from './head/filters.js'
import { controlInput, type MixerOptions, type OutputMode, pageCount, PROCESSOR_NAME } from './mixer/controls.js'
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

function newNode(context: BaseAudioContext, processorOptions: MixerOptions, workletUrl?: string | URL): AudioWorkletNode {
  const { slots } = processorOptions
  try {
    const numberOfInputs = controlInput(slots, pageCount(slots), 0)
    return new AudioWorkletNode(context, PROCESSOR_NAME, { numberOfInputs, outputChannelCount: [2], processorOptions })
  } catch (cause) {
    const from = workletUrl ? ` Check that "${workletUrl}" is bitecs-earshot/mixer-worklet.js.` : ''
    throw new Error(`howlerOutput: the mixer did not start: ${messageOf(cause)}${from}`, { cause })
  }
}

/** The worklet's node, not yet connected. */
export async function createMixerNode(
  context: BaseAudioContext, mode: OutputMode, slots: number, onFault: (message: string) => void, workletUrl?: string | URL,
): Promise<AudioWorkletNode> {
  const module = modules.get(context) ?? addModule(context, workletUrl)
  modules.set(context, module)
  await module
  const head = mode !== 'binaural' ? undefined : browserHeadFilters(context.sampleRate).catch((cause) => {
    onFault(`howlerOutput: the browser's HRTF could not be measured (${messageOf(cause)}), so voices are panned by level alone.`)
    return undefined
  })
  // A live game starts without the head. An offline render waits for it, or no two would agree.
  if (isOffline(context)) return newNode(context, { mode, slots, headFilters: await head }, workletUrl)
  const node = newNode(context, { mode, slots }, workletUrl)
  head?.then((headFilters) => headFilters && node.port.postMessage(headFilters))
  return node
}

export function closeMixerNode(node: AudioWorkletNode): void {
  node.port.postMessage('close')
  node.port.close()
  node.disconnect()
}
