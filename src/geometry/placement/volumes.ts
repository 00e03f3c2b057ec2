// A level often has a solid collider round all of it: a trigger, a kill volume or water, which only a collision group keeps the player
// from touching. Nothing in a physics world marks one. But a listener cannot be deep in a real solid and have a level round it, so a
// solid that a listener is found in like that is left out of the scene for as long as one is there.
import { boundsAround, emptyBounds, newPoint, type Point } from '../../core/point.js'
import type { Rays } from '../rays.js'
import { type Shape, ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'
import { hasGround, holds } from './containment.js'
import { BOTTOM, Interior } from './interior.js'
import { type MeshVolume, MeshVolumes } from './mesh-volumes.js'
import { MOST_SUNK_IN_GROUND, NARROWEST_VOLUME, TALLEST_LISTENER } from './tuning.js'

/** These may hold a point and still have rooms or open air elsewhere, or they have no end. */
const NEVER_VOLUMES: number[] = [ShapeKind.Compound, ShapeKind.Voxels, ShapeKind.HalfSpace, ShapeKind.HeightField]

/** How many volumes may be left out or taken back in one frame. */
const MOST_CHANGES = 8

const interior = new Interior()
const space = emptyBounds(), middle = newPoint()

/** A solid that is left out, with the shape that it had then; or the mesh of which a `piece` is. */
interface Found {
  solid: Solid
  shape: Shape
  piece?: MeshVolume
}

export class Volumes {
  private found: Found[] = []
  private readonly meshes = new MeshVolumes()
  private readonly holding: Solid[] = []
  private point: Point = null!

  constructor(private readonly rays: Rays) {}

  /** Takes the places of all who listen, and commits each change to the scene. */
  update(listeners: readonly { position: Point }[]): void {
    this.meshes.budget = MOST_CHANGES * listeners.length
    for (let i = 0; i < MOST_CHANGES && this.change(listeners); i++) this.rays.scene.commit()
  }

  /** Leaves out one volume, or takes one back. False if there is none to. */
  private change(listeners: readonly { position: Point }[]): boolean {
    const { rays, holding } = this, { scene } = rays
    for (const { solid, shape, piece } of this.found) {
      const isWithin = ({ position }: { position: Point }): boolean => (piece ? piece.holds(rays, position) : holds(solid, position))
      if (scene.has(solid) && solid.shape === shape && listeners.some(isWithin)) continue
      this.found = this.found.filter((each) => each.solid !== solid)
      scene.setVolume(solid, false)
      return true
    }
    for (const { position } of listeners) {
      if (Number.isNaN(position[0])) continue
      this.point = position
      holding.length = 0
      scene.solids.within(boundsAround(position, 0, space), this.noteHolding)
      for (const solid of holding) {
        const { whole } = solid, piece = solid.shells ? this.meshes.find(rays, solid, position) : undefined
        if (solid.shells ? !piece : !this.surroundsLevel(solid, position)) continue
        this.found.push({ solid: whole, shape: whole.shape, piece })
        scene.setVolume(whole, true, piece?.remainder())
        return true
      }
    }
    return false
  }

  private readonly noteHolding = (solid: Solid): boolean => {
    if (Math.min(solid.bounds[3] - solid.bounds[0], solid.bounds[5] - solid.bounds[2]) < NARROWEST_VOLUME) return false
    if (solid.shells || (solid.whole === solid && !NEVER_VOLUMES.includes(solid.kind) && holds(solid, this.point))) this.holding.push(solid)
    return false
  }

  /** Whether the listener is deep in a wide solid, and either stands on a floor there or has other solids in there with it. */
  private surroundsLevel(solid: Solid, listener: Point): boolean {
    const { rays } = this
    if (!interior.measure(rays, solid, null, listener) || interior.width < NARROWEST_VOLUME) return false
    if (interior.depths.some((depth, face) => face !== BOTTOM && depth <= MOST_SUNK_IN_GROUND)) return false
    rays.heedAll()
    rays.ignore(solid)
    const standing = hasGround(rays, listener, TALLEST_LISTENER)
    rays.heedAll()
    return standing || rays.scene.solids.within(solid.bounds, (other) => other !== solid && holds(solid, other.middle(middle)))
  }
}
