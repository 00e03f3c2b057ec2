import { vec3 } from 'gl-matrix'
import { type Bounds, newPoint, type Point } from '../../core/point.js'
import type { Solid } from '../solid.js'

/** A segment, and the stretch of it that lies in the box last tested. */
export class Segment {
  readonly from = newPoint()
  readonly to = newPoint()
  readonly direction = newPoint()
  /** The metres along it for each metre on each axis. */
  private readonly per = newPoint()
  length = NaN
  /** Metres from the start. */
  enter = NaN
  leave = NaN

  set(from: Point, to: Point): void {
    const { from: start, to: end, direction, per } = this
    const x = (end[0] = to[0]) - (start[0] = from[0]), y = (end[1] = to[1]) - (start[1] = from[1])
    const z = (end[2] = to[2]) - (start[2] = from[2])
    const length = (this.length = Math.sqrt(x * x + y * y + z * z))
    per[0] = 1 / ((direction[0] = length > 0 ? x / length : 1) || 1e-30)
    per[1] = 1 / ((direction[1] = length > 0 ? y / length : 0) || 1e-30)
    per[2] = 1 / ((direction[2] = length > 0 ? z / length : 0) || 1e-30)
  }

  pointAt(distance: number, out: Point): Point {
    return vec3.scaleAndAdd(out, this.from, this.direction, distance) as Point
  }

  /** Whether it touches the box of a solid's shape, grown by `margin`. For a cuboid that is the whole test. */
  crossesBox(solid: Solid, margin: number): boolean {
    return solid.isAligned ? this.crossesBounds(solid.bounds, margin) : this.crossesTurnedBox(solid, margin)
  }

  private crossesBounds(bounds: Bounds, margin: number): boolean {
    const { from, per } = this
    const lowX = (bounds[0] - margin - from[0]) * per[0], highX = (bounds[3] + margin - from[0]) * per[0]
    const lowY = (bounds[1] - margin - from[1]) * per[1], highY = (bounds[4] + margin - from[1]) * per[1]
    const lowZ = (bounds[2] - margin - from[2]) * per[2], highZ = (bounds[5] + margin - from[2]) * per[2]
    const enter = Math.max(Math.max(Math.min(lowX, highX), Math.min(lowY, highY)), Math.max(Math.min(lowZ, highZ), 0))
    const leave = Math.min(Math.min(Math.max(lowX, highX), Math.max(lowY, highY)), Math.min(Math.max(lowZ, highZ), this.length))
    if (enter > leave) return false
    this.enter = enter
    this.leave = leave
    return true
  }

  private crossesTurnedBox({ axes, position, centre, half }: Solid, margin: number): boolean {
    const { from, direction } = this
    const x = from[0] - position[0], y = from[1] - position[1], z = from[2] - position[2]
    let enter = 0, leave = this.length
    for (let axis = 0; axis < 3; axis++) {
      const ax = axes[3 * axis], ay = axes[3 * axis + 1], az = axes[3 * axis + 2]
      const per = 1 / (ax * direction[0] + ay * direction[1] + az * direction[2] || 1e-30)
      const start = ax * x + ay * y + az * z - centre[axis]
      const reach = per < 0 ? -half[axis] - margin : half[axis] + margin
      enter = Math.max(enter, (-reach - start) * per)
      leave = Math.min(leave, (reach - start) * per)
      if (enter > leave) return false
    }
    this.enter = enter
    this.leave = leave
    return true
  }
}
