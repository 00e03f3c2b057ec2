import { checkCount, checkName, checkRange, messageOf, refuse, show } from '../../src/core/check.js'
import { namesOf, reportUnknownOptions } from '../../src/core/option-names.js'
import { type FieldSample, newSample } from '../../src/fields/format/ambient.js'
import { EFFECT_COUNT } from '../../src/fields/format/format.js'
import { Field, fieldOfBytes, fieldOfFile } from '../../src/fields/read/field.js'
import { RemoteFile } from '../../src/fields/read/remote-file.js'

/** The options of {@link openField}. */
export interface OpenOptions {
  /** The most that the field keeps of its decoded tiles, from 1 MB to 10 GB. Raise it to sample all over a large one. Default 12 MB. */
  cacheBytes?: number
  /** Options for each `fetch`, such as headers and credentials. */
  request?: Omit<RequestInit, 'signal'>
}

/** The most tiles, to each side of a place, that one call fetches. */
const MOST_PRELOADED = 8

const SILENCE = { distance: Infinity, level: 0, directionX: 0, directionZ: 0, spread: 0, ready: false }

/** What `openField` promised, so that a game may sample it without waiting: null at first, then the field or why there is none. */
const promised = new WeakMap<object, Field | Error | null>()

const blame = (call: string, name: string, error: unknown): Error => new Error(`${call}: ${name} ${messageOf(error)}`, { cause: error })

/**
 * Opens a field. A truncated, damaged or newer file is refused.
 *
 * From bytes, it checks the whole file and returns at once. The bytes are not copied, so leave them unchanged.
 *
 * From an address or a `Blob`, it resolves when the header has come. Tiles then stream in by range requests, the nearest eight ahead of
 * need. A server that ignores ranges sends the whole file once. Serve fields with no `Content-Encoding`, since they are compressed already.
 * A tile that fails to download is tried again after 2 s. That, or a damaged tile, gives a fault for a voice or a zone.
 */
export function openField(bytes: ArrayBufferView | ArrayBufferLike, options?: OpenOptions): Field
export function openField(address: string | URL | Blob, options?: OpenOptions): Promise<Field>
export function openField(source: ArrayBufferView | ArrayBufferLike | string | URL | Blob, options?: OpenOptions): Field | Promise<Field>
export function openField(source: unknown, options?: OpenOptions): Field | Promise<Field> {
  reportUnknownOptions('openField', options ?? {}, namesOf<OpenOptions>()(['cacheBytes request']))
  const cacheBytes = checkRange('openField: cacheBytes', options?.cacheBytes ?? 12e6, 1e6, 1e10)
  if (typeof source === 'string' || source instanceof URL || source instanceof Blob) {
    const name = source instanceof Blob ? 'the field' : `the field ${show(checkName('openField: address', String(source)).slice(0, 300))}`
    const file = new RemoteFile(source instanceof Blob ? source : String(source), options?.request)
    const opening: Promise<Field> = fieldOfFile(name, file, cacheBytes).catch((error) => blame('openField', name, error)).then((result) => {
      promised.set(opening, result)
      if (result instanceof Error) throw result
      return result
    })
    promised.set(opening, null)
    return opening
  }
  // A buffer from a worker's or a test runner's realm is no instance of this one's class.
  const bytes = ArrayBuffer.isView(source) ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : /ArrayBuffer]$/.test(Object.prototype.toString.call(source)) ? new Uint8Array(source as ArrayBuffer)
    : refuse('openField: source', Array.isArray(source) ? 'an array' : source, 'must be the bytes that a bake resolved to, or an address')
  try {
    return fieldOfBytes('the field', bytes, cacheBytes)
  } catch (error) {
    throw blame('openField', 'the field', error)
  }
}

/** Null while it is still being opened. */
function opened(call: string, given: Field | Promise<Field>, x: number, z: number, kind?: Field['kind']): Field | null {
  const field = given instanceof Field ? given : promised.get(given)
  if (field === undefined) refuse(`${call}: field`, ArrayBuffer.isView(given) ? 'bytes' : given, 'must be what openField gave')
  if (!Number.isFinite(x) || !Number.isFinite(z)) refuse(`${call}: x and z`, [x, z], 'must be finite numbers')
  if (field instanceof Error) throw field
  if (field && kind && field.kind !== kind) refuse(`${call}: the field's kind`, field.kind, `must be ${show(kind)}`)
  return field
}

/** Reads an ambient field at a place, in metres. Give `out` to allocate nothing. It throws if the tile there is damaged. */
export function sampleField(field: Field | Promise<Field>, x: number, z: number, out: FieldSample = newSample()): FieldSample {
  const open = opened('sampleField', field, x, z, 'ambient')
  try {
    return open ? open.sample(x, z, out) : Object.assign(out, SILENCE)
  } catch (error) {
    throw blame('sampleField', open!.name, error)
  }
}

/** Reads one of an effect field's eight effects at a place, or its graded amount: from 0 to 1, or NaN while a tile is coming. */
export function sampleEffect(field: Field | Promise<Field>, x: number, z: number, effect = 0): number {
  const open = opened('sampleEffect', field, x, z, 'effect')
  checkCount('sampleEffect: effect', effect, 0, EFFECT_COUNT - 1)
  try {
    return open ? open.effect(x, z, effect) : NaN
  } catch (error) {
    throw blame('sampleEffect', open!.name, error)
  }
}

/**
 * Resolves when a streamed field can answer within `radius` metres of a place, as before a teleport. It rejects if a tile fails.
 * `settleAudio` also waits for the tiles under its listeners.
 */
export async function preloadField(field: Field | Promise<Field>, x: number, z: number, radius = 0): Promise<void> {
  const { tiles, name } = opened('preloadField', await field, x, z)!
  checkRange('preloadField: radius', radius, 0, MOST_PRELOADED * tiles.tileWidth)
  await tiles.preload(x, z, radius).catch((error) => Promise.reject(blame('preloadField', name, error)))
}

/** Stops a field's downloads and frees its cache. It is empty from then on. `removeField` makes an audio let go of it. */
export function closeField(field: Field | Promise<Field>): void {
  if (promised.has(field)) void (field as Promise<Field>).then(closeField, () => {})
  else opened('closeField', field, 0, 0)!.tiles.close()
}
