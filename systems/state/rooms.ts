import { vec3 } from 'gl-matrix'
import { Blocks, roomSides } from '../../components/room.js'
import { Roster } from '../../components/roster.js'
import { messageOf } from '../../src/check.js'
import { boxPlanes, type Plane } from '../../src/geometry/convex.js'
import { roomWalls } from '../../src/geometry/room-walls.js'
import type { Solid } from '../../src/geometry/solid.js'
import { newPoint, type Point, type Quaternion } from '../../src/point.js'
import { Rota } from '../../src/rota.js'
import type { Audio } from './audio.js'

interface Built {
  /** Every number that the walls were built from, the position first. */
  from: number[]
  walls: Solid[]
  hull: Plane[] | null
}

const position = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]

/** @internal Keeps the walls of rooms among the obstacles. */
export class Rooms extends Roster {
  private readonly built = new Map<number, Built>()
  private readonly fresh = new Set<number>()
  private readonly rota = new Rota<number>({
    read: (row) => this.read(row),
    glance: (row) =>
      this.audio.poses.readPosition(this.names[row], position) && !vec3.exactEquals(position, this.built.get(row)!.from as Point),
    reads: 8,
    glances: 96,
  })

  constructor(private readonly audio: Audio, rows: number) {
    super(rows)
  }

  /** A room with no `hull` is a box. */
  begin(row: number, entity: number, hull: Plane[] | null): void {
    this.end(row)
    this.add(row, entity)
    this.built.set(row, { from: [], walls: [], hull })
    this.fresh.add(row)
  }

  end(row: number): void {
    for (const wall of this.built.get(row)?.walls ?? []) this.audio.physics.obstacles.remove(wall)
    this.built.delete(row)
    this.fresh.delete(row)
    this.rota.forget(row)
    this.remove(row)
  }

  update(everything: boolean): void {
    if (this.count === 0) return
    for (const row of this.fresh) this.read(row)
    this.fresh.clear()
    this.rota.update(this.rows, this.count, everything)
  }

  private read(row: number): boolean {
    const { physics, poses, queue, components: { Room } } = this.audio
    const entity = this.names[row], built = this.built.get(row)!
    if (!poses.readPosition(entity, position) || !poses.readRotation(entity, rotation)) return false
    const blocks = Room.blocks[row] === Blocks.withoutPhysics ? +!physics.hasWorld : Room.blocks[row]
    const size = { width: Room.width[row], height: Room.height[row], depth: Room.depth[row] }
    const materials = [Room.floor[row], Room.walls[row], Room.ceiling[row]]
    const from = [...position, ...rotation, size.width, size.height, size.depth, ...materials, blocks]
    if (from.every((value, i) => Object.is(value, built.from[i]))) return false
    built.from = from
    for (const wall of built.walls.splice(0)) physics.obstacles.remove(wall)
    try {
      if (!built.hull) roomSides(`entity ${entity}: Room`, size)
      const sides = built.hull ?? boxPlanes([0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 1], [size.width / 2, size.height / 2, size.depth / 2])
      const [floor, walls, ceiling] = materials.map((id) => physics.materialOfId(`entity ${entity}: Room material`, id))
      if (blocks) built.walls = roomWalls(sides, [...position], rotation, floor, walls, ceiling)
    } catch (error) {
      queue.faultOnce(`${messageOf(error)}; the room is left out`, entity)
    }
    for (const wall of built.walls) physics.obstacles.add(wall)
    return true
  }
}
