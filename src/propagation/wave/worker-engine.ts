import { startWorker } from '../../start-worker.js'
import type { OnSolverFailure } from '../flood.js'
import type { WaveEngine, WaveResult } from './job.js'
import type { FromWaveWorker, ToWaveWorker } from './wave-messages.js'
import source from './wave-worker.ts?script'

/** Runs the CPU twin in a browser worker: from inlined source, or from `workerUrl` on a page that forbids `blob:` workers. */
export function createWorkerEngine(onFailure: OnSolverFailure, workerUrl?: string): WaveEngine {
  let onDone: (result: WaveResult) => void, onProgress: ((step: number) => void) | undefined
  const { send, stop } = startWorker<ToWaveWorker, FromWaveWorker>(source, workerUrl, (message) => {
    if (message.type === 'result') onDone(message.result)
    else if (message.type === 'progress') onProgress?.(message.step)
  }, (reason) => onFailure(`The wave worker ${reason}`))

  return {
    start(grid, changed, job, done, progress) {
      onDone = done
      onProgress = progress
      send({ grid: changed ? grid : undefined, job, reports: !!progress })
    },
    advance: () => 0,
    dispose: stop,
  }
}
