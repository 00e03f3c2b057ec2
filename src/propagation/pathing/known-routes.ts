// The ways to one voice mostly differ near the listener, and share the rest with each other and with its routes from before. Pulling a
// way taut takes dozens of rays for each corner, so a stretch that a taut route already follows is taken from that route.
import type { Point } from '../../core/point.js'
import type { Rays } from '../../geometry/rays.js'
import { Path } from './path.js'
import type { Route } from './route.js'
import type { StringPuller } from './string-puller.js'

/** Metres. A way follows a route while each stays this near the other. A tier's ways pass a corner within a cell or two. */
const NEAR = 1.25

/** A way's first corners decide its direction, so it is always pulled as far as this point of the route. */
const FIRST_SHARED = 2

/** Sharing fewer corners than this saves little or nothing. */
const LEAST_SHARED = 6

/** The way joins the route from one of this many places, since the last may be round a corner. */
const MOST_JOINS = 4

const MOST_KNOWN = 12

/** Whether a point is near the line between two others. */
function isNear(point: Point, from: Point, to: Point): boolean {
  const x = point[0] - from[0], y = point[1] - from[1], z = point[2] - from[2]
  const alongX = to[0] - from[0], alongY = to[1] - from[1], alongZ = to[2] - from[2]
  const ahead = x * alongX + y * alongY + z * alongZ, whole = alongX * alongX + alongY * alongY + alongZ * alongZ
  const share = ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole
  return x * x + y * y + z * z - share * (2 * ahead - share * whole) <= NEAR * NEAR
}

/** The taut routes to the voice that is being measured. It pulls ways as a `StringPuller` does, and remembers each result. */
export class KnownRoutes {
  private readonly routes: Path[] = []
  private added = 0
  private readonly joined = new Path()
  private readonly fitted = new Path()
  /** After `follow`: for each point of the way from `leaves` on, the next corner of the route. */
  private readonly corners: number[] = []
  private leaves = 0

  constructor(private readonly rays: Rays, private readonly stringPuller: StringPuller) {}

  /** Begins on a voice that had the first `count` of these routes before. */
  begin(held: readonly Route[], count: number): void {
    this.added = 0
    for (let i = 0; i < count; i++) if (held[i].bends) this.add(held[i].path)
  }

  pull(way: Path): boolean {
    const found = this.pullStart(way)
    if (found) this.add(way)
    return found
  }

  private add(taut: Path): void {
    if (taut.count > FIRST_SHARED + LEAST_SHARED) (this.routes[this.added++ % MOST_KNOWN] ??= new Path()).copy(taut)
  }

  /** Whether nothing stands between a way and a route's corners, as the wall between two doors would. */
  private isBeside(way: Path, { points, count }: Path): boolean {
    for (let i = 1; i < count - 1; i++) if (this.rays.blocked(points[i], way.points[way.nearestTo(points[i])])) return false
    return true
  }

  private pullStart(way: Path): boolean {
    let best: Path | null = null, most = LEAST_SHARED - 1
    for (let i = this.added - 1; i >= Math.max(0, this.added - MOST_KNOWN); i--) {
      const route = this.routes[i % MOST_KNOWN], shared = route.count - 1 - FIRST_SHARED > most ? this.follow(way, route) : 0
      if (shared <= most) continue
      most = shared
      best = route
    }
    if (!best || !this.pullOnto(way, best) || !this.isBeside(way, this.fitted)) return this.stringPuller.pull(way)
    way.copy(this.fitted)
    return true
  }

  /** Goes back from the voice for as long as a way follows a route. Returns how many of the route's corners it passed. */
  private follow({ points, count }: Path, route: Path): number {
    const last = route.count - 1
    let corner = last, shared = 0
    for (this.leaves = count - 1; this.leaves > 0; this.leaves--) {
      const at = this.leaves - 1
      while (corner > FIRST_SHARED && isNear(route.points[corner - 1], points[at], points[at + 1])) corner--
      if (!isNear(points[at], route.points[corner - 1], corner === last ? points[count - 1] : route.points[corner])) break
      this.corners[at] = corner
      shared = last - corner
    }
    return shared
  }

  /** Writes to `fitted` the start of a way, pulled taut, and then the rest of the route. */
  private pullOnto(way: Path, route: Path): boolean {
    const { joined, corners, stringPuller } = this
    this.follow(way, route)
    for (let at = this.leaves; at < Math.min(this.leaves + MOST_JOINS, way.count - 1); at++) {
      const corner = corners[at]
      if (corner === route.count - 1 || this.rays.blocked(way.points[at], route.points[corner])) continue
      joined.copy(way, at + 1)
      joined.push(route.points[corner])
      if (!stringPuller.pull(joined)) return false
      joined.count--
      for (let i = corner; i < route.count; i++) joined.push(route.points[i], route.edges[i])
      return stringPuller.refit(joined, way.points[0], way.last, this.fitted)
    }
    return false
  }
}
