// The routes from one origin form a tree, so places side by side mostly have the same corners. A sweep over many places keeps its last few
// ways, each with its taut route. A new way that is the same as one of them, from the origin to that route's last corner, passes everything
// on the same side. It takes those corners, and two rays for each check them, where a pull would take dozens.
import { vec3 } from 'gl-matrix'
import type { Point } from '../../core/point.js'
import { Path } from './path.js'
import type { StringPuller } from './string-puller.js'

const MOST_KEPT = 24
const MOST_TRIED = 3

/** Metres in plan. Two ways are the same while they are this near each other, or in cells that are side by side. */
const SAME_WAY = 0.1

class Neighbour {
  readonly way = new Path()
  readonly taut = new Path()
  /** The point of the way that is nearest to the route's last corner. */
  lastShared = 0
}

const squareInPlan = (a: Point, b: Point): number => (a[0] - b[0]) * (a[0] - b[0]) + (a[2] - b[2]) * (a[2] - b[2])

/** Walks along both ways, a step on either or on both, whichever keeps them nearest. False if they part by more than `slack` metres. */
function runsWith({ points, count }: Path, { way: { points: others }, lastShared }: Neighbour, slack: number): boolean {
  for (let i = 0, j = 0; j < lastShared;) {
    if (i === count - 1) return false
    const both = squareInPlan(points[i + 1], others[j + 1]), own = squareInPlan(points[i + 1], others[j])
    const least = both === 0 ? 0 : Math.min(both, own, squareInPlan(points[i], others[j + 1]))
    if (least > slack * slack) return false
    if (least === both || least === own) i++
    if (least === both || least !== own) j++
  }
  return true
}

/** A corner that rests on no edge cannot slide, so it is right only for the place that it was found for. */
function canSlide({ edges, count }: Path): boolean {
  for (let i = 1; i < count - 1; i++) if (vec3.squaredLength(edges[i]) === 0) return false
  return count > 2
}

export class NeighbourRoutes {
  /** The most recently used first. */
  private readonly neighbours: Neighbour[] = []
  private readonly trial = new Path()

  constructor(private readonly stringPuller: StringPuller) {}

  /** As `StringPuller.pull`, for a way that goes by cells of this size. */
  pull(way: Path, cellSize = 0): boolean {
    const { neighbours, trial } = this, slack = Math.max(SAME_WAY, 1.01 * cellSize)
    for (let i = 0, tries = 0; i < neighbours.length && tries < MOST_TRIED; i++) {
      const neighbour = neighbours[i]
      if (!runsWith(way, neighbour, slack)) continue
      tries++
      if (!this.stringPuller.fits(neighbour.taut, way.points[0], way.last, trial) || trial.length() > way.length()) continue
      neighbours.copyWithin(1, 0, i)[0] = neighbour
      way.copy(trial)
      return true
    }
    trial.copy(way)
    if (!this.stringPuller.pull(way)) return false
    if (canSlide(way)) this.keep(trial, way)
    return true
  }

  private keep(way: Path, taut: Path): void {
    const { neighbours } = this, corner = taut.points[taut.count - 2]
    const neighbour = neighbours.length < MOST_KEPT ? new Neighbour() : neighbours.pop()!
    neighbour.way.copy(way)
    neighbour.taut.copy(taut)
    neighbour.lastShared = way.nearestTo(corner)
    neighbours.unshift(neighbour)
  }
}
