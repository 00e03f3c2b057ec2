// The worker's entry: it builds one tile for each message. What it throws reaches the page as an error event.
import type { Shape } from '@dimforge/rapier3d-compat'
import { buildTile } from './build-tile.js'
import type { FromTileWorker, TileJob } from './tile-messages.js'

const shapes = new Map<number, Shape>()

const reply = (message: FromTileWorker): void => self.postMessage(message)

self.onmessage = ({ data: { x, z, cellSize, newShapes, oldShapes, placed } }: MessageEvent<TileJob>): void => {
  for (const id of oldShapes) shapes.delete(id)
  for (const [id, shape] of newShapes) shapes.set(id, shape)
  reply({ type: 'tile', boxes: buildTile(x, z, placed.map((each) => ({ ...each, shape: shapes.get(each.id)! })), cellSize).boxes })
}

self.onmessageerror = (): void => {
  throw new Error('a message could not be read')
}

reply({ type: 'ready' })
