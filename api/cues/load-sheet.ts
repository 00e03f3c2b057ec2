// The work of `loadCues`. Everything that can fail comes first, so a bad sheet changes nothing that is playing.
import { checkMixes } from '../../components/mixes.js'
import { MOST_CAPTION_BYTES, MOST_SHEET_BYTES } from '../../src/authoring/cues/limits.js'
import { captionFile } from '../../src/authoring/cues/names.js'
import { placeOf, Problems, suggest } from '../../src/authoring/cues/problems.js'
import { parseSheet, readSheet } from '../../src/authoring/cues/read-sheet.js'
import type { CueSheet } from '../../src/authoring/cues/schema.js'
import { fitSection } from '../../src/authoring/cues/tempo.js'
import { messageOf, refuse, show } from '../../src/core/check.js'
import { nameId } from '../../src/core/name-id.js'
import { compileSheet } from '../../systems/cues/compile.js'
import { lapOf, type SheetDesign } from '../../systems/cues/design.js'
import { replaceSheet } from '../../systems/cues/reload.js'
import type { CuesContext, LoadedSheet } from '../../systems/cues/state.js'
import { granularSound, spriteOf } from '../playing/derived-sounds.js'
import { loadBank, unloadBank } from '../playing/sounds.js'
import { engineOf, usable } from '../usable.js'
import { against, fullAddress, readText } from './files.js'
import type { LoadCuesOptions } from './options.js'

const WATCH_MS = 500

/** It ends when the sheet is unloaded, or loaded by another call. */
export async function watch(context: CuesContext, address: string, text: string, ticket: number): Promise<void> {
  const { audio, cues, queue } = context
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_MS))
    const over = (): boolean => engineOf('loadCues', audio).disposed || cues.lastTickets.get(address) !== ticket
    const saved = over() ? text : await readText(address, MOST_SHEET_BYTES).catch(() => text)
    if (over()) return
    if (saved !== text) await load(context, ticket, (text = saved), address, {}).catch((error) => queue.fault(messageOf(error)))
  }
}

/** The loaded sheet that this one is a new version of. One with neither name nor address is known by sharing a cue or a section. */
function earlierVersion({ cues: { sheets } }: CuesContext, { name, cues = {}, music }: CueSheet, address: string): LoadedSheet | undefined {
  return sheets.get(name!) ?? [...sheets.values()].find((each) => (address ? each.address === address : !name && each.given
    && (each.design.cues.some((cue) => Object.hasOwn(cues, cue.name))
      || each.design.sections.some((section) => Object.hasOwn(music?.sections ?? {}, section.name)))))
}

export async function load(
  context: CuesContext, ticket: number, input: unknown, address: string, options: LoadCuesOptions,
): Promise<string> {
  const { audio, cues, playback } = context, { onProgress } = options, parameters = options.parameters ?? {}
  const problems = new Problems(`loadCues${address && !address.startsWith('data:') ? `: ${address}` : ''}`)
  const { sheet } = readSheet(address ? parseSheet(input as string, problems) : input, problems)
  const design = compileSheet(sheet, problems, context.random), before = earlierVersion(context, sheet, address)
  const base = address || (options.base ? fullAddress(options.base) : before?.base ?? '')
  const supplied = { ...before?.supplied, ...options.sounds }
  for (const [name, array] of Object.entries(parameters)) {
    const known = [...design.parameters.map((each) => each.name), ...cues.parameters.keys()]
    if (!known.includes(name)) refuse('loadCues: parameters', name, `is not in the sheet: ${suggest(name, known)}`)
    if (typeof array !== 'object' || !(array?.length >= 0)) refuse(`loadCues: parameters.${name}`, array, 'must be an array, by entity')
  }
  const sources: LoadedSheet['sources'] = new Map()
  for (const [name, source] of Object.entries(sheet.sounds ?? {})) {
    const place = placeOf(['sounds', name])
    if (source !== null && !Object.hasOwn(supplied, name)) sources.set(place, sourceOf(source, base, before?.sources.get(place), ticket))
    else if (!playback.sounds.get(supplied[name])?.duration)
      problems.add(['sounds', name], source, 'must be given in the option "sounds", as a loaded id')
  }
  if (sheet.music) cues.music.steps ??= (await import('../../systems/cues/music/steps.js')).MUSIC_STEPS
  await readCaptionFiles(sheet, design, base, problems)
  problems.throwIfAny()

  const bank = await loadBank(audio, Object.fromEntries([...sources].map(([place, { source }]) => [place, source])), { onProgress })
    .catch((cause) => Promise.reject(new Error(messageOf(cause).replace('loadBank', problems.subject), { cause })))
  const old = earlierVersion(context, sheet, address), name = sheet.name ?? (address || (old?.name ?? `sheet ${ticket}`))
  const loaded: LoadedSheet = {
    name, address, base, design, bank, sources, supplied, given: address || sheet.name
      ? null : input, mixes: checkMixes('loadCues', sheet.mixes ?? {}),
    unload: () => commit(context, loaded, undefined),
  }
  let kept = false
  try {
    if (engineOf('loadCues', audio).disposed || [name, address].some((key) => cues.lastTickets.get(key)! > ticket)) return name
    link(context, loaded, problems)
    findClashes(context, design, old, problems)
    problems.throwIfAny()
    for (const parameter of design.parameters) parameter.source = cues.parameters.get(parameter.name)?.source ?? parameter.source
    for (const key of [name, address]) if (key) cues.lastTickets.set(key, ticket)
    for (const each of [...cues.parameters.values(), ...design.parameters])
      if (Object.hasOwn(parameters, each.name)) each.source.array = parameters[each.name]
    kept = true
    commit(context, old, loaded)
    return name
  } finally {
    if (!kept) unloadBank(audio, bank)
  }
}

function commit(context: CuesContext, old: LoadedSheet | undefined, next: LoadedSheet | undefined): void {
  const { audio, cues: { sheets } } = context
  const { mix } = usable('loadCues', audio).loudness
  if (old) sheets.delete(old.name)
  if (next) sheets.set(next.name, next)
  replaceSheet(context, old?.design, next?.design)
  if (next?.mixes.size) mix.setTable(next.design, next.mixes)
  if (old?.mixes.size) mix.setTable(old.design)
  if (old) unloadBank(audio, old.bank)
}

type Source = LoadedSheet['sources'] extends Map<string, infer Each> ? Each : never

/** What `loadSound` is given. A sound is known by its name, so one whose options have changed needs a new name to be loaded afresh. */
function sourceOf(given: string | object, base: string, before: Source | undefined, ticket: number): Source {
  if (typeof given === 'string') return { written: '', source: against(base, given) }
  const { src } = given as { src?: unknown }, full = (each: unknown): unknown => (typeof each === 'string' ? against(base, each) : each)
  if (Object.getPrototypeOf(given) !== Object.prototype || !src) return { written: '', source: given }
  const source = { ...given, src: Array.isArray(src) ? src.map(full) : full(src) }, written = JSON.stringify(source)
  if (written === before?.written) return before
  return { written, source: before ? { ...source, name: `${[source.src].flat()[0]} (${ticket})` } : source }
}

async function readCaptionFiles({ cues = {} }: CueSheet, design: SheetDesign, base: string, problems: Problems): Promise<void> {
  const wanted = design.cues.filter(({ name }) => captionFile(cues[name]))
  if (wanted.length === 0) return
  const { readWebVtt } = await import('../../src/authoring/cues/webvtt.js')
  // A browser fails requests when thousands are open, so a few readers share the list.
  await Promise.all(Array.from({ length: 8 }, async () => {
    for (let cue; (cue = wanted.pop());) {
      const file = captionFile(cues[cue.name])!, { speaker = '' } = cues[cue.name].caption as { speaker?: string }
      try {
        const lines = readWebVtt(await readText(fullAddress(against(base, file)), MOST_CAPTION_BYTES))
        cue.captions = lines.map((line) => ({ ...line, speaker: line.speaker || speaker }))
      } catch (error) {
        problems.add(['cues', cue.name, 'caption'], file, `cannot be read: ${messageOf(error)}`)
      }
    }
  }))
}

/** Gives each layer the ids of its sounds, and each section its length. */
function link({ audio, playback: { sounds } }: CuesContext, { design, bank, supplied }: LoadedSheet, problems: Problems): void {
  const sections = [...design.sections, ...design.bridges]
  for (const { place, ids, sprite, grainSeconds } of [...design.cues, ...sections].flatMap(({ layers }) => layers)) {
    try {
      for (const name of ids.keys()) {
        const whole = bank[placeOf(['sounds', name])] ?? supplied[name], part = sprite ? spriteOf(audio, whole, sprite) : whole
        ids.set(name, grainSeconds ? granularSound(audio, part, { grainSeconds }) : part)
      }
    } catch (error) {
      problems.note(() => `${place}.${messageOf(error)}`)
    }
  }
  for (const section of sections) {
    let length = 0, loop = 0
    for (const { ids, fields: { startSeconds = 0, loopStartSeconds, loopEndSeconds } } of section.layers) {
      for (const id of ids.values()) {
        const [from, end] = lapOf(sounds.get(id), loopStartSeconds, loopEndSeconds)
        if (end - startSeconds > length) [length, loop] = [end - startSeconds, end - from]
      }
    }
    fitSection(section, length, loop)
  }
}

/** Names are shared by all the sheets of an audio. */
function findClashes({ cues: { sheets } }: CuesContext, design: SheetDesign, old: LoadedSheet | undefined, problems: Problems): void {
  const ids = new Map<number, string>(), sections = new Set(design.sections.map(({ name }) => name))
  for (const { name } of design.cues) {
    if (ids.has(nameId(name))) problems.add(['cues', name], undefined, `has the same id as ${show(ids.get(nameId(name)))}: rename one`)
    ids.set(nameId(name), name)
  }
  for (const other of sheets.values()) {
    if (other === old) continue
    const clash = (...path: string[]): void => problems.add(path, undefined, `is already in the sheet ${show(other.name)}: rename one`)
    for (const { name } of other.design.cues) if (ids.has(nameId(name))) clash('cues', ids.get(nameId(name))!)
    for (const { name } of other.design.sections) if (sections.has(name)) clash('music', 'sections', name)
    for (const { name, values } of other.design.parameters) {
      const own = design.parameters.find((each) => each.name === name)?.values
      if (own && values && own.some((value, i) => value !== (values[i] ?? value)))
        problems.add(['parameters', name, 'values'], own, `must be in the order that the sheet ${show(other.name)} has them`)
    }
  }
}
