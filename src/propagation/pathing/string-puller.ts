import { vec3 } from 'gl-matrix'
import { boundsAround, growBounds, newPoint, type Point } from '../../core/point.js'
import { CLEARANCE, ClippedEdge } from '../../geometry/clipped-edge.js'
import type { Rays } from '../../geometry/rays.js'
import { WIDEST_CRACK } from '../../geometry/tuning.js'
import { Path } from './path.js'
import { slide, slideFreely } from './slide.js'

/** The edge of a shadow is looked for until it is known to within this. */
const PRECISION = 0.03

/** Once it is known to within this, the remaining rays share one list of solids. They stray that much further to look at the edge. */
const BUNDLE = 0.6
const ROUND_EDGE = 0.25

/** A corner whose shadow starts this soon after it is still in the right place. */
const STILL_TAUT = 0.1

const MOST_ROUNDS = 5

/** A round that shortens the path by less than this is the last. */
const WORTHWHILE = 0.02

const MOST_CORNERS = 1024

/** When the ends of a taut path move a little, no more than this many legs at each end are new. */
const MOVED_LEGS = 2

/** Metres round a leg that went through a crack, within which the next try looks for cracks. */
const ROUND_CRACK = 0.25

/** On a long path, that try first takes only the leg itself, and this many on each side. */
const MENDED_LEGS = 1

/** Metres. A line that cuts this deep inside a corner meets what the corner turns at, which is a centimetre or two from it. */
const CORNER_CUT = 0.04

const seen = newPoint(), hidden = newPoint(), middle = newPoint()
const clipped = new ClippedEdge()

/** Writes a path between two new ends, which take the place of `replaced` points each. */
function withEnds({ points, edges, count }: Path, from: Point, to: Point, out: Path, replaced = 1): Path {
  out.count = 0
  out.push(from)
  for (let i = replaced; i < count - replaced; i++) out.push(points[i], edges[i])
  out.push(to)
  return out
}

/**
 * Pulls a path through air taut against the colliders themselves, like a string between its two ends.
 *
 * A sweep looks along the path from one end until something hides it, puts a corner on the edge that does, and goes on
 * from that corner. The corners then slide along their edges to where the path is shortest. Sweeps from alternate ends
 * drop the corners that sliding has freed and catch the edges that it has run into.
 */
export class StringPuller {
  private readonly spare = new Path()
  private readonly given = new Path()
  private readonly stretch = new Path()
  private broken = false

  constructor(private readonly rays: Rays) {}

  /** False if the path, as given, went through something. */
  pull(path: Path): boolean {
    return this.pullRoundCracks(path, Infinity)
  }

  /** Plain rays are cheaper, so only a result that uses a crack is done again. Cracks are looked for on the `legs` nearest each end. */
  private pullRoundCracks(path: Path, legs: number): boolean {
    const { rays, given } = this
    given.copy(path)
    if (!this.tighten(path)) return false
    // Looking for cracks beside every ray is slow, so it is first done only round the leg that used one.
    for (let tries = 0, leg = this.legInCrack(path, legs); leg > 0; leg = this.legInCrack(path, legs)) {
      const margin = tries++ === 0 ? ROUND_CRACK : Infinity
      rays.sealsCracks = growBounds(boundsAround(path.points[leg - 1], margin), boundsAround(path.points[leg], margin))
      const isMended = margin < Infinity && this.mend(path, leg)
      if (!isMended) path.copy(given)
      const found = isMended || this.tighten(path)
      rays.sealsCracks = null
      if (!found || margin === Infinity) return found
    }
    return true
  }

  /**
   * Pulls only the stretch round one leg of a long path again, from the path as given. False if that makes it longer by enough to move
   * the corners beyond.
   */
  private mend(path: Path, leg: number): boolean {
    const { given, stretch, spare } = this, { points, edges, count } = path
    const first = Math.max(0, leg - 1 - MENDED_LEGS), last = Math.min(count - 1, leg + MENDED_LEGS)
    if (2 * (last - first) > count) return false
    let length = 0
    for (let i = first; i < last; i++) length += vec3.distance(points[i], points[i + 1])
    stretch.count = 0
    stretch.push(points[first])
    for (let i = given.nearestTo(points[first]), end = given.nearestTo(points[last]); i <= end; i++)
      stretch.push(given.points[i], given.edges[i])
    stretch.push(points[last])
    if (!this.tighten(stretch) || stretch.length() > length + WORTHWHILE) return false
    spare.count = 0
    for (let i = 0; i <= first; i++) spare.push(points[i], edges[i])
    for (let i = 1; i < stretch.count - 1; i++) spare.push(stretch.points[i], stretch.edges[i])
    for (let i = last; i < count; i++) spare.push(points[i], edges[i])
    path.copy(spare)
    return true
  }

  /**
   * Writes a taut path as it is with its two ends at nearby places. False if it is cut, or has no corner left. A pull takes dozens of
   * rays for each corner, but the path most often still turns at the same edges, and two rays for each show that.
   */
  refit(taut: Path, from: Point, to: Point, out: Path): boolean {
    slideFreely(withEnds(taut, from, to, out))
    // A corner that is wedged, as where a jamb meets its lintel, cannot slide.
    const isClear = this.isClear(out) || this.isClear(withEnds(taut, from, to, out))
    if (isClear && this.needsEveryCorner(out)) return true
    return this.pullRoundCracks(isClear ? out : withEnds(taut, from, to, out, 0), MOVED_LEGS) && out.count > 2
  }

  /** As `refit`, but false unless the path still turns at just the same edges. */
  fits(taut: Path, from: Point, to: Point, out: Path): boolean {
    slideFreely(withEnds(taut, from, to, out))
    return this.isClear(out) && this.needsEveryCorner(out) && this.legInCrack(out, 1) === 0
  }

  private isClear({ points, count }: Path): boolean {
    for (let i = 1; i < count; i++) if (this.rays.blocked(points[i - 1], points[i])) return false
    return true
  }

  /** Whether something stands just inside each corner: a short line that cuts the corner off is then blocked. */
  private needsEveryCorner({ points, count }: Path): boolean {
    for (let i = 1; i < count - 1; i++) {
      const corner = points[i], before = vec3.distance(points[i - 1], corner), after = vec3.distance(points[i + 1], corner)
      const cosine = vec3.dot(vec3.sub(seen, points[i - 1], corner), vec3.sub(hidden, points[i + 1], corner)) / (before * after)
      const cut = CORNER_CUT / Math.sqrt(Math.max(0, 1 + cosine) / 2)
      // A corner that hardly turns is cut from one neighbour to the other.
      vec3.scaleAndAdd(seen, corner, seen, cut < Math.min(before, after) ? cut / before : 1)
      vec3.scaleAndAdd(hidden, corner, hidden, cut < Math.min(before, after) ? cut / after : 1)
      if (!this.rays.blocked(seen, hidden)) return false
    }
    return true
  }

  /** The point that ends the first leg to go through a crack, or 0. */
  private legInCrack({ points, count }: Path, legs: number): number {
    const { rays } = this
    for (let i = 1; i < count; i++) {
      if (Math.min(i, count - i) > legs) continue
      const isInCrack = rays.narrow(points[i - 1], points[i], WIDEST_CRACK) && rays.cracks.find(points[i - 1], points[i])
      rays.widen()
      if (isInCrack) return i
    }
    return 0
  }

  private tighten(path: Path): boolean {
    this.broken = false
    let length = Infinity
    let reversed = false
    for (let round = 0; round < MOST_ROUNDS; round++) {
      this.sweep(path, this.spare)
      if (this.broken && round === 0) return false
      // In a later sweep, a blocked leg only grazes something within rounding. The path was clear before, so it is kept.
      if (this.broken) break
      path.copy(this.spare)
      if (path.count === 2) break
      const swept = path.length()
      slide(this.rays, path)
      const slid = path.length()
      if (length - slid < WORTHWHILE || (path.count === 3 && swept - slid < WORTHWHILE && round > 0)) break
      length = slid
      path.reverse()
      reversed = !reversed
    }
    if (reversed) path.reverse()
    return true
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
        return
      } else this.addCorner(anchor, out)
    }
    out.push(points[count - 1])
  }

  /** Appends a corner on the edge whose shadow begins between `seen` and `hidden`. */
  private addCorner(anchor: Point, out: Path): void {
    const { rays } = this
    this.closeIn(anchor, BUNDLE)
    rays.narrow(anchor, vec3.lerp(middle, seen, hidden, 0.5) as Point, BUNDLE / 2 + ROUND_EDGE)
    this.closeIn(anchor, PRECISION)
    if (out.count < MOST_CORNERS && clipped.find(rays, anchor, hidden) && clipped.depth >= CLEARANCE) {
      out.push(clipped.bend(rays, anchor, seen), clipped.direction)
    } else out.push(seen)
    rays.widen()
  }

  private closeIn(anchor: Point, precision: number): void {
    for (let left = vec3.distance(seen, hidden); left > precision; left /= 2) {
      vec3.lerp(middle, seen, hidden, 0.5)
      vec3.copy(this.rays.blocked(anchor, middle) ? hidden : seen, middle)
    }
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
}
