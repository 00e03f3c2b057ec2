// 2,000 one-shots a second for a minute through the Howler output, and what that output costs the main thread.
import { openModule } from '../scripts/chromium.mjs'
import { median, report } from './report.js'

const PER_SECOND = 2000
const WARM_UP_SECONDS = 8
const SECONDS = 60
const VOICES = 128

// Isolation makes the page's timer fine enough.
const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' }
const opened = await openModule('bench/one-shots.page.ts', { headers })
const devtools = await opened.page.context().newCDPSession(opened.page)
await devtools.send('Performance.enable')

/** The least of several readings, since a node goes only after the audio thread and a collection have each let go of it. */
async function footprint() {
  const least = { heap: Infinity, nodes: Infinity }
  await opened.call('fire', 0, 0.5)
  for (let reading = 0; reading < 4; reading++) {
    await opened.call('fire', 0, 0.2)
    await devtools.send('HeapProfiler.collectGarbage')
    const { metrics } = await devtools.send('Performance.getMetrics')
    const read = (wanted) => metrics.find(({ name }) => name === wanted).value
    least.heap = Math.min(least.heap, read('JSHeapUsedSize'))
    least.nodes = Math.min(least.nodes, read('AudioHandlers'))
  }
  return least
}

try {
  await opened.call('start', VOICES)
  await opened.call('weave', VOICES, 3)
  report(`The output's part of a frame, ${VOICES} moving voices with Doppler`, median(await opened.call('weave', VOICES, 3)), ' ms')

  await opened.page.reload()
  await opened.call('start', 64)
  await opened.call('fire', PER_SECOND, WARM_UP_SECONDS)
  const before = await footprint()
  const { shots, sources, costs } = await opened.call('fire', PER_SECOND, SECONDS)
  const after = await footprint()
  if (opened.errors.length > 0) throw new Error(opened.errors[0])
  report('A frame of one-shots', median(costs), ' ms', { note: `${shots} one-shots and ${sources} sources in ${SECONDS} s` })
  report('Heap growth', (after.heap - before.heap) / 1024, ' KB', { atMost: 256, note: `from ${Math.round(before.heap / 1024)} KB` })
  report('Node growth', after.nodes - before.nodes, ' nodes', { atMost: 0, note: `from ${before.nodes}` })
} finally {
  await opened.close()
}
