import { vec3 } from 'gl-matrix'
import { boundsAround, emptyBounds, newPoint, type Point } from '../point.js'
import { type Shell, ShellKind } from './mesh-shells.js'
import { RAPIER_CAST_COST, type Rays } from './rays.js'
import { ShapeKind } from './shape-type.js'
import type { Solid } from './solid.js'

/** A point up to this deep in a solid belongs on the near side. Deeper, it is buried. */
const MOST_SUNK = 0.25

/** A freed point stands this far off the surface. */
const STAND_OFF = 0.02

/** Closer than this to a sheet, a point is on it, and rounding would pick its side. */
const ON_SHEET = 0.004

/** A closed mesh that is hollow for longer than this behind a face may be a room, so only a shallow point is moved out. */
const THICKEST_MESH_WALL = 1.5
const MOST_SUNK_IN_HOLLOW = 0.08

const DEEPEST_GROUND = 20

/** A surface whose normal rises more than this is a floor. */
const LEVEL = 0.7

/** A solid no bigger than this round a point is the speaker's own body or casing. */
const BODY_WIDTH = 0.9
const BODY_HEIGHT = 2.4

const local = newPoint(), way = newPoint(), trial = newPoint(), best = newPoint(), front = newPoint()
const reach = emptyBounds()

function isBody({ kind, bounds, isPiece }: Solid): boolean {
  if (isPiece) return false
  const slack = kind === ShapeKind.Capsule || kind === ShapeKind.Ball ? 2.3 : 1
  return Math.max(bounds[3] - bounds[0], bounds[5] - bounds[2]) <= slack * BODY_WIDTH && bounds[4] - bounds[1] <= BODY_HEIGHT
}

function holds(solid: Solid, point: Point): boolean {
  const { centre, half } = solid
  solid.toLocal(point, local)
  for (let axis = 0; axis < 3; axis++) if (Math.abs(local[axis] - centre[axis]) > half[axis]) return false
  return solid.isBox || (!solid.shells && solid.caster.contains(point))
}

/** Where a voice or a listener stands for sound: its own place, or just outside the wall that it has sunk into. */
export class Stand {
  readonly point = newPoint()
  /** The small solid that it is inside of, which must not block it. */
  body: Solid | null = null
  /** No surface is nearer than this. */
  clearance = NaN
  private readonly near: Solid[] = []
  private nearCount = 0
  private rays!: Rays

  /** `radius` is the most clearance that is of interest. A point on an upright sheet goes to the side of `towards`. */
  find(rays: Rays, position: Point, radius: number, towards: Point): void {
    this.rays = rays
    this.body = null
    this.clearance = radius
    this.nearCount = 0
    vec3.copy(this.point, position)
    rays.spent++
    rays.obstacles.solids.within(boundsAround(position, Math.max(radius, MOST_SUNK + STAND_OFF), reach), this.addNear)
    for (let i = 0; i < this.nearCount; i++) {
      const solid = this.near[i]
      if (solid.isBox) this.leaveBox(solid)
      else this.leaveShape(solid, towards)
    }
  }

  private readonly addNear = (solid: Solid): boolean => {
    if (this.rays.heeds(solid)) this.near[this.nearCount++] = solid
    return false
  }

  /** Leaves by the nearest face that has air beyond it: the nearest of all may be against the floor or the next block. */
  private leaveBox(box: Solid): void {
    const { point } = this
    if (!holds(box, point)) {
      box.toLocal(point, local)
      for (let axis = 0; axis < 3; axis++) local[axis] = Math.max(0, Math.abs(local[axis]) - box.half[axis])
      this.clearance = Math.min(this.clearance, vec3.length(local))
      return
    }
    this.clearance = 0
    // A way out into another solid is the last resort: that one may have a way out of its own.
    let least = Infinity
    for (let face = 0; face < 6; face++) {
      const axis = face >> 1, sign = face & 1 ? 1 : -1
      const depth = box.half[axis] - sign * box.toLocal(point, local)[axis]
      if (depth > MOST_SUNK) continue
      vec3.scaleAndAdd(trial, point, box.axis(axis, way), sign * (depth + STAND_OFF))
      // Of two ways that are equally short, as from the middle of a thin floor, take the upper.
      const cost = depth + (this.isInAnother(trial, box) ? MOST_SUNK : 0) - 1e-4 * sign * way[1]
      if (cost >= least) continue
      least = cost
      vec3.copy(best, trial)
    }
    if (isBody(box) && least > MOST_SUNK_IN_HOLLOW) this.body = box
    else if (least < Infinity) vec3.copy(point, best)
  }

  private isInAnother(point: Point, except: Solid): boolean {
    for (let i = 0; i < this.nearCount; i++) if (this.near[i] !== except && holds(this.near[i], point)) return true
    return false
  }

  private leaveShape(solid: Solid, towards: Point): void {
    const { point, rays } = this
    const { caster } = solid
    rays.spent += 3 * RAPIER_CAST_COST
    if (!caster.nearest(point, best)) return
    const depth = vec3.distance(point, best)
    const inside = holds(solid, point)
    this.clearance = Math.min(this.clearance, inside ? 0 : depth)
    if (inside && isBody(solid)) this.body = solid
    else if (depth < ON_SHEET) this.leaveSurface(solid, towards)
    else if (depth <= MOST_SUNK) {
      vec3.scale(way, vec3.sub(way, best, point), 1 / depth)
      const underGround = solid.kind === ShapeKind.HeightField && vec3.dot(way, solid.axis(1, front)) > 0
      if (!inside && !underGround && !(solid.shells && this.isInMesh(solid, depth))) return
      vec3.scaleAndAdd(point, best, way, STAND_OFF)
      this.clearance = 0
    }
  }

  /** `way` leads from the point to the nearest surface, which is `depth` away. */
  private isInMesh(mesh: Solid, depth: number): boolean {
    const { caster } = mesh
    this.rays.spent += 2 * RAPIER_CAST_COST
    if (caster.castForSurface(this.point, way, depth + STAND_OFF) < 0) return false
    const shell = mesh.shellAt(best)!
    const { kind } = shell
    const behind = caster.backFace
    if (kind === ShellKind.Open) return behind && depth < MOST_SUNK_IN_HOLLOW && this.isBehindScenery(mesh)
    if (kind === ShellKind.Outward && (!behind || depth < MOST_SUNK_IN_HOLLOW)) return behind
    return this.backedBy(mesh) === shell
  }

  /** The piece of a mesh that lies close behind the point, away from its nearest surface. */
  private backedBy(mesh: Solid): Shell | null {
    const back = mesh.caster.castForSurface(this.point, vec3.negate(trial, way) as Point, THICKEST_MESH_WALL)
    return back < 0 ? null : mesh.shellAt(vec3.scaleAndAdd(trial, this.point, way, -back) as Point)
  }

  /**
   * A sheet may part two rooms, and then both its sides are air. Its back is no place to be if it is a floor; if another
   * back faces it, as inside a box with no bottom; or if there is ground only in front, as outside a level's shell.
   */
  private isBehindScenery(mesh: Solid): boolean {
    if (way[1] > LEVEL) return true
    if (this.backedBy(mesh) && mesh.caster.backFace) return true
    const hasGround = (above: Point): boolean => this.rays.blocked(above, vec3.set(local, above[0], above[1] - DEEPEST_GROUND, above[2]) as Point)
    return !hasGround(this.point) && hasGround(vec3.scaleAndAdd(trial, best, way, MOST_SUNK) as Point)
  }

  /** Steps off a surface that the point lies on: out of a solid, up from a floor, or else to the side of `towards`. */
  private leaveSurface(solid: Solid, towards: Point): void {
    const { point } = this
    const { caster } = solid
    // The nearest point gives no direction here, so short casts across the point find the surface's normal.
    for (let probe = 0; probe < 6; probe++) {
      vec3.set(way, 0, 0, 0)
      way[(1 + (probe >> 1)) % 3] = probe & 1 ? 1 : -1
      this.rays.spent += RAPIER_CAST_COST
      if (caster.castForSurface(vec3.scaleAndAdd(trial, point, way, -STAND_OFF) as Point, way, 2 * STAND_OFF) < 0) continue
      vec3.copy(way, caster.normal)
      let outward = Math.abs(way[1]) > LEVEL ? way[1] : vec3.dot(way, vec3.sub(trial, towards, point))
      if (solid.shellAt(point)?.kind === ShellKind.Outward) outward = caster.backFace ? -1 : 1
      vec3.scaleAndAdd(trial, point, way, outward < 0 ? -STAND_OFF : STAND_OFF)
      if (holds(solid, trial)) vec3.lerp(trial, trial, point, 2)
      vec3.copy(point, trial)
      return
    }
  }
}
