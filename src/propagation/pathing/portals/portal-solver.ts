import type { Point } from '../../../core/point.js'
import type { Rays } from '../../../geometry/rays.js'
import type { PathField } from '../path-field.js'
import type { Effort, Solver } from '../solver.js'
import { SolverBudget } from '../work-budget.js'
import { PortalGraph } from './portal-graph.js'
import type { PortalNodes } from './portal-nodes.js'

/** The rays that the graph's search may cast in one frame. */
const RAY_BUDGET = new SolverBudget(150, 2500)

/** Runs the search over the portal graph, which every tier but `off` has. */
export class PortalSolver implements Solver {
  readonly waiting = false
  private graph: PortalGraph = null!
  private done: (field: PathField) => void = null!

  constructor(private readonly rays: Rays, private readonly portalNodes: PortalNodes) {}

  covers = (): boolean => true
  mayCover = (): boolean => true
  prepare = (): boolean => true

  start(origin: Point, reach: number, done: (field: PathField) => void): void {
    this.graph = new PortalGraph(this.rays, this.portalNodes, origin, reach)
    this.done = done
  }

  advance(effort: Effort): void {
    // The search has its own budget, like any tier's.
    const { rays } = this
    const { spent } = rays
    if (this.graph.advance(rays, RAY_BUDGET.at(effort))) this.done(this.graph)
    RAY_BUDGET.spend(effort, rays.spent - spent)
    rays.spent = spent
  }

  dispose(): void {}
}
