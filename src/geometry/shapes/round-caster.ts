// Rays on balls, capsules and cylinders, such as rocks, trees and pillars. A formula costs a tenth of a call into Rapier.
import type { Point } from '../../core/point.js'
import { type LocalHit, RayCaster } from './local-caster.js'
import { type Ball, type Revolved, ShapeKind } from './shape.js'

/** The stretch of a line that lies in a convex shape. There is none if `enter` is past `leave`. */
const inside = { enter: NaN, leave: NaN }

/** Adds the stretch, between `from` and `to`, on which `a t² + 2 b t + c` is no more than 0. */
function include(a: number, b: number, c: number, from: number, to: number): void {
  // A line along a cylinder's axis is inside its wall everywhere, or nowhere.
  const root = Math.sqrt(b * b - a * c), isAlong = a < 1e-24
  const enter = isAlong ? (c <= 0 ? from : NaN) : Math.max(from, (-b - root) / a), leave = isAlong ? to : Math.min(to, (root - b) / a)
  if (!(enter <= leave)) return
  inside.enter = Math.min(inside.enter, enter)
  inside.leave = Math.max(inside.leave, leave)
}

export class RoundCaster extends RayCaster<Ball | Revolved> {
  protected meets(origin: Point, direction: Point, hit: LocalHit, isFilled: boolean): boolean {
    const { shape } = this, { radius } = shape, half = shape.type === ShapeKind.Ball ? 0 : shape.halfHeight
    const x = origin[0], y = origin[1], z = origin[2], dx = direction[0], dy = direction[1], dz = direction[2]
    const a = dx * dx + dz * dz, b = x * dx + z * dz, c = x * x + z * z - radius * radius
    const hasFlatEnds = shape.type === ShapeKind.Cylinder, per = 1 / (dy || 1e-30), bottom = (-half - y) * per, top = (half - y) * per
    inside.enter = Infinity
    inside.leave = -Infinity
    include(a, b, c, Math.min(bottom, top), Math.max(bottom, top))
    for (let end = -1; end <= 1 && !hasFlatEnds; end += 2) {
      const above = y - end * half
      include(a + dy * dy, b + above * dy, c + above * above, -Infinity, Infinity)
    }
    const distance = inside.enter >= 0 ? inside.enter : isFilled ? 0 : inside.leave
    if (!(inside.leave >= 0 && distance <= hit.distance)) return false
    const height = y + distance * dy, isOnEnd = hasFlatEnds && (distance === bottom || distance === top)
    hit.distance = distance
    hit.normal[0] = isOnEnd ? 0 : x + distance * dx
    hit.normal[1] = isOnEnd ? height || 1 : height - Math.max(-half, Math.min(half, height))
    hit.normal[2] = isOnEnd ? 0 : z + distance * dz
    return true
  }
}
