// Where a voice or a listener is heard from. Games place both loosely: in their own props, in walls and under floors. This folder finds
// the props that a point belongs to, and moves a point that has sunk into anything else to the air beside it.
import { vec3 } from 'gl-matrix'
import { boundsAround, emptyBounds, newPoint, type Plane, type Point, UP } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { ShellKind } from '../shapes/mesh-shells.js'
import { above } from '../shapes/plane.js'
import { ShapeKind } from '../shapes/shape.js'
import { LEVEL, type Solid } from '../solid.js'
import { WIDEST_CRACK } from '../tuning.js'
import { crossesSheet, hasGround, holds, isInClosedPiece, isInsideMesh, isInSolid, isUnderTheWorld } from './containment.js'
import { OwnSolids } from './own-solids.js'
import { isRoom, isSunkInMesh } from './sunk-in-mesh.js'
import { HIGHEST_OVER_NAVMESH, MOST_BESIDE_NAVMESH, MOST_IN_ROOM, MOST_SUNK, MOST_SUNK_IN_GROUND, SHALLOW, STAND_OFF } from './tuning.js'

/** Closer than this to a sheet, a point is on it, and rounding would pick its side. */
const ON_SHEET = 0.004

/** A way out of one solid may lead into another, as from a floor into the wall on it. A point takes this many steps at most. */
const MOST_STEPS = 4

/** How many places round a point on a navmesh's border are tried, to learn which side is the inside. */
const RING = 8

/** The farthest that a point looks for a surface, and that it is moved in all. */
const REACH = MOST_SUNK_IN_GROUND + 2 * STAND_OFF

/** Added to the length of a way out, in metres, so that these are the last resorts. */
const COST_OF_ANOTHER_SOLID = 1
const COST_OF_LEAVING_THE_WORLD = 2

const local = newPoint(), way = newPoint(), trial = newPoint(), best = newPoint(), foot = newPoint(), known = newPoint()
const origin = newPoint()
const reach = emptyBounds()

/** The point that a voice or a listener is heard from: its own place, or just outside the wall or the ground that it has sunk into. */
export class Depenetration {
  readonly point = newPoint()
  /** The props that it is in, which must not block it. */
  readonly own = new OwnSolids()
  /** The solid that it is too deep in to leave. That does not come between it and another point that is buried in the same. */
  buriedIn: Solid | null = null
  /** No surface is nearer than this. */
  clearance = NaN
  private readonly near: Solid[] = []
  private nearCount = 0
  /** The cost of the best way out so far, which ends at `best`. */
  private leastCost = NaN
  private rays: Rays = null!

  /**
   * `radius` is the most clearance that is of interest. `inAir` is a point known to be in the air, or NaN: one on an upright sheet
   * goes to its side. The rays pass through the point's own props from then on, until their `heedAll`.
   */
  find(rays: Rays, position: Point, radius: number, inAir: Point): void {
    this.rays = rays
    this.clearance = Math.max(radius, REACH)
    this.nearCount = 0
    // A listener passes its own last point, which is about to be overwritten.
    vec3.copy(known, inAir)
    vec3.copy(this.point, position)
    if (rays.scene.borders) {
      this.enterBorders(rays.scene.borders)
      this.stayUnderLintels(rays.scene.borders)
    }
    const start = vec3.copy(origin, this.point) as Point
    rays.spent++
    rays.scene.solids.within(boundsAround(start, this.clearance, reach), this.addNear)
    this.own.clear()
    this.own.find(rays, start, this.near, this.nearCount)
    this.enterRoom()
    for (let steps = 0; steps < MOST_STEPS && this.findWayOut(start, steps === 0); steps++) {
      vec3.copy(this.point, best)
      this.clearance = 0
      if (this.own.count === 0) this.own.find(rays, this.point, this.near, this.nearCount)
    }
    this.clearance = Math.min(this.clearance, radius)
  }

  /** Sets `best` to the end of the cheapest way out of what the point is in or under. False if it needs none, or has none. */
  private findWayOut(position: Point, isFirst: boolean): boolean {
    this.leastCost = Infinity
    this.buriedIn = null
    for (let i = 0; i < this.nearCount; i++) {
      const solid = this.near[i]
      if (!this.rays.heeds(solid)) continue
      if (solid.isBox) this.leaveBox(solid)
      else this.leaveShape(solid)
    }
    if (this.leastCost === Infinity && !this.buriedIn && this.clearance < REACH) this.riseThroughGround(isFirst)
    return this.leastCost < Infinity && vec3.distance(best, position) <= REACH + SHALLOW
  }

  /**
   * Weighs the way out that goes `depth` along `way` to a face of a solid. The nearest face of all may be against the floor or the next
   * block.
   */
  private offer(solid: Solid, depth: number): void {
    const { rays } = this
    // Of two ways that are equally short, as from the middle of a thin floor, the upper wins.
    let cost = depth - 1e-4 * way[1]
    if (depth > (way[1] > LEVEL ? MOST_SUNK_IN_GROUND + ON_SHEET : MOST_SUNK) || cost >= this.leastCost) return
    vec3.scaleAndAdd(trial, this.point, way, depth + STAND_OFF)
    if (isInSolid(rays, trial) || (way[1] <= LEVEL && crossesSheet(rays, this.point, trial, solid))) cost += COST_OF_ANOTHER_SOLID
    else if (way[1] < -LEVEL && isUnderTheWorld(rays, trial, known)) cost += COST_OF_LEAVING_THE_WORLD
    if (cost >= this.leastCost) return
    this.leastCost = cost
    vec3.copy(best, trial)
  }

  /** A point that has gone right through a sheet or a thin floor, with nothing under it, belongs on top. So does one in a crack. */
  private riseThroughGround(mayBeInCrack: boolean): void {
    const { rays, point } = this, isSqueezed = mayBeInCrack && this.clearance < WIDEST_CRACK / 2
    if (!isSqueezed && hasGround(rays, point)) return
    const isCovered = (): boolean => rays.firstHit(vec3.scaleAndAdd(trial, best, UP, REACH - STAND_OFF) as Point, best)
    vec3.copy(best, point)
    let isInCrack = false
    if (!isCovered()) {
      if (!mayBeInCrack || !rays.cracks.find(trial, point)) return
      // It is judged from under one side of the crack.
      isInCrack = isInSolid(rays, vec3.add(best, point, rays.cracks.offset) as Point)
      if (!isCovered()) return
    }
    const { hitDistance } = rays
    if (hitDistance === 0 || !(isInCrack || isUnderTheWorld(rays, best, known))) return
    best[1] += REACH - hitDistance
    this.leastCost = 0
  }

  /** A navmesh's doorways have no lintels, so a point high in a room would be in view over a shut door. It is heard from lower down. */
  private stayUnderLintels({ caster, bounds }: Solid): void {
    const { point } = this
    if (point[1] > bounds[4]) return
    this.rays.spent += CAST_COST
    point[1] -= Math.max(0, caster.cast(point, vec3.negate(way, UP) as Point, MOST_IN_ROOM, false) - HIGHEST_OVER_NAVMESH)
  }

  /** A point just outside a navmesh, such as a lamp on a wall, belongs inside the walls that its borders make. */
  private enterBorders({ caster }: Solid): void {
    const { point, rays } = this
    rays.spent += 3 * CAST_COST
    const depth = caster.nearest(point, foot) ? vec3.distance(point, foot) : Infinity
    if (depth > MOST_BESIDE_NAVMESH) return
    if (depth > ON_SHEET) {
      vec3.scale(way, vec3.sub(way, foot, point), 1 / depth)
      const behindWall = caster.castForSurface(point, way, 2 * depth) >= 0 ? caster.backFace : !hasGround(rays, point)
      if (!behindWall || Math.abs(way[1]) > LEVEL) return
    }
    // At a corner, or on the wall itself, the way to the nearest point need not lead inside. The way from the middle of a ring does.
    vec3.zero(way)
    for (let i = 0; i < RING; i++) {
      vec3.set(trial, Math.cos((2 * Math.PI * (i + 0.5)) / RING), 0, Math.sin((2 * Math.PI * (i + 0.5)) / RING))
      vec3.scaleAndAdd(best, foot, trial, STAND_OFF)
      if (!caster.nearest(best, local)
        || caster.castForSurface(best, vec3.normalize(local, vec3.sub(local, local, best)) as Point, 2 * STAND_OFF) < 0) continue
      if (!caster.backFace) vec3.add(way, way, trial)
    }
    rays.spent += RING * 4 * CAST_COST
    vec3.scaleAndAdd(point, foot, vec3.normalize(way, way), 2 * STAND_OFF)
  }

  /** A room's sides have no thickness to speak of, so a point on one, or just beyond it and in no other room, is in that room. */
  private enterRoom(): void {
    const { point } = this
    let chosen: Plane[] | null = null, least = SHALLOW
    for (let i = 0; i < this.nearCount; i++) {
      const { room } = this.near[i].whole
      if (!room) continue
      let side = room[0]
      for (const each of room) if (above(each, point) > above(side, point)) side = each
      const beyond = above(side, point)
      if (beyond < -STAND_OFF && this.near[i].whole.caster.nearest(point, best) && vec3.distance(point, best) < SHALLOW) return
      // Between two rooms, the upper wins, or else the one on the known side.
      const cost = beyond + ON_SHEET * (side.normal[1] - (above(side, known) < 0 ? 0.5 : 0))
      if (beyond < -STAND_OFF || cost >= least) continue
      least = cost
      chosen = room
    }
    if (!chosen) return
    vec3.copy(trial, point)
    for (const side of chosen) vec3.scaleAndAdd(trial, trial, side.normal, -Math.max(0, above(side, trial) + STAND_OFF))
    // In a doorway there is no side to have sunk into.
    if (this.rays.blocked(point, trial)) vec3.copy(point, trial)
  }

  private readonly addNear = (solid: Solid): boolean => {
    if (this.rays.heeds(solid)) this.near[this.nearCount++] = solid
    return false
  }

  private leaveBox(box: Solid): void {
    const { point } = this
    if (!holds(box, point)) {
      this.clearance = Math.min(this.clearance, box.distanceToBox(point))
      return
    }
    this.clearance = 0
    this.buriedIn = box
    for (let face = 0; face < 6; face++) {
      const axis = face >> 1, sign = face & 1 ? 1 : -1
      vec3.scale(way, box.axis(axis, way), sign)
      this.offer(box, box.half[axis] - sign * box.toLocal(point, local)[axis])
    }
  }

  private leaveShape(solid: Solid): void {
    const { point, rays } = this
    rays.spent += 3 * CAST_COST
    if (!solid.caster.nearest(point, foot)) return
    const depth = vec3.distance(point, foot)
    const inside = holds(solid, point)
    if (inside) this.buriedIn = solid
    this.clearance = Math.min(this.clearance, inside ? 0 : depth)
    if (depth > REACH && !inside) return
    if (depth < ON_SHEET) this.leaveSurface(solid)
    else {
      vec3.scale(way, vec3.sub(way, foot, point), 1 / depth)
      if (inside || (solid.kind === ShapeKind.HeightField && vec3.dot(way, solid.axis(1, foot)) > 0)) this.offer(solid, depth)
      else if (solid.shells) this.leaveAlong(solid)
    }
    // The nearest face may be a seam between two tiles, so the others are tried too.
    for (let face = 0, faces = inside || isInClosedPiece(solid, point) ? 6 : 0; face < faces; face++) {
      vec3.scale(way, solid.axis(face >> 1, way), face & 1 ? 1 : -1)
      this.leaveAlong(solid)
    }
  }

  /** Offers the shortest way to the face that lies along `way`. */
  private leaveAlong(solid: Solid): void {
    const { point, rays } = this, caster = rays.casterOf(solid)
    rays.spent += CAST_COST
    // From inside a round shape, a short ray of Rapier's finds no surface.
    const distance = caster.castForSurface(point, way, solid.shells ? REACH : 2 * vec3.length(solid.half))
    if (distance < 0) return
    const { normal, backFace } = caster, shell = solid.shellAt(vec3.scaleAndAdd(foot, point, way, distance) as Point)
    const cosine = vec3.dot(normal, way), depth = distance * Math.abs(cosine)
    vec3.scale(way, normal, cosine < 0 ? -1 : 1)
    if (depth >= this.leastCost) return
    // Where something stands on a floor of the same mesh, a ray from inside that floor may meet either of the two faces.
    const isUnderFoot = shell !== null && !backFace && way[1] > LEVEL && isInsideMesh(rays, solid, point)
    if (!shell || isUnderFoot || isSunkInMesh(rays, solid, shell, backFace, point, way, depth, known)) this.offer(solid, depth)
  }

  /** Steps off a surface that the point lies on: out of a solid, up from a floor, or else to the side of `known`. */
  private leaveSurface(solid: Solid): void {
    const { point } = this
    const caster = this.rays.casterOf(solid)
    // The nearest point gives no direction here, so short casts across the point find the surface's normal.
    for (let probe = 0; probe < 6; probe++) {
      vec3.set(way, 0, 0, 0)
      way[(1 + (probe >> 1)) % 3] = probe & 1 ? 1 : -1
      this.rays.spent += CAST_COST
      if (caster.castForSurface(vec3.scaleAndAdd(trial, point, way, -STAND_OFF) as Point, way, 2 * STAND_OFF) < 0) continue
      vec3.copy(way, caster.normal)
      let outward = Math.abs(way[1]) > LEVEL ? way[1] : vec3.dot(way, vec3.sub(trial, known, point))
      const shell = solid.shellAt(point)
      if (shell?.kind === ShellKind.Outward) {
        vec3.scale(way, way, caster.backFace ? -1 : 1)
        outward = isRoom(this.rays, solid, shell, point, way, known) ? -1 : 1
      }
      vec3.scaleAndAdd(trial, point, way, outward < 0 ? -STAND_OFF : STAND_OFF)
      vec3.scale(way, way, outward < 0 === holds(solid, trial) ? 1 : -1)
      return this.offer(solid, 0)
    }
  }
}
