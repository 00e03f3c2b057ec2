import { type Bounds, boundsAround, boundsContain, emptyBounds, growBounds, newPoint, type Point } from '../core/point.js'
import type { AcousticScene, RayQuery } from './acoustic-scene.js'
import { CrackFinder } from './cracks.js'
import type { PortalShape } from './portal-shape.js'
import type { Shell } from './shapes/mesh-shells.js'
import { SkippingCaster } from './shapes/skipping-caster.js'
import type { Caster, Solid } from './solid.js'
import { Segment } from './spatial/segment.js'
import { NEAR_REACH, PORTAL_OVERLAP } from './tuning.js'

/** What one cast on a shape that is no box counts for in the ray budget, where a line through the tree of boxes counts 1. */
export const CAST_COST = 2

/** A cast runs this far past both ends of its line. Otherwise two legs that meet on a sheet would each be clear of it. */
export const TOUCH = 0.0008

const start = newPoint(), around = emptyBounds()

function mayTouch(from: Point, to: Point, bounds: Bounds): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (Math.max(from[axis], to[axis]) < bounds[axis] || Math.min(from[axis], to[axis]) > bounds[axis + 3]) return false
  return true
}

/** Solids are marked as ignored with a stamp, and several `Rays` may share a scene, so no two of them may use the same one. */
let lastStamp = 0
const nextStamp = (): number => (lastStamp = (lastStamp % 0x3fffffff) + 1)

/**
 * Lines of sight through the obstacles. A tree of boxes finds the solids near a line. Cuboids, which most levels are
 * made of, are then decided on the spot, and every other shape by its caster.
 */
export class Rays implements RayQuery {
  /** The work done so far, in the units of the ray budget. */
  spent = 0
  /** The last line asked about. */
  readonly segment = new Segment()
  /** What `blocked` or `firstHit` last met. */
  hit: Solid | null = null
  /** How far along its line `firstHit` met it. */
  hitDistance = NaN
  /** Portals are air to a line, unless this is set: the shut ones are then walls. */
  shutPortals = false
  /** The shut portals that are air even with `shutPortals`, since a route is meant to pass them. */
  readonly passed: PortalShape[] = []
  /** While this is set, a line that comes near it and goes through a crack is `blocked`. That costs four more rays or so for each. */
  sealsCracks: Bounds | null = null
  readonly cracks = new CrackFinder(this)
  private stamp = nextStamp()
  /** The mesh that `skipping` casts on. */
  private skipped: Solid = null!
  private readonly skipping = new SkippingCaster(null as unknown as Caster, (hit) => this.skipped.isOnIgnoredShell(hit))
  private crossed: PortalShape[] = []
  private firstCrossed = 0
  private readonly nearSolids: Solid[] = []
  private nearCount = -1
  private margin = NaN

  constructor(readonly scene: AcousticScene) {}

  /** Lines pass through this solid, or through one piece of it if it is a mesh, until `heedAll`. */
  ignore(solid: Solid | null | undefined, shell: Shell | null = null): void {
    if (solid && shell) {
      if (solid.shellsStamp !== this.stamp) solid.ignoredShells.length = 0
      solid.shellsStamp = this.stamp
      solid.ignoredShells.push(shell)
    } else if (solid?.parts) for (const part of solid.parts) part.ignoredStamp = this.stamp
    else if (solid) solid.whole.ignoredStamp = this.stamp
  }

  heedAll(): void {
    this.stamp = nextStamp()
    // The last blocker is tried first. Forgetting it keeps one voice's result independent of the voice before.
    this.hit = null
  }

  heeds(solid: Solid): boolean {
    return solid.whole.ignoredStamp !== this.stamp
  }

  heedsShell(mesh: Solid, shell: Shell): boolean {
    return this.heeds(mesh) && !(mesh.shellsStamp === this.stamp && mesh.ignoredShells.includes(shell))
  }

  /** A solid's caster, less the pieces of it that are ignored. It holds until the next call. */
  casterOf(solid: Solid): Caster {
    if (solid.shellsStamp !== this.stamp) return solid.caster
    this.skipped = solid
    this.skipping.inner = solid.caster
    return this.skipping
  }

  /** Writes the bounds of what is ignored round a point, such as a listener's vehicle. False if nothing is. */
  ignoredAround(point: Point, out: Bounds): boolean {
    boundsAround(point, 0, out)
    let any = false
    const include = (bounds: Bounds): void => {
      if (!boundsContain(bounds, point)) return
      growBounds(out, bounds)
      any = true
    }
    for (const solid of this.scene.overlap(out)) {
      if (!this.heeds(solid)) include(solid.bounds)
      else if (solid.shellsStamp === this.stamp) for (const shell of solid.ignoredShells) include(solid.shellBounds(shell, emptyBounds()))
    }
    return any
  }

  /** Until `widen`, lines meet only the solids within `margin` of this one. False if there are none. */
  narrow(from: Point, to: Point, margin: number): boolean {
    this.spent++
    this.segment.set(from, to)
    this.margin = margin
    this.nearCount = 0
    this.scene.solids.alongSegment(from, to, margin, this.addNearSolid)
    return this.nearCount > 0
  }

  widen(): void {
    this.nearCount = -1
  }

  blocked(from: Point, to: Point): boolean {
    this.segment.set(from, to)
    return this.scene.anyHit(this) || (this.sealsCracks !== null && mayTouch(from, to, this.sealsCracks) && this.cracks.find(from, to))
  }

  /** Whether a line is blocked, or gets through only by a crack. */
  sealed(from: Point, to: Point): boolean {
    return this.blocked(from, to) || (!this.sealsCracks && this.cracks.find(from, to))
  }

  firstHit(from: Point, to: Point): boolean {
    this.segment.set(from, to)
    return this.scene.closestHit(this)
  }

  /** Appends the portals that a line crosses. */
  listPortals(from: Point, to: Point, out: PortalShape[]): void {
    if (this.scene.portals.size === 0) return
    this.segment.set(from, to)
    this.crossed = out
    this.firstCrossed = out.length
    this.scene.portals.alongSegment(from, to, 0, this.addCrossed)
  }

  /** Appends the portals that a path passes. */
  listPortalsOn(points: Point[], count: number, out: PortalShape[]): void {
    if (this.scene.portals.size === 0) return
    for (let i = 1; i < count; i++) this.listPortals(points[i - 1], points[i], out)
    let corner = 1
    const addTurnedIn = (opening: PortalShape): boolean => {
      if (!out.includes(opening) && this.heeds(opening) && opening.isTurnedIn(points, count, corner)
        && !out.some((other) => other.isLevelWith(opening))) out.push(opening)
      return false
    }
    for (; corner < count - 1; corner++) this.scene.portals.within(boundsAround(points[corner], NEAR_REACH, around), addTurnedIn)
  }

  private readonly addCrossed = (opening: PortalShape): boolean => {
    const { crossed, segment: { from, to } } = this
    if (!this.heeds(opening) || opening.missBy(from, to) > PORTAL_OVERLAP) return false
    // The leaves of a double door overlap, and a line passes only the one that it is more truly in.
    let place = this.firstCrossed
    while (place < crossed.length && !opening.isLevelWith(crossed[place])) place++
    if (place === crossed.length || opening.missBy(from, to) < crossed[place].missBy(from, to)) crossed[place] = opening
    return false
  }

  eachCandidate(visit: (solid: Solid) => boolean): boolean {
    return this.eachNear(visit) || (this.shutPortals && this.scene.portals.alongSegment(this.segment.from, this.segment.to, 0, visit))
  }

  /** Visits the solids that `segment` may come within `margin` of. */
  eachNear(visit: (solid: Solid) => boolean, margin = 0): boolean {
    if (this.nearCount < 0) {
      this.spent++
      return this.scene.solids.alongSegment(this.segment.from, this.segment.to, margin, visit)
    }
    this.spent += 0.25
    for (let i = 0; i < this.nearCount; i++) if (visit(this.nearSolids[i])) return true
    return false
  }

  meets(solid: Solid): boolean {
    const { segment } = this
    if (!this.heeds(solid) || !segment.crossesBox(solid, 0)) return false
    if (solid.isPortal) return (solid as PortalShape).shut && !this.passed.includes(solid as PortalShape)
    if (solid.isBox) return true
    this.spent += CAST_COST
    const distance = this.casterOf(solid).cast(segment.pointAt(-TOUCH, start), segment.direction, segment.length + 2 * TOUCH, true)
    segment.enter = Math.max(0, distance - TOUCH)
    return distance >= 0
  }

  private readonly addNearSolid = (solid: Solid): boolean => {
    if (this.heeds(solid) && this.segment.crossesBox(solid, this.margin)) this.nearSolids[this.nearCount++] = solid
    return false
  }
}
