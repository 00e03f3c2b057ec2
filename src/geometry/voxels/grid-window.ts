import { type Bounds, boundsAround, boundsContain, boundsOverlap, emptyBounds, growBounds, type Point } from '../../core/point.js'
import type { AcousticScene } from '../acoustic-scene.js'
import { ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'
import { around, cellsIn, copyCells, eachAxis, halve, inner, overlap, shifted, union } from './cell-box.js'
import { fillingFor, lidOver, withFilling } from './over-borders.js'
import { indexShapes } from './raster/shape-index.js'
import { countParts, crackMargin, rasterise } from './rasterise.js'
import type { CellBox, VoxelGrid } from './voxel-grid.js'

/** A world of up to this many cells gets one grid for good. */
const WHOLE_WORLD_CELLS = 2 ** 21

/** A window grows no larger than this, however far a voice carries. */
const WINDOW_CELLS = 2 ** 24

/** A window that would be larger first gives up height, but keeps this many metres over and under the origin and the voices. */
const LEAST_HEADROOM = 10

/** A window is this much wider than the flood needs, so that it does not move with every step. */
const SLACK = 1.35

/** Air kept round the colliders, in cells, for routes that go round the outside. */
const MARGIN_CELLS = 2

/** Room left for a listener or a voice that stands outside the colliders' bounds to move in, in metres. */
const ROAM = 3

const GROWTH_CELLS = 6

/** A window that `grows` lets go of space that none of this many grids has needed, or a long journey would leave it all behind it. */
const REMEMBERED_GRIDS = 4

/** The places of the least and greatest height in a `Bounds`. */
const BOTTOM = 1
const TOP = 4

/** A window gives up no less of the world's height than this, in metres, or it would grow again at every other step. */
const LEAST_TRIM = 8

/** Past this many separate changes, rewriting everything is cheaper. */
const MOST_CHANGES = 4096

/** An old window is not worth copying from if this share of it has yet to be drawn, as when a level is still being read. */
const MOST_UNFINISHED = 0.9

/** In cells: what drawing a triangle or a simple shape costs, and a step of indexing a large shape. */
const COST_OF_PART = 8
const COST_OF_INDEX_STEP = 3

/** A box is not halved below this, since each is drawn with a margin. */
const LEAST_BOX_CELLS = 512

/**
 * The voxel grid round one origin, kept equal to the obstacles. It covers the game's `bounds` if there are any; else the
 * whole world if that is small; else a window that follows the origin. Cells lie on one lattice wherever the window is,
 * so a result does not depend on where the listener has been.
 */
export class GridWindow {
  grid: VoxelGrid | null = null
  /** The space that the grid's cells fill. */
  extent = emptyBounds()
  /** The last `cover` fell short of the reach, in height or in width, since the window may grow no larger. */
  capped = false
  /** It keeps the space that has lately been needed, while there is room. That suits an origin that jumps about. */
  grows = false
  /** For each of its last few grids, the latest first: the cells that were needed of it. */
  private used: CellBox[] = []
  /** Shut portals that are not walls to this window. */
  passed: readonly Solid[] = []
  /** Where the grid lies on the lattice. */
  placed: CellBox = { min: [0, 0, 0], max: [0, 0, 0] }
  private readonly anchor: Point
  /** Told of cells of the lattice whose geometry is new to the grid. */
  onChange?: (box: CellBox) => void
  /** Parts of the grid still to be rewritten. */
  private queue: CellBox[] = []
  /** The changes that are not in the queue yet: where each solid has lately been, and the spaces that it left before that. */
  private readonly changes = new Map<Solid, Bounds>()
  private left: Bounds[] = []

  constructor(
    private readonly scene: AcousticScene,
    private readonly shutPortals: boolean,
    readonly cellSize: number,
    private readonly fixed?: Bounds,
    /** In a 2D game the grid is one layer of cells, centred on y = 0. */
    private readonly flat = false,
  ) {
    this.anchor = eachAxis((axis) => (flat && axis === 1 ? -cellSize / 2 : fixed?.[axis] ?? 0))
    scene.watchers.add(this.noteChange)
  }

  dispose(): void {
    this.scene.watchers.delete(this.noteChange)
  }

  /** Whether it shows every change from before its rewriting began. Later ones wait, or a ship that sails on would never be drawn. */
  get ready(): boolean {
    return this.queue.length === 0
  }

  /** Whether there are such later changes. */
  get behind(): boolean {
    return this.changes.size > 0
  }

  /** Notes the space that a solid holds. Its small moves until the next `rewrite` become one region. */
  readonly noteChange = (solid: Solid): void => {
    const { borders } = this.scene, bounds = borders ? withFilling(solid.bounds, borders) : solid.bounds
    if ((solid.isPortal && !this.shutPortals) || !boundsOverlap(bounds, this.extent)) return
    const earlier = this.changes.get(solid)
    if (earlier && boundsOverlap(earlier, bounds)) return void growBounds(earlier, bounds)
    if (earlier && this.left.length <= MOST_CHANGES) this.left.push(earlier)
    if (earlier || this.changes.size <= MOST_CHANGES) this.changes.set(solid, [...bounds])
  }

  /** How many cells a window would take to hold all that a flood can reach, however many that is. */
  cellsToCover(origin: Point, reach: number, asked: Bounds): number {
    if (this.fixed) return cellsIn(this.cellsOf(this.fixed, 0))
    const world = this.worldOf(growBounds(boundsAround(origin, 0), asked), this.boundsNear(origin, reach), ROAM)
    return cellsIn(overlap(world, this.cellsOf(boundsAround(origin, reach * SLACK), 1)))
  }

  /** Makes the grid cover all that a flood can reach of the colliders and of `asked`. True if that took a new grid. */
  cover(origin: Point, reach: number, asked: Bounds): boolean {
    if (this.fixed) return !this.grid && this.place(this.cellsOf(this.fixed, 0))
    const ends = growBounds(boundsAround(origin, 0), asked), near = this.boundsNear(origin, reach)
    const roomy = this.worldOf(ends, near, ROAM)
    let radius = reach, headroom = reach
    const within = (box: CellBox, slack: number): CellBox => {
      const space = boundsAround(origin, radius * slack)
      space[BOTTOM] = Math.max(space[BOTTOM], ends[BOTTOM] - headroom * slack)
      space[TOP] = Math.min(space[TOP], ends[TOP] + headroom * slack)
      return overlap(box, this.cellsOf(space, 1))
    }
    // Nearly every route stays low, so a tower must not cost the window its width.
    while (cellsIn(within(roomy, SLACK)) > WINDOW_CELLS) {
      if (headroom > LEAST_HEADROOM) headroom *= 0.9
      else radius *= 0.9
    }
    this.capped = headroom < reach || radius < reach
    const needed = within(this.worldOf(ends, near, 0), 1)
    if (this.grid && cellsIn(overlap(needed, this.placed)) === cellsIn(needed)) {
      if (this.grows) this.used[0] = union(needed, this.used[0])
      return false
    }
    // What has outgrown the grid on one side, as a lift or a thrown crate does, is likely to go on.
    for (let axis = 0; this.grid && axis < 3; axis++) {
      if (needed.min[axis] < this.placed.min[axis]) roomy.min[axis] -= GROWTH_CELLS
      if (needed.max[axis] > this.placed.max[axis]) roomy.max[axis] += GROWTH_CELLS
    }
    const box = cellsIn(roomy) <= WHOLE_WORLD_CELLS ? roomy : within(roomy, SLACK)
    const all = this.grows ? this.used.reduce(union, box) : box, fits = cellsIn(all) <= WINDOW_CELLS
    this.place(fits ? all : box)
    this.used = [box, ...this.used.slice(0, fits ? REMEMBERED_GRIDS - 1 : 0)]
    return true
  }

  /** The cells of the colliders' bounds, and of `ends` with `roam` metres to spare on each side on which they lie beyond those. */
  private worldOf(ends: Bounds, colliders: Bounds, roam: number): CellBox {
    const padded = ends.map((value, i) => {
      const edge = colliders[i], outward = i < 3 ? -1 : 1
      return (value - edge) * outward > 0 ? value + outward * roam : edge
    })
    return this.cellsOf(padded as Bounds, MARGIN_CELLS)
  }

  /** Whether the grid could ever hold this point. */
  mayCover(point: Point): boolean {
    return !this.fixed || boundsContain(this.fixed, point)
  }

  /** Does about `budget` of work, in cells, and returns how much. It tells `rewritten` of each box. */
  rewrite(budget: number, rewritten: (box: CellBox) => void): number {
    const grid = this.grid!
    if (this.ready || budget === Infinity) this.takeChanges()
    const { queue } = this
    let spent = 0
    while (spent < budget && queue.length > 0) {
      const box = queue.at(-1)!
      if (cellsIn(box) > Math.max(budget, LEAST_BOX_CELLS)) {
        queue.push(halve(box))
        continue
      }
      const solids = this.solidsRound(box)
      spent += COST_OF_INDEX_STEP * indexShapes(solids, (budget - spent) / COST_OF_INDEX_STEP)
      if (spent >= budget) break
      const cost = cellsIn(box) + (budget < Infinity ? COST_OF_PART * countParts(grid, box, solids) : 0)
      if (cost > budget - spent / 2 && cellsIn(box) > LEAST_BOX_CELLS) {
        queue.push(halve(box))
        continue
      }
      rasterise(grid, box, solids, crackMargin(this.cellSize))
      rewritten(queue.pop()!)
      spent += cost
    }
    return spent
  }

  /** All that may cut a link of these cells. */
  solidsRound(box: CellBox): Solid[] {
    const { scene, scene: { borders } } = this, space = this.spaceOf(box, 1)
    if (borders) [space[BOTTOM], space[TOP]] = [-Infinity, Infinity]
    const shut = this.shutPortals ? scene.portalsWithin(space).filter((opening) => opening.shut && !this.passed.includes(opening)) : []
    const solids = scene.overlap(space).concat(shut)
    return borders ? [...solids, ...solids.flatMap((solid) => fillingFor(solid, borders)), lidOver(borders)] : solids
  }

  /** The world's bounds, only as low and high as the colliders within reach. A far tower or mine would fill the window with nothing. */
  private boundsNear(origin: Point, reach: number): Bounds {
    const { bounds, solids } = this.scene, near: Bounds = [...bounds]
    if (cellsIn(this.cellsOf(bounds, MARGIN_CELLS)) <= WHOLE_WORLD_CELLS) return near
    for (const [edge, back, outward] of [[TOP, BOTTOM, 1], [BOTTOM, TOP, -1]]) {
      // The space shrinks to what is beyond the furthest so far, so most colliders are never visited.
      const beyond = boundsAround(origin, reach * SLACK)
      beyond[back] = origin[1]
      solids.within(beyond, (solid) => {
        const end = solid.bounds[edge] + outward * 1e-3
        if (solid.kind !== ShapeKind.HalfSpace && (end - beyond[back]) * outward > 0) beyond[back] = end
        return false
      })
      if ((bounds[edge] - beyond[back]) * outward > LEAST_TRIM) near[edge] = beyond[back]
    }
    return near
  }

  private takeChanges(): void {
    const spaces = [...this.left, ...this.changes.values()]
    const boxes = spaces.length > MOST_CHANGES ? [this.placed] : spaces.map((bounds) => overlap(this.cellsOf(bounds, 1), this.placed))
    if (spaces.length > MOST_CHANGES) this.queue = []
    for (const box of boxes) {
      this.enqueue(box)
      if (cellsIn(box) > 0) this.onChange?.(box)
    }
    this.forgetChanges()
  }

  private forgetChanges(): void {
    this.changes.clear()
    this.left = []
  }

  /** Has these cells of the lattice rasterised again. */
  enqueue(cells: CellBox): void {
    const box = shifted(overlap(cells, this.placed), this.placed.min)
    if (cellsIn(box) > 0) this.queue.push(box)
  }

  /** A window that has moved or grown takes what it can from the old one: all that they share but their faces, which count as cut. */
  private place(box: CellBox): true {
    const { cellSize, anchor, grid: old, placed } = this
    const size = eachAxis((axis) => box.max[axis] - box.min[axis])
    const origin = eachAxis((axis) => anchor[axis] + (box.min[axis] + 0.5) * cellSize)
    const grid = { origin, cellSize, size, walls: new Uint8Array(cellsIn(box)) }, whole = shifted(box, box.min)
    const kept = overlap(inner(box), inner(placed)), moved = eachAxis((axis) => box.min[axis] - placed.min[axis])
    const unfinished = this.queue.map((part) => overlap(shifted(part, moved), shifted(kept, box.min))).filter((part) => cellsIn(part) > 0)
    const keeps = old && unfinished.reduce((cells, part) => cells + cellsIn(part), 0) < MOST_UNFINISHED * cellsIn(kept)
    if (keeps) copyCells(old, shifted(kept, placed.min), grid, shifted(kept, box.min))
    this.queue = keeps ? [...around(shifted(kept, box.min), whole), ...unfinished] : [whole]
    for (const part of keeps ? around(kept, box) : [box]) this.onChange?.(part)
    this.grid = grid
    this.placed = box
    this.extent = this.spaceOf(whole, 0)
    if (keeps) this.takeChanges()
    else this.forgetChanges()
    return true
  }

  /** The cells of the lattice that these bounds touch, and `padding` more on each side. */
  cellsOf(bounds: Bounds, padding: number): CellBox {
    const { cellSize, anchor, flat } = this
    return {
      min: eachAxis((axis) => (flat && axis === 1 ? 0 : Math.floor((bounds[axis] - anchor[axis]) / cellSize) - padding)),
      max: eachAxis((axis) => (flat && axis === 1 ? 1 : Math.ceil((bounds[axis + 3] - anchor[axis]) / cellSize) + padding)),
    }
  }

  /** The space that cells of the grid fill, and `padding` more on each side. */
  spaceOf({ min, max }: CellBox, padding: number): Bounds {
    const { origin, cellSize } = this.grid!
    return [
      ...eachAxis((axis) => origin[axis] + (min[axis] - 0.5 - padding) * cellSize),
      ...eachAxis((axis) => origin[axis] + (max[axis] - 0.5 + padding) * cellSize),
    ]
  }
}
