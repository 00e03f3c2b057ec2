import { GATE_HEADROOM, GATE_LEFT, GATE_STRIDE, LEFT, RIGHT } from '../../geometry/navmesh/gates.js'
import { isSky, isVoid, VERTEX_STRIDE } from '../../geometry/navmesh/piece.js'
import { CORNER_ID, CORNER_WALL_X, CORNER_WALL_Z } from '../../geometry/navmesh/sheet.js'
import { FLOAT } from '../../geometry/navmesh/snap.js'
import { MinHeap } from '../../min-heap.js'
import { newPoint, type Point } from '../../point.js'
import { cornerAt, levelAt, MOST_TURNS, nextRound } from './corners.js'
import {
  ALOFT, BASE, BEATEN, EXPANDED, FAN_STRIDE, type Fans, FLAGS, HEIGHT, LEFT_X, LEFT_Z, NEXT, POLYGON, RIGHT_X, RIGHT_Z, ROOT,
  ROOT_STRIDE, ROOT_X, ROOT_Z, RUN, SCORE, SEED, TAG_STRIDE, TURN, VISIT,
} from './fans.js'
import { Cone, isOutdone } from './pruning.js'
import { HOLDERS, NONE, type Visit, type Visits } from './visits.js'

/** A line that passes this near the end of a gate touches it. */
const TOUCH = 1e-4

/** Narrower than this, in metres or in radians, a fan is nothing. */
const SLIVER = 1e-9

/** Under open sky, a route that is lifted this far on to something this high does not come down its other side. */
const HIGH_LIFT = 1
const HIGH_WALL = 2.5

/** A route from another first corner goes on round a corner if it is within this of the best there: in metres, and as a share. */
const TIE = 2
const TIE_SHARE = 0.5

/** What joining up a new polygon costs, in fans; or a ray for a link. */
const COST_OF_WORK = 5

const spot = newPoint()

/**
 * The exact any-angle search, from one origin to everywhere: Polyanya's interval expansion, with no target.
 *
 * A fan is all the straight lines from one root into one polygon. Expanding it clips each gate of the polygon to the fan,
 * and every part that is left is a fan in the polygon beyond. Where a fan touches a corner, the corner's shadow becomes
 * the fan of a new root, unless a shorter route has been there. Fans are expanded nearest first, and each polygon keeps
 * those that entered it, so the distance to any point is the least over its polygon's few fans.
 *
 * Height rides along. A gate opens on every polygon whose air it overlaps, so lines pass over tables and across pits,
 * and a route is lengthened only where a floor or a ceiling moves it.
 */
export class Expansion {
  /** Whether anything was left out for being beyond the reach. */
  cut = false
  private reach = NaN
  private originY = NaN
  private readonly open = new MinHeap()
  private readonly cone = new Cone()

  constructor(private readonly fans: Fans, private readonly visits: Visits) {}

  begin(origin: Point, reach: number): void {
    this.fans.clear()
    this.visits.clear()
    this.open.size = 0
    this.reach = reach
    this.originY = origin[1]
    this.cut = false
  }

  /** Sends routes all round from a point of a polygon, which they have taken `length` to reach. */
  seed(visit: Visit, polygon: number, point: Point, length: number): void {
    this.addSource(this.fans.addRoot(point, NONE, 0, null), visit, polygon, NONE, point[1], length)
  }

  /** Expands about `budget` fans. True when there are no more. */
  advance(budget: number): boolean {
    const { open, visits: { view } } = this
    const { work } = view
    for (let done = 0; open.size > 0 && done + COST_OF_WORK * (view.work - work) < budget; done++) this.expand(open.pop())
    return open.size === 0
  }

  private addSource(root: number, visit: Visit, polygon: number, parent: number, y: number, length: number): void {
    const { fans } = this
    const fan = fans.add(root, visit, polygon, parent, NONE, SEED), at = FAN_STRIDE * fan
    // With no directions for its sides, a fan holds every line.
    fans.values.fill(0, at, at + FAN_STRIDE)
    fans.values[at + BASE] = fans.roots[ROOT_STRIDE * root + SCORE] = length
    fans.values[at + HEIGHT] = y
    this.open.push(fan, length)
  }

  private expand(fan: number): void {
    const { fans, cone } = this
    const tag = TAG_STRIDE * fan, root = ROOT_STRIDE * fans.tags[tag + ROOT], polygon = fans.tags[tag + POLYGON]
    if (fans.tags[tag + FLAGS] & EXPANDED || fans.roots[root + BEATEN]) return
    const visit = this.visits.list[fans.tags[tag + VISIT]]
    if (isOutdone(fans, fan, visit) || !cone.gather(fans, fan, visit)) return
    if (visit.firstLinks[polygon] !== NONE) this.followLinks(fan, visit, polygon)

    const { starts, ends } = visit.gates
    const { rightX, rightZ, leftX, leftZ } = cone
    const x = fans.roots[root + ROOT_X], z = fans.roots[root + ROOT_Z]
    for (let gate = starts[polygon]; gate < starts[polygon + 1]; gate++) {
      // The gate runs from a, on the right, to b.
      const at = GATE_STRIDE * gate
      const aX = ends[at] - x, aZ = ends[at + 2] - z, bX = ends[at + GATE_LEFT] - x, bZ = ends[at + GATE_LEFT + 2] - z
      const facing = aX * bZ - aZ * bX, edgeOn = facing * facing < TOUCH * TOUCH * ((bX - aX) ** 2 + (bZ - aZ) ** 2)
      if (facing <= 0 && !edgeOn) continue
      // How far inside each side of the fan each end is.
      const aRight = rightX * aZ - rightZ * aX, aLeft = aX * leftZ - aZ * leftX
      const bRight = rightX * bZ - rightZ * bX, bLeft = bX * leftZ - bZ * leftX
      if ((aRight < -TOUCH && bRight < -TOUCH) || (aLeft < -TOUCH && bLeft < -TOUCH)) continue
      const aSquared = aX * aX + aZ * aZ, bSquared = bX * bX + bZ * bZ
      if (edgeOn && (aX * bX + aZ * bZ < 0 || Math.min(aSquared, bSquared) < TOUCH * TOUCH)) {
        // The root is on this gate. A corner has seeded the polygons round it already.
        if (fans.roots[root + TURN] === 0 && fans.tags[tag + FLAGS] & SEED) this.spill(fan, visit, gate)
        continue
      }

      let from = 0, to = 1
      if (aRight < 0) from = bRight > 0 ? aRight / (aRight - bRight) : 1
      else if (bRight < 0) to = aRight / (aRight - bRight)
      if (bLeft < 0) to = Math.min(to, aLeft > 0 ? aLeft / (aLeft - bLeft) : 0)
      else if (aLeft < 0) from = Math.max(from, aLeft / (aLeft - bLeft))
      if (facing * (to - from) > SLIVER * Math.max(1, aSquared, bSquared) && to > from) {
        cone.from = from
        cone.to = to
        this.pass(fan, visit, gate)
      }
      // Of a gate that is seen edge on, only the nearer end can be turned round.
      if (aRight >= -TOUCH && aLeft >= -TOUCH && (!edgeOn || aSquared < bSquared)) this.turn(fan, visit, gate, RIGHT)
      if (bRight >= -TOUCH && bLeft >= -TOUCH && (!edgeOn || bSquared < aSquared)) this.turn(fan, visit, gate, LEFT)
    }
  }

  /** A source on an edge or a vertex is in every polygon that meets there. Nudging it into one would cost exactness. */
  private spill(fan: number, visit: Visit, gate: number): void {
    const { fans } = this, { ends, targets } = visit.gates, at = GATE_STRIDE * gate
    const root = fans.tags[TAG_STRIDE * fan + ROOT], y = fans.values[FAN_STRIDE * fan + HEIGHT]
    const low = Math.min(ends[at + 1], ends[at + GATE_LEFT + 1]), high = Math.max(ends[at + 1], ends[at + GATE_LEFT + 1]) + ends[at + GATE_HEADROOM]
    if (y < low - HIGH_LIFT || y > high + HIGH_LIFT) return
    const beyond = this.visits.beyond(visit, gate)
    for (let other = beyond.heads[targets[gate]]; other !== NONE; other = fans.tags[TAG_STRIDE * other + NEXT]) {
      if (fans.tags[TAG_STRIDE * other + ROOT] === root && fans.tags[TAG_STRIDE * other + FLAGS] & SEED) return
    }
    const made = fans.add(root, beyond, targets[gate], fan, gate, SEED)
    fans.values.copyWithin(FAN_STRIDE * made, FAN_STRIDE * fan, FAN_STRIDE * (fan + 1))
    this.open.push(made, fans.values[FAN_STRIDE * fan + BASE])
  }

  /** Carries a fan on through the stretch of a gate from `cone.from` to `cone.to`. */
  private pass(fan: number, visit: Visit, gate: number): void {
    const { fans, cone: { from, to } } = this
    const { ends, targets } = visit.gates, at = GATE_STRIDE * gate
    const root = fans.tags[TAG_STRIDE * fan + ROOT]
    const alongX = ends[at + GATE_LEFT] - ends[at], alongZ = ends[at + GATE_LEFT + 2] - ends[at + 2]
    const aX = ends[at] - fans.roots[ROOT_STRIDE * root + ROOT_X], aZ = ends[at + 2] - fans.roots[ROOT_STRIDE * root + ROOT_Z]
    const share = Math.max(from, Math.min(to, -(aX * alongX + aZ * alongZ) / (alongX * alongX + alongZ * alongZ)))
    const near = Math.sqrt((aX + share * alongX) ** 2 + (aZ + share * alongZ) ** 2)
    const floor = visit.gates.floorAt(gate, share), ceiling = floor + ends[at + GATE_HEADROOM]
    const oldY = fans.values[FAN_STRIDE * fan + HEIGHT]
    const y = oldY < floor - FLOAT ? floor : oldY > ceiling + FLOAT ? ceiling : oldY
    const length = fans.lengthAt(fan, near, y)
    if (length > this.reach) return void (this.cut = true)

    const beyond = this.visits.beyond(visit, gate)
    let flags = fans.tags[TAG_STRIDE * fan + FLAGS] & ALOFT
    if (flags || y !== oldY) {
      const floorBeyond = beyond.patch.vertices[beyond.patch.starts[targets[gate]] + 1]
      const floorHere = visit.patch.vertices[visit.patch.starts[fans.tags[TAG_STRIDE * fan + POLYGON]] + 1]
      // Nothing goes under the world, or over its buildings: every root would then reach every polygon.
      if (isVoid(floorBeyond) && y < oldY - HIGH_LIFT) return
      if (!isSky(ceiling)) flags = 0
      else if (flags && floor - floorBeyond > HIGH_WALL) return
      else if (y > oldY + HIGH_LIFT && floor - floorHere > HIGH_WALL && !isVoid(floorHere)) flags = ALOFT
    }

    const made = fans.add(root, beyond, targets[gate], fan, gate, flags)
    const { values } = fans, own = FAN_STRIDE * made
    values[own + RIGHT_X] = aX + from * alongX
    values[own + RIGHT_Z] = aZ + from * alongZ
    values[own + LEFT_X] = aX + to * alongX
    values[own + LEFT_Z] = aZ + to * alongZ
    values[own + BASE] = y === oldY ? values[FAN_STRIDE * fan + BASE] : length
    values[own + RUN] = y === oldY ? values[FAN_STRIDE * fan + RUN] : -near
    values[own + HEIGHT] = y
    // Waiting until its far end is due gives the fans beside it time to arrive, and be gathered into one.
    const far = Math.sqrt(Math.max((aX + from * alongX) ** 2 + (aZ + from * alongZ) ** 2, (aX + to * alongX) ** 2 + (aZ + to * alongZ) ** 2))
    this.open.push(made, fans.lengthAt(made, far, Math.max(floor, Math.min(ceiling, this.originY))))
  }

  /** If this end of a gate is a corner that casts a shadow, makes it a root and gives it a fan in each polygon round it. */
  private turn(fan: number, start: Visit, startGate: number, side: number): void {
    const { fans, visits } = this
    const old = FAN_STRIDE * fan, oldY = fans.values[old + HEIGHT], level = levelAt(start, startGate, side, oldY)
    const record = cornerAt(visits, start, startGate, side, level), { corners } = start.joints
    if (corners[record + CORNER_ID] === NONE) return
    const { ends } = start.gates, end = GATE_STRIDE * startGate + VERTEX_STRIDE * side
    const before = fans.tags[TAG_STRIDE * fan + ROOT]
    const toX = ends[end] - fans.roots[ROOT_STRIDE * before + ROOT_X], toZ = ends[end + 2] - fans.roots[ROOT_STRIDE * before + ROOT_Z]
    const distance = Math.sqrt(toX * toX + toZ * toZ), wallX = corners[record + CORNER_WALL_X], wallZ = corners[record + CORNER_WALL_Z]
    const sign = side === LEFT ? 1 : -1, shadow = (sign * (toX * wallZ - toZ * wallX)) / distance
    if (!(shadow > SLIVER || (shadow > -TOUCH && toX * wallX + toZ * wallZ < 0))) return

    const floor = ends[end + 1], ceiling = floor + ends[GATE_STRIDE * startGate + GATE_HEADROOM]
    const y = oldY < floor - FLOAT ? floor : oldY > ceiling + FLOAT ? ceiling : oldY
    // A turn is for going round something. Climbing on to it, or under it, is for straight lines.
    if (Math.abs(y - oldY) > HIGH_LIFT && (isSky(ceiling) || isVoid(floor))) return
    const length = fans.lengthAt(fan, distance, y)
    if (length > this.reach) return void (this.cut = true)
    const base = y === oldY ? fans.values[old + BASE] : length, run = y === oldY ? fans.values[old + RUN] + distance : 0
    const score = base + Math.sqrt(run * run + (y - Math.max(floor, Math.min(ceiling, this.originY))) ** 2)
    spot[0] = ends[end]
    spot[1] = y
    spot[2] = ends[end + 2]
    const root = fans.addRoot(spot, before, sign, null)
    fans.roots[ROOT_STRIDE * root + SCORE] = score
    if (!this.claim(start.cornerHolders, HOLDERS * corners[record + CORNER_ID], root)) return void fans.rootCount--

    const flags = SEED | (fans.tags[TAG_STRIDE * fan + FLAGS] & ALOFT)
    const onward = side === LEFT ? RIGHT_X : LEFT_X, alongWall = side === LEFT ? LEFT_X : RIGHT_X
    for (let visit = start, gate = startGate, parent = fan, turns = 0; gate !== NONE && turns < MOST_TURNS; turns++) {
      const beyond = visits.beyond(visit, gate)
      parent = fans.add(root, beyond, visit.gates.targets[gate], parent, gate, flags)
      const { values } = fans, own = FAN_STRIDE * parent
      values[own + onward] = toX / distance
      values[own + onward + 1] = toZ / distance
      values[own + alongWall] = wallX
      values[own + alongWall + 1] = wallZ
      values[own + BASE] = base
      values[own + RUN] = run
      values[own + HEIGHT] = y
      this.open.push(parent, score)
      gate = nextRound(visit, gate, side, beyond, level)
      visit = beyond
    }
  }

  /** Whether a new root is the best at its corner, or a close second by another first corner. It takes the place of the one that was. */
  private claim(holders: Int32Array, at: number, root: number): boolean {
    const { fans } = this, { roots } = fans
    const best = holders[at], second = holders[at + 1], score = roots[ROOT_STRIDE * root + SCORE]
    const bestScore = best === NONE ? Infinity : roots[ROOT_STRIDE * best + SCORE]
    // Two routes whose first corner is this one are the same route.
    const branch = fans.branchOf(root), differs = best !== NONE && fans.branchOf(best) !== branch && (branch !== root || fans.branchOf(best) !== best)
    const close = differs && Math.abs(score - bestScore) < Math.min(TIE, TIE_SHARE * Math.min(score, bestScore))
    if (score < bestScore - SLIVER) {
      const beaten = close ? second : best
      if (beaten !== NONE) roots[ROOT_STRIDE * beaten + BEATEN] = 1
      if (close) holders[at + 1] = best
      holders[at] = root
      return true
    }
    if (!close || (second !== NONE && score > roots[ROOT_STRIDE * second + SCORE] - SLIVER)) return false
    if (second !== NONE) roots[ROOT_STRIDE * second + BEATEN] = 1
    holders[at + 1] = root
    return true
  }

  /** The far end of each link out of a polygon becomes a root, unless a shorter route has taken that link. */
  private followLinks(fan: number, visit: Visit, polygon: number): void {
    const { fans } = this, { links, linkHolders } = visit
    for (let i = visit.firstLinks[polygon]; i < links.length && links[i].from === polygon; i++) {
      const link = links[i], holder = linkHolders[i]
      const least = (holder === NONE ? Infinity : fans.roots[ROOT_STRIDE * holder + SCORE]) - link.length - TOUCH
      // Fans that were gathered into this one have no turn of their own.
      const best = this.cone.gathered ? fans.best(visit, polygon, link.points[0]) : fan
      const toLink = fans.lengthTo(best, link.points[0], least)
      if (toLink > least) continue
      if (toLink + link.length > this.reach) {
        this.cut = true
        continue
      }
      if (holder !== NONE) fans.roots[ROOT_STRIDE * holder + BEATEN] = 1
      const end = link.points[link.points.length - 1]
      linkHolders[i] = fans.addRoot(end, fans.tags[TAG_STRIDE * best + ROOT], 0, link)
      this.addSource(linkHolders[i], this.visits.enter(link.toSheet), link.to, best, end[1], toLink + link.length)
    }
  }
}
