import { type MixerMessage, type MixerOptions, type MixerReply, PROCESSOR_NAME } from '../mixer/controls.js'
import { createMixer, mixBlock, type Mixer } from '../mixer/mixer.js'
import { setHead, setRoute } from '../mixer/mixes.js'

// TypeScript has no library for the worklet's scope.
declare const sampleRate: number
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort }
declare function registerProcessor(name: string, processor: unknown): void

class MixerProcessor extends AudioWorkletProcessor {
  mixer: Mixer
  open = true
  capturing = false
  /** The request that last set each route. */
  setBy: number[] = []

  constructor({ processorOptions }: { processorOptions: MixerOptions }) {
    super()
    this.mixer = createMixer(processorOptions, sampleRate)
    this.mixer.mixes.onSettled = (route) => this.reply({ route, settled: this.setBy[route] })
    this.port.onmessage = ({ data }: MessageEvent<MixerMessage>) => this.take(data)
  }

  reply(reply: MixerReply): void {
    this.port.postMessage(reply)
  }

  take(message: MixerMessage): void {
    if (message === 'close') {
      this.open = false
      return this.port.close()
    }
    if ('route' in message) {
      this.setBy[message.route] = message.id
      setRoute(this.mixer.mixes, message)
    } else if ('capture' in message) this.capturing = message.capture
    else setHead(this.mixer.mixes, message.headFilters)
    this.reply({ taken: message.id })
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (!this.open) return false
    mixBlock(this.mixer, inputs, outputs)
    if (this.capturing) this.reply({ block: this.mixer.mixes.outlets[0].channels })
    return true
  }
}

export const registerMixer = (): void => registerProcessor(PROCESSOR_NAME, MixerProcessor)
