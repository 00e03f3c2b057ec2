import type { Point } from '../../point.js'
import { tilesOf, type WaveGrid } from './job.js'
import { dimensionsOf, TILE } from './scheme.js'

/** The CPU solver's state: 22 bytes for each cell in 3D, and 18 on a slice, besides the grid's 2. */
export class Air {
  readonly flat: boolean
  /** The strides of y and of z. */
  readonly width: number
  readonly area: number
  readonly tiles: Point
  readonly pressure: Float32Array
  /** The velocity on the link below each cell, by axis. A cut link's stays 0. The stencil reads a little past the last cell. */
  readonly velocityX: Float32Array
  readonly velocityY: Float32Array
  readonly velocityZ: Float32Array
  /** A cell's summed squared pressure; in the absorbing layer, its summed pressure. */
  readonly sums: Float32Array
  /** The step in which the wave arrived, or 0. */
  readonly arrivals: Uint16Array
  /** For each tile, the step in which it comes to rest. */
  readonly until: Int32Array
  /** For each tile that has been woken, the kernels that it needs. */
  readonly kinds: Uint8Array
  /** The cells of the last run of tiles that have passed the threshold, and have no arrival yet. */
  readonly loud: Int32Array
  /** The `layerProfile` of each axis. */
  profiles: Float32Array[] = []
  /** And the `ease` of each entry along x, which saves a division in each cell. */
  easesX = new Float64Array(0)

  constructor(public grid: WaveGrid) {
    const { size, walls: { length } } = grid
    this.flat = dimensionsOf(size) === 2
    this.width = size[0] | 0
    this.area = (size[0] * size[1]) | 0
    this.tiles = tilesOf(size)
    this.pressure = new Float32Array(length)
    this.velocityX = new Float32Array(length + 2)
    this.velocityY = new Float32Array(this.flat ? 0 : length + 2 * size[0])
    this.velocityZ = new Float32Array(length + 2 * size[0] * size[1])
    this.sums = new Float32Array(length)
    this.arrivals = new Uint16Array(length)
    this.until = new Int32Array(this.tiles[0] * this.tiles[1] * this.tiles[2])
    this.kinds = new Uint8Array(this.until.length)
    this.loud = new Int32Array(size[0] * Math.min(size[1], TILE) * TILE)
  }
}

/** Tiles side by side along x, as cells, and what holds for the step that they are taking. */
export class Run {
  x0 = 0
  x1 = 0
  y0 = 0
  y1 = 0
  z0 = 0
  z1 = 0
  courant = NaN
  threshold = NaN
  /** The earliest arrival whose window is still open; at least 1. */
  oldest = 1
}
