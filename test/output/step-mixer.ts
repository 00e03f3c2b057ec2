import { fitHead } from '../../src/output/head/fit.js'
import { BLOCK, Control, createPage, SERIALS } from '../../src/output/mixer/controls.js'
import { createMixer, mixBlock } from '../../src/output/mixer/mixer.js'
import { fromDb } from './signal.js'
import { sphereHead } from './sphere-head.js'

const fitted = {}
for (const sampleRate of [22050, 44100, 48000]) fitted[sampleRate] = await fitHead(sphereHead, sampleRate)

/**
 * Steps a mixer by hand and returns its two channels. `voicesAt(seconds)` lists the voices for each block, as
 * `{ channels, db, direction, spread, spatial, fadeIn, tenant }`, where each channel gives the sample at an index.
 * The head filters are there from the start, or come at the time `headAt`.
 */
export function stepMixer({ mode = 'stereo', sampleRate = 48000, seconds = 0.1, headAt }, voicesAt) {
  const slots = voicesAt(0).length
  const mixer = createMixer({ mode, slots, headFilters: headAt ? undefined : fitted[sampleRate] }, sampleRate)
  const blocks = Math.ceil((seconds * sampleRate) / BLOCK)
  const output = [new Float32Array(blocks * BLOCK), new Float32Array(blocks * BLOCK)]
  const page = createPage()
  for (let block = 0; block < blocks; block++) {
    const first = block * BLOCK
    if (block === Math.round((headAt * sampleRate) / BLOCK)) mixer.layout.setHead(fitted[sampleRate])
    const inputs = voicesAt(first / sampleRate).map((voice, slot) => {
      const { channels, db = [0, 0, 0], direction: [x, y, z] = [0, 0, -1], spread = 0, spatial = 1, fadeIn = 0, tenant = 1 } = voice
      const [low, mid, high] = db.map(fromDb)
      for (const [name, value] of Object.entries({ low, mid, high, x, y, z, spread, spatial, fadeIn, tenant })) {
        page[Control[name]][slot] = value
      }
      return channels.map((sample) => new Float32Array(BLOCK).map((_, i) => sample(first + i)))
    })
    page[Control.serial][0] = 1 + (block % SERIALS)
    mixBlock(mixer, [...inputs, page, []], output.map((samples) => samples.subarray(first, first + BLOCK)))
  }
  return output
}
