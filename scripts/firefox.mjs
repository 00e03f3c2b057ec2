// Runs a module in real Firefox. Playwright cannot drive a stock one, so the page itself asks its server what to evaluate.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { callSource, findProgram, INSECURE_HOST, serveModule } from './chromium.mjs'
import { bundleScript, root } from './inline.mjs'

export const firefoxPath = findProgram(['firefox-esr', 'firefox'], process.env.FIREFOX_PATH)

const PREFERENCES = {
  'media.autoplay.default': 0,
  'media.navigator.streams.fake': true,
  'media.navigator.permission.disabled': true,
  'dom.max_script_run_time': 0,
  // It reaches nothing but this machine.
  'network.dns.disabled': true,
  'network.dns.localDomains': INSECURE_HOST,
  'network.proxy.type': 0,
}

/** These give the page shared memory, which its stand-in for an offline context's `suspend` needs. */
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' }

/** Undoes what test/firefox/agent.ts does to the values that JSON lacks. */
function revive(_, value) {
  if (value?.$undefined) return undefined
  if (value?.$number) return Number(value.$number)
  if (value?.$array) return new globalThis[value.$array](Uint8Array.from(Buffer.from(value.base64, 'base64')).buffer)
  return value
}

/** As `openModule`, but the page has only `evaluate`, which takes source text. */
export async function openInFirefox(entry, { files, headers, insecure = false, ...options } = {}) {
  const errors = [], jobs = []
  let wake = () => {}, sent = 0
  const { server, served, requests, port } = await serveModule(entry, {
    ...options,
    headers: { ...ISOLATION, ...headers },
    files: {
      ...files,
      '/': '<!doctype html><link rel="icon" href="data:,"><script src="/agent.js"></script>',
      '/agent.js': await bundleScript(join(root, 'test/firefox/agent.ts')),
      '/brake.js': await bundleScript(join(root, 'test/firefox/brake.ts')),
      async '/next'() {
        if (sent === jobs.length) await new Promise((resolve) => (wake = resolve))
        return String(sent++)
      },
      async '/report'(request) {
        const { job, value, error } = JSON.parse(await text(request), revive)
        if (job === undefined) errors.push(error)
        else if (error === undefined) jobs[job].resolve(value)
        else jobs[job].reject(new Error(error))
      },
    },
  })

  const profile = await mkdtemp(join(tmpdir(), 'earshot-firefox-'))
  const lines = Object.entries(PREFERENCES).map((preference) => `user_pref(${JSON.stringify(preference).slice(1, -1)});`)
  await writeFile(join(profile, 'user.js'), lines.join('\n'))
  const address = `http://${insecure ? INSECURE_HOST : '127.0.0.1'}:${port}/`
  const firefox = spawn(firefoxPath, ['--headless', '--no-remote', '--profile', profile, address], { stdio: 'ignore' })
  const exited = once(firefox, 'exit').then(() => jobs.forEach(({ reject }) => reject(new Error('Firefox has exited.'))))

  const evaluate = (source) => new Promise((resolve, reject) => {
    served[`/job-${jobs.length}.js`] = `export default () => (${source})`
    jobs.push({ resolve, reject })
    wake()
  })
  return {
    page: { evaluate },
    errors,
    requests,
    call: (name, ...values) => evaluate(callSource(name, values)),
    async close() {
      firefox.kill()
      await exited
      server.close().closeAllConnections()
      await rm(profile, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
