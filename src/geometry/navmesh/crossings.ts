import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'
import type { Rays } from '../rays.js'
import { GATE_LEFT, GATE_STRIDE, type Gates } from './gates.js'
import { bothWays, RIM_SPACING } from './links.js'
import { tileOf } from './patch.js'
import { VERTEX_STRIDE } from './piece.js'
import type { Link, Sheet } from './sheet.js'
import { type Fit, STAND_OFF } from './snap.js'
import { EYE, HIGHEST_CLIMB, KNEE, WIDEST_CROSSING } from './tuning.js'

/** The steps, in metres, in which the far side of a gap is looked for. */
const STEP = 0.5

/** How far under a ceiling the top of a wall is looked for, and to what precision, in metres. */
const UNDER_CEILING = 0.1
const TOP_PRECISION = 0.2

/** Between the places that get every look, the eye alone looks this many times, so that no doorway falls between them. */
const GLANCES = 3

/** A route starts to climb long before a wall. A link over one is as long as it makes a route that starts this far off. */
const RUN_UP = 3

type SheetAt = (x: number, z: number) => Sheet | undefined

const nearby: number[] = []
/** The place on the rim, at the eye's height, and the direction out from it. */
const from = newPoint(), way = newPoint()
const start = newPoint(), over = newPoint(), floor = newPoint(), landing = newPoint()

/**
 * A game's mesh ends at walls, and also at pits, tables, partitions and ledges, which stop only walking. Rays tell them apart:
 * from places along each rim, a look straight out that passes over more of the mesh makes a link to it.
 */
export class Crossings {
  private links: Link[] = []
  private sheet: Sheet = null!
  private polygon = 0
  private ground = NaN

  constructor(private readonly sheetAt: SheetAt, private readonly fit: Fit, private readonly rays: Rays) {}

  /** Both ways are returned. */
  find(sheet: Sheet, gates: Gates): Link[] {
    const { patch } = sheet
    this.links = []
    this.sheet = sheet
    for (this.polygon = 0; this.polygon < patch.count; this.polygon++) {
      for (let a = patch.starts[this.polygon]; a < patch.starts[this.polygon + 1]; a += VERTEX_STRIDE) this.walkRim(gates, a)
    }
    return this.links
  }

  private walkRim(gates: Gates, a: number): void {
    const { sheet: { patch }, polygon, rays, fit } = this, { vertices } = patch
    const b = patch.after(polygon, a), length = Math.hypot(vertices[b] - vertices[a], vertices[b + 2] - vertices[a + 2])
    vec3.set(way, (vertices[b + 2] - vertices[a + 2]) / length, 0, (vertices[a] - vertices[b]) / length)
    const each = length < 2 * STEP ? 1 : GLANCES, count = length < STEP / 2 ? 0 : each * Math.ceil(length / RIM_SPACING)
    for (let i = 0, linked = false, open = 0; i < count; i++) {
      const share = (i + 0.5) / count, isGlance = i % each !== each >> 1
      for (let axis = 0; axis < 3; axis++) from[axis] = vertices[a + axis] + share * (vertices[b + axis] - vertices[a + axis])
      if ((isGlance && linked) || isInGate(gates, polygon)) continue
      patch.inset(polygon, from, STAND_OFF)
      this.ground = from[1]
      from[1] += Math.min(EYE, patch.headrooms[polygon] - fit.underCeiling)
      // Most glances meet the wall that the last look met.
      if (isGlance && rays.blocked(from, vec3.scaleAndAdd(over, from, way, Math.min(open, 2 * STEP) + STEP) as Point)) continue
      open = this.look(from[1])
      linked = this.cross(from[1], open)
      if (!linked && !isGlance && open < WIDEST_CROSSING) this.crossOverOrUnder(open)
    }
  }

  /** How far it is clear, straight out at this height. */
  private look(y: number): number {
    const { rays } = this
    vec3.scaleAndAdd(over, vec3.set(start, from[0], y, from[2]), way, WIDEST_CROSSING)
    return rays.firstHit(start, over) ? rays.hitDistance : WIDEST_CROSSING
  }

  /** The eye has just met something, `blockedAt` metres out. */
  private crossOverOrUnder(blockedAt: number): void {
    const { rays, ground } = this, { isBox, axes, bounds } = rays.hit!
    // An upright cuboid is known to fill its bounds from bottom to top, which saves the looks at most walls.
    const isWall = isBox && Math.abs(axes[4]) > 0.999
    if (!(isWall && bounds[1] < ground + KNEE)) {
      const open = this.look(ground + KNEE)
      if (open > blockedAt && this.cross(ground + KNEE, open)) return
    }
    vec3.set(over, from[0], from[1] + HIGHEST_CLIMB, from[2])
    const top = from[1] + (rays.firstHit(from, over) ? rays.hitDistance - UNDER_CEILING : HIGHEST_CLIMB)
    const least = isWall ? bounds[4] : from[1]
    // A beam or a sloping roof may stop the highest look.
    for (let tries = 0, y = top; tries < 2 && y > least; tries++, y = (y + least) / 2) {
      const open = this.look(y)
      if (open > blockedAt + STAND_OFF && this.cross(y, open, blockedAt)) return
    }
  }

  /**
   * Links to each floor that comes into view below the look at height `y`, from `beyond` metres out to `open`, until one is level
   * with the start. True if there was any.
   */
  private cross(y: number, open: number, beyond = 0): boolean {
    const { rays, fit, ground, links } = this, { length } = links
    if (open < STEP || rays.blocked(from, vec3.set(floor, from[0], ground + fit.overFloor, from[2]) as Point)) return false
    for (let along = STEP, reached = -Infinity; along < open - STAND_OFF && Math.abs(reached - ground) > STEP; along += STEP) {
      vec3.scaleAndAdd(over, from, way, along)[1] = y
      const tile = along > beyond ? this.sheetAt(tileOf(over[0]), tileOf(over[2])) : undefined
      let below = -1, highest = -Infinity
      for (let i = 0, count = tile?.patch.near(over[0], over[2], over[0], over[2], nearby) ?? 0; i < count; i++) {
        if (tile!.patch.nearest(nearby[i], over, floor) > 0 || floor[1] <= highest || floor[1] + fit.overFloor > y) continue
        below = nearby[i]
        highest = floor[1]
      }
      // Stairs that go on down need no more links, but the floor past a table top does.
      if (!tile || below < 0 || (reached > ground ? Math.abs(highest - reached) : highest - reached) <= STEP) continue
      if (rays.blocked(over, vec3.set(landing, over[0], highest + fit.overFloor, over[2]) as Point)) continue
      reached = highest
      landing[1] = Math.min(y, highest + tile.patch.headrooms[below] - fit.underCeiling)
      this.addLink(tile, below)
    }
    return links.length > length
  }

  /** From `from` to `landing`, by way of `over`, which is brought as low as it will go. */
  private addLink(tile: Sheet, polygon: number): void {
    const { rays } = this, climbs = over[1] > from[1]
    let high = over[1]
    vec3.copy(start, from)
    for (let low = Math.max(from[1], landing[1]); climbs && high - low > TOP_PRECISION;) {
      start[1] = over[1] = (low + high) / 2
      if (rays.blocked(start, over)) low = over[1]
      else high = over[1]
    }
    start[1] = over[1] = high
    const points = (climbs ? [from, start, over, landing] : [start, over, landing]).map((point): Point => [...point])
    const links = bothWays({ tile: this.sheet, polygon: this.polygon }, { tile, polygon }, points, false)
    const slope = (rise: number): number => Math.hypot(RUN_UP, rise) - RUN_UP
    if (climbs) for (const link of links) link.length = vec3.distance(start, over) + slope(high - from[1]) + slope(high - landing[1])
    this.links.push(...links)
  }
}

function isInGate({ starts, ends }: Gates, polygon: number): boolean {
  for (let at = GATE_STRIDE * starts[polygon]; at < GATE_STRIDE * starts[polygon + 1]; at += GATE_STRIDE) {
    const aX = ends[at] - from[0], aZ = ends[at + 2] - from[2]
    const bX = ends[at + GATE_LEFT] - from[0], bZ = ends[at + GATE_LEFT + 2] - from[2]
    if (aX * bX + aZ * bZ <= 0 && Math.abs(aX * way[0] + aZ * way[2]) + Math.abs(bX * way[0] + bZ * way[2]) < STAND_OFF) return true
  }
  return false
}
