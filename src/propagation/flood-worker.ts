// The worker's entry: the CPU flood, run to its end for each request. What it throws reaches the page as an error event.
import type { VoxelGrid } from '../geometry/voxel-grid.js'
import { forEachRow } from '../geometry/cell-box.js'
import { createCpuFlood } from './flood-cpu.js'
import type { FromFloodWorker, ToFloodWorker } from './flood-messages.js'

const solver = createCpuFlood()
let grid: VoxelGrid

const reply = (message: FromFloodWorker, transfer: Transferable[] = []): void => self.postMessage(message, { transfer })

self.onmessage = ({ data }: MessageEvent<ToFloodWorker>): void => {
  switch (data.type) {
    case 'grid':
      grid = data.grid
      return solver.setGrid(grid)
    case 'walls':
      forEachRow(grid.size, data.box, (start, end, offset) => grid.walls.set(data.walls.subarray(offset, offset + end - start), start))
      return solver.updateWalls(data.box)
    case 'start':
      solver.start(data.request, (field) => reply({ type: 'field', field }, [field.steps.buffer]))
      return void solver.advance(Infinity)
    case 'recycle':
      return solver.recycle(data.field)
  }
}

self.onmessageerror = (): void => {
  throw new Error('a message could not be read')
}

reply({ type: 'ready' })
