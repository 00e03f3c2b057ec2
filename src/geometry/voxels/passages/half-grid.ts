import type { Point } from '../../../core/point.js'
import type { PlacedShape } from '../../shapes/shape.js'
import { cellsIn, eachAxis, halve } from '../cell-box.js'
import { countParts, crackMargin, rasterise } from '../rasterise.js'
import type { CellBox, VoxelGrid } from '../voxel-grid.js'

export const LINKS = 6

/** The two links of a single layer that lead out of it. */
const UP_AND_DOWN = 0b001100

/** A box is not halved below this many nodes, since each is drawn with a margin. */
const LEAST_NODES = 1000

/**
 * A box of the voxel grid, rasterised again at half the cell size. A node whose three coordinates are even is the centre of a
 * cell. So this one lattice holds both the cells' own links, which are two steps long, and the finer ways between them.
 */
export class HalfGrid implements VoxelGrid {
  readonly cellSize: number
  readonly size: Point
  readonly walls: Uint8Array
  /** From a node's index to its neighbour's, for each link. */
  readonly steps: Int32Array
  /** The walls of a node that has air all round it. */
  readonly free: number
  /** Links between cells that passages have opened, as `LINKS * node + link`. */
  readonly opened = new Set<number>()
  /** During a search, for each node that it has reached: 1 more than the link that led there. */
  private cameBy: Uint8Array | null = null

  /** `origin` is the centre of the first of `cells` cells of `cellSize`. */
  constructor(readonly origin: Point, cells: Point, cellSize: number) {
    const [wide, high, deep] = (this.size = eachAxis((axis) => 2 * cells[axis] - 1))
    this.cellSize = cellSize / 2
    this.walls = new Uint8Array(wide * high * deep)
    this.steps = Int32Array.of(-1, 1, -wide, wide, -wide * high, wide * high)
    this.free = high === 1 ? UP_AND_DOWN : 0
  }

  /** Draws the shapes, in boxes of about `most` parts at the most. It yields the count of parts in each. */
  *draw(shapes: PlacedShape[], most: number): Generator<number> {
    for (const boxes: CellBox[] = [{ min: [0, 0, 0], max: [...this.size] }]; boxes.length > 0;) {
      const box = boxes.at(-1)!, parts = countParts(this, box, shapes)
      if (parts > most && cellsIn(box) > LEAST_NODES) boxes.push(halve(box))
      else {
        rasterise(this, boxes.pop()!, shapes, crackMargin(2 * this.cellSize))
        yield parts
      }
    }
  }

  coordinate(node: number, axis: number): number {
    return Math.floor(node / this.steps[2 * axis + 1]) % this.size[axis]
  }

  pointOf(node: number): Point {
    return eachAxis((axis) => this.origin[axis] + this.cellSize * this.coordinate(node, axis))
  }

  /** Whether the link from the cell whose centre is `node` to the next cell is open. */
  cellsLinked(node: number, link: number): boolean {
    const { walls } = this
    return (((walls[node] >> link) & 1) === 0 && ((walls[node + this.steps[link]] >> link) & 1) === 0)
      || (this.opened.size > 0 && this.opened.has(LINKS * node + link))
  }

  /** Whether a cell's centre is in a room: it has air all round it, or is linked to a cell that has. */
  inRoom(node: number): boolean {
    const { walls, free, steps } = this
    if (walls[node] === free) return true
    for (let link = 0; link < LINKS; link++) if (this.cellsLinked(node, link) && walls[node + 2 * steps[link]] === free) return true
    return false
  }

  /** The link from one cell that leads towards another along an axis, or −1 if the two are level on it. */
  linkTowards(from: number, to: number, axis: number): number {
    const left = this.coordinate(to, axis) - this.coordinate(from, axis)
    return left === 0 ? -1 : 2 * axis + Number(left > 0)
  }

  /** A shortest way of at most `most` steps, by breadth-first search: from cell to cell if `stride` is 2, else from node to node. */
  way(from: number, to: number, stride: 1 | 2, most: number): number[] | null {
    const { steps, walls } = this, cameBy = (this.cameBy ??= new Uint8Array(walls.length)), queue = [from]
    cameBy[from] = 1
    for (let head = 0, depth = 0, end = 1; head < queue.length && cameBy[to] === 0; head++) {
      if (head === end) {
        if (++depth === most) break
        end = queue.length
      }
      for (let link = 0, node = queue[head]; link < LINKS; link++) {
        const beyond = node + stride * steps[link]
        if ((stride === 2 ? !this.cellsLinked(node, link) : (walls[node] >> link) & 1) || cameBy[beyond] > 0) continue
        cameBy[beyond] = link + 1
        queue.push(beyond)
      }
    }
    const nodes = cameBy[to] > 0 ? [to] : null
    while (nodes && nodes[0] !== from) nodes.unshift(nodes[0] - stride * steps[cameBy[nodes[0]] - 1])
    for (let i = 0; i < queue.length; i++) cameBy[queue[i]] = 0
    return nodes
  }
}
