import { checkChoice, checkPositive, checkRange, checkTriple, refuse } from '../src/check.js'
import { bytes, entities, floats, ids } from './store.js'

export const PRIORITIES = ['optional', 'important', 'vital'] as const

/** The values of `Voice.priority`. */
export const Priority = { optional: 0, important: 1, vital: 2 } as const

const MIN_DISTANCE = 1
const MAX_DISTANCE = 100

/** +60 dB is a thousand times full scale: anything above is a mistake, such as a percentage. */
export const MAX_VOLUME_DB = 60
export const MAX_RATE = 100
export const MAX_SIZE = 10_000

/** A sound in the world. The game writes every field. */
export type VoiceStore = {
  /** From `loadSound`. 0 waits; a change starts the new sound. */
  sound: Uint32Array
  /** 1 to repeat. */
  loop: Uint8Array
  /** The entity of its group, or 0. */
  group: Int32Array
  volumeDb: Float32Array
  /** Speed and pitch. Default 1. */
  rate: Float32Array
  /** A value of `Priority`. Default important. */
  priority: Uint8Array
  /** Metres within which it is at full volume. Default 1. */
  minDistance: Float32Array
  /** Metres at which it is silent. Default 100. */
  maxDistance: Float32Array
  /** 0, the default, loses 6 dB for each doubling of distance. Above 0 it is the exponent of the designer's curve. */
  rolloff: Float32Array
  /** Metres across. Default 1. */
  size: Float32Array
  /** 0 plays it from nowhere, like music. Default 1. */
  spatial: Uint8Array
  /** The entity whose place it takes, or 0 for its own. */
  follow: Int32Array
  /** Metres from that entity, in the entity's own axes. */
  offsetX: Float32Array
  offsetY: Float32Array
  offsetZ: Float32Array
  /** Where in the sound it starts. */
  startSeconds: Float32Array
}

export const createVoiceStore = (rows: number): VoiceStore => ({
  sound: ids(rows),
  loop: bytes(rows),
  group: entities(rows),
  volumeDb: floats(rows),
  rate: floats(rows, 1),
  priority: bytes(rows, Priority.important),
  minDistance: floats(rows, MIN_DISTANCE),
  maxDistance: floats(rows, MAX_DISTANCE),
  rolloff: floats(rows),
  size: floats(rows, 1),
  spatial: bytes(rows, 1),
  follow: entities(rows),
  offsetX: floats(rows),
  offsetY: floats(rows),
  offsetZ: floats(rows),
  startSeconds: floats(rows),
})

export interface VoiceOptions {
  sound?: number
  loop?: boolean
  /** A group's name or entity. */
  group?: string | number
  volumeDb?: number
  rate?: number
  priority?: (typeof PRIORITIES)[number]
  minDistance?: number
  maxDistance?: number
  rolloff?: number
  size?: number
  spatial?: boolean
  follow?: number
  /** `[x, y, z]` moves the voice from its entity, in the entity's own axes. A number starts it so many seconds in. */
  offset?: ArrayLike<number> | number
}

/** The fields that these options give, checked. The caller resolves `sound`, `group` and `follow`. */
export function voiceFields(call: string, options: VoiceOptions): Partial<Record<keyof VoiceStore, number>> {
  const { loop, volumeDb = 0, rate = 1, priority = 'important', rolloff = 0, size = 1, spatial = true, offset = 0 } = options
  const { minDistance = MIN_DISTANCE, maxDistance = MAX_DISTANCE } = options
  checkPositive(`${call}: minDistance`, minDistance)
  if (typeof maxDistance !== 'number' || !(maxDistance > minDistance)) {
    refuse(`${call}: maxDistance`, maxDistance, `must be greater than minDistance (${minDistance})`)
  }
  const [offsetX, offsetY, offsetZ] = typeof offset === 'number' ? [0, 0, 0] : checkTriple(`${call}: offset`, offset)
  return {
    loop: loop ? 1 : 0,
    volumeDb: checkRange(`${call}: volumeDb`, volumeDb, -Infinity, MAX_VOLUME_DB),
    rate: checkRange(`${call}: rate`, rate, 0, MAX_RATE),
    priority: checkChoice(`${call}: priority`, priority, PRIORITIES),
    minDistance,
    maxDistance,
    rolloff: checkRange(`${call}: rolloff`, rolloff, 0, 100),
    size: checkRange(`${call}: size`, size, 0, MAX_SIZE),
    spatial: spatial ? 1 : 0,
    offsetX,
    offsetY,
    offsetZ,
    startSeconds: typeof offset === 'number' ? checkRange(`${call}: offset`, offset, 0, 1e6) : 0,
  }
}
