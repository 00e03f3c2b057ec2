import { vec3 } from 'gl-matrix'
import { type Bounds, boundsAround, boundsContain, newPoint, padBounds, type Point } from '../../../core/point.js'
import type { Rays } from '../../../geometry/rays.js'
import { NEAR_CHANGE } from './heavy-searches.js'
import type { PathField } from '../path-field.js'
import { Path } from '../path.js'
import type { Effort, Solver, SolverSignals } from '../solver.js'

/** A pocket is no longer than this. */
const REACH = 24

/** Metres towards the listener, and upwards, at which a way out may end. No roof may be within that many over it. */
const EXITS = [[8, 0], [8, 3], [14, 0], [14, 3], [0, 6], [0, 12]]
const HIGHEST_ROOF = 20

/** Metres. The listener's own search soon gets to a voice that is nearer than this, and the probe must not take work from it. */
const FAR = 60

const exit = newPoint(), sky = newPoint()

/**
 * Searches from a voice that the listener's search has missed. If that runs out of air, the voice is shut in, at little cost. If not, and
 * the voice is under a roof, it gives the way out.
 */
export class PocketProbe {
  private solver: Solver | null = null
  private point: Point | null = null
  private next: Point | null = null
  private solving = false
  /** The frame in which the point was asked about, and whether something near it has changed since. */
  private askedAt = 0
  private stale = false

  constructor(
    private readonly rays: Rays,
    private readonly createSolver: (signals: SolverSignals) => Solver,
    private readonly found: (point: Point, shutIn: boolean, askedAt: number, wayOut: Path | null) => void,
  ) {}

  get working(): boolean {
    return (this.point ?? this.next) !== null
  }

  /** It takes one point at a time, and keeps one that may need a way out for next. The others will ask again. */
  ask(point: Point, direct: number, frame: number): void {
    if (this.next) return
    if (!this.point) this.take([...point], frame)
    else if (direct > FAR && vec3.distance(point, this.point) > REACH / 2 && this.isRoofed(point)) this.next = [...point]
  }

  private take(point: Point | null, frame: number): void {
    this.point = point
    this.next = null
    this.askedAt = frame
    this.stale = false
  }

  changed(bounds: Bounds): void {
    this.stale ||= this.point !== null && boundsContain(padBounds(bounds, NEAR_CHANGE), this.point)
  }

  advance(listener: Point, frame: number, effort: Effort): void {
    if (!this.point) this.take(this.next, frame)
    const { point } = this
    if (!point) return
    const solver = (this.solver ??= this.createSolver({ wake() {}, restart: () => void (this.solving = false) }))
    if (!this.solving && solver.prepare(point, REACH, boundsAround(point, 0), effort)) {
      this.solving = true
      solver.start(point, REACH, (field) => {
        this.solving = false
        this.point = null
        const shutIn = !this.stale && field.exhausted && field.enter(this.rays, listener, 0) === Infinity
        this.found(point, shutIn, this.askedAt, shutIn || this.stale ? null : this.wayOut(field, listener))
      })
    }
    if (this.solving) solver.advance(effort)
  }

  private isRoofed(point: Point): boolean {
    return this.rays.blocked(point, vec3.set(sky, point[0], point[1] + HIGHEST_ROOF, point[2]) as Point)
  }

  private wayOut(field: PathField, listener: Point): Path | null {
    const { rays } = this, { origin } = field, way = new Path(), x = listener[0] - origin[0], z = listener[2] - origin[2]
    if (!this.isRoofed(origin)) return null
    for (const [along, up] of EXITS) {
      const share = along / Math.hypot(x, z) || 0
      vec3.set(exit, origin[0] + share * x, origin[1] + up, origin[2] + share * z)
      if (this.isRoofed(exit) || field.enter(rays, exit, 0) === Infinity) continue
      way.count = 0
      way.push(exit)
      if (field.trace(rays, way)) return way
    }
    return null
  }

  dispose(): void {
    this.solver?.dispose()
  }
}
