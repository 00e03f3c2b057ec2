// The scene: all that blocks sound, from every source of geometry. It indexes solids in a bounding volume hierarchy, lets portals cut
// them, and answers rays and overlaps. Each source casts rays on its own solids, so nothing here knows where a solid came from.
import { vec3 } from 'gl-matrix'
import { type Bounds, boundsOverlap, emptyBounds, growBounds, padBounds, type Point, type Quaternion } from '../core/point.js'
import { carve, wallsUp } from './carve.js'
import { WALL_REACH } from './tuning.js'
import type { PortalShape } from './portal-shape.js'
import { ShapeKind } from './shapes/shape.js'
import type { Solid } from './solid.js'
import type { Visitor } from './spatial/bounds-tree.js'
import type { Segment } from './spatial/segment.js'
import { SpatialSet } from './spatial/spatial-set.js'

/** Told of the space that a solid or a portal has just left, and of the space that it has just taken: it is in `solid.bounds`. */
export type OnChange = (solid: Solid) => void

/** A ray, with its own rules for what it passes through. */
export interface RayQuery {
  readonly segment: Segment
  /** Visits the solids and portals that the segment may touch. True if the visitor ended the search. */
  eachCandidate(visit: Visitor<Solid>): boolean
  /** Whether this one stops the ray. If so, `segment.enter` says where. */
  meets(solid: Solid): boolean
  /** The scene writes what the ray met, and for `closestHit` how many metres along it. */
  hit: Solid | null
  hitDistance: number
}

const RELIST_METRES = 1

/**
 * Rays meet a moving solid where it is. Watchers, which rebuild fields, are told of the space that it has swept only after this many
 * commits, or once nothing has moved for `STILL_COMMITS`.
 */
const SWEEP_COMMITS = 8
const STILL_COMMITS = 3

/** A solid counts as moving for this many commits after each move, since a game may step its physics less often than it draws. */
const MOVING_COMMITS = 10

/** The space in which a portal may cut or replace a solid: a leaf swings a whole width from its hinge. */
const swayOf = ({ bounds, halfWidth }: PortalShape): Bounds => padBounds(bounds, Math.max(WALL_REACH, halfWidth))

/** Everything that blocks sound, as the portals leave it, and the portals themselves. */
export class AcousticScene {
  readonly solids = new SpatialSet<Solid>()
  readonly portals = new SpatialSet<PortalShape>()
  /** Holds every solid but half-spaces, and may be larger than it needs to be. */
  bounds: Bounds = emptyBounds()
  /** Whether it has ever held a triangle mesh. */
  anyMesh = false
  /** Goes up with every change. */
  version = 0
  /** Goes up when a portal comes, goes or has moved far. */
  portalsVersion = 0
  /** Portals found with a solid across them that could not be cut. Whoever reports them takes them out. */
  readonly walledUp: PortalShape[] = []
  /** The solid that stands for the borders of the game's navmesh, while those are the walls. */
  borders: Solid | null = null
  readonly watchers = new Set<OnChange>()
  /** The solids that portals have carved, and what stands in `solids` for each. */
  private readonly carved = new SpatialSet<Solid>()
  private readonly pieces = new Map<Solid, Solid[]>()
  private readonly added = new Set<Solid>()
  private swayed: Bounds[] = []
  private widestSway = 0
  private unfinished = false
  /** For each solid that keeps moving, or piece of one, the space that it has swept since watchers were last told. */
  private readonly sweeps = new Map<Solid, Bounds>()
  private commits = 0
  private sweptSince = 0
  private movedAt = -Infinity
  private query: RayQuery = null!

  /** `fault` is told of what goes wrong in reading them. */
  constructor(readonly fault: (message: string) => void) {}

  get isEmpty(): boolean {
    return this.solids.size + this.portals.size === 0
  }

  /** It counts from the next `commit`. */
  add(solid: Solid): void {
    this.added.add(solid)
  }

  /** What stands in the scene for a solid or a portal: itself, the pieces that portals have left of it, or nothing if it is gone. */
  piecesOf(whole: Solid): readonly Solid[] {
    const present = whole.isPortal ? this.portals.items.has(whole as PortalShape) : this.solids.items.has(whole)
    return present ? [whole] : this.pieces.get(whole) ?? []
  }

  /** Moves a solid, and adds it if it is not in the scene. */
  move(solid: Solid, position: Point, rotation: Quaternion): void {
    if (solid.placings > 0) {
      if (this.has(solid)) this.countMove(solid)
      this.remove(solid)
    }
    solid.moveTo(position, rotation)
    this.add(solid)
  }

  isMoving(solid: Solid): boolean {
    return this.commits - solid.movedAt <= MOVING_COMMITS
  }

  get anyMoving(): boolean {
    return this.commits - this.movedAt <= MOVING_COMMITS
  }

  private countMove(solid: Solid): void {
    solid.moveCount = this.isMoving(solid) ? solid.moveCount + Number(solid.movedAt !== this.commits) : 1
    solid.movedAt = this.movedAt = this.commits
  }

  remove(solid: Solid): void {
    this.added.delete(solid)
    this.carved.remove(solid)
    for (const piece of this.pieces.get(solid) ?? [solid]) if (this.solids.remove(piece)) this.changed(piece)
    this.pieces.delete(solid)
  }

  has(solid: Solid): boolean {
    return solid.tree !== null || this.pieces.has(solid) || this.added.has(solid)
  }

  /** Leaves out a solid that its source still has, or all but its `remainder`; or takes it back. It counts from the next `commit`. */
  setVolume(solid: Solid, isVolume: boolean, remainder: Solid | null = null): void {
    solid.isVolume = isVolume && !remainder
    solid.remainder = remainder
    if (!this.has(solid)) return
    this.remove(solid)
    this.add(solid)
  }

  /** Adds a portal, or moves it. */
  movePortal(opening: PortalShape, position: Point, rotation: Quaternion): void {
    const { portalsVersion } = this
    if (opening.tree) this.countMove(opening)
    this.removePortal(opening)
    opening.moveTo(position, rotation)
    this.portalsVersion = portalsVersion
    if (!(vec3.distance(position, opening.listedAt) < RELIST_METRES)) {
      vec3.copy(opening.listedAt, position)
      this.portalsVersion++
    }
    this.portals.add(opening)
    this.swayed.push(swayOf(opening))
    this.widestSway = Math.max(this.widestSway, WALL_REACH, opening.halfWidth)
    this.changed(opening)
  }

  removePortal(opening: PortalShape): void {
    if (!this.portals.remove(opening)) return
    this.portalsVersion++
    this.swayed.push(swayOf(opening))
    this.changed(opening)
  }

  /** A portal has become shut, or ceased to be. Nothing has moved, so `version` stays. */
  flipped(opening: PortalShape): void {
    for (const watcher of this.watchers) watcher(opening)
  }

  private changed(solid: Solid): void {
    solid.changedAt = ++this.version
    const { whole } = solid, { sweeps } = this
    // Watchers take a portal that is in place for one that has only opened or shut, so they are told of each of its moves.
    if (solid.isPortal || whole.moveCount < 2 || whole.movedAt !== this.commits) {
      for (const watcher of this.watchers) watcher(solid)
      return
    }
    if (sweeps.size === 0) this.sweptSince = this.commits
    growBounds(sweeps.get(solid) ?? sweeps.set(solid, emptyBounds()).get(solid)!, solid.bounds)
  }

  private reportSweeps(): void {
    for (const [solid, swept] of this.sweeps) {
      const { bounds } = solid
      solid.bounds = swept
      for (const watcher of this.watchers) watcher(solid)
      solid.bounds = bounds
    }
    this.sweeps.clear()
    this.version++
  }

  /** Once a frame. With `everything`, watchers are told of all that has moved. If it throws for want of memory, it may be tried again. */
  commit(everything = false): void {
    const { unfinished } = this
    this.unfinished = true
    this.index()
    this.unfinished = false
    // Watchers were told of solids that they could not yet find.
    if (unfinished) for (const solid of this.solids.items) this.changed(solid)
    const due = everything || this.commits - this.sweptSince >= SWEEP_COMMITS || this.commits - this.movedAt >= STILL_COMMITS
    if (due && this.sweeps.size > 0) this.reportSweeps()
    this.commits++
  }

  private index(): void {
    this.portals.commit()
    if (this.swayed.length) this.recarve()
    if (this.added.size) {
      for (const solid of this.added) this.insert(solid, this.carve(solid))
      this.added.clear()
    }
    this.carved.commit()
    if (!this.solids.commit()) return
    this.bounds = emptyBounds()
    for (const solid of this.solids.items) this.include(solid)
  }

  anyHit(query: RayQuery): boolean {
    const { hit } = (this.query = query)
    // Rays come in fans, and the box that stopped the last one usually stops the next.
    return (hit !== null && hit.isBox && hit.tree !== null && !hit.isPortal && query.meets(hit)) || query.eachCandidate(this.keepAny)
  }

  closestHit(query: RayQuery): boolean {
    this.query = query
    query.hitDistance = Infinity
    query.eachCandidate(this.keepClosest)
    return query.hitDistance < Infinity
  }

  private readonly keepAny = (solid: Solid): boolean => {
    if (!this.query.meets(solid)) return false
    this.query.hit = solid
    return true
  }

  private readonly keepClosest = (solid: Solid): boolean => {
    const { query } = this
    if (query.meets(solid) && query.segment.enter < query.hitDistance) {
      query.hit = solid
      query.hitDistance = query.segment.enter
    }
    return false
  }

  /** The solids whose bounds touch these. */
  overlap(bounds: Bounds): Solid[] {
    return this.solids.listWithin(bounds)
  }

  portalsWithin(bounds: Bounds): PortalShape[] {
    return this.portals.listWithin(bounds)
  }

  private carve(solid: Solid): Solid[] | null {
    const { remainder, material, moves, source } = solid
    if (solid.isVolume) return []
    if (remainder) {
      Object.assign(remainder, { material, moves, source }).moveTo(solid.position, solid.rotation)
      return this.carve(remainder) ?? [remainder]
    }
    if (this.portals.size === 0) return null
    const near = this.portalsWithin(padBounds(solid.bounds, this.widestSway)).filter((opening) =>
      boundsOverlap(swayOf(opening), solid.bounds),
    )
    const pieces = near.length ? carve(solid, near) : null
    if (!pieces) this.walledUp.push(...near.filter((opening) => wallsUp(solid, opening)))
    return pieces
  }

  /** Looks again at the solids near portals that came, went or moved. Those that were whole and stay whole are not disturbed. */
  private recarve(): void {
    const near = new Set(this.swayed.flatMap((bounds) => [...this.carved.listWithin(bounds), ...this.solids.listWithin(bounds)]))
    this.swayed = []
    for (const solid of near) {
      if (solid.whole !== solid) continue
      const pieces = this.carve(solid)
      if (!pieces && !this.pieces.has(solid)) continue
      this.remove(solid)
      this.insert(solid, pieces)
    }
  }

  private insert(solid: Solid, pieces: Solid[] | null): void {
    if (pieces) {
      this.pieces.set(solid, pieces)
      this.carved.add(solid)
    }
    for (const piece of pieces ?? [solid]) {
      piece.whole = solid
      this.solids.add(piece)
      this.include(piece)
      this.changed(piece)
    }
  }

  private include(solid: Solid): void {
    this.anyMesh ||= solid.shells !== null
    if (solid.kind !== ShapeKind.HalfSpace) growBounds(this.bounds, solid.bounds)
  }
}
