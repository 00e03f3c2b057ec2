import { quat, vec3 } from 'gl-matrix'
import { type Axes, axesOf, type AxesOptions, FARTHEST } from '../../src/core/axes.js'
import { messageOf, refuse } from '../../src/core/check.js'
import { newPoint, type Point, pointAt, type PointLike, type Quaternion } from '../../src/core/point.js'
import type { EventQueue } from '../events.js'

/** A 2D game's own arrays, indexed by entity. */
export interface PlaneStore {
  /** The x of each entity. */
  x: ArrayLike<number>
  /** The y of each entity. */
  y: ArrayLike<number>
}
/** The game's own arrays, indexed by entity. */
export interface PositionStore extends PlaneStore {
  /** The z of each entity. */
  z: ArrayLike<number>
}
/** The game's own arrays of quaternions, indexed by entity. */
export interface RotationStore extends PositionStore {
  /** The w of each entity. */
  w: ArrayLike<number>
}

/**
 * Writes an entity's place in the world into `out`. A 2D game writes only x and y. A reader that throws gives one fault, and the last good
 * value holds.
 */
export type PositionReader = (eid: number, out: Point) => void

/** Writes an entity's rotation into `out`, as a quaternion. `out` holds no rotation to begin with. */
export type RotationReader = (eid: number, out: Quaternion) => void

/** @inline */
type VectorSource = PositionStore | PlaneStore | PositionReader

export interface PoseOptions extends AxesOptions {
  /** Where entities are: the game's own `{ x, y, z }` arrays, or a reader. A 2D game needs only `{ x, y }`. The limit is 10⁹ m. */
  position: VectorSource
  /** How entities are turned: the game's own `{ x, y, z, w }` arrays, or a reader. With none, or all zeros, they are unturned. */
  rotation?: RotationStore | RotationReader
  /**
   * In place of `rotation`: an array or a reader of radians about the upright axis. The angle runs from +x towards +y, as `Math.atan2(y,
   * x)` does. With y up it runs from +x towards −z.
   */
  angle?: ArrayLike<number> | ((eid: number) => number)
  /**
   * For Doppler shift: the game's own `{ x, y, z }` arrays, in its units a second, or a reader.
   *
   * By default velocities are derived from positions. Smooth motion is followed within three frames, and motion that comes in steps, as
   * from a network, is smoothed over about a quarter of a second. A lone jump of over 1.5 m is ignored; call {@link teleport} to be sure.
   */
  velocity?: VectorSource
}

const point = newPoint(), arm = newPoint()
const turn: Quaternion = [NaN, NaN, NaN, NaN], carried: Quaternion = [NaN, NaN, NaN, NaN]

const isStore = (source: unknown, fields: string): boolean =>
  [...fields].every((field) => typeof (source as Record<string, unknown>)?.[field] === 'object')

const isList = (source: unknown): boolean => Array.isArray(source) || ArrayBuffer.isView(source)

function checkSource(name: string, source: unknown, fields: string): void {
  if (typeof source === 'function' || isStore(source, fields)) return
  const hint = fields === 'xyz' && isStore(source, 'xy') ? ". A 2D game says axes: '2d-y-down' or '2d-y-up'"
    : fields === 'xyzw' && isList(source) ? '. An array of angles goes in the option angle' : ''
  const shown = isList(source) ? 'an array' : source
  refuse(`createAudio: ${name}`, shown, `must be the game's { ${[...fields].join(', ')} } arrays, or a reader${hint}`)
}

function checkSources({ position, rotation, angle, velocity }: PoseOptions, flat: boolean): void {
  checkSource('position', position, flat ? 'xy' : 'xyz')
  if (velocity !== undefined) checkSource('velocity', velocity, flat ? 'xy' : 'xyz')
  if (rotation !== undefined) checkSource('rotation', rotation, 'xyzw')
  if (angle === undefined) return
  if (rotation !== undefined) throw new Error('createAudio: give either rotation or angle')
  if (typeof angle !== 'function' && !isList(angle))
    refuse('createAudio: angle', angle, "must be the game's array of radians, such as Transform.angle, or a reader")
}

/** @internal Reads the game's transforms, as metres with y up. A bad value leaves the last good one in place, and is reported once. */
export class Poses {
  /** The bits of an entity id that are not its version. */
  idMask = -1
  /** The game's position arrays in Earshot's order, still in its units. Null if it gave a reader. */
  readonly stores: PositionStore | null = null
  readonly axes: Axes
  /** What `readRotation` gives for an entity that is not turned. */
  readonly facing: Quaternion
  private readonly forward: Point
  private readonly position: PoseOptions['position']
  private readonly rotation: PoseOptions['rotation']
  private readonly velocity: PoseOptions['velocity']
  private readonly readAngle: RotationReader | undefined
  private readonly reported = new Set<number>()

  /** `rows` is one more than the highest entity id. */
  constructor(options: PoseOptions, private readonly queue: EventQueue, rows: number) {
    const { position, rotation, angle, velocity } = options
    const axes = (this.axes = axesOf(options))
    checkSources(options, axes.flat)
    this.facing = axes.facing(options.forward)
    this.forward = vec3.transformQuat(newPoint(), pointAt(0, 0, -1), this.facing) as Point
    this.position = position
    this.rotation = rotation
    this.velocity = velocity
    this.readAngle = angle && ((eid, out) => {
      const half = ((typeof angle === 'function' ? angle(eid) : angle[eid & this.idMask]) ?? 0) / 2
      out[axes.order[1]] = Math.sin(half)
      out[3] = Math.cos(half)
    })
    if (typeof position === 'function') return
    const [x, y, z] = axes.arrange(position.x, position.y, axes.flat ? new Float32Array(rows) : (position as PositionStore).z)
    this.stores = axes.plain ? (position as PositionStore) : { x, y, z }
  }

  /** A point that a call was given, checked, in the game's axes and units. */
  checkPoint(what: string, value: PointLike): Point {
    return this.axes.checkPoint(what, value)
  }

  readPosition(eid: number, out: Point): boolean {
    return this.readVector(this.position, 'position', eid, out)
  }

  /** Where a point that an entity carries is. `offset` is in the entity's own axes, as the game has them, and in the game's units. */
  readMounted(eid: number, offset: Readonly<Point>, out: Point): boolean {
    const reach = vec3.squaredLength(offset)
    if (!(reach > 0 && reach < FARTHEST * FARTHEST)) return this.readPosition(eid, out)
    vec3.copy(arm, offset)
    if (!this.axes.plain) this.axes.fromGame(arm)
    if (this.axes.flat) arm[1] = 0
    if (!this.readTurn(eid, carried) || !this.readPosition(eid, out)) return false
    vec3.add(out, out, vec3.transformQuat(arm, arm, carried))
    return true
  }

  /** Metres a second. False if the game gives none for this entity. */
  readVelocity(eid: number, out: Point): boolean {
    const { velocity } = this
    if (!velocity || (typeof velocity !== 'function' && velocity.x[eid & this.idMask] === undefined)) return false
    return this.readVector(velocity, 'velocity', eid, out)
  }

  /** For a listener or a voice: −z of the result is the way that it faces, and y is its top. */
  readRotation(eid: number, out: Quaternion): boolean {
    if (!this.readTurn(eid, out)) return false
    quat.multiply(out, out, this.facing)
    return true
  }

  /** Writes the unit vector along which an entity faces. */
  readForward(eid: number, out: Point): boolean {
    if (!this.readTurn(eid, carried)) return false
    vec3.transformQuat(out, this.forward, carried)
    return true
  }

  /** For what an entity carries: how far it is turned from the world's axes. */
  readTurn(eid: number, out: Quaternion): boolean {
    const rotation = this.readAngle ?? this.rotation
    const row = eid & this.idMask
    quat.identity(turn)
    if (typeof rotation === 'function') {
      if (!this.callReader(rotation, eid, turn)) return false
    } else if (rotation) quat.set(turn, rotation.x[row] ?? 0, rotation.y[row] ?? 0, rotation.z[row] ?? 0, rotation.w[row] ?? 0)
    if (this.axes.flat) turn[0] = turn[1] = 0
    const size = quat.squaredLength(turn)
    if (!Number.isFinite(size)) return this.report(eid, this.readAngle ? 'angle is not finite' : `rotation is [${turn.join(', ')}]`)
    if (size > 0) quat.scale(out, this.axes.plain ? turn : this.axes.turnFromGame(turn), size === 1 ? 1 : 1 / Math.sqrt(size))
    else quat.identity(out)
    return true
  }

  private readVector(source: VectorSource, name: string, eid: number, out: Point): boolean {
    const row = eid & this.idMask, { axes } = this
    if (typeof source === 'function') {
      point[0] = point[1] = point[2] = NaN
      if (!this.callReader(source, eid, point)) return false
      if (axes.flat) point[2] = 0
    } else {
      point[0] = +source.x[row]
      point[1] = +source.y[row]
      point[2] = axes.flat ? 0 : +(source as PositionStore).z[row]
    }
    if (!((Math.abs(point[0]) + Math.abs(point[1]) + Math.abs(point[2])) * axes.metresPerUnit < FARTHEST))
      return this.report(eid, `${name} is [${point.slice(0, axes.flat ? 2 : 3).join(', ')}]`)
    if (!axes.plain) axes.fromGame(point)
    for (let axis = 0; axis < 3; axis++) out[axis] = point[axis]
    return true
  }

  /** The id may now go to another entity, whose faults are its own. */
  forget(eid: number): void {
    this.reported.delete(eid)
  }

  private callReader<Out>(reader: (eid: number, out: Out) => void, eid: number, out: Out): boolean {
    try {
      reader(eid, out)
      return true
    } catch (error) {
      return this.report(eid, `transform could not be read (${messageOf(error)})`)
    }
  }

  private report(eid: number, problem: string): false {
    if (!this.reported.has(eid)) this.queue.fault(`entity ${eid}: its ${problem}; the last good value holds`, eid)
    this.reported.add(eid)
    return false
  }
}
