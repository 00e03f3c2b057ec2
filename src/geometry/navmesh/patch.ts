import type { Bounds, Point } from '../../core/point.js'
import { BOUNDS_STRIDE, MAX } from '../shapes/shape-bounds.js'
import { type Piece, pieceRange, VERTEX_STRIDE } from './piece.js'

/** The side of a tile, in metres. Tiles lie on one lattice, so a result does not depend on where the listener has been. */
export const TILE = 16

export const tileOf = (metres: number): number => Math.floor(metres / TILE)

export const tileBounds = (x: number, z: number): Bounds => [x * TILE, -Infinity, z * TILE, (x + 1) * TILE, Infinity, (z + 1) * TILE]

/** Small enough for the engine to keep unboxed. It repeats after 500 km, far beyond any window. */
export const tileKey = (x: number, z: number): number => ((x & 0x7fff) << 15) | (z & 0x7fff)

/** The index of a patch with many polygons has up to this many bins a side; or up to that many, if it has hundreds. */
const USUAL_BINS = 8
const MOST_BINS = 24
const FEW_POLYGONS = 12

/** The polygons of one tile, packed and indexed by place. It never changes: a rebuilt tile gets a new one. */
export class NavPatch {
  readonly count: number
  /** Where each polygon's vertices start, and where the last one's end. */
  readonly starts: Int32Array
  readonly vertices: Float64Array
  readonly headrooms: Float64Array
  /** Of each polygon's floor. */
  readonly bounds: Float64Array
  private readonly bins: number
  private readonly binStarts: Int32Array
  private readonly binned: Int32Array

  constructor(readonly x: number, readonly z: number, pieces: Piece[]) {
    this.count = pieces.length
    this.starts = new Int32Array(this.count + 1)
    this.vertices = new Float64Array(pieces.reduce((sum, { vertices }) => sum + vertices.length, 0))
    this.headrooms = new Float64Array(this.count)
    this.bounds = new Float64Array(BOUNDS_STRIDE * this.count)
    const { bounds } = this
    let area = 0
    pieces.forEach((piece, polygon) => {
      const at = BOUNDS_STRIDE * polygon
      this.vertices.set(piece.vertices, this.starts[polygon])
      this.starts[polygon + 1] = this.starts[polygon] + piece.vertices.length
      this.headrooms[polygon] = piece.headroom
      for (let axis = 0; axis < 3; axis++) [bounds[at + axis], bounds[at + MAX + axis]] = pieceRange(piece, axis)
      area += (bounds[at + MAX] - bounds[at]) * (bounds[at + MAX + 2] - bounds[at + 2])
    })
    // Bins that are smaller than the polygons, as those of a tower's floors would be, only list each many times.
    const most = Math.min(MOST_BINS, Math.max(USUAL_BINS, Math.floor(Math.sqrt(this.count / 4))))
    this.bins = this.count > FEW_POLYGONS ? Math.min(most, Math.ceil(TILE / Math.sqrt(area / this.count))) : 1
    const lists = Array.from({ length: this.bins ** 2 }, (): number[] => [])
    for (let polygon = 0, at = 0; polygon < this.count; polygon++, at += BOUNDS_STRIDE) {
      for (let row = this.binOf(bounds[at + 2], z); row <= this.binOf(bounds[at + MAX + 2], z); row++) {
        for (let bin = this.binOf(bounds[at], x); bin <= this.binOf(bounds[at + MAX], x); bin++) {
          lists[this.bins * row + bin].push(polygon)
        }
      }
    }
    this.binned = new Int32Array(lists.reduce((sum, list) => sum + list.length, 0))
    this.binStarts = new Int32Array(lists.length + 1)
    lists.forEach((list, bin) => {
      this.binned.set(list, this.binStarts[bin])
      this.binStarts[bin + 1] = this.binStarts[bin] + list.length
    })
  }

  private binOf(metres: number, tile: number): number {
    return Math.max(0, Math.min(this.bins - 1, Math.floor((metres / TILE - tile) * this.bins)))
  }

  piece(polygon: number): Piece {
    return { vertices: [...this.vertices.subarray(this.starts[polygon], this.starts[polygon + 1])], headroom: this.headrooms[polygon] }
  }

  /** Writes the polygons whose bounds touch a rectangle in plan, each once, and returns how many there are. */
  near(minX: number, minZ: number, maxX: number, maxZ: number, out: number[]): number {
    const { bounds, binned, binStarts, x, z } = this
    const firstRow = this.binOf(minZ, z), lastRow = this.binOf(maxZ, z)
    const firstBin = this.binOf(minX, x), lastBin = this.binOf(maxX, x)
    let found = 0
    for (let row = firstRow; row <= lastRow; row++) {
      for (let bin = firstBin; bin <= lastBin; bin++) {
        for (let i = binStarts[this.bins * row + bin], end = binStarts[this.bins * row + bin + 1]; i < end; i++) {
          const at = BOUNDS_STRIDE * binned[i]
          if (bounds[at] > maxX || bounds[at + MAX] < minX || bounds[at + 2] > maxZ || bounds[at + MAX + 2] < minZ) continue
          if (bin > firstBin && this.binOf(bounds[at], x) < bin) continue
          if (row === firstRow || this.binOf(bounds[at + 2], z) === row) out[found++] = binned[i]
        }
      }
    }
    return found
  }

  /** The height of a polygon's first vertex: all of a built one's floor. */
  someFloor(polygon: number): number {
    return this.vertices[this.starts[polygon] + 1]
  }

  /** The vertex after the one at `at`. */
  after(polygon: number, at: number): number {
    return at + VERTEX_STRIDE < this.starts[polygon + 1] ? at + VERTEX_STRIDE : this.starts[polygon]
  }

  /** Writes the point of a polygon's floor that is nearest in plan to `point`, and returns how far off it is in plan. */
  nearest(polygon: number, point: Point, out: Point): number {
    const { vertices } = this
    const x = point[0], z = point[2]
    let least = Infinity
    out[0] = x
    out[2] = z
    for (let a = this.starts[polygon]; a < this.starts[polygon + 1]; a += VERTEX_STRIDE) {
      const b = this.after(polygon, a)
      const edgeX = vertices[b] - vertices[a], edgeZ = vertices[b + 2] - vertices[a + 2]
      const toX = x - vertices[a], toZ = z - vertices[a + 2]
      if (edgeX * toZ - edgeZ * toX >= 0) continue
      const share = Math.max(0, Math.min(1, (edgeX * toX + edgeZ * toZ) / (edgeX * edgeX + edgeZ * edgeZ)))
      const squared = (toX - share * edgeX) ** 2 + (toZ - share * edgeZ) ** 2
      if (squared >= least) continue
      least = squared
      out[0] = vertices[a] + share * edgeX
      out[2] = vertices[a + 2] + share * edgeZ
    }
    out[1] = this.floorAt(polygon, out)
    return least === Infinity ? 0 : Math.sqrt(least)
  }

  /** A game's polygons need not be flat, so the floor is that of a fan of triangles from the first vertex. */
  private floorAt(polygon: number, point: Point): number {
    const { vertices, bounds } = this
    const lowest = bounds[BOUNDS_STRIDE * polygon + 1], highest = bounds[BOUNDS_STRIDE * polygon + MAX + 1]
    if (lowest === highest) return lowest
    const a = this.starts[polygon], toX = point[0] - vertices[a], toZ = point[2] - vertices[a + 2]
    let floor = vertices[a + 1]
    for (let b = a + VERTEX_STRIDE, c = b + VERTEX_STRIDE; c < this.starts[polygon + 1]; b = c, c += VERTEX_STRIDE) {
      const bX = vertices[b] - vertices[a], bZ = vertices[b + 2] - vertices[a + 2]
      const cX = vertices[c] - vertices[a], cZ = vertices[c + 2] - vertices[a + 2]
      const area = bX * cZ - bZ * cX
      if (area < 1e-9) continue
      const ofB = (toX * cZ - toZ * cX) / area, ofC = (bX * toZ - bZ * toX) / area
      floor = vertices[a + 1] + ofB * (vertices[b + 1] - vertices[a + 1]) + ofC * (vertices[c + 1] - vertices[a + 1])
      if (ofB >= 0) break
    }
    return Math.max(lowest, Math.min(highest, floor))
  }

  /** Moves a point of a polygon towards its middle until it is `margin` from every edge, or is half way there. */
  inset(polygon: number, point: Point, margin: number): void {
    const { vertices } = this
    const first = this.starts[polygon], end = this.starts[polygon + 1]
    let middleX = 0, middleZ = 0, share = 0
    for (let a = first; a < end; a += VERTEX_STRIDE) {
      middleX += ((vertices[a] - point[0]) * VERTEX_STRIDE) / (end - first)
      middleZ += ((vertices[a + 2] - point[2]) * VERTEX_STRIDE) / (end - first)
    }
    for (let a = first; a < end; a += VERTEX_STRIDE) {
      const b = this.after(polygon, a)
      const edgeX = vertices[b] - vertices[a], edgeZ = vertices[b + 2] - vertices[a + 2]
      const inside = edgeX * (point[2] - vertices[a + 2]) - edgeZ * (point[0] - vertices[a])
      const short = margin * Math.sqrt(edgeX * edgeX + edgeZ * edgeZ) - inside
      const gained = edgeX * middleZ - edgeZ * middleX
      if (short > 0 && gained > 0) share = Math.max(share, Math.min(0.5, short / gained))
    }
    point[0] += share * middleX
    point[2] += share * middleZ
  }
}
