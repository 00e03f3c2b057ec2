import type { Shape } from '@dimforge/rapier3d-compat'
import { vec3 } from 'gl-matrix'
import { BAND_COUNT, type Bands, dbToEnergy, energyToDb } from '../acoustics/bands.js'
import type { Material } from '../acoustics/materials.js'
import { newPoint, type Point } from '../point.js'
import { ShapeKind } from './shape-type.js'
import { type Caster, Solid } from './solid.js'

/** A portal acts this far past its rectangle, so that one drawn a little smaller than its doorway still seals it. */
export const OVERLAP = 0.12

const HALF_THICKNESS = 0.005

/** Under this openness, searches also look for a way that avoids the portal. */
const SHUT_BELOW = 0.5

const start = newPoint(), end = newPoint()

/** A portal: a rectangle in the local x-y plane that takes a share off whatever crosses it. As a solid, it is a thin plate. */
export class Opening extends Solid {
  override readonly isPortal = true
  readonly halfWidth: number
  readonly halfHeight: number
  shut = false
  readonly lossDb: Bands = [0, 0, 0]

  /** `leaf` is the collider of its entity's own occluder, if there is one. The portal speaks for it. */
  constructor(width: number, height: number, material: Material, readonly leaf: object | null) {
    // A box is never cast against.
    super(null as unknown as Caster, material)
    this.halfWidth = width / 2
    this.halfHeight = height / 2
    const halfExtents = { x: this.halfWidth + OVERLAP, y: this.halfHeight + OVERLAP, z: HALF_THICKNESS }
    this.setShape({ type: ShapeKind.Cuboid, halfExtents } as unknown as Shape)
  }

  /** The open share passes all its energy, and the rest what the material lets through. */
  setOpenness(openness: number): void {
    this.shut = openness < SHUT_BELOW
    for (let band = 0; band < BAND_COUNT; band++) {
      this.lossDb[band] = 0 - energyToDb(openness + (1 - openness) * dbToEnergy(-this.material.lossDb[band]))
    }
  }

  /** A point on the plane counts as in front, so two legs that meet on it cross it once between them. */
  isCrossedBy(from: Point, to: Point): boolean {
    if (this.toLocal(from, start)[2] >= 0 === this.toLocal(to, end)[2] >= 0) return false
    vec3.lerp(start, start, end, start[2] / (start[2] - end[2]))
    return Math.abs(start[0]) <= this.half[0] && Math.abs(start[1]) <= this.half[1]
  }
}

/** Adds what these portals take off. One that has been removed takes nothing. */
export function sumLoss(openings: Opening[], lossDb: Bands): Bands {
  for (const opening of openings) if (opening.tree) vec3.add(lossDb, lossDb, opening.lossDb)
  return lossDb
}
