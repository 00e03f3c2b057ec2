// Firefox cannot suspend an offline context, which is how the tests run a game's frames. So a worklet holds up the render, by spinning
// on shared memory, while the page has its turn. Firefox renders in slices of 10 ms, rounded up to whole blocks, and takes the page's
// changes between two of them. A stop therefore comes at the end of a slice, and is up to that much later than asked.
const SLICE_SECONDS = 0.01
const BLOCK = 128

const { port1, port2 } = new MessageChannel()
const nextTask = () => new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)))

/** `waiting` lists the calls of `suspend`. */
async function render(context, waiting, startRendering) {
  const slice = BLOCK * Math.ceil((SLICE_SECONDS * context.sampleRate) / BLOCK)
  const frameOf = ({ time }) => slice * Math.ceil((time * context.sampleRate) / slice)
  const stops = [...new Set(waiting.map(frameOf))].filter((frame) => frame < context.length).sort((a, b) => a - b)
  /** The stops that the render has reached, and those that it may pass. */
  const counts = new Int32Array(new SharedArrayBuffer(8))
  await context.audioWorklet.addModule('/brake.js')
  new AudioWorkletNode(context, 'brake', { processorOptions: { stops, counts } }).connect(context.destination)
  const rendered = startRendering.call(context)
  for (const [index, frame] of stops.entries()) {
    while (Atomics.load(counts, 0) <= index) await nextTask()
    Object.defineProperty(context, 'currentTime', { value: frame / context.sampleRate, configurable: true })
    for (const { resolve } of waiting.filter((each) => frameOf(each) === frame)) {
      await new Promise((resume) => resolve((context.resume = async () => resume())))
    }
    // Firefox hands a task's changes to the render when the task is over.
    await nextTask()
    Atomics.store(counts, 1, index + 1)
  }
  return rendered.finally(() => delete context.currentTime)
}

export function addSuspend() {
  const { prototype } = OfflineAudioContext, { startRendering } = prototype
  const calls = new WeakMap()
  prototype.suspend = function (time) {
    if (!calls.has(this)) calls.set(this, [])
    return new Promise((resolve) => calls.get(this).push({ time, resolve }))
  }
  prototype.startRendering = function () {
    return calls.has(this) ? render(this, calls.get(this), startRendering) : startRendering.call(this)
  }
}
