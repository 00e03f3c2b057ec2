import { vec3 } from 'gl-matrix'
import { type Bounds, boundsContain, newPoint, type Point } from '../../../../src/core/point.js'
import type { PortalShape } from '../../../../src/geometry/portal-shape.js'
import { eachAxis } from '../../../../src/geometry/voxels/cell-box.js'
import { GridWindow } from '../../../../src/geometry/voxels/grid-window.js'
import { type KnownPassages, Passages } from '../../../../src/geometry/voxels/passages/passages.js'
import type { CellBox, VoxelGrid } from '../../../../src/geometry/voxels/voxel-grid.js'
import type { PathField } from '../../../../src/propagation/pathing/path-field.js'
import type { Effort, Solver, SolverRole, SolverSignals } from '../../../../src/propagation/pathing/solver.js'
import { DistanceField, seedFlood } from '../../../../src/propagation/pathing/voxel/distance-field.js'
import { fenceCells } from '../../../../src/propagation/pathing/voxel/flood-fence.js'
import type { FloodField, FloodSolver } from '../../../../src/propagation/pathing/voxel/flood.js'
import { SolverBudget } from '../../../../src/propagation/pathing/work-budget.js'
import type { VoxelHost } from './options.js'

/** The cells that one frame may rasterise, and that it may flood on this thread. */
const REWRITE_BUDGET = new SolverBudget(150_000, 300_000)
const FLOOD_BUDGET = new SolverBudget(12_000, 120_000)

/** What one frame may spend on looking for narrow openings, in the same cells. */
const PASSAGE_BUDGET = new SolverBudget(35_000, 50_000)

/** A standing field's cells are doubled in size until its window has no more than this many. */
const STANDING_CELLS = 2 ** 22

/** The flood from an origin that can see no cell: it is buried, or outside the bounds. */
const NOWHERE: FloodField = { box: { min: [0, 0, 0], max: [0, 0, 0] }, steps: new Uint16Array(0), metresPerStep: 1, exhausted: true }

/** Joins a voxel grid to whatever floods it. */
export class VoxelSolver implements Solver {
  goals: Point[] = []
  private flooder: FloodSolver | null = null
  private onThread = false
  private flooding = false
  /** The grid that the flooder holds. */
  private uploaded: VoxelGrid | null = null
  private last = NOWHERE
  private window: GridWindow = null!
  private passages: Passages = null!
  private readonly origin = newPoint()

  constructor(
    private readonly host: VoxelHost,
    private readonly signals: SolverSignals,
    private readonly shutPortals: boolean,
    private readonly role: SolverRole,
    private readonly knownPassages: KnownPassages,
    private readonly disposed: () => void,
  ) {
    this.useWindow(host.options.voxel.cellSize)
  }

  get waiting(): boolean {
    return !this.flooder || (this.flooding && !this.onThread)
  }

  get coarse(): boolean {
    return this.window.cellSize > this.host.options.voxel.cellSize
  }

  get seeksPassages(): boolean {
    return !this.passages.ready
  }

  get capped(): boolean {
    return this.window.capped
  }

  use(flooder: FloodSolver, onThread: boolean): void {
    this.flooder?.dispose()
    this.flooder = flooder
    this.onThread = onThread
    this.flooding = false
    this.uploaded = null
    this.last = NOWHERE
    this.signals.restart()
  }

  covers(point: Point): boolean {
    return boundsContain(this.window.extent, point)
  }

  mayCover(point: Point): boolean {
    return this.window.mayCover(point)
  }

  prepare(origin: Point, reach: number, asked: Bounds, effort: Effort): boolean {
    if (!this.flooder) return false
    if (this.role.standing) this.fitCells(origin, reach, asked)
    const { window } = this
    window.cover(vec3.copy(this.origin, origin) as Point, reach, asked)
    REWRITE_BUDGET.spend(effort, window.rewrite(REWRITE_BUDGET.at(effort), this.upload))
    if (window.ready && this.findPassages(effort) && !window.ready) window.rewrite(REWRITE_BUDGET.at(effort), this.upload)
    if (window.ready) this.passages.open(this.upload)
    return window.ready
  }

  /** A flood does not wait for narrow openings. They are looked for between floods, and one that is found asks for another. */
  rest(effort: Effort): void {
    if (this.window.ready && this.findPassages(effort)) this.signals.restart()
  }

  private findPassages(effort: Effort): boolean {
    const { passages } = this
    if (passages.ready) return false
    const changed = passages.examine(this.origin, PASSAGE_BUDGET.at(effort), (box) => this.window.enqueue(box))
    PASSAGE_BUDGET.spend(effort, passages.spent)
    return changed
  }

  start(origin: Point, reach: number, done: (field: PathField) => void): void {
    const flooder = this.flooder!, grid = this.window.grid!, { behind } = this.window
    if (this.uploaded !== grid) flooder.setGrid((this.uploaded = grid))
    const publish = (flood: FloodField): void => {
      if (this.last !== NOWHERE) flooder.recycle(this.last)
      this.last = flood
      this.flooding = false
      done(new DistanceField(grid, flood, origin, reach))
      if (behind) this.signals.restart()
    }
    const request = seedFlood(grid, this.host.rays, origin, reach)
    this.flooding = true
    const inCells = (point: Point): Point => eachAxis((axis) => (point[axis] - grid.origin[axis]) / grid.cellSize)
    const fence = this.goals.length ? fenceCells(grid.size, inCells(origin), this.goals.map(inCells), reach / grid.cellSize) : undefined
    if (request) flooder.start({ ...request, fence }, publish)
    else publish(NOWHERE)
  }

  advance(effort: Effort): void {
    FLOOD_BUDGET.spend(effort, this.flooder?.advance(FLOOD_BUDGET.at(effort)) ?? 0)
  }

  cancel(): boolean {
    if (!this.flooder?.cancel) return false
    this.flooder.cancel()
    this.flooding = false
    return true
  }

  portalChanged(portal: PortalShape): void {
    this.window.noteChange(portal)
  }

  dispose(): void {
    this.window.dispose()
    this.flooder?.dispose()
    this.flooder = null
    this.disposed()
  }

  private useWindow(cellSize: number): void {
    const { rays, options: { axes, voxel: { bounds } } } = this.host
    const fixed = bounds && ([...bounds.min, ...bounds.max] as Bounds)
    this.window?.dispose()
    this.window = new GridWindow(rays.scene, this.shutPortals, cellSize, fixed, axes.flat)
    this.passages = new Passages(this.window, this.knownPassages)
    this.window.grows = this.role.scout ?? false
    this.window.passed = this.role.passed ?? []
    this.window.onChange = (box) => this.passages.touch(box)
  }

  /** Halving the cells' size makes eight times as many. It waits until there is room for twice that, so that it does not flip. */
  private fitCells(origin: Point, reach: number, asked: Bounds): void {
    const cells = (): number => this.window.cellsToCover(origin, reach, asked)
    while (this.coarse && 16 * cells() < STANDING_CELLS) this.useWindow(this.window.cellSize / 2)
    while (cells() > STANDING_CELLS) this.useWindow(2 * this.window.cellSize)
  }

  private readonly upload = (box: CellBox): void => {
    if (this.uploaded === this.window.grid) this.flooder?.updateWalls(box)
  }
}
