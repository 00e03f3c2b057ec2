import { MOST_SHEET_BYTES } from '../../src/authoring/cues/limits.js'
import { checkCallback, messageOf, refuse } from '../../src/core/check.js'
import type { Audio } from '../../systems/audio.js'
import { engineOf, usable } from '../usable.js'
import { fullAddress, readText } from './files.js'
import { installCues } from './install.js'
import type { LoadCuesOptions } from './options.js'

const isAddress = (sheet: unknown): sheet is string | URL => typeof sheet === 'string' || sheet instanceof URL

/**
 * Loads a cue sheet and its sounds. `sheet` is an address or an object, and in Node an address may be a path. It resolves to the sheet's
 * name, or if it has none, to its address or a name that is made up. Several sheets may be loaded at once. They share parameters by name,
 * and no two may have a cue or a section of the same name.
 *
 * Loading the same name or address again changes what is playing, with no restart. A layer whose sound is still in its cue plays on, and
 * loops that were added or removed fade in or out. A sound file that has changed needs a new address, such as `shot.wav?2`.
 *
 * If the sheet has a mistake, or a sound fails to load, the call rejects with a list of the causes and changes nothing.
 */
export async function loadCues(audio: Audio, sheet: string | URL | object, options: LoadCuesOptions = {}): Promise<string> {
  const context = installCues(usable('loadCues', audio, options)), ticket = ++context.cues.tickets
  if (!sheet || (!isAddress(sheet) && typeof sheet !== 'object')) refuse('loadCues: sheet', sheet, 'must be an address or an object')
  if (!isAddress(sheet) && options.watch) refuse('loadCues: watch', options.watch, "needs the sheet's address, and not an object")
  if (options.base && !isAddress(options.base)) refuse('loadCues: base', options.base, 'must be an address')
  checkCallback('loadCues: onProgress', options.onProgress)
  const address = isAddress(sheet) ? fullAddress(sheet) : ''
  // The code that checks and compiles a sheet is half of all that cues need. It comes beside the sheet, and not with the page.
  const [{ load, watch }, text] = await Promise.all([
    import('./load-sheet.js'),
    address && readText(address, MOST_SHEET_BYTES).catch((cause) => {
      throw new Error(`loadCues: ${address} cannot be read: ${messageOf(cause)}`, { cause })
    }),
  ])
  const name = await load(context, ticket, address ? text : sheet, address, options)
  if (options.watch) void watch(context, address, text, ticket)
  return name
}

/** Ends a sheet's cues and music, and frees the sounds that nothing else holds. It takes the name, the address or the object. */
export function unloadCues(audio: Audio, sheet: string | URL | object): void {
  if (!sheet || sheet instanceof Promise) refuse('unloadCues: sheet', sheet, "must be a sheet's name or address")
  if (engineOf('unloadCues', audio).disposed) return
  const { cues } = installCues(usable('unloadCues', audio)), name = isAddress(sheet) ? String(sheet) : (sheet as { name?: string }).name
  const loaded = cues.sheets.get(name!) ?? [...cues.sheets.values()].find(({ address, given }) =>
    (isAddress(sheet) ? address === fullAddress(sheet) : given === sheet))
  // A load that is under way must not bring it back.
  for (const key of [name, name && fullAddress(name), loaded?.name, loaded?.address]) if (key) cues.lastTickets.set(key, ++cues.tickets)
  loaded?.unload()
}
