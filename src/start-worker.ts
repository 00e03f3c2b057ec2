/** A download that hangs, or an address that holds some other script, raises no event at all. */
const LOAD_TIMEOUT_MS = 15_000

export interface StartedWorker<Sent> {
  send(message: Sent, transfer?: Transferable[]): void
  stop(): void
}

/**
 * Starts a worker from inlined source, or from `url` on a page that forbids `blob:` workers. The worker must first say
 * `{ type: 'ready' }`. Any failure stops it and is told once, later, so that `failed` never runs inside the caller's own call.
 */
export function startWorker<Sent, Received extends { type: string }>(
  source: string, url: string | undefined, received: (message: Received) => void, failed: (reason: string) => void,
): StartedWorker<Sent> {
  let worker: Worker | undefined, blobUrl: string | undefined
  let stopped = false
  const notLoaded = `did not load from ${url ?? "a blob: address, which the page's content security policy may forbid"}`
  const loadTimer = setTimeout(() => fail(notLoaded), LOAD_TIMEOUT_MS)

  function endLoading(): void {
    clearTimeout(loadTimer)
    if (blobUrl) URL.revokeObjectURL(blobUrl)
    blobUrl = undefined
  }

  function stop(): void {
    stopped = true
    endLoading()
    worker?.terminate()
    worker = undefined
  }

  function fail(reason: string): void {
    if (stopped) return
    stop()
    failed(reason)
  }

  function attempt(action: () => void): void {
    try {
      action()
    } catch (error) {
      queueMicrotask(() => fail(`failed: ${String(error)}`))
    }
  }

  attempt(() => {
    worker = new Worker(url ?? (blobUrl = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))))
    worker.onmessageerror = () => fail('sent a message that could not be read')
    worker.onerror = (event) => {
      event.preventDefault()
      fail(event.message ? `failed: ${event.message}` : notLoaded)
    }
    worker.onmessage = ({ data }: MessageEvent<Received | null>) => {
      if (data?.type === 'ready') endLoading()
      else if (data && !stopped) received(data)
    }
  })
  return { send: (message, transfer = []) => attempt(() => worker?.postMessage(message, transfer)), stop }
}
