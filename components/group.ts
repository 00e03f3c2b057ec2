import { checkCount, checkRange, refuse } from '../src/check.js'
import { nameId } from '../src/name-id.js'
import { bytes, entities, floats, ids } from './store.js'
import { MAX_VOLUME_DB } from './voice.js'

/** Settings shared by a set of voices. The game writes every field. Row 0 serves the voices that have no group. */
export type GroupStore = {
  /** The id of its name, or 0. */
  name: Uint32Array
  volumeDb: Float32Array
  /** Past this many, its quietest important voices count as optional. Default `Infinity`. */
  maxImportant: Float32Array
  /** The entity of the listener that hears it, or 0 for the nearest. */
  listener: Int32Array
  /** 0 plays its voices from nowhere, like music. Default 1. */
  spatial: Uint8Array
}

export const createGroupStore = (rows: number): GroupStore => ({
  name: ids(rows),
  volumeDb: floats(rows),
  maxImportant: floats(rows, Infinity),
  listener: entities(rows),
  spatial: bytes(rows, 1),
})

export interface GroupOptions {
  name?: string
  volumeDb?: number
  maxImportant?: number
  listener?: number
  spatial?: boolean
}

export function groupFields(options: GroupOptions): Record<keyof GroupStore, number> {
  const { name, volumeDb = 0, maxImportant = Infinity, listener = 0, spatial = true } = options
  if (name !== undefined && typeof name !== 'string') refuse('addGroup: name', name, 'must be a string')
  return {
    name: name === undefined ? 0 : nameId(name),
    volumeDb: checkRange('addGroup: volumeDb', volumeDb, -Infinity, MAX_VOLUME_DB),
    maxImportant: maxImportant === Infinity ? maxImportant : checkCount('addGroup: maxImportant', maxImportant, 0, 1e6),
    listener,
    spatial: spatial ? 1 : 0,
  }
}
