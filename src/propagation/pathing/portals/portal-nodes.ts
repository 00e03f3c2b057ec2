import { vec3 } from 'gl-matrix'
import { boundsAround, newPoint, type Point } from '../../../core/point.js'
import type { PortalShape } from '../../../geometry/portal-shape.js'
import type { Rays } from '../../../geometry/rays.js'
import type { Solid } from '../../../geometry/solid.js'
import { THICKEST_CUT_WALL } from '../../../geometry/tuning.js'
import type { Path } from '../path.js'

/** A gate stands at the first of these depths from which it can see along its wall. In a corridor it takes the first. */
const DEPTHS = [0.2, 0.45, 0.75, 1.1, 1.5, 2, THICKEST_CUT_WALL + 0.1]
const PAST_JAMB = 0.5

/** Where in the opening its spots are, as shares of half its width and half its height. The middle is first. */
const SPOTS = [[0, 0], [-0.8, 0], [0.8, 0], [0, 0.8]]

/** Further off than this, only the middle is tried: the other spots look the same from there. */
const SPOTS_WITHIN = 25

/** A gate is linked with at most this many others, the nearest. */
const MOST_LINKS = 192

/** Something no wider than this, corner to corner, does not break a line of sight if there is room beside it. */
const WIDEST_CLUTTER = 2.2

/** In place of a spot: not in view. */
export const HIDDEN = -1

/** In place of a spot: in the thickness of the wall, between the portal and this gate. */
export const IN_DOORWAY = -2

/** Gates are looked over when there are this many, and again whenever their number has doubled. */
const LEAST_SWEPT = 16

export const DEEPEST_GATE = DEPTHS.at(-1)!

const probe = newPoint(), way = newPoint(), beside = newPoint()
const crossed: PortalShape[] = []

const radiusOf = ({ bounds }: Solid): number => Math.sqrt((bounds[3] - bounds[0]) ** 2 + (bounds[5] - bounds[2]) ** 2) / 2

/**
 * Whether there is a way round the side of a pillar or a crate that has just blocked this line. It is by `beside`, and is
 * the same whichever end the line starts from.
 */
function goesRound(rays: Rays, one: Point, other: Point, stops?: Solid[]): boolean {
  const from = (one[0] - other[0] || one[2] - other[2]) < 0 ? one : other, to = from === one ? other : one
  for (let look = 0; look < 3; look++) {
    if (look > 0) rays.firstHit(look === 1 ? to : from, look === 1 ? from : to)
    stops?.push(rays.hit!)
    if (radiusOf(rays.hit!) > WIDEST_CLUTTER / 2) return false
  }
  const { bounds } = rays.hit!
  const radius = radiusOf(rays.hit!)
  vec3.set(probe, (bounds[0] + bounds[3]) / 2, (from[1] + to[1]) / 2, (bounds[2] + bounds[5]) / 2)
  vec3.normalize(way, vec3.set(way, from[2] - to[2], 0, to[0] - from[0]))
  for (let side = -1.5; side < 2; side += 3) {
    if (!rays.blocked(from, vec3.scaleAndAdd(beside, probe, way, side * radius) as Point) && !rays.blocked(beside, to)) return true
    stops?.push(rays.hit!)
  }
  return false
}

/** Adds whatever was in the way to `stops`. A line through another portal is two links and not one, so that stops it too. */
function sees(rays: Rays, from: Point, to: Point, stops?: Solid[]): boolean {
  if (rays.sealed(from, to) && !goesRound(rays, from, to, stops)) return false
  if (crossed.length) crossed.length = 0
  rays.listPortals(from, to, crossed)
  if (crossed.length) stops?.push(crossed[0])
  return crossed.length === 0
}

/** Appends the point by which a path gets round clutter on its way to `next`, if it needs one. */
export function stepRound(rays: Rays, path: Path, next: Point): void {
  if (rays.sealed(path.last, next) && goesRound(rays, path.last, next)) path.push(beside)
}

/** One side of a portal: a few spots just clear of its wall, and the other gates that they can see. */
export class PortalNode {
  spots: Point[] = []
  opposite: PortalNode = null!
  /** The spot by which sound gets through to the opposite gate. */
  through = HIDDEN
  /** The gates that face it; for each the spot at which the two see one another, and what was in the way if they do not. */
  others: PortalNode[] = []
  readonly views: number[] = []
  private readonly stops: Solid[][] = []
  private placedAt = -1
  private linkedAt = -1
  private linkedRange = 0
  private linkedPortals = -1

  constructor(readonly opening: PortalShape, readonly side: number) {}

  faces(point: Point): boolean {
    return this.opening.toLocal(point, probe)[2] >= 0 === this.side > 0
  }

  /** Whether a point stands in the doorway, on this side. The jambs hide the room from it, and it has no portal to cross. */
  holds(rays: Rays, point: Point): boolean {
    const { half } = this.opening
    if (!this.faces(point) || Math.abs(probe[0]) > half[0] || Math.abs(probe[1]) > half[1] || Math.abs(probe[2]) > DEEPEST_GATE)
      return false
    const depth = Math.abs(probe[2])
    this.place(rays)
    return depth < Math.abs(this.opening.toLocal(this.spots[0], probe)[2]) && !rays.blocked(point, this.spots[0])
  }

  /** The first spot that this point can see. */
  spotSeenFrom(rays: Rays, point: Point): number {
    this.place(rays)
    const tries = vec3.distance(point, this.spots[0]) < SPOTS_WITHIN ? this.spots.length : 1
    for (let spot = 0; spot < tries; spot++) if (sees(rays, point, this.spots[spot])) return spot
    return HIDDEN
  }

  /** Brings `spots` and `through` up to date, on both sides. */
  place(rays: Rays): void {
    if (this.placedAt === rays.scene.version) return
    for (const node of [this, this.opposite]) {
      const spots = node.findSpots(rays)
      if (spots.some((spot, i) => !node.spots[i] || !vec3.exactEquals(spot, node.spots[i]))) node.linkedPortals = -1
      node.spots = spots
      node.placedAt = rays.scene.version
    }
    this.through = this.opposite.through = this.spots.findIndex((spot, i) => !rays.blocked(spot, this.opposite.spots[i]))
  }

  private findSpots(rays: Rays): Point[] {
    const { opening } = this
    const at = (across: number, up: number, depth: number): Point =>
      opening.toWorld(vec3.set(way, across, up, this.side * depth), newPoint())
    const wide = opening.halfWidth + PAST_JAMB
    const depth = DEPTHS.find((each) => !rays.blocked(at(0, 0, DEPTHS[0]), at(0, 0, each))
      && [-wide, wide].some((across) => !rays.blocked(at(0, 0, each), at(across, 0, each)))) ?? DEPTHS[0]
    const spots = SPOTS.map(([across, up]) => at(across * opening.halfWidth, up * opening.halfHeight, depth))
    // Routes pass from spot to spot, so each must see the first. If something stands on the middle, the next takes its place.
    const first = spots.find((spot) => !rays.blocked(spot, spot)) ?? spots[0]
    return spots.map((spot) => (rays.blocked(first, spot) ? first : spot))
  }

  /** Brings `others` and `views` up to date. A line that was stopped is cast again only if what stopped it has changed. */
  link(rays: Rays, nodes: PortalNodes, range: number): void {
    const { scene } = rays
    this.place(rays)
    if (this.linkedPortals !== scene.portalsVersion || range > this.linkedRange) this.listOthers(rays, nodes, range)
    if (this.linkedAt === scene.version) return
    this.others.forEach((other, i) => {
      if (this.views[i] === HIDDEN && this.stops[i].every((stop) => stop.changedAt <= this.linkedAt)) return
      other.place(rays)
      const tries = vec3.distance(this.spots[0], other.spots[0]) < SPOTS_WITHIN ? SPOTS.length : 1
      const stops: Solid[] = (this.stops[i] = [other.opening])
      let spot = 0
      while (spot < tries && !sees(rays, this.spots[spot], other.spots[spot], stops)) spot++
      this.views[i] = spot < tries ? spot : HIDDEN
    })
    this.linkedAt = scene.version
  }

  /** Lets go of other gates and of solids. It finds them again if it is linked. */
  unlink(): void {
    this.others = []
    this.views.length = this.stops.length = 0
    this.linkedPortals = -1
  }

  private listOthers(rays: Rays, nodes: PortalNodes, range: number): void {
    const [here] = this.spots
    // With room to spare, so that a reach that creeps up does not list them again and again.
    this.linkedRange = 1.5 * range
    this.linkedPortals = rays.scene.portalsVersion
    this.linkedAt = -1
    this.views.length = this.stops.length = 0
    const heading = ({ opening: { position } }: PortalNode): number => Math.atan2(position[0] - here[0], position[2] - here[2])
    const away = ({ opening }: PortalNode): number => vec3.squaredDistance(opening.position, here)
    this.others = rays.scene.portalsWithin(boundsAround(here, this.linkedRange))
      .filter((opening) => opening !== this.opening && this.side * this.opening.toLocal(opening.position, probe)[2] > -DEEPEST_GATE)
      .map((opening) => nodes.facing(opening, here))
      .sort((a, b) => away(a) - away(b)).slice(0, MOST_LINKS)
      // In order round the compass, so that the wall that stops one line stops the next.
      .sort((a, b) => heading(a) - heading(b))
  }
}

/** The gates of a level's portals, made as searches come to them and shared by all listeners. */
export class PortalNodes {
  private readonly fronts = new Map<PortalShape, PortalNode>()
  private sweepAt = LEAST_SWEPT

  /** The gate of a portal on the same side as a point. */
  facing(opening: PortalShape, point: Point): PortalNode {
    let front = this.fronts.get(opening)
    if (!front) {
      if (this.fronts.size >= this.sweepAt) this.sweep()
      this.fronts.set(opening, (front = new PortalNode(opening, 1)))
      front.opposite = new PortalNode(opening, -1)
      front.opposite.opposite = front
    }
    return front.faces(point) ? front : front.opposite
  }

  /** The gate of a portal that has gone names those that went before it, so a game that streams its level would keep them all. */
  private sweep(): void {
    for (const [opening, front] of this.fronts) {
      if (opening.tree) continue
      front.unlink()
      front.opposite.unlink()
      this.fronts.delete(opening)
    }
    this.sweepAt = Math.max(LEAST_SWEPT, 2 * this.fronts.size)
  }
}
