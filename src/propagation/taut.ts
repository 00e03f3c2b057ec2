import { vec3 } from 'gl-matrix'
import type { Rays } from '../geometry/rays.js'
import { hitEdge, hitNormal } from '../geometry/surface.js'
import { newPoint, type Point } from '../point.js'
import { Path } from './path.js'
import { slideAlongEdges } from './slide.js'

/** A corner stands this far off the faces that meet at its edge. */
const CLEARANCE = 0.01

/** The edge of a shadow is looked for until it is known to within this. */
const PRECISION = 0.03

/** A corner whose shadow starts this soon after it is still in the right place. */
const STILL_TAUT = 0.1

const MOST_ROUNDS = 5

/** A round that shortens the path by less than this is the last. */
const WORTHWHILE = 0.02

const MOST_CORNERS = 1024

const seen = newPoint(), hidden = newPoint(), middle = newPoint(), corner = newPoint(), edge = newPoint()
const inPoint = newPoint(), inNormal = newPoint(), outPoint = newPoint(), outNormal = newPoint(), way = newPoint()
const NO_EDGE: Point = [0, 0, 0]

/**
 * Pulls a path through air taut against the colliders themselves, like a string between its two ends.
 *
 * A sweep looks along the path from one end until something hides it, puts a corner on the edge that does, and goes on
 * from that corner. The corners then slide along their edges to where the path is shortest. Sweeps from alternate ends
 * drop the corners that sliding has freed and catch the edges that it has run into.
 */
export class Tautener {
  private readonly spare = new Path()
  private readonly shares: number[] = [NaN]
  private broken = false

  constructor(private readonly rays: Rays) {}

  /** False if the path, as given, went through something. */
  pull(path: Path): boolean {
    this.broken = false
    let length = Infinity
    let reversed = false
    for (let round = 0; round < MOST_ROUNDS; round++) {
      this.sweep(path, this.spare)
      path.copy(this.spare)
      if (path.count === 2 || this.broken) break
      const swept = path.length()
      this.slide(path)
      const slid = path.length()
      if (length - slid < WORTHWHILE || (path.count === 3 && swept - slid < WORTHWHILE && round > 0)) break
      length = slid
      path.reverse()
      reversed = !reversed
    }
    if (reversed) path.reverse()
    return !this.broken
  }

  private sweep({ points, edges, count }: Path, out: Path): void {
    const { rays } = this
    out.count = 0
    out.push(points[0])
    // `seen` is the farthest place known to be in view. It lies on the leg that starts at point `at`.
    vec3.copy(seen, points[0])
    for (let at = 0; ;) {
      const anchor = out.last
      const farthest = this.farthestInView(anchor, points, at, count)
      if (farthest === count - 1) break
      const advanced = farthest > at
      if (advanced) vec3.copy(seen, points[(at = farthest)])
      vec3.copy(hidden, points[at + 1])
      const gap = vec3.distance(seen, hidden)

      if (advanced && vec3.squaredLength(edges[at]) > 0
        && (gap <= STILL_TAUT || rays.blocked(anchor, vec3.lerp(middle, seen, hidden, STILL_TAUT / gap) as Point))) {
        out.push(seen, edges[at])
      } else if (vec3.exactEquals(anchor, seen)) {
        // Standing on the path, with its next point hidden: the path is cut.
        this.broken = true
        if (++at === count - 1) break
        out.push(vec3.copy(seen, hidden) as Point)
      } else {
        for (let left = gap; left > PRECISION; left /= 2) {
          vec3.lerp(middle, seen, hidden, 0.5)
          vec3.copy(rays.blocked(anchor, middle) ? hidden : seen, middle)
        }
        const found = out.count < MOST_CORNERS && this.findCorner(anchor)
        out.push(found ? corner : seen, found ? edge : NO_EDGE)
      }
    }
    out.push(points[count - 1])
  }

  /** Doubles its stride until a point is hidden, then halves: a long straight run costs a few rays. */
  private farthestInView(anchor: Point, points: Point[], from: number, count: number): number {
    let inView = from, outOfView = count
    for (let stride = count > 12 ? 4 : 1; outOfView - inView > 1; stride *= 2) {
      const next = outOfView === count ? Math.min(inView + stride, count - 1) : (inView + outOfView) >> 1
      if (this.rays.blocked(anchor, points[next])) outOfView = next
      else inView = next
    }
    return inView
  }

  /**
   * The line to `hidden` clips the edge that we want, so it goes in by one of the edge's faces and out by the other.
   * Writes `corner` and `edge`; false if there is no corner to be had short of `seen`.
   */
  private findCorner(anchor: Point): boolean {
    const { rays } = this
    if (!rays.firstHit(hidden, anchor)) return false
    const outDepth = rays.segment.length - rays.hitDistance
    rays.segment.pointAt(rays.hitDistance, outPoint)
    hitNormal(rays, outNormal)
    if (!rays.firstHit(anchor, hidden)) return false
    const inDepth = rays.hitDistance
    rays.segment.pointAt(inDepth, inPoint)
    hitNormal(rays, inNormal)
    const inSlant = Math.abs(vec3.dot(inNormal, rays.segment.direction))
    const outSlant = Math.abs(vec3.dot(outNormal, rays.segment.direction))

    const cosine = vec3.dot(inNormal, outNormal)
    const sineSquared = 1 - cosine * cosine
    if (sineSquared > 1e-4) {
      vec3.normalize(edge, vec3.cross(edge, inNormal, outNormal))
      // From the hit that is steeper, and so nearer the edge, to the point that is CLEARANCE off both planes.
      const from = inSlant > outSlant ? inPoint : outPoint
      const offIn = CLEARANCE - vec3.dot(inNormal, vec3.sub(way, from, inPoint))
      const offOut = CLEARANCE - vec3.dot(outNormal, vec3.sub(way, from, outPoint))
      vec3.scaleAndAdd(corner, from, inNormal, (offIn - cosine * offOut) / sineSquared)
      vec3.scaleAndAdd(corner, corner, outNormal, (offOut - cosine * offIn) / sineSquared)
      if (vec3.distance(corner, from) < 4 * PRECISION && vec3.distance(corner, anchor) > CLEARANCE
        && !rays.blocked(anchor, corner) && !rays.blocked(corner, seen)) return true
    } else hitEdge(rays, inNormal, edge)

    // The faces do not meet (a sheet, a thin wall), so stay on the line that is known to be clear.
    const depth = inSlant > outSlant + 0.01 ? inDepth : outDepth
    const reach = vec3.distance(anchor, seen)
    if (depth < CLEARANCE) return false
    vec3.lerp(corner, anchor, seen, Math.min(1, (depth + CLEARANCE / 4) / reach))
    return true
  }

  /** Corners that would drag a leg into something go part of the way or stay, and the rest then settle round them. */
  private slide(path: Path): void {
    const { spare: goal, shares } = this
    goal.copy(path)
    for (let attempt = 0; attempt < 2; attempt++) {
      slideAlongEdges(goal)
      for (let i = 0; i < path.count; i++) shares[i] = vec3.squaredDistance(path.points[i], goal.points[i]) > 1e-6 ? 1 : 0
      let heldBack = false
      for (let i = 0; i < path.count - 1; i++) {
        if (shares[i] + shares[i + 1] === 0) continue
        vec3.lerp(inPoint, path.points[i], goal.points[i], shares[i])
        vec3.lerp(outPoint, path.points[i + 1], goal.points[i + 1], shares[i + 1])
        if (!this.rays.blocked(inPoint, outPoint)) continue
        heldBack = true
        for (let end = i; end <= i + 1; end++) shares[end] = shares[end] > 0.2 ? shares[end] / 2 : 0
        i = Math.max(-1, i - 2)
      }
      for (let i = 1; i < path.count - 1; i++) {
        vec3.copy(goal.points[i], vec3.lerp(path.points[i], path.points[i], goal.points[i], shares[i]))
        if (shares[i] < 1) vec3.zero(goal.edges[i])
      }
      if (!heldBack) return
    }
  }
}
