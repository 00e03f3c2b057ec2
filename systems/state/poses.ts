import { quat } from 'gl-matrix'
import { refuse } from '../../src/check.js'
import { newPoint, type Point, type Quaternion } from '../../src/point.js'
import type { EventQueue } from './events.js'

export interface PositionStore { x: ArrayLike<number>, y: ArrayLike<number>, z: ArrayLike<number> }
export interface RotationStore extends PositionStore { w: ArrayLike<number> }

/** Writes an entity's place in the world into `out`. */
export type PositionReader = (eid: number, out: Point) => void

/** Writes an entity's rotation into `out`, which holds no rotation to begin with. */
export type RotationReader = (eid: number, out: Quaternion) => void

/** Past this, a position is a bug and not a place. It also keeps squared distances finite as 32-bit floats. */
export const FARTHEST = 1e9

const point = newPoint()
const turn: Quaternion = [NaN, NaN, NaN, NaN]

function checkSource(what: string, source: unknown, axes: string[]): void {
  const isStore = (): boolean => axes.every((axis) => typeof (source as Record<string, unknown>)?.[axis] === 'object')
  if (typeof source !== 'function' && !isStore()) refuse(what, source, `must be the game's { ${axes.join(', ')} } arrays, or a reader`)
}

/** @internal Reads the game's transforms. A bad value leaves the last good one in place, and is reported once. */
export class Poses {
  /** The bits of an entity id that are not its version. */
  idMask = -1
  readonly stores: PositionStore | null
  private readonly reported = new Set<number>()

  constructor(
    private readonly position: PositionStore | PositionReader,
    private readonly rotation: RotationStore | RotationReader | undefined,
    private readonly queue: EventQueue,
  ) {
    checkSource('createAudio: position', position, ['x', 'y', 'z'])
    if (rotation !== undefined) checkSource('createAudio: rotation', rotation, ['x', 'y', 'z', 'w'])
    this.stores = typeof position === 'function' ? null : position
  }

  readPosition(eid: number, out: Point): boolean {
    const { position } = this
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
      return this.report(eid, `position is [${point.join(', ')}]`)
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
