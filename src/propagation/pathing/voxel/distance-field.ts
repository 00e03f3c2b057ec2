import { vec3 } from 'gl-matrix'
import { evenDirection } from '../../../core/directions.js'
import { MinHeap } from '../../../core/collections/min-heap.js'
import { emptyBounds, newPoint, type Point } from '../../../core/point.js'
import { WIDEST_CRACK } from '../../../geometry/tuning.js'
import type { Rays } from '../../../geometry/rays.js'
import { lowerWall, type VoxelGrid } from '../../../geometry/voxels/voxel-grid.js'
import type { PathField } from '../path-field.js'
import { Path } from '../path.js'
import { type FloodField, type FloodRequest, MAX_SEEDS, UNREACHED } from './flood.js'
import { RidgeFinder } from './ridges.js'

/** The flood starts from the cells up to this many away on each axis: 4³ of them. */
const SEED_RINGS = 2

/** A voice looks this many cells out, at most, for one that the flood reached; and tries this many of those. */
const MOST_RINGS = 12
const MOST_TRIES = 24

/** Other routes are looked for from this many places along the shortest, at least this many cells apart. */
const MOST_SITES = 5
const SITE_CELLS = 10

/** Another route may be longer by this share, and must leave the origin about 12° away from each that has been given. */
const MOST_LONGER = 0.3
const OTHER_WAY_COSINE = 0.978
const MOST_RIDGES = 5

/** The way that a route leaves the origin is read this many cells along it. */
const HEADING_CELLS = 12

const shortest = new Path(), headings = new Path()
const finder = new RidgeFinder()
const centre = newPoint()
const low = [0, 0, 0], high = [0, 0, 0], cell = [0, 0, 0]
const outward = newPoint()
const candidates = new MinHeap()
const body = emptyBounds()

function centreOf({ origin, cellSize, size, moved }: VoxelGrid, x: number, y: number, z: number, out: Point): Point {
  const inOpening = moved?.size ? moved.get(x + size[0] * (y + size[1] * z)) : undefined
  if (inOpening) return vec3.copy(out, inOpening) as Point
  out[0] = origin[0] + x * cellSize
  out[1] = origin[1] + y * cellSize
  out[2] = origin[2] + z * cellSize
  return out
}

/** Sets `low` and `high`, inclusive, to the cells within `rings` of a point that lie in a box. */
function cellsRound(grid: VoxelGrid, point: Point, rings: number, min: Readonly<Point>, max: Readonly<Point>): void {
  for (let axis = 0; axis < 3; axis++) {
    const below = Math.floor((point[axis] - grid.origin[axis]) / grid.cellSize)
    low[axis] = Math.max(min[axis], below - rings + 1)
    high[axis] = Math.min(max[axis] - 1, below + rings)
  }
}

const FIRST_CELL: Point = [0, 0, 0]

/**
 * The flood starts from the cells that the origin can see, so a wall between it and its own cell's centre does not matter. The grid
 * has the origin's own vehicle in it, which rays pass through. From inside one, the flood starts at cells all round it.
 */
export function seedFlood(grid: VoxelGrid, rays: Rays, origin: Point, reach: number): FloodRequest | null {
  const seeds = new Map<number, number>(), { cellSize, size } = grid
  const offer = (x: number, y: number, z: number): void => {
    if (!rays.sealed(origin, centreOf(grid, x, y, z, centre))) seeds.set(x + size[0] * (y + size[1] * z), vec3.distance(origin, centre))
  }
  const nearest = (SEED_RINGS - 1) * cellSize
  if (rays.ignoredAround(origin, body) && Math.max(body[3] - body[0], body[5] - body[2]) > 2 * nearest) {
    for (let i = 0; i < MAX_SEEDS; i++) {
      beyondBody(rays, origin, evenDirection(i, size[1] === 1, outward), cellSize, centre)
      const [x, y, z] = centre.map((at, axis) => Math.max(0, Math.min(size[axis] - 1, Math.round((at - grid.origin[axis]) / cellSize))))
      offer(x, y, z)
    }
  } else {
    cellsRound(grid, origin, SEED_RINGS, FIRST_CELL, size)
    rays.narrow(origin, origin, SEED_RINGS * cellSize * Math.sqrt(3) + WIDEST_CRACK)
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) for (let x = low[0]; x <= high[0]; x++) offer(x, y, z)
    }
    rays.widen()
  }
  return seeds.size ? { seedCells: Uint32Array.from(seeds.keys()), seedDistances: Float32Array.from(seeds.values()), reach } : null
}

/** The place a cell beyond `body` in a direction, or just short of a wall that comes first. */
function beyondBody(rays: Rays, origin: Point, direction: Point, cellSize: number, out: Point): void {
  const toSide = (step: number, axis: number): number => Math.abs((body[step < 0 ? axis : axis + 3] - origin[axis]) / step) || Infinity
  const distance = Math.min(...direction.map(toSide)) + cellSize
  vec3.scaleAndAdd(out, origin, direction, distance)
  if (rays.firstHit(origin, out)) vec3.scaleAndAdd(out, origin, direction, Math.max(0, rays.hitDistance - cellSize / 2))
}

/** A finished flood, with what it was computed for, and the ways of reading it. */
export class DistanceField implements PathField {
  readonly exact = false
  /** The cell that `enter` last chose, as an index into the flood's box. */
  private entry = 0
  /** Since then: how many ridges have been followed, or −1 if none has been looked for. */
  private ridgesTried = -1
  private readonly strides: Point
  private readonly gridStrides: Point

  constructor(readonly grid: VoxelGrid, readonly flood: FloodField, readonly origin: Point, readonly reach: number) {
    const { min, max } = flood.box
    this.strides = [1, max[0] - min[0], (max[0] - min[0]) * (max[1] - min[1])]
    this.gridStrides = [1, grid.size[0], grid.size[0] * grid.size[1]]
  }

  get cellSize(): number {
    return this.grid.cellSize
  }

  get exhausted(): boolean {
    return this.flood.exhausted
  }

  /** A point joins the field at the best cell that it can see. */
  enter(rays: Rays, point: Point, radius: number): number {
    headings.count = 0
    const nearest = this.enterWithin(rays, point, 1)
    if (nearest < Infinity || (radius === 0 && this.seesACell(rays, point))) return nearest
    return this.enterWithin(rays, point, Math.min(MOST_RINGS, 2 + Math.ceil(radius / this.grid.cellSize)))
  }

  private enterWithin(rays: Rays, point: Point, rings: number): number {
    const { grid, strides } = this
    const { box, steps, metresPerStep } = this.flood
    cellsRound(grid, point, rings, box.min, box.max)
    candidates.size = 0
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) {
        for (let x = low[0]; x <= high[0]; x++) {
          const index = x - box.min[0] + strides[1] * (y - box.min[1]) + strides[2] * (z - box.min[2])
          if (steps[index] === UNREACHED) continue
          // Far afield, the best cells by total distance may all be behind one wall, so the nearest are tried first.
          const away = vec3.distance(point, centreOf(grid, x, y, z, centre))
          candidates.push(index, steps[index] * metresPerStep + (rings > 1 ? 1000 * away : away))
        }
      }
    }
    for (let tries = 0; candidates.size > 0 && tries < MOST_TRIES; tries++) {
      this.locate((this.entry = candidates.pop()))
      if (rays.sealed(point, centreOf(grid, cell[0], cell[1], cell[2], centre))) continue
      return steps[this.entry] * metresPerStep + vec3.distance(point, centre)
    }
    return Infinity
  }

  /** If it does, and that cell was not reached, there is no use in looking further out. */
  private seesACell(rays: Rays, point: Point): boolean {
    cellsRound(this.grid, point, 1, FIRST_CELL, this.grid.size)
    for (let corner = 0; corner < 8; corner++) {
      centreOf(this.grid, (corner & 1 ? high : low)[0], (corner & 2 ? high : low)[1], (corner & 4 ? high : low)[2], centre)
      if (!rays.blocked(point, centre)) return true
    }
    return false
  }

  /** Sets `cell` to the grid coordinates of an index into the flood's box. */
  private locate(index: number): void {
    const { strides, flood: { box: { min } } } = this
    cell[0] = min[0] + (index % strides[1])
    cell[1] = min[1] + Math.floor((index % strides[2]) / strides[1])
    cell[2] = min[2] + Math.floor(index / strides[2])
  }

  trace(_rays: Rays, out: Path): boolean {
    const { count } = out
    if (headings.count === 0) {
      shortest.count = 0
      this.descend(this.entry, shortest)
      for (let i = 0; i < shortest.count; i++) out.push(shortest.points[i])
      this.ridgesTried = -1
      return this.isNewWay(out)
    }
    if (this.ridgesTried < 0) this.findRidges()
    for (; finder.order.size > 0 && this.ridgesTried++ < MOST_RIDGES; out.count = count) {
      const { site, line, cells } = finder.ridges[finder.order.pop()]
      for (let i = 0; i <= site; i++) out.push(shortest.points[i])
      this.descend(this.stepOut(site, line, cells, out), out)
      if (this.isNewWay(out)) return true
    }
    return false
  }

  private findRidges(): void {
    const mostLonger = MOST_LONGER * this.flood.steps[this.entry] * this.flood.metresPerStep
    const stride = Math.max(SITE_CELLS, Math.ceil(shortest.count / MOST_SITES))
    finder.order.size = this.ridgesTried = 0
    for (let site = 0; site === 0 || site < shortest.count - SITE_CELLS; site += stride) {
      if (this.isOnLattice(shortest.points[site])) finder.search(this.grid, this.flood, cell, site, mostLonger)
    }
  }

  /** Sets `cell` too. A point in a narrow opening may be in a cell that the flood did not reach. */
  private isOnLattice(point: Point): boolean {
    const [x, y, z] = this.cellAt(point)
    return vec3.squaredDistance(point, centreOf(this.grid, x, y, z, centre)) < 1e-6
  }

  private cellAt(point: Point): number[] {
    for (let axis = 0; axis < 3; axis++) cell[axis] = Math.round((point[axis] - this.grid.origin[axis]) / this.grid.cellSize)
    return cell
  }

  /** Appends a ridge's walk, link by link, and returns the index of the cell that it ends in. */
  private stepOut(site: number, [x, y, z]: Point, cells: number, out: Path): number {
    const { grid, strides, flood: { box: { min } } } = this
    this.cellAt(shortest.points[site])
    for (let walked = 1; walked <= cells; walked++) {
      cell[0] += x
      if (x && z) centreOf(grid, cell[0], cell[1], cell[2], out.add())
      cell[1] += y
      cell[2] += z
      if (walked < cells) centreOf(grid, cell[0], cell[1], cell[2], out.add())
    }
    return cell[0] - min[0] + strides[1] * (cell[1] - min[1]) + strides[2] * (cell[2] - min[2])
  }

  /** Notes the way that a path leaves the origin, unless one has gone that way already. */
  private isNewWay({ points, count }: Path): boolean {
    vec3.normalize(centre, vec3.sub(centre, points[Math.max(0, count - 1 - HEADING_CELLS)], this.origin))
    for (let i = 0; i < headings.count; i++) if (vec3.dot(centre, headings.points[i]) > OTHER_WAY_COSINE) return false
    headings.push(centre)
    return true
  }

  /**
   * Appends the way from a cell down to the origin. It moves by open links, so it is a true path
   * through air; and it owes each axis steps in proportion to the slope, as a line is drawn on pixels, so it follows the
   * gradient and does not drift to the wrong side of an obstacle.
   */
  private descend(from: number, out: Path): void {
    const { grid, grid: { walls, moved, bends, cellSize, origin }, flood: { box: { min, max }, steps } } = this
    const [, rise, row] = this.strides, [, gridRise, gridRow] = this.gridStrides
    const hasOpenings = !!(moved?.size || bends?.size)
    this.locate(from)
    // This is the tier's hottest loop, so the three axes are written out, and all their numbers are local.
    let x = cell[0] | 0, y = cell[1] | 0, z = cell[2] | 0, index = from, gridIndex = x + gridRise * y + gridRow * z
    for (let owedX = 0, owedY = 0, owedZ = 0; ;) {
      if (hasOpenings) centreOf(grid, x, y, z, out.add())
      else vec3.set(out.add(), origin[0] + x * cellSize, origin[1] + y * cellSize, origin[2] + z * cellSize)
      const cut = walls[gridIndex]
      const slopeX = slopeAt(steps, index, 1, cut, 0, x > min[0], x < max[0] - 1)
      const slopeY = slopeAt(steps, index, rise, cut, 1, y > min[1], y < max[1] - 1)
      const slopeZ = slopeAt(steps, index, row, cut, 2, z > min[2], z < max[2] - 1)
      const total = Math.abs(slopeX) + Math.abs(slopeY) + Math.abs(slopeZ)
      if (total === 0) break
      const dueX = dueAt(slopeX, (owedX += slopeX / total)), dueY = dueAt(slopeY, (owedY += slopeY / total))
      const dueZ = dueAt(slopeZ, (owedZ += slopeZ / total)), axis = dueZ > Math.max(dueX, dueY) ? 2 : dueY > dueX ? 1 : 0
      const sign = (axis === 0 ? slopeX : axis === 1 ? slopeY : slopeZ) > 0 ? 1 : -1
      const bend = hasOpenings ? bends?.get(6 * gridIndex + 2 * axis + Number(sign > 0)) : undefined
      if (bend) for (const point of bend) out.push(point)
      if (axis === 0) {
        x += sign
        owedX = paid(owedX, sign)
      } else if (axis === 1) {
        y += sign
        owedY = paid(owedY, sign)
      } else {
        z += sign
        owedZ = paid(owedZ, sign)
      }
      index += sign * (axis === 0 ? 1 : axis === 1 ? rise : row)
      gridIndex += sign * (axis === 0 ? 1 : axis === 1 ? gridRise : gridRow)
    }
    out.push(this.origin)
  }
}

/** How much nearer the origin the better of a cell's two neighbours on an axis is, or 0. It is negative for the lower neighbour. */
function slopeAt(steps: Uint16Array, at: number, stride: number, cut: number, axis: number, hasLower: boolean, hasUpper: boolean): number {
  const lower = hasLower && !(cut & lowerWall(axis)) ? steps[at - stride] : UNREACHED
  const upper = hasUpper && !(cut & (2 * lowerWall(axis))) ? steps[at + stride] : UNREACHED
  return lower <= upper ? Math.min(0, lower - steps[at]) : Math.max(0, steps[at] - upper)
}

/** How much of a step an axis is owed in the direction of its slope. */
const dueAt = (slope: number, owed: number): number => (slope === 0 ? -Infinity : slope > 0 ? owed : -owed)

const paid = (owed: number, step: number): number => Math.max(-1, Math.min(1, owed - step))
