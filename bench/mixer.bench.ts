// What moving binaural voices cost the audio thread, on a live context, against native nodes.
//
// The cost is the CPU time of the page's process less that of its main thread, for each second of sound. It does not
// grow when the machine is busy, as wall time would, and it counts the worklet's compiler and collector against Earshot.
import { openModule } from '../scripts/chromium.mjs'
import { median, report } from './report.js'

const WARM_UP_SECONDS = 2
const ROUND_SECONDS = 1
const ROUNDS = 3

const browser = await openModule('bench/mixer.page.ts')
const devtools = await browser.page.context().newCDPSession(browser.page)
await devtools.send('Performance.enable')

async function readClocks(seconds) {
  const sound = await browser.call('play', seconds)
  const { metrics } = await devtools.send('Performance.getMetrics')
  const { ProcessTime, ThreadTime } = Object.fromEntries(metrics.map(({ name, value }) => [name, value]))
  return { sound, cpu: ProcessTime - ThreadTime }
}

async function cost(design, count, walled = false) {
  await browser.page.reload()
  const sampleRate = await browser.call('start', design, count, walled)
  const rounds = []
  for (let before = await readClocks(WARM_UP_SECONDS), after; rounds.length < ROUNDS; before = after) {
    after = await readClocks(ROUND_SECONDS)
    rounds.push((after.cpu - before.cpu) / (after.sound - before.sound))
  }
  await browser.call('stop')
  if (browser.errors.length > 0) throw new Error(browser.errors[0])
  return { load: median(rounds), sampleRate }
}

try {
  for (const [count, atLeast, aim] of [[16, 1], [128, 4, 7], [256, 4, 7]]) {
    const baseline = await cost('panners', count)
    for (const walled of [false, true]) {
      const { load, sampleRate } = await cost('earshot', count, walled)
      const note = `${load.toFixed(3)} against ${baseline.load.toFixed(3)} CPU seconds for each second at ${sampleRate} Hz`
      report(`Audio thread, ${count} voices ${walled ? 'behind concrete' : 'in the open'}`, baseline.load / load, 'x', { atLeast, aim, note })
    }
  }
} finally {
  await browser.close()
}
