import type { Point } from '../../../core/point.js'
import type { PlacedShape } from '../../shapes/shape.js'
import { eachAxis } from '../cell-box.js'
import { crackMargin, rasterise } from '../rasterise.js'
import type { VoxelGrid } from '../voxel-grid.js'

export const LINKS = 6

/** The two links of a single layer that lead out of it. */
const UP_AND_DOWN = 0b001100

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

  /** `origin` is the centre of the first of `cells` cells of `cellSize`. */
  constructor(readonly origin: Point, cells: Point, cellSize: number, shapes: PlacedShape[]) {
    const [wide, high, deep] = (this.size = eachAxis((axis) => 2 * cells[axis] - 1))
    this.cellSize = cellSize / 2
    this.walls = new Uint8Array(wide * high * deep)
    this.steps = Int32Array.of(-1, 1, -wide, wide, -wide * high, wide * high)
    this.free = high === 1 ? UP_AND_DOWN : 0
    rasterise(this, { min: [0, 0, 0], max: this.size }, shapes, crackMargin(cellSize))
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
    const before = new Map([[from, from]])
    for (let front = [from], depth = 0; depth < most && front.length > 0 && !before.has(to); depth++) {
      const next: number[] = []
      for (const node of front) {
        for (let link = 0; link < LINKS; link++) {
          const beyond = node + stride * this.steps[link]
          if ((stride === 2 ? !this.cellsLinked(node, link) : (this.walls[node] >> link) & 1) || before.has(beyond)) continue
          before.set(beyond, node)
          next.push(beyond)
        }
      }
      front = next
    }
    if (!before.has(to)) return null
    const nodes = [to]
    while (nodes[0] !== from) nodes.unshift(before.get(nodes[0])!)
    return nodes
  }
}
