import type { Bands } from '../../acoustics/bands.js'
import type { Rays } from '../../geometry/rays.js'
import type { Point } from '../../core/point.js'
import type { Path } from './path.js'

/** A voice is heard by at most this many routes at once. */
export const MAX_ROUTES = 3

/** One finished search: how far it is through air from one origin to everywhere within a reach. */
export interface PathField {
  readonly origin: Point
  /** Metres through air at which the search stopped. */
  readonly reach: number
  /** True if it ran out of air first, so that a longer reach would find nothing more. */
  readonly exhausted: boolean
  /** True if `enter` gives the length of a true route. False if it gives an estimate, which may be a little short. */
  readonly exact: boolean
  /** On a field whose ways go from cell to cell: the size of those, in metres. */
  readonly cellSize?: number
  /** On a field that knows of portals: what they take off the way to the point last entered. */
  readonly lossDb?: Bands
  /**
   * The distance from the origin to a point; `Infinity` if the search did not get there. `radius` is that of a solid
   * round the point, which rays pass through and the field's own copy of the geometry does not.
   */
  enter(rays: Rays, point: Point, radius: number): number
  /**
   * Appends a way from the point last entered to the origin, the origin included. Every leg must be clear for rays, but
   * it need not be straight: it is pulled taut afterwards. The first call gives the shortest route. Each further call
   * gives another that is nearly as short and leaves the origin round the other side of something, or returns false.
   */
  trace(rays: Rays, out: Path): boolean
}
