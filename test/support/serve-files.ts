import { once } from 'node:events'
import { createServer } from 'node:http'
import { extname } from 'node:path'

const TYPES = { '': 'text/html', '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' }

/** A server on 127.0.0.1. `contentOf(path)` gives a file, or nothing for a 404. It answers range requests, as a stream needs. */
export async function serveFiles(contentOf, headers = {}) {
  const server = createServer((request, response) => {
    const path = new URL(request.url, 'http://127.0.0.1').pathname, content = contentOf(path)
    if (content === undefined) return response.writeHead(path === '/favicon.ico' ? 204 : 404).end()
    const bytes = Buffer.from(content), [ranged, from = 0, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? []
    const part = bytes.subarray(+from, to ? +to + 1 : undefined)
    response.writeHead(ranged ? 206 : 200, {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
      'content-length': part.length,
      ...(ranged && { 'content-range': `bytes ${from}-${+from + part.length - 1}/${bytes.length}` }),
      ...headers,
    }).end(part)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { address: `http://127.0.0.1:${server.address().port}/`, close: () => void server.close().closeAllConnections() }
}
