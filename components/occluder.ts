import type { Collider, ColliderDesc, Shape } from '@dimforge/rapier3d-compat'
import { doubles, ids } from './store.js'

/** Says how one collider treats sound. The game writes every field. */
export type OccluderStore = {
  /** The handle of a collider in the game's Rapier world. NaN, the default, for none or for an occluder given as a shape. */
  collider: Float64Array
  /** From `materialId`. 0 leaves it to `physics.materialOf` and the default material. */
  material: Uint32Array
}

export const createOccluderStore = (rows: number): OccluderStore => ({ collider: doubles(rows, NaN), material: ids(rows) })

export interface OccluderOptions {
  /** A collider of the game's Rapier world. */
  collider?: Collider
  /** Or a shape that only sound meets. It moves with the entity. */
  shape?: Shape | ColliderDesc
  /** A material's name. `'none'` lets sound through. */
  material?: string
}
