import type { SoundSource } from './output.js'

const unnamed = new WeakMap<object, string>()
let unnamedCount = 0

/** What a sound is called: its `name`, else its first address. A live source has neither, and is known by the object itself. */
export function sourceName(source: SoundSource): string {
  if (typeof source === 'string') return source
  // A Howl has no public way to give its address, and the core may not import the Howler adapter.
  const { name, src, _src } = source as { name?: unknown, src?: unknown, _src?: unknown }
  const [given] = [name ?? src ?? _src].flat()
  if (typeof given === 'string' && given) return given
  if (!unnamed.has(source)) unnamed.set(source, `unnamed source ${++unnamedCount}`)
  return unnamed.get(source)!
}
