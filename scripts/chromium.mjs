// Runs a module in real Chromium, for the tests and the benchmarks.
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { inlinePlugin, root, sourceAlias } from './inline.mjs'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']
const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))

export const chromiumPath = (process.env.CHROMIUM_PATH ? [process.env.CHROMIUM_PATH] : onPath).find(existsSync)

export const NO_BROWSER = `No Chromium ${process.env.CHROMIUM_PATH ? `at ${process.env.CHROMIUM_PATH}` : 'on the PATH'}: install it (apt-get install chromium) or set CHROMIUM_PATH to a Chromium or Chrome.`

export function launchChromium(args = []) {
  if (!chromiumPath) throw new Error(NO_BROWSER)
  return chromium.launch({
    executablePath: chromiumPath,
    args: [
      '--enable-unsafe-webgpu',
      '--enable-unsafe-swiftshader',
      '--autoplay-policy=no-user-gesture-required',
      '--disable-quic',
      ...args,
    ],
  })
}

/**
 * Bundles `entry` (a path from the project's root) and opens it on a page of its own.
 * `call(name, ...args)` runs one of its exports there; `errors` collects what the page threw.
 * `files` adds addresses to the server, and `headers` go with the page.
 */
export async function openModule(entry, { files = {}, headers = {}, args = [] } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    write: false,
    alias: sourceAlias,
    plugins: [inlinePlugin],
  })
  const served = { '/': '<!doctype html><link rel="icon" href="data:,">', '/entry.js': outputFiles[0].text, ...files }
  const server = createServer(({ url }, response) => {
    const type = url === '/' ? 'text/html' : url.endsWith('.js') ? 'text/javascript' : 'application/octet-stream'
    response.writeHead(url in served ? 200 : 404, { 'content-type': type, ...headers }).end(served[url])
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const browser = await launchChromium(args)
  const page = await browser.newPage()
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  await page.goto(`http://127.0.0.1:${server.address().port}/`)
  return {
    page,
    errors,
    call: (name, ...values) => page.evaluate(`import('/entry.js').then((entry) => entry.${name}(...${JSON.stringify(values)}))`),
    async close() {
      await browser.close()
      server.close()
    },
  }
}
