// The worker's entry: it builds one tile for each message.
import { servePage } from '../../../core/tasks/serve-page.js'
import { finish } from '../../spatial/steps.js'
import { buildTile } from './build-tile.js'
import type { FromTileWorker, TileJob } from './tile-messages.js'
import { readShapeNews } from '../../shapes/shape-ids.js'
import type { Shape } from '../../shapes/shape.js'

const shapes = new Map<number, Shape>()

const reply = (message: FromTileWorker): void => self.postMessage(message)

servePage(({ x, z, cells, shapes: news, placed }: TileJob) => {
  readShapeNews(shapes, news)
  const { boxes } = finish(buildTile(x, z, placed.map((each) => ({ ...each, shape: shapes.get(each.id)! })), cells))
  reply({ type: 'tile', boxes })
})
