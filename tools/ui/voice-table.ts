// The table of voices, as plain data.
import type { Audio } from '../../api/index.js'
import { checkOptionNames, type Snapshot, snapshotOf, UNPLACED } from '../../api/snapshot.js'
import { checkChoice, checkCount, refuse } from '../../src/core/check.js'
import { MinHeap } from '../../src/core/collections/min-heap.js'
import { namesOf } from '../../src/core/option-names.js'
import { explain, type Loss, lossesOf, type Reason, reasonOf, REASONS } from './voice-reasons.js'

/** One voice, from {@link readVoiceTable}. */
export interface VoiceTableRow {
  /** Its entity, or the handle that `playSound` returned. */
  voice: number
  /** What `nameOf` gave; else its sound's name, without the folders of an address. */
  name: string
  /** The name of its sound, or empty. */
  sound: string
  /** The name of its group, or empty. */
  group: string
  /** The name of the material of the wall nearest the listener, or empty. */
  material: string
  /** Whether it makes sound. */
  real: boolean
  /** Its whole level, in decibels. Silence is −200. */
  levelDb: number
  /** The level of its dry sound. */
  dryDb: number
  /** The level of its reflected sound. */
  reflectedDb: number
  /** Metres in a straight line, or `null` if it has no place or no listener. */
  distance: number | null
  /** `'real'` while it sounds, or else the first thing that keeps it from that. */
  reason: Reason
  /** Whatever takes a decibel or more off it, the greatest first. */
  losses: Loss[]
  /** The reason and the losses, in words. */
  why: string
}

/** The options of {@link readVoiceTable}. */
export interface VoiceTableOptions {
  /** The most rows. Default 50. */
  limit?: number
  /** Only the voices with this {@link Reason}. */
  reason?: Reason
  /** Only those whose name, sound or group holds this text, in any case; or whose entity it is. */
  search?: string
  /** Gives the game's name for the entity that carries a voice. By default a voice has its sound's name. */
  nameOf?: (eid: number) => string | null | undefined
}

/** @internal */
export function checkNameOf(call: string, nameOf: VoiceTableOptions['nameOf']): void {
  if (nameOf !== undefined && typeof nameOf !== 'function') refuse(`${call}: nameOf`, nameOf, 'must be a function of an entity')
}

/** @internal */
export const soundName = ({ sounds, components: { Voice, Arrival } }: Snapshot, row: number): string =>
  sounds.get(Arrival.sound[row] || Voice.sound[row])?.name ?? ''

const groupName = ({ mix, idMask, components: { Voice, Group } }: Snapshot, row: number): string =>
  mix.names.get(Group.name[Voice.group[row] & idMask]) ?? ''

/** A data address is a whole sound. */
const LONGEST_NAME = 80

function givenName(snapshot: Snapshot, row: number, nameOf: VoiceTableOptions['nameOf']): string {
  const parent = snapshot.parentEntityOf(row)
  return String((parent && nameOf?.(parent)) || '')
}

/** @internal */
export function voiceName(snapshot: Snapshot, row: number, nameOf: VoiceTableOptions['nameOf']): string {
  const sound = soundName(snapshot, row).slice(0, 4 * LONGEST_NAME).replace(/^(?!data:)[^\s<(]*\/(?=.)/, '').slice(0, LONGEST_NAME)
  return givenName(snapshot, row, nameOf) || sound || (snapshot.isPooled(row) ? 'no sound' : `entity ${snapshot.voices.names[row]}`)
}

function matcher(snapshot: Snapshot, search: string, nameOf: VoiceTableOptions['nameOf']): (row: number) => boolean {
  const wanted = search.trim().toLowerCase(), entity = Number(wanted), known = new Map<string, boolean>()
  // Thousands of voices share a few sounds and groups.
  const holds = (name: string): boolean => known.get(name) ?? known.set(name, name.toLowerCase().includes(wanted)).get(name)!
  return (row) => !wanted || snapshot.voices.names[row] === entity || holds(soundName(snapshot, row)) || holds(groupName(snapshot, row))
    || givenName(snapshot, row, nameOf).toLowerCase().includes(wanted)
}

/** Wider than any range of levels. */
const REAL_FIRST_DB = 1000

/**
 * Says why each voice is as loud as it is. It lists the real voices, then the loudest of the others, and then the nearest silent ones. It
 * needs no page.
 */
export function readVoiceTable(audio: Audio, options: VoiceTableOptions = {}): VoiceTableRow[] {
  const snapshot = snapshotOf('readVoiceTable', audio), { voices, columns, materials, components: { Arrival } } = snapshot
  checkOptionNames('readVoiceTable', audio, options, namesOf<VoiceTableOptions>()(['limit reason search nameOf']))
  const { limit = 50, reason: only, search = '', nameOf } = options
  if (limit !== Infinity) checkCount('readVoiceTable: limit', limit, 0, 1e7)
  if (only !== undefined) checkChoice('readVoiceTable: reason', only, Object.keys(REASONS))
  if (typeof search !== 'string') refuse('readVoiceTable: search', search, 'must be a string')
  checkNameOf('readVoiceTable', nameOf)
  const matches = matcher(snapshot, search, nameOf), best = new MinHeap()
  for (let i = 0; i < voices.count; i++) {
    const row = voices.rows[i], score = REAL_FIRST_DB * Arrival.real[row] + Arrival.levelDb[row] - 1e-6 * Arrival.directLength[row]
    if (best.size === limit && !(score > best.scores[0])) continue
    if ((only === undefined || reasonOf(snapshot, row) === only) && matches(row)) best.keepBest(row, score, limit)
  }
  return Array.from({ length: best.size }, () => best.pop()).reverse().map((row) => {
    const reason = reasonOf(snapshot, row), losses = lossesOf(snapshot, row)
    return {
      voice: voices.names[row],
      name: voiceName(snapshot, row, nameOf),
      sound: soundName(snapshot, row),
      group: groupName(snapshot, row),
      material: materials.get(Arrival.material[row])?.name ?? '',
      real: Arrival.real[row] !== 0,
      levelDb: Arrival.levelDb[row],
      dryDb: snapshot.dryDbOf(row),
      reflectedDb: snapshot.reflectedDbOf(row),
      distance: columns.receiver[row] < UNPLACED ? Arrival.directLength[row] : null,
      reason,
      losses,
      why: explain(snapshot, row, reason, losses),
    }
  })
}

/** Counts all the voices by their {@link Reason}. */
export function countVoices(audio: Audio): Record<Reason, number> {
  const snapshot = snapshotOf('countVoices', audio), { rows, count } = snapshot.voices
  const reasons = Object.keys(REASONS) as Reason[], counts = reasons.map(() => 0)
  for (let i = 0; i < count; i++) counts[reasons.indexOf(reasonOf(snapshot, rows[i]))]++
  return Object.fromEntries(reasons.map((reason, i) => [reason, counts[i]])) as Record<Reason, number>
}
