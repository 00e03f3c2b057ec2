// A thick door is the size of a character made as a box, and a trapdoor that of a pallet. Only a door shuts an opening, so rays look for
// a frame round such a body.
import { quat, vec3 } from 'gl-matrix'
import type { Axes } from '../../../core/axes.js'
import { RoundRobin } from '../../../core/collections/change-poller.js'
import { newPoint, type Point, type Quaternion } from '../../../core/point.js'
import type { AcousticScene } from '../../acoustic-scene.js'
import { Rays } from '../../rays.js'
import { MAX } from '../../shapes/shape-bounds.js'
import type { Solid } from '../../solid.js'
import type { RapierCollider } from './rapier-types.js'
import { DOOR_PLAY, PERSON } from './tuning.js'

/** A body that may be a door, as a box in the game's units. It lies along the axes of one of its colliders, after `turn`. */
export interface DoorLeaf {
  collider: RapierCollider
  bounds: Float64Array
  turn: Quaternion
}

/** The colliders of one rigid body. */
export interface LeafBody {
  members: Set<{ solid: Solid | null }>
}

interface TrackedLeaf extends DoorLeaf {
  /** Where its middle was when it last shut an opening, or NaN. */
  shutAt: Point
  /** The scene's version when rays last looked at it, and its `pose` then. */
  version: number
  pose: Point[]
}

/** How many bodies a frame looks at, besides the new ones. */
const LOOKS = 12

const middle = newPoint(), edge = newPoint(), from = newPoint(), to = newPoint(), reaches = [newPoint(), newPoint(), newPoint()]
const pose = [middle, ...reaches]
const rotation: Quaternion = [NaN, NaN, NaN, NaN]
const anyVector = { x: NaN, y: NaN, z: NaN }, anyRotation = { x: NaN, y: NaN, z: NaN, w: NaN }

export class DoorLeaves<Body extends LeafBody> {
  private readonly leaves = new Map<Body, TrackedLeaf>()
  private readonly bodies = new Set<Body>()
  private readonly inTurn = new RoundRobin(this.bodies)
  private readonly fresh: Body[] = []
  private readonly rays: Rays
  /** The scene's version at its last commit. */
  private version = -1

  /** `report` is told whether a body is a door, each time that it is looked at. */
  constructor(
    private readonly scene: AcousticScene,
    private readonly axes: Axes,
    private readonly exists: (collider: RapierCollider) => boolean,
    private readonly report: (body: Body, isDoor: boolean) => void,
  ) {
    this.rays = new Rays(scene)
  }

  set(body: Body, leaf: DoorLeaf): void {
    this.leaves.set(body, { ...leaf, shutAt: this.leaves.get(body)?.shutAt ?? newPoint(), version: -1, pose: pose.map(newPoint) })
    this.bodies.add(body)
    this.fresh.push(body)
  }

  delete(body: Body): void {
    this.leaves.delete(body)
    this.bodies.delete(body)
  }

  /** Call it after the scene's commit, so that a door and its wall may come in the same frame. */
  update(everything: boolean): void {
    this.version = this.scene.version
    while (this.fresh.length > 0) this.look(this.fresh.pop()!)
    this.inTurn.visit(everything ? Infinity : LOOKS, this.look)
  }

  /** A door that has swung or slid open is still a door, for as long as it is near its opening. */
  private readonly look = (body: Body): void => {
    const leaf = this.leaves.get(body)
    if (!leaf || !this.exists(leaf.collider)) return this.delete(body)
    this.place(leaf)
    if (leaf.version === this.version && pose.every((point, i) => vec3.exactEquals(point, leaf.pose[i]))) return
    leaf.version = this.version
    pose.forEach((point, i) => vec3.copy(leaf.pose[i], point))
    this.rays.heedAll()
    for (const { solid } of body.members) this.rays.ignore(solid)
    if (this.shutsOpening()) vec3.copy(leaf.shutAt, middle)
    else if (vec3.distance(leaf.shutAt, middle) > PERSON.width) leaf.shutAt.fill(NaN)
    this.report(body, !Number.isNaN(leaf.shutAt[0]))
  }

  /** Writes the box's `middle`, and its `reaches` from there to just past each face. */
  private place({ collider, bounds, turn }: DoorLeaf): void {
    const { axes } = this, at = collider.translation(anyVector), { x, y, z, w } = collider.rotation(anyRotation)
    quat.multiply(rotation, quat.set(rotation, x, y, z, w), turn)
    for (let axis = 0; axis < 3; axis++) {
      middle[axis] = (bounds[axis] + bounds[MAX + axis]) / 2
      vec3.zero(reaches[axis])[axis] = (bounds[MAX + axis] - bounds[axis]) / 2 + DOOR_PLAY / axes.metresPerUnit
      axes.fromGame(vec3.transformQuat(reaches[axis], reaches[axis], rotation) as Point)
    }
    vec3.transformQuat(middle, middle, rotation)
    axes.fromGame(vec3.add(middle, middle, vec3.set(edge, at.x, at.y, at.z)) as Point)
    if (axes.flat) middle[1] = 0
  }

  /**
   * Whether a way leads through its middle, along any of its axes, and two opposite edges round that way are against solids. No way leads
   * through a character who leans on a wall. In a 2D game everything reaches from the floor to the ceiling, so those are no frame.
   */
  private shutsOpening(): boolean {
    const count = this.axes.flat ? 2 : 3
    for (let through = 0; through < count; through++) {
      const way = reaches[through]
      if (this.isCrossed(middle, way)) continue
      for (let side = 0; side < count; side++) {
        if (side !== through && this.isAgainst(reaches[side], 1, way) && this.isAgainst(reaches[side], -1, way)) return true
      }
    }
    return false
  }

  /** A sliding door's edge is in front of its wall, and not in it. */
  private isAgainst(reach: Point, sign: number, way: Point): boolean {
    return this.rays.blocked(middle, vec3.scaleAndAdd(edge, middle, reach, sign) as Point) || this.isCrossed(edge, way)
  }

  private isCrossed(point: Point, way: Point): boolean {
    return this.rays.blocked(vec3.sub(from, point, way) as Point, vec3.add(to, point, way) as Point)
  }
}
