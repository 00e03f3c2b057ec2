// What a search leaves behind. A root is a point that routes turn at. A fan is the lines from one root into one polygon.
import type { Link } from '../../../geometry/navmesh/sheet.js'
import type { Point } from '../../../core/point.js'
import { NONE, type Visit } from './visits.js'

/** The ends of the window that a fan enters its polygon by, from its root. For a seed they are only directions. */
export const RIGHT_X = 0
export const RIGHT_Z = 1
export const LEFT_X = 2
export const LEFT_Z = 3
/**
 * A route is a string that keeps its height until a floor or a ceiling forces it to another. `BASE` is its length up to
 * the last such place, `HEIGHT` its height there, and `RUN` the distance in plan from there to the root: negative if the
 * place is past the root. Unrolled, the rest is one straight line.
 */
export const BASE = 4
export const RUN = 5
export const HEIGHT = 6
export const FAN_STRIDE = 7

export const ROOT = 0
export const VISIT = 1
export const POLYGON = 2
/** The fan that it came from, and the gate of that one's tile that it came through, if any. */
export const PARENT = 3
export const GATE = 4
/** The fan that entered the same polygon before it. */
export const NEXT = 5
export const FLAGS = 6
export const TAG_STRIDE = 7

/** Its root is on its polygon. */
export const SEED = 1
export const EXPANDED = 2
/** It has been lifted on to a roof or a high wall, and is still under open sky. */
export const ALOFT = 4
/**
 * A floor or a ceiling has moved it, indoors. If that was the rim of a hatch or a stairwell, no corner fills the shadows beside it.
 * The rim's links do, so it is no rival to their fans.
 */
export const LIFTED = 8
/** The flags that a fan hands on. */
export const INHERITED = ALOFT | LIFTED

export const ROOT_X = 0
const ROOT_Y = 1
export const ROOT_Z = 2
/** The length by which roots at one place are compared. */
export const SCORE = 3
/** The first root on the way to this one, after the origin's own. */
const BRANCH = 4
/** Which side the obstacle is on: 1 for the left, −1 for the right, 0 for a root that is no corner. */
export const TURN = 5
/** 1 once a better root has taken its place. */
export const BEATEN = 6
export const ROOT_STRIDE = 7

const LEAST_CAPACITY = 256

const listed: number[] = []

function resized<List extends Float64Array | Int32Array>(list: List, length: number): List {
  const made = new (list.constructor as new (length: number) => List)(length)
  made.set(list.subarray(0, length))
  return made
}

export class Fans {
  /** Whether routes that lose to the shortest are kept, for the sake of second routes. */
  keepsLosers = true
  count = 0
  values = new Float64Array(FAN_STRIDE * LEAST_CAPACITY)
  tags = new Int32Array(TAG_STRIDE * LEAST_CAPACITY)
  /** Fields, because the engine boxes a fraction that is passed or returned. */
  limit = NaN
  length = NaN
  rootCount = 0
  roots = new Float64Array(ROOT_STRIDE * LEAST_CAPACITY)
  /** For each root that is the far end of a link. */
  readonly links: (Link | null)[] = []

  /** Memory that the last search left mostly unused is given back. */
  clear(): void {
    const fans = Math.max(LEAST_CAPACITY, 2 * this.count), roots = Math.max(LEAST_CAPACITY, 2 * this.rootCount)
    if (this.tags.length > 4 * TAG_STRIDE * fans) this.resize(fans)
    if (this.roots.length > 4 * ROOT_STRIDE * roots) this.roots = resized(this.roots, ROOT_STRIDE * roots)
    if (this.links.length > roots) this.links.length = roots
    this.links.fill(null)
    this.count = this.rootCount = 0
  }

  /** The caller writes its values. */
  add(root: number, visit: Visit, polygon: number, parent: number, gate: number, flags: number): number {
    if (TAG_STRIDE * this.count === this.tags.length) this.resize(2 * this.count)
    const { tags } = this, at = TAG_STRIDE * this.count
    tags[at + ROOT] = root
    tags[at + VISIT] = visit.index
    tags[at + POLYGON] = polygon
    tags[at + PARENT] = parent
    tags[at + GATE] = gate
    tags[at + NEXT] = visit.heads[polygon]
    tags[at + FLAGS] = flags
    return (visit.heads[polygon] = this.count++)
  }

  /** Makes a new fan hold every line from its root, which routes have taken `length` to reach. Its sides are then zero. */
  makeSource(fan: number, length: number): number {
    const { values, roots, tags } = this, at = FAN_STRIDE * fan, root = ROOT_STRIDE * tags[TAG_STRIDE * fan + ROOT]
    values.fill(0, at, at + FAN_STRIDE)
    values[at + BASE] = roots[root + SCORE] = length
    values[at + HEIGHT] = roots[root + ROOT_Y]
    tags[TAG_STRIDE * fan + FLAGS] |= SEED
    return fan
  }

  /** `before` is the root that routes to this one come from, if there is one. The caller writes its score. */
  addRoot(point: Point, before: number, turn: number, link: Link | null): number {
    if (ROOT_STRIDE * this.rootCount === this.roots.length) this.roots = resized(this.roots, 2 * this.roots.length)
    const { roots } = this, at = ROOT_STRIDE * this.rootCount
    for (let axis = 0; axis < 3; axis++) roots[at + ROOT_X + axis] = point[axis]
    roots[at + BRANCH] = before === NONE ? NONE : this.branchOf(before) === NONE ? this.rootCount : this.branchOf(before)
    roots[at + TURN] = turn
    roots[at + BEATEN] = 0
    this.links[this.rootCount] = link
    return this.rootCount++
  }

  branchOf(root: number): number {
    return this.roots[ROOT_STRIDE * root + BRANCH] | 0
  }

  /** The length of a fan's route to a height at some distance in plan from its root. */
  lengthAt(fan: number, distance: number, y: number): number {
    const { values } = this, at = FAN_STRIDE * fan
    const run = values[at + RUN] + distance, rise = y - values[at + HEIGHT]
    return values[at + BASE] + Math.sqrt(run * run + rise * rise)
  }

  /** Whether one of a fan's own lines passes through a point of its polygon. */
  sees(fan: number, point: Point): boolean {
    const { values, roots } = this, at = FAN_STRIDE * fan, root = ROOT_STRIDE * this.tags[TAG_STRIDE * fan + ROOT]
    const x = point[0] - roots[root + ROOT_X], z = point[2] - roots[root + ROOT_Z]
    return values[at + RIGHT_X] * z - values[at + RIGHT_Z] * x >= -1e-7 && x * values[at + LEFT_Z] - z * values[at + LEFT_X] >= -1e-7
  }

  /**
   * Whether a fan reaches a point of its polygon within `limit`, and if so sets `length`. A point beside the fan is
   * reached by a bend at the end of its window. That is never the shortest way, but it leaves no cracks between fans.
   */
  reaches(fan: number, point: Point): boolean {
    const { values, roots, tags } = this, at = FAN_STRIDE * fan, root = ROOT_STRIDE * tags[TAG_STRIDE * fan + ROOT]
    const x = point[0] - roots[root + ROOT_X], z = point[2] - roots[root + ROOT_Z]
    this.length = this.lengthAt(fan, Math.sqrt(x * x + z * z), point[1])
    if (this.length > this.limit) return false
    if (tags[TAG_STRIDE * fan + FLAGS] & SEED || this.sees(fan, point)) return true
    let bent = Infinity
    for (let end = at + RIGHT_X; end <= at + LEFT_X; end += LEFT_X - RIGHT_X) {
      const endX = values[end], endZ = values[end + 1]
      bent = Math.min(bent, Math.sqrt(endX * endX + endZ * endZ) + Math.sqrt((x - endX) ** 2 + (z - endZ) ** 2))
    }
    this.length = this.lengthAt(fan, bent, point[1])
    return this.length <= this.limit
  }

  /** The fan with the shortest route to a point of a polygon. Its length is left in `limit`. */
  best(visit: Visit, polygon: number, point: Point): number {
    let best = NONE
    const { values, tags } = this
    let count = 0
    for (let fan = visit.heads[polygon]; fan !== NONE; fan = tags[TAG_STRIDE * fan + NEXT]) listed[count++] = fan
    this.limit = Infinity
    // The earliest are the shortest, and rule out most others at a glance. Of two that tie, the earlier has the fewer turns.
    while (count > 0) {
      const fan = listed[--count], at = FAN_STRIDE * fan
      if (values[at + BASE] + values[at + RUN] >= this.limit || !this.reaches(fan, point) || this.length === this.limit) continue
      this.limit = this.length
      best = fan
    }
    return best
  }

  private resize(capacity: number): void {
    this.values = resized(this.values, FAN_STRIDE * capacity)
    this.tags = resized(this.tags, TAG_STRIDE * capacity)
  }
}
