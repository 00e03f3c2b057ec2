import type { Point } from '../../point.js'
import type { Gates } from './gates.js'
import type { Patch } from './patch.js'

/** A way through air that no straight line in plan can stand for: round the lip of a balcony, or through a portal. */
export interface Link {
  /** The polygon that it leaves, in the sheet that lists it. */
  from: number
  sheet: Sheet
  to: number
  /** From a point of the one to a point of the other, with clear legs between. */
  points: Point[]
  length: number
}

/** What is found round each end of each gate is worked out when a search first asks, for one height at a time. */
export const CORNER_LEVEL = 0
export const CORNER_ID = 1
export const CORNER_WALL_X = 2
export const CORNER_WALL_Z = 3
export const CORNER_STRIDE = 4

/** How a sheet joins its neighbours. When any of them changes it gets new joints, so a search may keep the old ones. */
export interface Joints {
  gates: Gates
  /** Those of `AROUND`. */
  sheets: (Sheet | undefined)[]
  rims: Link[]
  corners: Float64Array
  /** Gate ends at one place share an id. */
  cornerIds: Map<number, number>
}

/** One tile as searches see it. Its joints and links are made when one first enters it. */
export interface Sheet {
  x: number
  z: number
  patch: Patch
  joints: Joints | null
  /** In order of the polygon that they leave. */
  links: Link[] | null
}
