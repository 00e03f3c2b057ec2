// The audio update in the sample game, on the main thread, over a scripted walk on each tier, in real time.
// TIERS=navmesh,voxel runs only those.
import { openModule } from '../scripts/chromium.mjs'
import { percentile, report } from './report.js'

const SECONDS = 30

/** Without these the page's clock is rounded to 0.1 ms. */
const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' }

const meanOf = (values) => values.reduce((sum, each) => sum + each) / values.length

/** The three systems that take longest in some frames, with their mean time there. */
function blame(frames) {
  const means = Object.keys(frames[0]).map((name) => [name, meanOf(frames.map((frame) => frame[name]))])
  return means.sort((a, b) => b[1] - a[1]).slice(0, 3).map(([name, ms]) => `${name} ${ms.toFixed(2)}`).join(', ')
}

const { page, call, close, errors } = await openModule('bench/game.page.ts', { headers, split: true, minifySyntax: true })

/** A trace stamps each mark with the thread's own clock, which stands still while another thread has the core. */
async function playTraced(tier) {
  const browser = page.context().browser()
  await browser.startTracing(page, { categories: ['blink.user_timing'] })
  const played = await call('play', tier), { traceEvents } = JSON.parse(await browser.stopTracing())
  const [starts, ends] = ['update', 'updated'].map((mark) => traceEvents.filter(({ name }) => name === mark).map(({ tts }) => tts / 1000))
  // The marks take time too, which `ms` leaves out.
  return { ...played, threadMs: ends.map((end, frame) => Math.min(end - starts[frame], played.ms[frame])) }
}

try {
  const available = await call('rehearse', SECONDS), wanted = process.env.TIERS?.split(',') ?? available
  const unknown = wanted.find((tier) => !available.includes(tier))
  if (unknown !== undefined) throw new Error(`TIERS names "${unknown}". There are: ${available.join(', ')}.`)
  for (const tier of wanted) {
    const { ms, threadMs, systems, real, all, device } = await playTraced(tier)
    const mean = meanOf(ms), p99 = percentile(ms, 0.99), most = Math.max(...ms), worst = ms.indexOf(most)
    const voices = `${real.toFixed(0)} of ${all.toFixed(0)} voices real`
    report(`${tier}: least`, Math.min(...ms), ' ms')
    report(`${tier}: mean`, mean, ' ms', { note: `on the ${device}; ${voices}; ${blame(systems)}` })
    report(`${tier}: 99th percentile`, p99, ' ms', { note: `in the slowest 1%: ${blame(systems.filter((_, frame) => ms[frame] >= p99))}` })
    // A frame that waited for a flood or a build would miss this.
    report(`${tier}: most`, most, ' ms', { atMost: 16.7, note: `frame ${worst}: ${blame([systems[worst]])}` })
    report(`${tier}: 99th percentile against the mean`, p99 / mean, 'x', { atMost: 3 })
    const own = [meanOf(threadMs), percentile(threadMs, 0.99), Math.max(...threadMs)]
    const note = `mean, 99th percentile and most: ${own.map((each) => each.toFixed(2)).join(', ')} ms`
    if (!(own[0] > 0)) continue
    report(`${tier}: the same by the thread's own clock`, own[1] / own[0], 'x', { atMost: 3, note })
    report(`${tier}: most against the mean, by that clock`, own[2] / own[0], 'x', { atMost: 8, note: `frame ${threadMs.indexOf(own[2])}` })
  }
  if (errors.length > 0) throw new Error(errors.join('\n'))
} finally {
  await close()
}
