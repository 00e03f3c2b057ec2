import { checkRange, refuse } from '../src/check.js'
import { floats, ids } from './store.js'

/** A door, a window or a hatch: a rectangle centred on its entity, in the entity's x-y plane. The game writes every field. */
export type PortalStore = {
  /** Metres. */
  width: Float32Array
  height: Float32Array
  /** From 0, shut, to 1. Default 1. */
  openness: Float32Array
  /** From `materialId`: what it is made of when shut. 0 is wood. */
  material: Uint32Array
}

export const createPortalStore = (rows: number): PortalStore => ({
  width: floats(rows),
  height: floats(rows),
  openness: floats(rows, 1),
  material: ids(rows),
})

export interface PortalOptions {
  width: number
  height: number
  openness?: number
  /** Default `'wood'`. */
  material?: string
}

const LEAST_SIDE = 0.01
const MOST_SIDE = 10_000

/** A side of a portal or a room. */
export function checkSide(what: string, metres: number): number {
  if (typeof metres !== 'number' || !(metres >= LEAST_SIDE && metres <= MOST_SIDE)) {
    refuse(what, metres, `must be from ${LEAST_SIDE} to ${MOST_SIDE} metres: it needs a size`)
  }
  return metres
}

/** The caller resolves `material`. */
export const portalFields = (
  what: string,
  { width, height, openness = 1 }: PortalOptions,
): Partial<Record<keyof PortalStore, number>> => ({
  width: checkSide(`${what}: width`, width),
  height: checkSide(`${what}: height`, height),
  openness: checkRange(`${what}: openness`, openness, 0, 1),
})
