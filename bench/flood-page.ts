// The browser's side of flood.bench.ts.
import { probeGpu, requestGpu } from '../gpu/device.js'
import { createGpuFlood } from '../gpu/flood-gpu.js'
import { createWorkerFlood } from '../src/propagation/flood-in-worker.js'
import { neighboursOf } from '../test/flood/reference.js'
import { liveBytes, watchDevice } from '../test/flood/watch-device.js'
import { createWholeGridFlood } from './flood-baseline.js'
import { sceneOf, timeFloods } from './flood-scenes.js'

const RUNS = 6

export async function adapterName() {
  const info = (await navigator.gpu?.requestAdapter())?.info
  return { kind: await probeGpu(), name: [info?.vendor, info?.architecture, info?.description].filter(Boolean).join(' ') }
}

function wavesNeeded(grid, seedCells) {
  const waves = new Uint16Array(grid.walls.length)
  const queue = [...seedCells]
  for (const cell of queue) waves[cell] = 1
  for (const cell of queue) {
    for (const next of neighboursOf(grid, cell)) {
      if (waves[next]) continue
      waves[next] = waves[cell] + 1
      queue.push(next)
    }
  }
  return waves[queue.at(-1)] - 1
}

export async function compare(name, baselineRuns) {
  const { grid, request } = sceneOf(name)
  const device = await requestGpu(true)
  const seen = watchDevice(device)
  const failure = Promise.withResolvers()
  const time = async (solver) => {
    solver.setGrid(grid)
    const result = await Promise.race([timeFloods(solver, request, RUNS), failure.promise])
    const [gpuBytes, waits, began] = [liveBytes(seen), seen.waits, performance.now()]
    const { encodeMs } = await new Promise((resolve) => {
      const timing = {}
      solver.start(request, () => resolve(timing))
      timing.encodeMs = performance.now() - began
    })
    solver.dispose()
    return { ...result, gpuBytes, encodeMs, waits: seen.waits - waits }
  }
  const gpu = await time(await createGpuFlood(device, failure.reject))
  const worker = await time(createWorkerFlood(failure.reject))

  const baseline = { ms: Infinity, waves: wavesNeeded(grid, request.seedCells), reached: 0 }
  const run = await createWholeGridFlood(device, grid, baseline.waves)
  await run(request.seedCells, 2)
  for (let i = 0; i < baselineRuns; i++) {
    const began = performance.now()
    const waves = await run(request.seedCells, baseline.waves)
    baseline.ms = Math.min(baseline.ms, performance.now() - began)
    baseline.reached = waves.reduce((sum, wave) => sum + Number(wave > 0), 0)
  }
  device.destroy()
  return { gpu, worker, baseline, cells: grid.walls.length }
}
