import { vec3 } from 'gl-matrix'
import { type Bounds, emptyBounds, newPoint, type Point } from '../../../../src/core/point.js'
import type { MeshView } from '../../../../src/geometry/navmesh/mesh-view.js'
import { TILE } from '../../../../src/geometry/navmesh/patch.js'
import { tileDistance, type Want } from '../../../../src/geometry/navmesh/tiles/tile-store.js'
import type { PortalShape } from '../../../../src/geometry/portal-shape.js'
import { MeshField } from '../../../../src/propagation/pathing/navmesh/mesh-field.js'
import type { PathField } from '../../../../src/propagation/pathing/path-field.js'
import { Effort, type Solver, type SolverRole, type SolverSignals } from '../../../../src/propagation/pathing/solver.js'
import { SolverBudget } from '../../../../src/propagation/pathing/work-budget.js'

/** The cells that one frame may build on this thread, and the fans that it may expand. */
const BUILD_BUDGET = new SolverBudget(4_000, 14_000)
const SEARCH_BUDGET = new SolverBudget(2_000, 5_000)

/** A scout's search must end within a few frames, whatever that costs. */
const SCOUT_BUDGET = new SolverBudget(2_000, 10_000)

/** A search that no voice waits for is spread over this many frames, going by the last, if that leaves each at least so many fans. */
const CALM_FRAMES = 6
const LEAST_FANS = 150

/** A new tier has every tile to join up, in code that is not yet compiled. So its budget starts small, and grows by this a frame. */
const FIRST_BUDGET = 1_000
const BUDGET_GROWTH = 250

/** No tile is built further from the origin than this, in metres, however far a voice carries. A route may wind on within them. */
const WINDOW = 1024

/** Air kept round the colliders, for routes that go round the outside; and round a listener or a voice beyond them. */
const MARGIN = 2

/** After this many frames of building, the tiles that are ready get a search, if they reach this far. */
const PATIENCE = 12
const STANDING_PATIENCE = 60
const LEAST_PART = TILE

/** Tiles are kept this far beyond the longest reach so far, and looked over after a move of this much. */
const KEEP = 4 * TILE
const SWEEP = 2 * TILE
const SCOUT_PLACES = 8

/** Asks the store for the tiles round one origin, and searches them into one of two fields while the other is read. */
export class NavmeshSolver implements Solver {
  private readonly want: Want = { origin: newPoint(), reach: 0, world: emptyBounds() }
  private readonly fields: MeshField[]
  private done: ((field: PathField) => void) | null = null
  /** The frames that it has been preparing for, and the moment that it began. */
  private waited = 0
  private asOf = 0
  /** How far the tiles reach, if that is short of what was asked; and whether any had changed again by the search's start. */
  private builtTo = Infinity
  private provisional = false
  private longestReach = 0
  /** In fans: what the search under way has cost so far, and what the last one did. */
  private cost = 0
  private lastCost = Infinity
  /** Where the tiles were last looked over from. A scout remembers its last few places, since it will be back at its hearers. */
  private readonly places: Point[] = []

  constructor(
    private readonly view: MeshView, readonly signals: SolverSignals, private readonly peers: Set<NavmeshSolver>,
    private readonly role: SolverRole, private readonly disposed: () => void,
  ) {
    this.fields = [new MeshField(view), new MeshField(view)]
    for (const { fans } of this.fields) fans.keepsLosers = !role.scout
  }

  get waiting(): boolean {
    const { building, source } = this.view.store
    return this.waited > 0 && building > 0 && source.isRemote === true
  }

  covers(point: Point): boolean {
    const { world } = this.want
    return this.view.fit.guessed || (point[0] >= world[0] && point[0] <= world[3] && point[2] >= world[2] && point[2] <= world[5])
  }

  mayCover(): boolean {
    return true
  }

  prepare(origin: Point, reach: number, asked: Bounds, effort: Effort): boolean {
    const { want, view } = this, { store, fit } = view
    const { bounds } = store.source
    vec3.copy(want.origin, origin)
    want.reach = Math.min(reach, WINDOW) + fit.beside
    for (let axis = 0; axis < 3; axis++) {
      want.world[axis] = Math.min(bounds[axis], asked[axis], origin[axis]) - MARGIN
      want.world[axis + 3] = Math.max(bounds[axis + 3], asked[axis + 3], origin[axis]) + MARGIN
    }
    this.longestReach = Math.max(this.longestReach, want.reach)
    if (!this.places.some((place) => vec3.distance(origin, place) < SWEEP)) this.sweep()

    if (this.waited++ === 0 || effort === Effort.All) this.asOf = store.clock
    const ready = store.build(want, this.asOf, BUILD_BUDGET.at(effort))
    BUILD_BUDGET.spend(effort, store.spent)
    const patience = this.role.standing ? STANDING_PATIENCE : PATIENCE
    if (!ready && (effort === Effort.All || this.waited < patience || store.nearestMissing < LEAST_PART)) return false
    // Their own searches may not be run again for a while, so this one finishes them.
    if (view.heldBack) for (const peer of this.peers) if (peer.view === view) peer.advance(effort)
    if (view.heldBack) return false
    this.waited = 0
    this.builtTo = store.nearestMissing
    this.provisional = store.anyStale
    return true
  }

  start(origin: Point, reach: number, done: (field: PathField) => void): void {
    this.fields[0].begin(origin, Math.min(reach, this.builtTo))
    this.cost = 0
    if (!this.done) this.view.hold()
    this.done = done
  }

  advance(effort: Effort): void {
    const { done, fields, view } = this
    if (!done) return
    if (effort.level > Effort.Urgent.level) view.framesSearched = Infinity
    const budget = this.role.scout ? SCOUT_BUDGET : SEARCH_BUDGET
    const even = effort.level > 0 ? Infinity : Math.max(LEAST_FANS, this.lastCost / CALM_FRAMES, this.cost / CALM_FRAMES)
    const fans = Math.min(budget.at(effort), even, FIRST_BUDGET + BUDGET_GROWTH * view.framesSearched++)
    const finished = fields[0].advance(fans, this.want.world)
    budget.spend(effort, fields[0].spent)
    this.cost += fields[0].spent
    if (!finished) return
    this.lastCost = this.cost
    this.done = null
    view.release()
    fields.reverse()
    done(fields[1])
    if (this.provisional) this.signals.restart()
  }

  cancel(): true {
    if (this.done) this.view.release()
    this.done = null
    return true
  }

  portalChanged(portal: PortalShape): void {
    this.view.changed(portal)
  }

  dispose(): void {
    this.peers.delete(this)
    this.cancel()
    this.disposed()
  }

  private sweep(): void {
    if (this.places.push([...this.want.origin]) > (this.role.scout ? SCOUT_PLACES : 1)) this.places.shift()
    const peers = [...this.peers]
    this.view.store.drop((x, z) => peers.some(({ want, places, longestReach }) =>
      [want.origin, ...places].some((place) => tileDistance(x, z, place) < longestReach + KEEP)))
  }
}
