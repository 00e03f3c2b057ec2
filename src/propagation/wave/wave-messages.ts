// What passes between createWorkerEngine and its worker.
import type { WaveGrid, WaveJob, WaveResult } from './job.js'

/** With no `grid`, the last one serves. */
export type ToWaveWorker = { grid?: WaveGrid, job: WaveJob, reports: boolean }

export type FromWaveWorker = { type: 'ready' } | { type: 'progress', step: number } | { type: 'result', result: WaveResult }
