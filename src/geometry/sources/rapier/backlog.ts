// Reading a level of many colliders in one frame would stall it. Finding where each lies costs far less, so those that a sound could meet
// are read at once, and the rest a slice at a time.
import { vec3 } from 'gl-matrix'
import type { Axes } from '../../../core/axes.js'
import { newPoint, type Point } from '../../../core/point.js'
import { type Shape, ShapeKind } from '../../shapes/shape.js'
import type { Earshot } from '../source.js'
import { hasCollider, type RapierCollider as Collider, type RapierWorld } from './rapier-types.js'

/** Up to this many simple colliders are all read at once. Of more, a frame reads a slice of those that are out of earshot. */
const MOST_AT_ONCE = 1000
const SLICE = 300

/** A hull or a mesh counts as this many simple colliders, and one more for each so many triangles. */
const COST_OF_MESH = 6
const TRIANGLES_IN_COST = 50

/** A slice waits for a congested index for up to this many frames. */
const LONGEST_WAIT = 16

/** Metres that are read beyond a receiver's range. It may go half as far before the backlog is searched again. */
const MARGIN = 16

/** A collider's place, and the radius of a ball round it, in metres. */
const STRIDE = 4

const ROUND_KINDS: number[] = [ShapeKind.Ball, ShapeKind.Capsule, ShapeKind.Cylinder, ShapeKind.Cone]

/**
 * Stands for the radius of a hull or a mesh. Rapier can say how far off one is in a tenth of the time that reading it takes. Its ball is
 * then one that it lies outside, and that radius is taken from this number.
 */
const UNKNOWN = -1

const costOf = (shape: Shape | null): number =>
  (shape && 'indices' in shape ? COST_OF_MESH + (shape.indices?.length ?? 0) / (3 * TRIANGLES_IN_COST) : 1)

const place = newPoint(), anyVector = { x: NaN, y: NaN, z: NaN }

/** In the game's units. It is infinite where only a full read would tell, or where the collider may move away. */
function radiusOf(collider: Collider): number {
  if (collider.parent()?.isFixed() === false) return Infinity
  const type = collider.shapeType()
  if (type === ShapeKind.Cuboid) {
    const { x, y, z } = collider.halfExtents(anyVector)!
    return Math.sqrt(x * x + y * y + z * z)
  }
  if (type === ShapeKind.TriMesh || type === ShapeKind.ConvexPolyhedron) return UNKNOWN
  return ROUND_KINDS.includes(type) ? collider.radius()! + (type === ShapeKind.Ball ? 0 : collider.halfHeight()!) : Infinity
}

/** The colliders that have come into a world and have yet to be read. */
export class Backlog {
  private readonly colliders: Collider[] = []
  private balls = new Float64Array(0)
  /** The first this many have their balls. */
  private located = 0
  private waited = 0
  /** Balls in which all have been read. */
  private readonly cleared: number[][] = []

  /** `read` returns the shape that it has read, if any. */
  constructor(
    private readonly world: RapierWorld, private readonly axes: Axes, private readonly read: (collider: Collider) => Shape | null,
  ) {}

  get size(): number {
    return this.colliders.length
  }

  add(collider: Collider): void {
    this.colliders.push(collider)
  }

  /** Reads all that are within earshot, and a slice of the rest. `isCongested` is of the scene's index. */
  update(everything: boolean, earshot: Earshot, isCongested: boolean): void {
    const { colliders } = this
    if (everything || (this.located === 0 && colliders.length <= MOST_AT_ONCE)) {
      let count = 0
      for (let left = everything ? Infinity : MOST_AT_ONCE; count < colliders.length && left > 0;)
        left -= costOf(this.read(colliders[count++]))
      colliders.splice(0, count)
      if (colliders.length > 0) earshot.eachRange(this.readWithin)
    } else {
      const before = colliders.length
      earshot.eachRange(this.readWithin)
      this.waited = isCongested ? (this.waited + 1) % LONGEST_WAIT : 0
      // Those within earshot count towards the slice.
      let left = this.waited === 0 ? SLICE - (before - colliders.length) : 0
      while (left > 0 && colliders.length > 0) left -= costOf(this.read(colliders.pop()!))
    }
    this.located = Math.min(this.located, colliders.length)
    if (colliders.length === 0 && this.balls.length > 0) this.balls = new Float64Array(0)
  }

  /** A receiver's jump may be a shift of the origin, which moves every collider too. */
  private readonly readWithin = (centre: Point, range: number, hasJumped: boolean): void => {
    const [x, y, z] = centre
    if (hasJumped) this.located = 0
    if (this.located < this.colliders.length) this.locate()
    if (this.cleared.some((ball) => Math.hypot(ball[0] - x, ball[1] - y, ball[2] - z) + range + MARGIN / 2 <= ball[3])) return
    const { colliders, balls } = this, radius = range + MARGIN
    this.cleared.push([x, y, z, radius])
    let kept = 0
    for (let i = 0, at = 0; i < colliders.length; i++, at += STRIDE) {
      const squared = (balls[at] - x) ** 2 + (this.axes.flat ? 0 : (balls[at + 1] - y) ** 2) + (balls[at + 2] - z) ** 2
      const isFar = balls[at + 3] > UNKNOWN ? squared > (radius + balls[at + 3]) ** 2
        : UNKNOWN - balls[at + 3] > radius + Math.sqrt(squared) || this.isBeyond(i, centre, radius)
      if (!isFar) this.read(colliders[i])
      else if (kept++ < i) {
        colliders[kept - 1] = colliders[i]
        for (let field = 0; field < STRIDE; field++) balls[STRIDE * (kept - 1) + field] = balls[at + field]
      }
    }
    colliders.length = this.located = kept
  }

  /** Asks Rapier whether a collider is beyond `radius`, and keeps the answer. In a 2D game none is, since its third axis must not count. */
  private isBeyond(index: number, point: Point, radius: number): boolean {
    const { axes, balls } = this, collider = this.colliders[index]
    if (axes.flat || !hasCollider(this.world, collider)) return false
    const [x, y, z] = axes.toGame(vec3.copy(place, point) as Point), found = collider.projectPoint({ x, y, z }, true)?.point
    const metres = found ? Math.hypot(found.x - x, found.y - y, found.z - z) * axes.metresPerUnit : 0
    balls.set(point, STRIDE * index)
    balls[STRIDE * index + 3] = UNKNOWN - metres
    return metres > radius
  }

  private locate(): void {
    const { colliders, axes } = this
    this.cleared.length = 0
    if (this.balls.length < STRIDE * colliders.length) {
      const { balls } = this
      this.balls = new Float64Array(STRIDE * colliders.length)
      this.balls.set(balls)
    }
    for (const { balls } = this; this.located < colliders.length; this.located++) {
      const collider = colliders[this.located], at = STRIDE * this.located
      const radius = hasCollider(this.world, collider) ? radiusOf(collider) : Infinity
      balls[at + 3] = radius === UNKNOWN ? UNKNOWN : radius * axes.metresPerUnit
      if (radius === UNKNOWN || radius === Infinity) continue
      const { x, y, z } = collider.translation(anyVector)
      axes.fromGame(vec3.set(place, x, y, z) as Point)
      for (let axis = 0; axis < 3; axis++) balls[at + axis] = place[axis]
    }
  }
}
