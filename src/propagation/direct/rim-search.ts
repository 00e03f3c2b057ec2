// Finds the ways round whatever blocks the straight line, by rays alone. A stretch of the line is moved aside, to the left, to the
// right, up and down, further and further, until it and the legs that join it to the two ends are clear. The stretch is the whole
// line, or for a single obstacle also just the part inside it. One more obstacle thus never shows a way that was missed before.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point, UP } from '../../core/point.js'
import type { Rays } from '../../geometry/rays.js'
import { Path } from '../pathing/path.js'
import type { StringPuller } from '../pathing/string-puller.js'
import { FEW_WALLS, NARROWEST_GAP, RIM_OFFSETS, SURE_OFFSET } from './tuning.js'

/** Left, right, up and down. */
export const SIDES = 4
const OVER = 2
const DOWN = 3

/** Metres. What hangs in the air is seldom large, and the ground is seldom far. */
const MOST_DOWNWARD_OFFSET = 1.2

/** The stretch that is moved aside starts and ends this far outside the obstacle. */
const STAND_OFF = 0.05

/** Metres. A guess tries only these offsets, and takes a way that it finds to turn at half of one. */
const GUESS_OFFSETS = [1.4, 5.6]

/** Metres. A line that is longer than the first is likely to cross hills and woods, so it is also tried that much higher. */
const LONG_LINE = 80
const OVER_TREES = 20

const nearAside = newPoint(), farAside = newPoint(), toCorner = newPoint(), line = newPoint(), outward = newPoint()

export class RimSearch {
  /** The way that `trace` last found, from the receiver to the voice. */
  readonly path = new Path()
  /** The unit vectors towards each side. */
  readonly sides = Array.from({ length: SIDES }, newPoint)
  private readonly receiver = newPoint()
  private readonly voice = newPoint()
  /** The two ends of the stretch inside the obstacle, if there is only one. */
  private readonly near = newPoint()
  private readonly far = newPoint()
  private single = false
  /** 1 to try every offset, or 2 for every second one. */
  private stride = 1

  constructor(private readonly rays: Rays, private readonly stringPuller: StringPuller) {}

  /** Takes a line that so many walls block, for the calls that follow. */
  begin(receiver: Point, voice: Point, walls: number): void {
    const { sides: [left, right, up, down] } = this
    vec3.copy(this.receiver, receiver)
    vec3.copy(this.voice, voice)
    this.stride = walls > FEW_WALLS ? 2 : 1
    this.single = walls === 1 && this.findFace(voice, receiver, this.far) && this.findFace(receiver, voice, this.near)
    vec3.normalize(line, vec3.sub(line, voice, receiver))
    if (vec3.squaredLength(vec3.cross(right, line, UP)) < 1e-12) vec3.set(right, 1, 0, 0)
    vec3.negate(left, vec3.normalize(right, right))
    vec3.negate(down, vec3.cross(up, right, line))
  }

  /** Sets `path` to the taut way round one side, if there is one within `reach` metres of the line. */
  trace(side: number, reach: number): boolean {
    return (this.single && this.traceStretch(this.near, this.far, side, reach)) || this.traceStretch(this.receiver, this.voice, side, reach)
      || (side === OVER && reach >= OVER_TREES && this.isLong && this.traceAt(this.receiver, this.voice, OVER, OVER_TREES))
  }

  /** A guess at the shortest detour in metres, from a few rays. It is `Infinity` if they find no way that is open. */
  estimate(): number {
    this.rays.shutPortals = true
    const detour = this.firstDetour()
    this.rays.shutPortals = false
    return detour
  }

  /** Whether a route between the two ends is still clear with its corners `NARROWEST_GAP` further from the line. */
  isWide({ points, count }: Path): boolean {
    const { rays, receiver } = this
    vec3.zero(outward)
    for (let i = 1; i < count - 1; i++) {
      vec3.sub(toCorner, points[i], receiver)
      vec3.scaleAndAdd(toCorner, toCorner, line, -vec3.dot(toCorner, line))
      if (vec3.squaredLength(toCorner) > vec3.squaredLength(outward)) vec3.copy(outward, toCorner)
    }
    vec3.normalize(outward, outward)
    vec3.copy(nearAside, points[0])
    for (let i = 1; i < count; i++) {
      if (rays.blocked(nearAside, vec3.scaleAndAdd(farAside, points[i], outward, i < count - 1 ? NARROWEST_GAP : 0) as Point)) return false
      vec3.copy(nearAside, farAside)
    }
    return true
  }

  private firstDetour(): number {
    const { receiver, voice, single } = this, near = single ? this.near : receiver, far = single ? this.far : voice
    for (const offset of GUESS_OFFSETS)
      for (let side = 0; side < DOWN; side++) if (this.isClear(near, far, side, offset)) return this.detourBy(near, far, side, offset)
    const goesOver = this.isLong && this.isClear(near, far, OVER, OVER_TREES)
    return goesOver ? this.detourBy(near, far, OVER, OVER_TREES) : Infinity
  }

  private detourBy(near: Point, far: Point, side: number, offset: number): number {
    const { receiver, voice } = this
    vec3.scaleAndAdd(toCorner, vec3.lerp(toCorner, near, far, 0.5), this.sides[side], offset / 2)
    return vec3.distance(receiver, toCorner) + vec3.distance(toCorner, voice) - vec3.distance(receiver, voice)
  }

  private findFace(from: Point, to: Point, out: Point): boolean {
    const { rays } = this
    if (!rays.firstHit(from, to)) return false
    rays.segment.pointAt(Math.max(0, rays.hitDistance - STAND_OFF), out)
    return true
  }

  private get isLong(): boolean {
    return vec3.distance(this.receiver, this.voice) > LONG_LINE
  }

  private traceStretch(near: Point, far: Point, side: number, reach: number): boolean {
    const { stride } = this, most = side === DOWN ? Math.min(reach, MOST_DOWNWARD_OFFSET) : reach
    for (let step = stride - 1; step < RIM_OFFSETS.length && RIM_OFFSETS[step] <= most; step += stride)
      if (this.traceAt(near, far, side, RIM_OFFSETS[step])) return true
    return false
  }

  private traceAt(near: Point, far: Point, side: number, offset: number): boolean {
    const { path } = this
    if (!this.isClear(near, far, side, offset)) return false
    path.count = 0
    path.push(this.receiver)
    path.push(nearAside)
    path.push(farAside)
    path.push(this.voice)
    if (!this.stringPuller.pull(path) || path.count === 2) return false
    // So high a way is over everything, and is no slit.
    if (offset === OVER_TREES) return true
    let rim = 0
    for (let i = 1; i < path.count - 1; i++) rim = Math.max(rim, vec3.dot(vec3.sub(toCorner, path.points[i], near), this.sides[side]))
    const width = rim - SURE_OFFSET
    return width < NARROWEST_GAP ? this.isWide(path) : this.isClear(near, far, side, rim + width)
  }

  private isClear(near: Point, far: Point, side: number, offset: number): boolean {
    const { rays } = this
    // The walls of a navmesh's borders have no true height, so there is no way over them.
    if (side === OVER && rays.scene.borders) return false
    vec3.scaleAndAdd(nearAside, near, this.sides[side], offset)
    vec3.scaleAndAdd(farAside, far, this.sides[side], offset)
    return !rays.sealed(nearAside, farAside) && !rays.sealed(this.receiver, nearAside) && !rays.sealed(farAside, this.voice)
  }
}
