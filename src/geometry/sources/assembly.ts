import { quat, vec3 } from 'gl-matrix'
import type { Material } from '../../acoustics/materials.js'
import { newPoint, type Point, type Quaternion } from '../../core/point.js'
import type { AcousticScene } from '../acoustic-scene.js'
import { ShapeKind } from '../shapes/shape.js'
import { type Caster, Solid } from '../solid.js'
import type { ShapeBody } from './source.js'

/** A solid, and where it sits on its entity. */
interface Mounted {
  solid: Solid
  offset: Point
  turn: Quaternion
}

const place = newPoint()
const turned: Quaternion = [NaN, NaN, NaN, NaN]

/** A box about the origin that holds these solids, and stands for them. */
function boxRound(parts: Solid[]): Solid {
  const box = new Solid(null as unknown as Caster, parts[0].material)
  const [x, y, z] = [0, 1, 2].map((axis) => parts.reduce((reach, { bounds }) => Math.max(reach, -bounds[axis], bounds[axis + 3]), 0))
  box.setShape({ type: ShapeKind.Cuboid, halfExtents: { x, y, z } })
  box.parts = parts
  return box
}

/** Solids that Earshot casts on by itself and that one entity carries: the parts of a model, of a 2D shape or of a room. */
export class Assembly implements ShapeBody {
  readonly source = this
  readonly solid: Solid | undefined
  private readonly parts: Mounted[]
  private readonly position = newPoint()
  private readonly rotation: Quaternion = [NaN, NaN, NaN, NaN]
  private material: Material | null = null
  private moves = false

  /** The solids stand as they would if the entity were at the origin, unturned. Those in `named` keep the material that they have. */
  constructor(
    solids: Solid[], private readonly scene: AcousticScene, private readonly named = new Set<Solid>(),
    private readonly onDispose?: () => void,
  ) {
    this.parts = solids.map((solid) => {
      solid.source = this
      return { solid, offset: [...solid.position], turn: [...solid.rotation] }
    })
    this.solid = solids.length > 1 ? boxRound(solids) : solids[0]
  }

  update(position: Point, rotation: Quaternion, material: Material | null): void {
    const still = vec3.exactEquals(position, this.position) && quat.exactEquals(rotation, this.rotation)
    if (still && material === this.material) return
    // With no rigid body, nothing else tells a door's leaf from a stub of wall beside it.
    this.moves ||= !still && !Number.isNaN(this.position[0])
    vec3.copy(this.position, position)
    quat.copy(this.rotation, rotation)
    this.material = material
    if (!material) return this.leaveScene()
    if (this.solid?.parts) this.solid.moveTo(position, rotation)
    for (const { solid, offset, turn } of this.parts) {
      if (!this.named.has(solid)) solid.material = material
      solid.moves = this.moves
      vec3.add(place, position, vec3.transformQuat(place, offset, rotation))
      this.scene.move(solid, place, quat.multiply(turned, rotation, turn) as Quaternion)
    }
  }

  dispose(): void {
    this.leaveScene()
    this.onDispose?.()
  }

  private leaveScene(): void {
    for (const { solid } of this.parts) this.scene.remove(solid)
  }
}
