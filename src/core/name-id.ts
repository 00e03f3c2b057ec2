import { refuse } from './check.js'

/**
 * Turns a name into the number that the stores hold for it, as for a group, a cue, a reverb or an endpoint. It is the same in every run,
 * and never 0. The hash is 32-bit FNV-1a.
 */
export function nameId(name: string): number {
  if (typeof name !== 'string') refuse('nameId: name', name, 'must be a string')
  let hash = 0x811c9dc5
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193)
  return hash >>> 0 || 1
}
