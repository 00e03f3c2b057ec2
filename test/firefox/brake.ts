// The worklet of offline-suspend.ts. It holds up the render in the last block before each stop.
const BLOCK = 128

registerProcessor('brake', class extends AudioWorkletProcessor {
  passed = 0

  constructor({ processorOptions }) {
    super()
    Object.assign(this, processorOptions)
  }

  process() {
    if (currentFrame + BLOCK < (this.stops[this.passed] ?? Infinity)) return true
    Atomics.store(this.counts, 0, ++this.passed)
    while (Atomics.load(this.counts, 1) < this.passed);
    return true
  }
})
