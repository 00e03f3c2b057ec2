import { type MixerMessage, type MixerOptions, PROCESSOR_NAME } from './mixer/controls.js'
import { createMixer, mixBlock, type Mixer } from './mixer/mixer.js'

// TypeScript has no library for the worklet's scope.
declare const sampleRate: number
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort }
declare function registerProcessor(name: string, processor: unknown): void

registerProcessor(PROCESSOR_NAME, class extends AudioWorkletProcessor {
  mixer: Mixer
  open = true

  constructor({ processorOptions }: { processorOptions: MixerOptions }) {
    super()
    this.mixer = createMixer(processorOptions, sampleRate)
    this.port.onmessage = ({ data }: MessageEvent<MixerMessage>) => {
      if (data !== 'close') return this.mixer.layout.setHead?.(data)
      this.open = false
      this.port.close()
    }
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (this.open) mixBlock(this.mixer, inputs, outputs[0])
    return this.open
  }
})
