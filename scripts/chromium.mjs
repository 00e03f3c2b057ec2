// Runs a module in real Chromium, for the tests and the benchmarks.
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { basename, delimiter, join } from 'node:path'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { inlinePlugin, root, sourceAlias } from './inline.mjs'

/** The path `given`, or else that of the first of these programs on the PATH. Nothing if it does not exist. */
export function findProgram(names, given) {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)))
  return (given ? [given] : onPath).find(existsSync)
}

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']
export const chromiumPath = findProgram(NAMES, process.env.CHROMIUM_PATH)

export const NO_BROWSER = `No Chromium ${process.env.CHROMIUM_PATH ? `at ${process.env.CHROMIUM_PATH}` : 'on the PATH'}: `
  + 'install it (apt-get install chromium) or set CHROMIUM_PATH to a Chromium or Chrome.'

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

/** The files of `entry`, a path from the project's root, with all that it imports. */
export async function bundleModule(entry, { split = false, minifySyntax = false, alias = {} } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: { entry },
    bundle: true,
    splitting: split,
    minifySyntax,
    outdir: 'out',
    format: 'esm',
    write: false,
    alias: { ...sourceAlias, ...alias },
    logLevel: 'error',
    plugins: [inlinePlugin],
  })
  return outputFiles
}

/**
 * Bundles `entry` as `/entry.js`, and serves it with an empty page. `files` adds addresses, each
 * with its content or a function that answers, and `headers` go with every answer. With `split`, code that loads on use has files of
 * its own, and those whose names match `missing` are not there. With `ranges`, it answers range requests for files of bytes.
 */
export async function serveModule(entry, { files = {}, headers = {}, split = false, minifySyntax, missing, ranges = false } = {}) {
  const scripts = (await bundleModule(entry, { split, minifySyntax })).map(({ path, text }) => [`/${basename(path)}`, text])
    .filter(([name]) => !missing?.test(name))
  const served = { '/': '<!doctype html><link rel="icon" href="data:,">', ...Object.fromEntries(scripts), ...files }
  const requests = []
  const server = createServer(async (request, response) => {
    // A browser that has this server as its proxy gives the whole address.
    const url = request.url.replace(/^http:\/\/[^/]+/, '')
    requests.push(url)
    const body = typeof served[url] === 'function' ? await served[url](request) : served[url]
    const type = url === '/' ? 'text/html' : url.endsWith('.js') ? 'text/javascript' : 'application/octet-stream'
    const head = { 'content-type': type, ...headers }
    const [, from, to] = (ranges && ArrayBuffer.isView(body) && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range)) || []
    if (from === undefined) return response.writeHead(url in served ? 200 : 404, head).end(body)
    const part = body.subarray(Number(from), to ? Number(to) + 1 : undefined)
    const range = `bytes ${from}-${Number(from) + part.length - 1}/${body.length}`
    response.writeHead(206, { ...head, 'content-range': range, 'content-length': part.length }).end(part)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { server, served, requests, port: server.address().port }
}

/** The source of an expression that calls one of the entry's exports. */
export const callSource = (name, values) => `import('/entry.js').then((entry) => entry.${name}(...${JSON.stringify(values)}))`

/** A name for this machine that browsers do not trust as they do localhost. */
export const INSECURE_HOST = 'insecure.test'

/**
 * Opens what `serveModule` serves on a page of its own, which is not a secure context if `insecure`. `call(name, ...args)` runs one
 * of the entry's exports there; `errors` collects what the page threw, and `requests` what it fetched.
 */
export async function openModule(entry, { args = [], insecure = false, ...options } = {}) {
  const { server, requests, port } = await serveModule(entry, options)
  const browser = await launchChromium(insecure ? [...args, `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`] : args)
  const page = await browser.newPage()
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  await page.goto(`http://${insecure ? INSECURE_HOST : '127.0.0.1'}:${port}/`)
  return {
    page,
    errors,
    requests,
    call: (name, ...values) => page.evaluate(callSource(name, values)),
    async close() {
      await browser.close()
      server.close()
    },
  }
}
