// The sounds that a Howler output has loaded, by id.
import { refuse } from '../check.js'
import { clipOf } from './clip.js'
import { granularOf } from './granular.js'
import { masterGain } from './howler-adapter.js'
import { describeSource, loadPlayable } from './load-playable.js'
import type { Recipe, SoundSource } from './output.js'
import { cutPieces } from './pieces.js'
import type { Playable } from './playable.js'
import { checkRecipe, type SoundInfo } from './recipe.js'

export interface SoundLibrary {
  sounds: Map<number, Playable>
  /** The latest load of each sound that is still under way. */
  loads: Map<number, Promise<Playable>>
  /** The sounds that each derived one is made of. */
  parts: Map<number, number[]>
  /** The sounds whose Howls the game has stopped, and has unloaded, since `takeStopped`. */
  stopped: Set<number>
  unloaded: Set<number>
  /** Fades the voices of a sound. */
  fade: (sound: Playable) => void
}

export function createLibrary(fade: (sound: Playable) => void): SoundLibrary {
  return { sounds: new Map(), loads: new Map(), parts: new Map(), stopped: new Set(), unloaded: new Set(), fade }
}

function derivedFrom({ parts }: SoundLibrary, sound: number): number[] {
  const derived: number[] = []
  parts.forEach((used, user) => used.includes(sound) && derived.push(user))
  return derived
}

export function unloadFrom(library: SoundLibrary, sound: number): void {
  const { loads, sounds, parts, fade } = library
  loads.delete(sound)
  const playable = sounds.get(sound)
  if (!playable) return
  sounds.delete(sound)
  parts.delete(sound)
  for (const derived of derivedFrom(library, sound)) unloadFrom(library, derived)
  fade(playable)
  playable.dispose()
}

/** The fade starts now, since a game that stops its sounds may have stopped its frames too. */
function noteStop(library: SoundLibrary, sound: number, unloaded: boolean): void {
  const playable = library.sounds.get(sound)
  if (!playable) return
  library[unloaded ? 'unloaded' : 'stopped'].add(sound)
  library.fade(playable)
  for (const derived of derivedFrom(library, sound)) noteStop(library, derived, unloaded)
}

export async function loadInto(library: SoundLibrary | undefined, sound: number, source: SoundSource): Promise<SoundInfo> {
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
  return { duration: playable.duration, sprites: playable.sprites, kind: playable.kind }
}

function cook(recipe: Recipe, sounds: Map<number, Playable>): Playable {
  const kind = checkRecipe(recipe, sounds)
  const { parts, grainSeconds } = recipe
  parts.forEach(({ sound, from }, index) => {
    const { duration } = sounds.get(sound)!
    if (from >= duration) refuse(`derive: the start of part ${index + 1}`, from, `must come before its sound's end (${duration})`)
  })
  if (kind === 'stream') return sounds.get(parts[0].sound)!.excerpt!(parts[0].from, parts[0].to)
  const pieces = parts.flatMap(({ sound, from, to }) => cutPieces(sounds.get(sound)!.pieces!, from, to))
  if (pieces.length === 0) refuse('derive: the length', parts[0].to - parts[0].from, 'must be at least one sample')
  return kind === 'granular' ? granularOf(pieces, grainSeconds) : clipOf(pieces)
}

export function deriveInto(library: SoundLibrary | undefined, sound: number, recipe: Recipe): void {
  if (!library) throw new Error('derive: the output is closed. Make sounds between createAudio and disposeAudio.')
  const playable = cook(recipe, library.sounds)
  const used = recipe.parts.map((part) => part.sound)
  if (used.includes(sound)) refuse('derive: sound', sound, 'is one of its own parts: give it another id')
  unloadFrom(library, sound)
  library.sounds.set(sound, playable)
  library.parts.set(sound, used)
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

export function closeLibrary({ loads, sounds, parts }: SoundLibrary): void {
  parts.clear()
  loads.clear()
  for (const playable of sounds.values()) playable.dispose()
  sounds.clear()
}
