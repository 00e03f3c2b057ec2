import { addHeightfieldSpan, createHeightfield, type Heightfield } from 'navcat'
import { type PlacedShape, ShapeKind } from '../../shapes/shape.js'
import type { Steps } from '../../spatial/steps.js'
import { CORNER_B, CORNER_C, TRIANGLE_STRIDE } from '../../voxels/raster/triangles.js'
import { BOUNDS_STRIDE, MAX } from '../../shapes/shape-bounds.js'
import { airBoxes } from './air-boxes.js'
import { drawTriangles, FLOOR } from './draw-triangles.js'
import { TILE, tileBounds } from '../patch.js'
import { pieceRange, SKY } from '../piece.js'
import { gatherTile } from './tile-geometry.js'

export interface BuiltTile {
  /** The bounds of boxes of air, in metres from the tile's corner. */
  boxes: number[]
  /** The work that it took since it last paused, in cells. */
  cost: number
}

export interface TileCells {
  /** Metres. */
  size: number
  /** Whether the tile may have an opening that cells of this size would close. */
  narrow: boolean
}

/**
 * Such a tile's cells are this share of the size. An opening two of the usual cells wide then stays open at any angle. Square
 * cuboids are cheap to draw, so a tile with nothing else takes half, and whatever lay on the usual lattice still does.
 */
const NARROW_SHARE = 2 / 3, NARROW_SHARE_OF_BOXES = 1 / 2

const CELL_HEIGHT = 0.05

/** navcat gives a triangle's heights 13 bits, so a tile whose triangles span more cells than this gets taller cells. */
const MOST_LEVELS = 8000

/** A face this near a cell's side is on it, so that blocks on the lattice fill their own cells and no more. */
const FLUSH = 1e-3

/** Ground that is no steeper than this has no openings in it. */
const WALL_SLOPE = 3

/** Open country is mostly bare ground. There a cell may be this wide, if its top is then no more than this above the ground. */
const WIDEST_CELL = 2
const MOST_RAISED = 0.25

const COST_OF_TILE = 150
const COST_OF_SHAPE = 6

/** Of gathering a triangle, or of drawing it; and what clipping it to its cells adds. */
const COST_OF_TRIANGLE = 0.4
const COST_OF_CLIPPING = 3

/** A tile pauses after about this much work. It is more than a frame's budget, or a fine mesh would keep its routes waiting for seconds. */
const MOST_AT_ONCE = 45_000

/** A cell's cost covers this many surfaces over it. A tower has more. */
const USUAL_SPANS = 3

/**
 * Draws a tile's shapes into a navcat heightfield, and reads the air between them back as boxes. Drawing is conservative:
 * a cell that any surface touches is solid at that height, so no wall is thin enough to leak.
 */
export function* buildTile(x: number, z: number, shapes: PlacedShape[], { size, narrow }: TileCells): Steps<BuiltTile> {
  const parts: number[][] = [], boxes: number[] = []
  let low = Infinity, high = -Infinity, slope = 0, cost = 0
  for (const part of gatherTile(tileBounds(x, z), shapes)) {
    const { triangles } = part, [least, most] = pieceRange({ vertices: triangles, headroom: 0 }, 1)
    for (const side of part.boxes) boxes.push(side)
    if (triangles.length > 0) parts.push(triangles)
    low = Math.min(low, least)
    high = Math.max(high, most)
    slope = Math.max(slope, steepestSlope(triangles))
    if ((cost += costOf(triangles)) < MOST_AT_ONCE) continue
    yield cost
    cost = 0
  }
  const hasTriangles = parts.length > 0, hasWalls = boxes.length > BOUNDS_STRIDE || slope > WALL_SLOPE
  if (!hasTriangles) low = high = 0
  const cellHeight = CELL_HEIGHT * Math.max(1, Math.ceil((high - low) / CELL_HEIGHT / MOST_LEVELS))
  const base = cellHeight * (Math.floor(low / cellHeight) - 1)

  const share = !(narrow && hasWalls) ? 1 : hasTriangles ? NARROW_SHARE : NARROW_SHARE_OF_BOXES
  // One heightfield and nothing else has no gaps to keep open.
  const bareGround = shapes.length === 1 && shapes[0].shape.type === ShapeKind.HeightField
  const cellSize = bareGround ? Math.max(size, Math.min(WIDEST_CELL, MOST_RAISED / slope)) : share * size
  const fine = Math.ceil(TILE / cellSize - FLUSH)
  for (let at = 0; at < boxes.length; at += BOUNDS_STRIDE) {
    toCells(boxes, at, 0, TILE / fine, 0, fine)
    toCells(boxes, at + 1, base, cellHeight, -SKY, SKY)
    toCells(boxes, at + 2, 0, TILE / fine, 0, fine)
  }
  const [sidesX, sidesZ] = [0, 2].map((axis) => chooseSides(boxes, axis, fine, hasTriangles).map((cell) => (cell * TILE) / fine))
  const wide = sidesX.length - 1, deep = sidesZ.length - 1
  const field = createHeightfield(wide, deep, [0, base, 0, TILE, high + 2 * cellHeight, TILE], TILE / fine, cellHeight)
  let drawn = drawBoxes(field, boxes)
  for (const triangles of parts) {
    cost += COST_OF_CLIPPING * drawTriangles(field, triangles)
    drawn += cellsUnder(triangles, fine)
    if ((cost += costOf(triangles)) < MOST_AT_ONCE) continue
    yield cost
    cost = 0
  }
  cost += COST_OF_TILE + Math.max(wide * deep, drawn / USUAL_SPANS) + (COST_OF_SHAPE * boxes.length) / BOUNDS_STRIDE
  return { boxes: airBoxes(field, sidesX, sidesZ), cost }
}

const costOf = (triangles: number[]): number => (COST_OF_TRIANGLE * triangles.length) / TRIANGLE_STRIDE

/** The most that any triangle rises from one corner of a cell to the opposite one, for each metre of the cell's side. */
function steepestSlope(triangles: number[]): number {
  let steepest = 0
  for (let a = 0; a < triangles.length; a += TRIANGLE_STRIDE) {
    const b = a + CORNER_B, c = a + CORNER_C
    const bx = triangles[b] - triangles[a], by = triangles[b + 1] - triangles[a + 1], bz = triangles[b + 2] - triangles[a + 2]
    const cx = triangles[c] - triangles[a], cy = triangles[c + 1] - triangles[a + 1], cz = triangles[c + 2] - triangles[a + 2]
    steepest = Math.max(steepest, (Math.abs(by * cz - bz * cy) + Math.abs(bx * cy - by * cx)) / Math.abs(bz * cx - bx * cz) || 0)
  }
  return steepest
}

/** Turns one axis of a box into the cells that it fills. However thin it is, it fills one. */
function toCells(boxes: number[], at: number, origin: number, size: number, least: number, most: number): void {
  const first = Math.floor((boxes[at] - origin + FLUSH) / size)
  const end = Math.max(first + 1, Math.ceil((boxes[at + MAX] - origin - FLUSH) / size))
  boxes[at] = Math.max(least, Math.min(most, first))
  boxes[at + MAX] = Math.max(least, Math.min(most, end))
}

/**
 * The sides of the fine cells that must be kept along one axis: `all`, or only those where a box begins or ends. Rooms built of cuboids
 * then take a few hundred cells in place of thousands. The boxes are renumbered to match.
 */
function chooseSides(boxes: number[], axis: number, fine: number, all: boolean): number[] {
  if (all) return Array.from({ length: fine + 1 }, (_, cell) => cell)
  const places = new Int32Array(fine + 1), sides: number[] = []
  places[0] = places[fine] = 1
  for (let at = axis; at < boxes.length; at += MAX) places[boxes[at]] = 1
  for (let cell = 0; cell <= fine; cell++) if (places[cell]) places[cell] = sides.push(cell) - 1
  for (let at = axis; at < boxes.length; at += MAX) boxes[at] = places[boxes[at]]
  return sides
}

/** The highest go first, since navcat walks each column's list from the bottom. Returns the cells that were written. */
function drawBoxes(field: Heightfield, boxes: number[]): number {
  const starts = Array.from({ length: boxes.length / BOUNDS_STRIDE }, (_, i) => BOUNDS_STRIDE * i)
  let drawn = 0
  for (const at of starts.sort((a, b) => boxes[b + 1] - boxes[a + 1])) {
    const bottom = boxes[at + 1] | 0, top = boxes[at + MAX + 1] | 0
    for (let z = boxes[at + 2] | 0, endZ = boxes[at + MAX + 2]; z < endZ; z++) {
      for (let x = boxes[at] | 0, endX = boxes[at + MAX]; x < endX; x++, drawn++) {
        addHeightfieldSpan(field, x, z, bottom, top, FLOOR, 0)
      }
    }
  }
  return drawn
}

/** About how many cells these triangles cover, each counted as half of its bounds. */
function cellsUnder(triangles: number[], cells: number): number {
  let area = 0
  for (let a = 0; a < triangles.length; a += TRIANGLE_STRIDE) area += sideOf(triangles, a) * sideOf(triangles, a + 2)
  return (area / 2) * (cells / TILE) ** 2
}

function sideOf(triangles: number[], at: number): number {
  const a = triangles[at], b = triangles[at + CORNER_B], c = triangles[at + CORNER_C]
  return Math.min(TILE, Math.max(a, b, c)) - Math.max(0, Math.min(a, b, c))
}
