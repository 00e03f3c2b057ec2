import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../../../src/core/point.js'
import type { Solid } from '../../../../src/geometry/solid.js'
import type { Path } from '../../../../src/propagation/pathing/path.js'
import { Search } from '../../../../src/propagation/pathing/search/search.js'
import type { SolverSignals } from '../../../../src/propagation/pathing/solver.js'
import type { StringPuller } from '../../../../src/propagation/pathing/string-puller.js'
import type { WaveField } from '../../../../src/propagation/wave/wave-field.js'
import type { WaveHost } from './options.js'
import type { WaveEngines } from './wave-engines.js'
import type { WavePlan } from './wave-options.js'
import { WaveSolver } from './wave-solver.js'

/** A simulation from further off than this says nothing of where the listener is now. */
const STALE_METRES = 3

const onSlice = newPoint()

/** One listener's simulations of one kind. A slice keeps up with the listener; a volume runs only when a voice has asked for it. */
export class WaveSearch {
  private readonly search: Search
  private solver: WaveSolver = null!
  private asked = false
  /** The fields that have come since one was last known to be up to date. */
  private outdated = 0

  constructor(
    private readonly host: WaveHost,
    engines: WaveEngines,
    readonly plan: WavePlan,
    private readonly shutPortals: boolean,
    refreshed: () => void,
  ) {
    const createSolver = (signals: SolverSignals): WaveSolver => (this.solver = new WaveSolver(host, engines, plan, shutPortals, signals))
    this.search = new Search(host.rays, host.workBudget, shutPortals, createSolver, () => {
      this.outdated++
      refreshed()
    })
  }

  get field(): WaveField | null {
    return this.search.field as WaveField | null
  }

  /** Whether the geometry may have changed since the field was made. */
  get unsure(): boolean {
    return this.search.near.unsure
  }

  /** In a level where something always moves, no field is ever sure, and waiting for one is no use. */
  get churning(): boolean {
    return this.outdated > 1
  }

  /** Once a frame. */
  update(origin: Point, own: Solid[], sharers: number, dt: number, settling: boolean): void {
    if (!this.asked && !this.plan.sliced) return
    this.solver.own = own
    this.solver.sharers = sharers
    this.search.solve(origin, dt, settling)
    if (!this.search.near.unsure) this.outdated = 0
    this.asked &&= this.search.working() !== null
  }

  /** Whether nothing has wanted it since the listener left its window. */
  isLeftBehind(origin: Point): boolean {
    return !this.asked && this.field !== null && vec3.distance(origin, this.field.origin) > this.plan.radius
  }

  working(): Promise<void> | null {
    return this.asked ? this.search.working() ?? Promise.resolve() : this.plan.sliced ? this.search.working() : null
  }

  /** The field, if it serves a route this long from here. If a better one could be had, it is asked for. */
  ask(origin: Point, metres: number): WaveField | null {
    const { field, search, solver } = this
    solver.need(metres)
    if (metres > solver.reach) search.invalidate()
    this.asked ||= !field || search.near.unsure || field.reach < metres || !vec3.exactEquals(origin, field.origin)
    return this.peek(origin, metres)
  }

  peek(origin: Point, metres: number): WaveField | null {
    const { field, host: { rays } } = this
    if (!field || field.reach < metres) return null
    const moved = vec3.distance(origin, field.origin)
    return moved === 0 || (moved < STALE_METRES && !rays.blocked(origin, field.origin)) ? field : null
  }

  /** The length of the first arrival at a point, and what its first 10 ms have lost against free space at `metres`. */
  read(point: Point, metres: number, out: { length: number, lossDb: number }): void {
    const { rays } = this.host
    rays.shutPortals = this.shutPortals
    out.length = this.field!.enter(rays, point, 0)
    out.lossDb = out.length < Infinity ? this.field!.lossAt(rays, point, metres) : NaN
    rays.shutPortals = false
  }

  /** Writes the way that the first arrival took to a point, taut, listener first. */
  trace(origin: Point, point: Point, stringPuller: StringPuller, out: Path): boolean {
    const { rays } = this.host, field = this.field!
    rays.shutPortals = this.shutPortals
    if (field.enter(rays, point, 0) === Infinity) return (rays.shutPortals = false)
    const onward = field.project(point, onSlice)[1] !== point[1] ? point : undefined
    return this.search.routes.trace(origin, onSlice, stringPuller, out, onward)
  }

  dispose(): void {
    this.search.dispose()
  }
}
