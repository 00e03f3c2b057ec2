import { checkCallback, messageOf, refuse } from '../../src/core/check.js'
import { nameId } from '../../src/core/name-id.js'
import { SOURCE_KINDS, sourceName } from '../../src/outputs/source-name.js'
import type { LoadedSound, SoundSource } from '../../src/protocol/output.js'
import type { Audio } from '../../systems/audio.js'
import type { Engine } from '../../systems/engine.js'
import { endVoice } from '../../systems/playback/commands.js'
import type { Sound } from '../../systems/playback/state.js'
import { engineOf, usable } from '../usable.js'

/**
 * Loads a sound, and resolves to its id. The id depends only on the sound's name, which is its address or the `name` in its options, so it
 * is the same in every run. A load that fails rejects with the address and the cause.
 *
 * Headless, nothing is fetched, and a sound lasts the `duration` in its options, or else a second.
 */
export function loadSound(audio: Audio, source: SoundSource): Promise<number> {
  return load(audio, source, (sound) => (sound.kept = true))
}

/** The numbers among a source's options. Howler takes them as they come, or as text, and a Howl has methods of these names. */
function checkNumbers({ duration, rate, volume }: Record<string, unknown>): void {
  const isBad = (value: unknown): boolean =>
    value != null && typeof value !== 'function' && !(Number(value) >= 0 && Number(value) < Infinity)
  if (typeof duration === 'string' || (typeof duration === 'number' && !(duration > 0)))
    refuse('loadSound: duration', duration, 'must be above 0, as a number of seconds')
  if (isBad(rate)) refuse('loadSound: rate', rate, 'must be a finite number, and not negative')
  if (isBad(volume)) refuse('loadSound: volume', volume, "must be a gain such as 0.5, as Howler's is, and not decibels")
}

async function load(audio: Audio, source: SoundSource, hold: (sound: Sound) => void): Promise<number> {
  const isOptions = typeof source === 'object' && source !== null && Object.getPrototypeOf(source) === Object.prototype
  const engine = usable('loadSound', audio, isOptions && source), { playback: { sounds }, backend } = engine
  if (!source || (typeof source !== 'string' && typeof source !== 'object') || source instanceof Promise) {
    refuse('loadSound: source', source, `must be ${SOURCE_KINDS}`)
  }
  checkNumbers(source as Record<string, unknown>)
  const name = sourceName(source)
  const id = nameId(name)
  let sound = sounds.get(id)
  if (sound && sound.name !== name)
    refuse('loadSound: name', name, `has the same id as "${sound.name}": give one of them another name`)
  if (!sound) {
    const loading: Sound = (sound = { name, duration: NaN, loaded: Promise.resolve() })
    const take = ({ duration, sprites, frameRate, loop }: LoadedSound): Sound =>
      Object.assign(loading, { duration, sprites, frameRate, loop })
    loading.loaded = backend.load(id, source instanceof URL ? source.href : source).then(take, (error) => {
      if (sounds.get(id) === loading) sounds.delete(id)
      if (!engine.disposed) throw error
    })
    sounds.set(id, loading)
  }
  hold(sound)
  await sound.loaded
  return id
}

/** Gives a sound's length in seconds at rate 1. A live or granular sound gives `Infinity`, and a set its longest member's. */
export function soundDuration(audio: Audio, sound: number): number {
  return usable('soundDuration', audio).playback.sounds.get(sound)?.duration
    || refuse('soundDuration: sound', sound, 'is not loaded: use the id that loadSound resolves to')
}

/** Ends the voices that play the sound, and frees it, with every sprite, chain, set or granular sound made from it. */
export function unloadSound(audio: Audio, sound: number): void {
  unload(engineOf('unloadSound', audio), [sound])
}

function unload(engine: Engine, ids: number[]): void {
  const { playback: { sounds, voices }, backend, components: { Voice } } = engine
  const gone = new Set(ids.filter((id) => sounds.has(id)))
  // A sound comes later in the map than all that it is made of.
  sounds.forEach(({ madeOf }, id) => madeOf?.some((part) => gone.has(part)) && gone.add(id))
  for (const row of gone.size > 0 ? voices.list() : []) if (gone.has(Voice.sound[row])) endVoice(engine, row, 'unloaded')
  for (const id of [...gone].reverse()) {
    if (!sounds.get(id)!.pick) backend.unload(id)
    sounds.delete(id)
  }
}

/** The options of {@link loadBank}. */
export interface BankOptions {
  /** Called as each sound arrives. */
  onProgress?: (loaded: number, total: number) => void
}

/**
 * Loads sounds together, and resolves to their ids by the same names. If any fails, the error lists each failure, and none that the bank
 * brought in stays loaded.
 */
export async function loadBank<Name extends string>(
  audio: Audio, sources: Record<Name, SoundSource>, options: BankOptions = {},
): Promise<Record<Name, number>> {
  usable('loadBank', audio, options)
  if (typeof sources !== 'object' || !sources || sources instanceof Promise)
    refuse('loadBank: sources', sources, 'must give a source for each name')
  checkCallback('loadBank: onProgress', options.onProgress)
  const entries = Object.entries<SoundSource>(sources)
  let loaded = 0
  const results = await Promise.allSettled(entries.map(async ([, source]) => {
    const id = await load(audio, source, (sound) => (sound.banks = (sound.banks ?? 0) + 1))
    options.onProgress?.(++loaded, entries.length)
    return id
  }))
  const ids = results.map((result) => (result.status === 'fulfilled' ? result.value : 0))
  const bank = Object.fromEntries(entries.map(([name], i) => [name, ids[i]])) as Record<Name, number>
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []))
  const told = results.flatMap((result, i) => (result.status === 'rejected' ? `${entries[i][0]}: ${messageOf(result.reason)}` : []))
  if (errors.length === 0) return bank
  unloadBank(audio, bank)
  throw new AggregateError(errors, `loadBank: ${errors.length} of ${entries.length} sounds failed.\n${told.join('\n')}`)
}

const unloaded = new WeakSet<object>()

/** Unloads a bank's sounds, except those that another bank has too or that {@link loadSound} was called for. */
export function unloadBank(audio: Audio, bank: Record<string, number>): void {
  if (typeof bank !== 'object' || !bank || bank instanceof Promise) refuse('unloadBank: bank', bank, 'must be what loadBank resolved to')
  if (unloaded.has(bank)) return
  unloaded.add(bank)
  const engine = engineOf('unloadBank', audio)
  unload(engine, Object.values(bank).filter((id) => {
    const sound = engine.playback.sounds.get(id)
    return sound?.banks && --sound.banks === 0 && !sound.kept
  }))
}
