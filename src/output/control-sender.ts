// Sends the voices' numbers to the mixer, a page at a time. Every copy has a serial number, and the mixer takes the latest.
//
// A port message costs least, but arrives whenever it likes: a voice could start before its levels, and no two offline renders
// would agree. So where that matters a page goes as sound instead: a looping buffer, one block long, into an input of its own.
// A connection takes effect between blocks, in the order made, so a voice connected after its page is never heard without it.
import { isOffline, type MixerNode } from './mixer-node.js'
import { BLOCK, channelsIn, Control, CONTROL_CHANNELS, controlInput, LANES, PAGE_SERIALS, PLAIN_CONTROLS } from './mixer/controls.js'

/** A buffer is rewritten only well after the audio thread has let go of it. */
const BUFFERS = 2 * LANES

/** A replaced page outlives its connection by this many blocks. */
const STOP_BLOCKS = 8

/** The controls of `BLOCK` slots. */
export interface ControlPage {
  samples: Float32Array<ArrayBuffer>
  /** Views of `samples`. */
  channels: Float32Array<ArrayBuffer>[]
  /** How many of the channels are sent. The rest are all 0. */
  width: number
  /** Writes the controls that the mixer's extension reads. Returns false if the voice must stay unheard until that has loaded. */
  writeExtras?(page: ControlPage, column: number, voices: Float64Array, row: number): boolean
  changed: boolean
  /** The copies sent so far, and those of them that went as sound. */
  sent: number
  played: number
  firstInput: number
  buffers: AudioBuffer[]
  lanes: (AudioBufferSourceNode | undefined)[]
}

export function createControlPage(slots: number, index: number): ControlPage {
  const samples = new Float32Array(CONTROL_CHANNELS * BLOCK), channels = channelsIn(samples)
  channels[Control.serial][1] = index
  return {
    samples, channels, width: PLAIN_CONTROLS, writeExtras: undefined, changed: false, sent: 0, played: 0,
    firstInput: controlInput(slots, index, 0), buffers: [], lanes: [],
  }
}

export function writeControl(page: ControlPage, control: number, column: number, value: number): void {
  const { samples } = page, at = control * BLOCK + column
  if (samples[at] === Math.fround(value)) return
  samples[at] = value
  page.changed = true
  if (control >= page.width) page.width = control + 1
}

function clearLane(page: ControlPage, lane: number): void {
  const source = page.lanes[lane]
  if (!source) return
  // Unlike a disconnection, a stop acts at once, and would take the page from an audio thread that is held up in mid-block.
  source.stop(source.context.currentTime + (STOP_BLOCKS * BLOCK) / source.context.sampleRate)
  source.disconnect()
  page.lanes[lane] = undefined
}

function playPage(page: ControlPage, mixer: MixerNode): void {
  const { context } = mixer, { buffers, width } = page
  const turn = page.played % BUFFERS, lane = page.played % LANES
  if (buffers[turn]?.numberOfChannels !== width) buffers[turn] = context.createBuffer(width, BLOCK, context.sampleRate)
  for (let control = 0; control < width; control++) buffers[turn].copyToChannel(page.channels[control], control)
  const source = context.createBufferSource()
  source.buffer = buffers[turn]
  source.loop = true
  clearLane(page, lane)
  page.lanes[lane] = source
  page.played++
  mixer.plug(source, page.firstInput + lane)
  source.start()
}

/** `exact` if a voice is about to start that needs it. */
export function sendPage(page: ControlPage, mixer: MixerNode, exact = false): void {
  if (!page.changed) return
  while (page.width > PLAIN_CONTROLS && !page.channels[page.width - 1].some(Boolean)) page.width--
  page.channels[Control.serial][0] = 1 + (page.sent++ % PAGE_SERIALS)
  if (exact || mixer.lag > 0 || isOffline(mixer.context)) playPage(page, mixer)
  else mixer.port.postMessage(page.samples.slice(0, page.width * BLOCK))
  page.changed = false
}

export function closePage(page: ControlPage): void {
  for (let lane = 0; lane < LANES; lane++) clearLane(page, lane)
}
