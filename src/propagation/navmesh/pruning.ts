// What keeps the number of fans in step with the number of polygons.
import { newPoint } from '../../point.js'
import {
  ALOFT, EXPANDED, FAN_STRIDE, type Fans, FLAGS, HEIGHT, LEFT_X, LEFT_Z, NEXT, POLYGON, RIGHT_X, RIGHT_Z, ROOT, ROOT_STRIDE, ROOT_X,
  SCORE, SEED, TAG_STRIDE,
} from './fans.js'
import { NONE, type Visit } from './visits.js'

/** Only this many of a polygon's latest fans are compared. */
const MOST_COMPARED = 24

/** Fans from one root that have met different floors are one, if their routes to this far ahead are this close in length. */
const AHEAD = 2
const ALIKE = 0.3

const NO_ANGLE = 1e-9

/** A link is worth following only if it gains this much on the ways that need none. */
const LINK_GAIN = 0.05

const point = newPoint()

/** Whether a fan from the far end of a link is no use, because that place has been reached as soon without it. */
export function isOutdone(fans: Fans, fan: number, visit: Visit): boolean {
  const { tags, roots } = fans, root = tags[TAG_STRIDE * fan + ROOT]
  if (!(tags[TAG_STRIDE * fan + FLAGS] & SEED) || !fans.links[root]) return false
  const limit = roots[ROOT_STRIDE * root + SCORE] + LINK_GAIN
  for (let axis = 0; axis < 3; axis++) point[axis] = roots[ROOT_STRIDE * root + ROOT_X + axis]
  for (let other = visit.heads[tags[TAG_STRIDE * fan + POLYGON]]; other !== NONE; other = tags[TAG_STRIDE * other + NEXT]) {
    const isLink = tags[TAG_STRIDE * other + FLAGS] & SEED && fans.links[tags[TAG_STRIDE * other + ROOT]]
    if (!isLink && fans.lengthTo(other, point, limit) < limit) return true
  }
  return false
}

/** The sides of the fan that is being expanded, as unit vectors from its root. */
export class Cone {
  rightX = NaN
  rightZ = NaN
  leftX = NaN
  leftZ = NaN
  /** Whether it stands for other fans too. */
  gathered = false
  /** The stretch of a gate that it covers, as shares of the way from the gate's right end. */
  from = NaN
  to = NaN

  /**
   * Takes a fan's sides, widened by those of its root that are waiting next to it in the same polygon. Every vertex in
   * the open splits a fan, and without this the pieces would never meet again. False if its lines have all been expanded.
   */
  gather(fans: Fans, fan: number, visit: Visit): boolean {
    const { values, tags } = fans, at = FAN_STRIDE * fan, tag = TAG_STRIDE * fan
    let rightX = values[at + RIGHT_X], rightZ = values[at + RIGHT_Z], leftX = values[at + LEFT_X], leftZ = values[at + LEFT_Z]
    const flags = tags[tag + FLAGS], squared = rightX * rightX + rightZ * rightZ, slack = NO_ANGLE * squared
    this.gathered = false
    for (let widened = !(flags & SEED); widened;) {
      widened = false
      let other = visit.heads[tags[tag + POLYGON]]
      for (let left = MOST_COMPARED; other !== NONE && left > 0; left--, other = tags[TAG_STRIDE * other + NEXT]) {
        const otherFlags = tags[TAG_STRIDE * other + FLAGS]
        if (tags[TAG_STRIDE * other + ROOT] !== tags[tag + ROOT] || other === fan || otherFlags & SEED) continue
        const its = FAN_STRIDE * other
        const aX = values[its + RIGHT_X], aZ = values[its + RIGHT_Z], bX = values[its + LEFT_X], bZ = values[its + LEFT_Z]
        const pastRight = aX * rightZ - aZ * rightX, pastLeft = leftX * bZ - leftZ * bX
        const ahead = Math.sqrt(squared) + AHEAD
        if (otherFlags & EXPANDED) {
          if (!this.gathered && pastRight > -slack && pastLeft > -slack && serves(fans, other, fan, ahead)) return false
          continue
        }
        if (rightX * bZ - rightZ * bX < -slack || aX * leftZ - aZ * leftX < -slack || !serves(fans, fan, other, ahead)) continue
        if (pastRight > 0) [rightX, rightZ] = [aX, aZ]
        if (pastLeft > 0) [leftX, leftZ] = [bX, bZ]
        tags[TAG_STRIDE * other + FLAGS] |= EXPANDED
        widened = this.gathered = true
      }
    }
    tags[tag + FLAGS] |= EXPANDED
    const right = Math.sqrt(rightX * rightX + rightZ * rightZ) || 1, left = Math.sqrt(leftX * leftX + leftZ * leftZ) || 1
    this.rightX = rightX / right
    this.rightZ = rightZ / right
    this.leftX = leftX / left
    this.leftZ = leftZ / left
    return true
  }
}

/** Whether one fan can stand for another from the same root. */
function serves(fans: Fans, fan: number, other: number, distance: number): boolean {
  if (fans.tags[TAG_STRIDE * fan + FLAGS] & ~fans.tags[TAG_STRIDE * other + FLAGS] & ALOFT) return false
  const y = fans.values[FAN_STRIDE * other + HEIGHT]
  return fans.lengthAt(fan, distance, y) < fans.lengthAt(other, distance, y) + ALIKE
}
