import { type Bounds, padBounds } from '../../../core/point.js'
import type { AcousticScene } from '../../acoustic-scene.js'
import { indexShapes } from '../../voxels/raster/shape-index.js'
import { BOUNDS_STRIDE } from '../../shapes/shape-bounds.js'
import { narrowGaps } from '../../spatial/narrow-gaps.js'
import type { Steps } from '../../spatial/steps.js'
import { buildTile, type BuiltTile } from './build-tile.js'
import { TILE, tileBounds } from '../patch.js'
import { boxPiece, type Piece } from '../piece.js'
import type { TileSource } from './tile-store.js'
import { TileWorker } from './tile-worker.js'

/** What handing a tile to the worker costs this thread, in cells: for the tile, and for each shape. */
const COST_OF_MESSAGE = 200
const COST_OF_SHAPE = 20

/** Building a cell takes as long as this many steps of indexing a shape. */
const STEPS_IN_CELL = 4

/** An opening that is square to the lattice holds a whole cell of air if it is this many cells wide. */
const CELLS_TO_PASS = 2

function piecesOf(x: number, z: number, boxes: number[]): Piece[] {
  const pieces: Piece[] = [], cornerX = x * TILE, cornerZ = z * TILE
  for (let at = 0; at < boxes.length; at += BOUNDS_STRIDE) {
    const [minX, floor, minZ, maxX, ceiling, maxZ] = boxes.slice(at, at + BOUNDS_STRIDE)
    pieces.push(boxPiece(cornerX + minX, cornerZ + minZ, cornerX + maxX, cornerZ + maxZ, floor, ceiling))
  }
  return pieces
}

/** Makes tiles from the obstacles: in a worker where there is one, and otherwise on this thread, one at a time. */
export class ColliderSource implements TileSource {
  readonly guessed = false
  private worker: TileWorker | null = null
  private paused: { steps: Steps<BuiltTile>, done: (boxes: number[]) => void } | null = null

  constructor(
    private readonly scene: AcousticScene,
    private readonly cellSize: number,
    workerUrl: string | undefined,
    degraded: (message: string) => void,
  ) {
    if (typeof Worker === 'undefined') return
    this.worker = new TileWorker(workerUrl, (message) => {
      this.worker = null
      degraded(`${message}; the navmesh is built in slices on this thread`)
    })
  }

  get bounds(): Bounds {
    return this.scene.bounds
  }

  get full(): boolean {
    return this.worker?.full ?? this.paused !== null
  }

  get isRemote(): boolean {
    return this.worker !== null
  }

  prepare(x: number, z: number, budget: number): number {
    return this.worker ? 0 : indexShapes(this.scene.overlap(tileBounds(x, z)), budget * STEPS_IN_CELL) / STEPS_IN_CELL
  }

  make(x: number, z: number, done: (pieces: Piece[] | null) => void): number {
    const solids = this.scene.overlap(tileBounds(x, z))
    const cells = { size: this.cellSize, narrow: this.hasNarrowGaps(x, z) }
    if (this.worker) {
      this.worker.build(x, z, solids, cells, (boxes) => done(boxes && piecesOf(x, z, boxes)))
      return COST_OF_MESSAGE + COST_OF_SHAPE * solids.length
    }
    this.paused = { steps: buildTile(x, z, solids, cells), done: (boxes) => done(piecesOf(x, z, boxes)) }
    return this.resume(1)
  }

  resume(budget: number): number {
    let spent = 0
    while (this.paused && spent < budget) {
      const { paused } = this
      // A build that throws is over.
      this.paused = null
      const step = paused.steps.next()
      spent += step.done ? step.value.cost : step.value
      if (step.done) paused.done(step.value.boxes)
      else this.paused = paused
    }
    return spent
  }

  /** The two sides of an opening may be on different tiles, and both must then draw it finely. */
  private hasNarrowGaps(x: number, z: number): boolean {
    const space = padBounds(tileBounds(x, z), CELLS_TO_PASS * this.cellSize)
    return narrowGaps(this.scene.overlap(space), space, CELLS_TO_PASS * this.cellSize).length > 0
  }

  dispose(): void {
    this.worker?.dispose()
  }
}
