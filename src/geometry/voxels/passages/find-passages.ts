// Finds the openings that fall between a grid's links. On a lattice of half the cell size, each node is given to a cell that
// is near through air, as in a geodesic Voronoi partition. Where the nodes of two cells meet, sound can go from one to the other.
// If the grid has no short way between those two, it has missed an opening.
import type { Point } from '../../../core/point.js'
import { eachAxis } from '../cell-box.js'
import { type HalfGrid, LINKS } from './half-grid.js'

/** A way through air between two cells, and the chain of neighbouring cells that stands for it in the grid. */
export interface Passage {
  /** The first and the last are in the air on either side. Any between them are in the wall, or in the opening. */
  cells: Point[]
  /** From the centre of the first cell to that of the last, with clear legs between. */
  points: Point[]
}

/** Two cells are joined already if the grid's own way between them is at most this many links longer than with no obstacle. */
const SHORT_DETOUR = 4

/** The longest passage, in half cells. It is enough for a wall that is two cells thick, at any angle. */
const LONGEST = 16

const NO_CELL = -1
const ALL_LINKS = 0b111111

/** A cell's block is its centre and the seven nodes after it. Bit `x + 2y + 4z` of a mask stands for one of them. */
const BLOCK = 8

/**
 * `owners` gives each node the centre of its cell, and `queue` holds the nodes whose links must be looked at. The last grid is held because
 * the engine would drop its compiled code for grids whenever none was left.
 */
const scratch = { owners: new Int32Array(0), queue: new Int32Array(0), strays: new Int32Array(0), grid: null as HalfGrid | null }

/** The cells are counted from the first of `grid`. */
export function findPassages(grid: HalfGrid): Passage[] {
  const { walls, steps } = grid, passages: Passage[] = [], tried = new Set<number>()
  let tail = seed((scratch.grid = grid))
  const { owners, queue } = scratch
  for (let head = 0; head < tail; head++) {
    const node = queue[head], owner = owners[node]
    for (let link = 0, cut = walls[node]; link < LINKS; link++) {
      if ((cut >> link) & 1) continue
      const beyond = node + steps[link], other = owners[beyond]
      if (other === NO_CELL) owners[(queue[tail++] = beyond)] = owner
      else if (other !== owner && !(other === owner + 2 * steps[link] ? grid.cellsLinked(owner, link) : goesStraight(grid, owner, other))) {
        const pair = Math.min(owner, other) * walls.length + Math.max(owner, other)
        if (!tried.has(pair) && !areJoined(grid, owner, other)) bridge(grid, owner, other, passages)
        tried.add(pair)
      }
    }
  }
  return passages
}

/**
 * Gives each cell in a room the nodes of its block that it can reach within the block. Only two kinds of node are queued: those that lead
 * to a block whose cell is not linked to their own, and the strays that no cell took. Returns how many it queued.
 */
function seed(grid: HalfGrid): number {
  const { walls, free, size: [wide, high, deep], steps } = grid, up = steps[3], on = steps[5]
  if (scratch.owners.length < walls.length)
    for (const list of ['owners', 'queue', 'strays'] as const) scratch[list] = new Int32Array(walls.length)
  const { owners, queue, strays } = scratch, rise = free ? 0 : up, farLinks = FAR_LINKS
  owners.fill(NO_CELL, 0, walls.length)
  let count = 0, strayCount = 0
  for (let z = 0; z < deep; z += 2) {
    for (let y = 0; y < high; y += 2) {
      const inRows = (y + 1 < high ? 0xff : 0x33) & (z + 1 < deep ? 0xff : 0x0f)
      for (let cell = y * up + z * on, last = cell + wide - 1; cell <= last; cell += 2) {
        const over = cell + rise, next = cell + on, both = over + on
        if (walls[cell] === free && (walls[cell + 1] | walls[over] | walls[over + 1] | walls[next] | walls[next + 1] | walls[both]
          | walls[both + 1]) === free) {
          owners[cell] = owners[cell + 1] = owners[over] = owners[over + 1] = cell
          owners[next] = owners[next + 1] = owners[both] = owners[both + 1] = cell
          continue
        }
        const nodes = inRows & (cell < last ? 0xff : 0x55), taken = grid.inRoom(cell) ? reachInBlock(walls, cell, nodes, up, on) : 0
        const own = walls[cell], shut = (own | (own & 2 ? 0 : walls[cell + 1] & 2) | (own & 8 ? 0 : walls[cell + up] & 8)
          | (own & 32 ? 0 : walls[next] & 32))
        for (let i = 0; i < BLOCK; i++) {
          if (!((nodes >> i) & 1)) continue
          const node = cell + (i & 1) + ((i >> 1) & 1) * up + (i >> 2) * on, open = ~walls[node] & ALL_LINKS
          if ((taken >> i) & 1) {
            owners[node] = cell
            if (shut & open & farLinks[i]) queue[count++] = node
          } else if (open !== 0) strays[strayCount++] = node
        }
      }
    }
  }
  return adoptStrays(grid, strayCount, count)
}

/** By node of a block: its links that lead on to the next blocks. */
const FAR_LINKS = Uint8Array.from({ length: BLOCK }, (_, i) => (i & 1 ? 2 : 0) | (i & 2 ? 8 : 0) | (i & 4 ? 32 : 0))

/** Which of these `nodes` of a block have a way within it to its cell's centre. */
function reachInBlock(walls: Uint8Array, cell: number, nodes: number, up: number, on: number): number {
  let alongX = 0, alongY = 0, alongZ = 0, reached = 1
  for (let i = 0; i < BLOCK - 1; i++) {
    const open = (nodes >> i) & 1 ? ~walls[cell + (i & 1) + ((i >> 1) & 1) * up + (i >> 2) * on] : 0
    alongX |= ((open >> 1) & 1) << i
    alongY |= ((open >> 3) & 1) << i
    alongZ |= ((open >> 5) & 1) << i
  }
  alongX &= 0x55
  alongY &= 0x33
  alongZ &= 0x0f
  for (let before = 0; reached !== before;) {
    before = reached
    reached |= ((reached & alongX) << 1) | ((reached >> 1) & alongX)
    reached |= ((reached & alongY) << 2) | ((reached >> 2) & alongY)
    reached |= ((reached & alongZ) << 4) | ((reached >> 4) & alongZ)
  }
  return reached
}

/** Gives each stray that is next to a cell's own node to that cell, and queues it after the first `count`. Returns the new count. */
function adoptStrays({ walls, steps }: HalfGrid, strayCount: number, count: number): number {
  const { owners, queue, strays } = scratch
  let adopted = 0
  for (let i = 0; i < strayCount; i++) {
    const node = strays[i]
    let owner = NO_CELL
    for (let link = 0; link < LINKS && owner === NO_CELL; link++) if (!((walls[node] >> link) & 1)) owner = owners[node + steps[link]]
    if (owner === NO_CELL) continue
    queue[count + adopted] = node
    strays[adopted++] = owner
  }
  for (let i = 0; i < adopted; i++) owners[queue[count + i]] = strays[i]
  return count + adopted
}

/** The quick answer for most pairs: one open link, or two at a right angle. */
function goesStraight(grid: HalfGrid, from: number, to: number): boolean {
  const { steps } = grid
  for (let link = 0; link < LINKS; link++) if (from + 2 * steps[link] === to && grid.cellsLinked(from, link)) return true
  for (let first = 0; first < LINKS; first++) {
    for (let second = 0, turn = from + 2 * steps[first]; second < LINKS; second++) {
      if (turn + 2 * steps[second] === to && grid.cellsLinked(from, first) && grid.cellsLinked(turn, second)) return true
    }
  }
  return false
}

function areJoined(grid: HalfGrid, from: number, to: number): boolean {
  const [x, y, z] = eachAxis((axis) => Math.abs(grid.coordinate(to, axis) - grid.coordinate(from, axis)) / 2)
  // Cells that are farther apart than the longest passage cannot be helped, so they are not worth a search.
  return x + y + z > LONGEST / 2 || grid.way(from, to, 2, x + y + z + SHORT_DETOUR) !== null
}

/** Walks from one cell to the other regardless of walls, and makes a passage of each stretch that the grid lacks. */
function bridge(grid: HalfGrid, from: number, to: number, passages: Passage[]): void {
  let chain = [from], links: number[] = []
  for (let cell = from, axis = 0; cell !== to; axis = (axis + 1) % 3) {
    const link = grid.linkTowards(cell, to, axis)
    if (link < 0) continue
    links.push(link)
    chain.push((cell += 2 * grid.steps[link]))
    // A cell inside a thick mesh is in a room too, but no way through air leads to it.
    const nodes = scratch.owners[cell] === cell ? grid.way(chain[0], cell, 1, LONGEST) : null
    if (!nodes) continue
    if (!areJoined(grid, chain[0], cell)) {
      links.forEach((each, i) => grid.opened.add(LINKS * chain[i] + each).add(LINKS * chain[i + 1] + (each ^ 1)))
      const cells = chain.map((node) => eachAxis((along) => grid.coordinate(node, along) / 2))
      passages.push({ cells, points: nodes.map((node) => grid.pointOf(node)) })
    }
    chain = [cell]
    links = []
  }
}
