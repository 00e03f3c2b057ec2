import { refuse } from '../src/check.js'
import { nameId } from '../src/name-id.js'
import type { SoundSource } from '../src/output/output.js'
import { sourceName } from '../src/output/source-name.js'
import type { Audio } from '../systems/state/audio.js'
import { usable } from './usable.js'

/**
 * Resolves to the sound's id, which depends on its name and not on the order of loading. The name is the address, or
 * `name` in Howler's options. Headless, nothing is fetched, and a sound lasts `{ duration }` or else a second.
 */
export async function loadSound(audio: Audio, source: SoundSource): Promise<number> {
  const { sounds, output } = usable('loadSound', audio)
  if (!source || (typeof source !== 'string' && typeof source !== 'object')) {
    refuse('loadSound: source', source, "must be an address, Howler's options, a Howl, a MediaStream or an AudioNode")
  }
  const { duration } = source as { duration?: unknown }
  if (typeof duration === 'number' && !(duration > 0)) refuse('loadSound: duration', duration, 'must be above 0')
  const name = sourceName(source)
  const id = nameId(name)
  let sound = sounds.get(id)
  if (sound && sound.name !== name)
    refuse('loadSound: name', name, `has the same id as "${sound.name}": give one of them another name`)
  if (!sound) {
    const loading = (sound = { name, duration: NaN, loaded: Promise.resolve() })
    loading.loaded = output.load(id, source).then((loaded) => void (loading.duration = loaded.duration), (error) => {
      if (sounds.get(id) === loading) sounds.delete(id)
      if (!audio.disposed) throw error
    })
    sounds.set(id, loading)
  }
  await sound.loaded
  return id
}

/** Ends the voices that play the sound, and frees it. */
export function unloadSound(audio: Audio, sound: number): void {
  const { sounds, voices, output, components: { Voice } } = audio
  if (!sounds.delete(sound)) return
  for (const row of voices.list()) if (Voice.sound[row] === sound) voices.end(row, 'unloaded')
  output.unload(sound)
}
