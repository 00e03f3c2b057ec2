import { quat, vec3 } from 'gl-matrix'
import { Axes } from '../../src/axes.js'
import { checkTriple, refuse } from '../../src/check.js'
import { newPoint, type Point, type Quaternion } from '../../src/point.js'
import type { EventQueue } from './events.js'

export interface PositionStore { x: ArrayLike<number>, y: ArrayLike<number>, z: ArrayLike<number> }
export interface RotationStore extends PositionStore { w: ArrayLike<number> }

/** Writes an entity's place in the world into `out`. */
export type PositionReader = (eid: number, out: Point) => void

/** Writes an entity's rotation into `out`, which holds no rotation to begin with. */
export type RotationReader = (eid: number, out: Quaternion) => void

export interface PoseOptions {
  /** The game's own `{ x, y, z }` arrays, or a reader. */
  position: PositionStore | PositionReader
  /** The game's own `{ x, y, z, w }` arrays, or a reader. Absent or all zero means no rotation. */
  rotation?: RotationStore | RotationReader
  /** The game's own `{ x, y, z }` arrays, in units a second, or a reader. Absent, velocities are derived from positions. */
  velocity?: PositionStore | PositionReader
}

/** Past this, a position is a bug and not a place. It also keeps squared distances finite as 32-bit floats. */
export const FARTHEST = 1e9

const point = newPoint(), arm = newPoint()
const turn: Quaternion = [NaN, NaN, NaN, NaN], carried: Quaternion = [NaN, NaN, NaN, NaN]

function checkSource(what: string, source: unknown, axes: string[]): void {
  const isStore = (): boolean => axes.every((axis) => typeof (source as Record<string, unknown>)?.[axis] === 'object')
  if (typeof source !== 'function' && !isStore()) refuse(what, source, `must be the game's { ${axes.join(', ')} } arrays, or a reader`)
}

/** @internal Reads the game's transforms. A bad value leaves the last good one in place, and is reported once. */
export class Poses {
  /** The bits of an entity id that are not its version. */
  idMask = -1
  /** The game's position arrays in Earshot's order, still in its units. Null if it gave a reader. */
  readonly stores: PositionStore | null
  readonly axes = new Axes()
  private readonly position: PoseOptions['position']
  private readonly rotation: PoseOptions['rotation']
  private readonly velocity: PoseOptions['velocity']
  private readonly reported = new Set<number>()

  constructor({ position, rotation, velocity }: PoseOptions, private readonly queue: EventQueue) {
    this.position = position
    this.rotation = rotation
    this.velocity = velocity
    if (velocity !== undefined) checkSource('createAudio: velocity', velocity, ['x', 'y', 'z'])
    checkSource('createAudio: position', position, ['x', 'y', 'z'])
    if (rotation !== undefined) checkSource('createAudio: rotation', rotation, ['x', 'y', 'z', 'w'])
    this.stores = typeof position === 'function' ? null : position
  }

  /** A point that a call was given, checked, in the game's axes and units. */
  checkPoint(what: string, value: ArrayLike<number>): Point {
    return checkTriple(what, value, -FARTHEST, FARTHEST)
  }

  readPosition(eid: number, out: Point): boolean {
    return this.readVector(this.position, 'position', eid, out)
  }

  /** Where a point that an entity carries is. `offset` is in the entity's own axes, as the game has them, and in the game's units. */
  readMounted(eid: number, offset: Readonly<Point>, out: Point): boolean {
    const reach = vec3.squaredLength(offset)
    if (!(reach > 0 && reach < FARTHEST)) return this.readPosition(eid, out)
    this.axes.fromGame(vec3.copy(arm, offset) as Point)
    if (!this.readRotation(eid, carried) || !this.readPosition(eid, out)) return false
    vec3.add(out, out, vec3.transformQuat(arm, arm, carried))
    return true
  }

  /** Metres a second. False if the game gives none for this entity. */
  readVelocity(eid: number, out: Point): boolean {
    const { velocity } = this
    if (!velocity || (typeof velocity !== 'function' && velocity.x[eid & this.idMask] === undefined)) return false
    return this.readVector(velocity, 'velocity', eid, out)
  }

  private readVector(position: PositionStore | PositionReader, name: string, eid: number, out: Point): boolean {
    const row = eid & this.idMask
    if (typeof position === 'function') {
      point[0] = point[1] = point[2] = NaN
      if (!this.callReader(position, eid, point)) return false
    } else {
      point[0] = +position.x[row]
      point[1] = +position.y[row]
      point[2] = +position.z[row]
    }
    if (!(Math.abs(point[0]) + Math.abs(point[1]) + Math.abs(point[2]) < FARTHEST))
      return this.report(eid, `${name} is [${point.join(', ')}]`)
    for (let axis = 0; axis < 3; axis++) out[axis] = point[axis]
    return true
  }

  readRotation(eid: number, out: Quaternion): boolean {
    const { rotation } = this
    const row = eid & this.idMask
    quat.identity(turn)
    if (typeof rotation === 'function') {
      if (!this.callReader(rotation, eid, turn)) return false
    } else if (rotation) quat.set(turn, rotation.x[row] ?? 0, rotation.y[row] ?? 0, rotation.z[row] ?? 0, rotation.w[row] ?? 0)
    const size = quat.squaredLength(turn)
    if (!Number.isFinite(size)) return this.report(eid, `rotation is [${turn.join(', ')}]`)
    if (size > 0) quat.normalize(out, turn)
    else quat.identity(out)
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
      return this.report(eid, `transform could not be read (${String(error)})`)
    }
  }

  private report(eid: number, problem: string): false {
    if (!this.reported.has(eid)) this.queue.fault(`entity ${eid}: its ${problem}; the last good value holds`, eid)
    this.reported.add(eid)
    return false
  }
}
