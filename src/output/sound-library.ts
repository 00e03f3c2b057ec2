// The sounds that a Howler output has loaded, by id.
import { masterGain } from './howler-adapter.js'
import { describeSource, loadPlayable } from './load-playable.js'
import type { LoadedSound, Recipe, SoundSource } from './output.js'
import type { Playable } from './playable.js'

export interface SoundLibrary {
  sounds: Map<number, Playable>
  /** The latest load of each sound that is still under way. */
  loads: Map<number, Promise<Playable>>
  /** The sounds whose Howls the game has stopped, and has unloaded, since `takeStopped`. */
  stopped: Set<number>
  unloaded: Set<number>
  /** Fades the voices of a sound. */
  fade: (sound: Playable) => void
}

export function createLibrary(fade: (sound: Playable) => void): SoundLibrary {
  return { sounds: new Map(), loads: new Map(), stopped: new Set(), unloaded: new Set(), fade }
}

export function unloadFrom({ loads, sounds, fade }: SoundLibrary, sound: number): void {
  loads.delete(sound)
  const playable = sounds.get(sound)
  if (!playable) return
  sounds.delete(sound)
  fade(playable)
  playable.dispose()
}

/** The fade starts now, since a game that stops its sounds may have stopped its frames too. */
function noteStop(library: SoundLibrary, sound: number, unloaded: boolean): void {
  const playable = library.sounds.get(sound)
  if (!playable) return
  library[unloaded ? 'unloaded' : 'stopped'].add(sound)
  library.fade(playable)
}

export async function loadInto(library: SoundLibrary | undefined, sound: number, source: SoundSource): Promise<LoadedSound> {
  if (!library) throw new Error('loadSound: the output is closed. Load between createAudio and disposeAudio.')
  const { loads, sounds } = library
  const loading = loadPlayable(source, (unloaded) => noteStop(library, sound, unloaded))
  loads.set(sound, loading)
  const playable = await loading.catch((cause: Error) => {
    if (loads.get(sound) === loading) loads.delete(sound)
    throw new Error(`loadSound: cannot play ${describeSource(source)}. ${cause.message}`, { cause })
  })
  if (loads.get(sound) === loading) {
    unloadFrom(library, sound)
    sounds.set(sound, playable)
  } else playable.dispose() // It was unloaded, loaded again or closed on the way.
  return { duration: playable.duration }
}

export function deriveInto(_library: SoundLibrary | undefined, _sound: number, _recipe: Recipe): void {
  throw new Error('howlerOutput: sounds cannot be derived.')
}

/** `master` is the gain that the mixer feeds. */
export function takeStoppedFrom({ stopped, unloaded }: SoundLibrary, master: GainNode | undefined): number[] | undefined {
  if (stopped.size + unloaded.size === 0) return undefined
  // `Howler.unload()` unloads every Howl on its way to a new context, where the voices go on.
  const sounds = [...stopped, ...(masterGain() === master ? unloaded : [])]
  stopped.clear()
  unloaded.clear()
  return sounds
}

export function closeLibrary({ loads, sounds }: SoundLibrary): void {
  loads.clear()
  for (const playable of sounds.values()) playable.dispose()
  sounds.clear()
}
