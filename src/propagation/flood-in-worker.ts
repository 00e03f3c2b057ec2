import type { VoxelGrid } from '../geometry/voxel-grid.js'
import { cellsIn, forEachRow } from './flood-box.js'
import type { FromFloodWorker, ToFloodWorker } from './flood-messages.js'
import source from './flood-worker.ts?script'
import type { FloodField, FloodSolver, OnSolverFailure } from './flood.js'

/** A download that hangs, or an address that holds some other script, raises no event at all. */
const LOAD_TIMEOUT_MS = 15_000

/** Runs the CPU flood in a browser worker: from inlined source, or from `workerUrl` on a page that forbids `blob:` workers. */
export function createWorkerFlood(onFailure: OnSolverFailure, workerUrl?: string): FloodSolver {
  let worker: Worker | undefined
  let blobUrl: string | undefined
  let grid: VoxelGrid | undefined
  let onDone: ((field: FloodField) => void) | undefined
  let stopped = false

  const notLoaded = `did not load from ${workerUrl ?? "a blob: address, which the page's content security policy may forbid"}`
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
    worker = grid = onDone = undefined
  }

  function fail(reason: string): void {
    if (stopped) return
    stop()
    onFailure(`The flood worker ${reason}`)
  }

  /** A failure is told later, so that `onFailure` never runs inside the caller's own call. */
  function attempt(action: () => void): void {
    try {
      action()
    } catch (error) {
      queueMicrotask(() => fail(`failed: ${String(error)}`))
    }
  }

  const send = (message: ToFloodWorker, ...transfer: Transferable[]): void => attempt(() => worker?.postMessage(message, transfer))

  attempt(() => {
    worker = new Worker(workerUrl ?? (blobUrl = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))))
    worker.onmessageerror = () => fail('sent a message that could not be read')
    worker.onerror = (event) => {
      event.preventDefault()
      fail(event.message ? `failed: ${event.message}` : notLoaded)
    }
    worker.onmessage = ({ data }: MessageEvent<FromFloodWorker>) => {
      if (data?.type === 'ready') endLoading()
      if (data?.type !== 'field') return
      const done = onDone
      onDone = undefined
      done?.(data.field)
    }
  })

  return {
    device: 'cpu',
    setGrid(next) {
      if (stopped) return
      grid = next
      send({ type: 'grid', grid: { origin: next.origin, cellSize: next.cellSize, size: next.size, walls: next.walls } })
    },
    updateWalls(box) {
      if (!grid) return
      const source = grid.walls
      const walls = new Uint8Array(cellsIn(box))
      forEachRow(grid.size, box, (start, end, offset) => walls.set(source.subarray(start, end), offset))
      send({ type: 'walls', box, walls }, walls.buffer)
    },
    start(request, done) {
      onDone = done
      send({ type: 'start', request })
    },
    advance() {
      // The worker needs no time from this thread.
    },
    recycle(field) {
      // A field that was handed back already has lost its buffer.
      if (field.steps.length > 0) send({ type: 'recycle', field }, field.steps.buffer)
    },
    dispose: stop,
  }
}
