// The worker's entry: the CPU twin, run to its end for each job. What it throws reaches the page as an error event.
import { createCpuEngine } from './cpu-engine.js'
import type { WaveGrid } from './job.js'
import type { FromWaveWorker, ToWaveWorker } from './wave-messages.js'

const UPDATES_BETWEEN_REPORTS = 4e6

const engine = createCpuEngine()
let grid: WaveGrid

const reply = (message: FromWaveWorker): void => self.postMessage(message)

self.onmessage = ({ data }: MessageEvent<ToWaveWorker>): void => {
  grid = data.grid ?? grid
  const progress = data.reports ? (step: number): void => reply({ type: 'progress', step }) : undefined
  let running = true
  // The result is copied and not transferred: once any buffer has been detached, V8 checks for that at every read of an array.
  engine.start(grid, true, data.job, (result) => {
    running = false
    reply({ type: 'result', result })
  }, progress)
  while (running) engine.advance(UPDATES_BETWEEN_REPORTS)
}

self.onmessageerror = (): void => {
  throw new Error('a message could not be read')
}

reply({ type: 'ready' })
