import { addComponent } from 'bitecs'
import { resetRow, writeRow } from '../components/store.js'
import { voiceFields, type VoiceOptions } from '../components/voice.js'
import { checkRange, checkTriple, refuse } from '../src/check.js'
import { nameId } from '../src/name-id.js'
import type { Point } from '../src/point.js'
import { strongestPath } from '../systems/find-routes.js'
import { Detail, measure } from '../systems/measure.js'
import type { Audio } from '../systems/state/audio.js'
import { Measurement } from '../systems/state/measurement.js'
import { FARTHEST } from '../systems/state/poses.js'
import { Status, UNPLACED } from '../systems/state/voices.js'
import { placeVoice } from '../systems/transform.js'
import { usable } from './usable.js'

export interface PlayOptions extends Omit<VoiceOptions, 'sound'> {
  /** Where it plays. With neither this nor `follow`, it comes from nowhere, like music. */
  at?: ArrayLike<number>
}

function groupEntity(call: string, { groups, link, components: { Group } }: Audio, group: string | number): number {
  if (group === 0) return 0
  const name = typeof group === 'string' ? nameId(group) : NaN
  const row = typeof group === 'string' ? groups.list().find((each) => Group.name[each] === name) ?? 0 : group & link.idMask
  if (!groups.has(row) || (typeof group !== 'string' && groups.names[row] !== group))
    refuse(`${call}: group`, group, 'is unknown: call addGroup first')
  return groups.names[row]
}

function checkedFields(call: string, audio: Audio, sound: number | undefined, options: VoiceOptions): ReturnType<typeof voiceFields> {
  const { group = 0, follow = 0 } = options
  if (sound !== undefined && !audio.sounds.has(sound))
    refuse(`${call}: sound`, sound, 'is not loaded: use the id that loadSound resolves to')
  if (follow !== 0) audio.link.rowOf(`${call}: follow`, follow)
  const fields = voiceFields(call, options)
  fields.sound = sound ?? 0
  fields.group = groupEntity(call, audio, group)
  fields.follow = follow
  return fields
}

/** Gives an entity a voice. On an entity that has one, the voice starts again with these options. */
export function addVoice(audio: Audio, eid: number, options: VoiceOptions = {}): void {
  const { link, voices, components: { Voice } } = usable('addVoice', audio)
  const row = link.rowOf('addVoice: entity', eid)
  const fields = checkedFields('addVoice', audio, options.sound, options)
  if (voices.has(row)) voices.begin(row, eid)
  writeRow(Voice, row, fields)
  addComponent(audio.world, eid, Voice)
  if (fields.follow && voices.has(row)) placeVoice(audio, row)
}

/** Plays a sound with no entity. The handle is safe to keep: once the voice has ended, it names nothing. */
export function playSound(audio: Audio, sound: number, options: PlayOptions = {}): number {
  const { voices, components: { Voice } } = usable('playSound', audio)
  const fields = checkedFields('playSound', audio, sound ?? null, options)
  const at = options.at === undefined ? null : checkTriple('playSound: at', options.at, -FARTHEST, FARTHEST)
  if (at && fields.follow) throw new Error('playSound: give either at or follow; offset moves a voice from what it follows')
  if (!at && !fields.follow) fields.spatial = 0
  const row = voices.beginPooled()
  resetRow(Voice, row)
  writeRow(Voice, row, fields)
  if (at) writeRow(voices.state, row, { x: at[0], y: at[1], z: at[2] })
  // The entity may be gone by the next update, as one that explodes is.
  else if (fields.follow) placeVoice(audio, row)
  return voices.names[row]
}

/** Stops the voice of an entity or a handle. One that has already ended is left alone. */
export function stopVoice(audio: Audio, voice: number, fadeSeconds = 0): void {
  checkRange('stopVoice: fadeSeconds', fadeSeconds, 0, 1e6)
  const row = voiceRow(audio, voice)
  if (row >= 0) audio.voices.stop(row, fadeSeconds, 'stopped')
}

/** Where a voice's entity or handle is found in `Voice` and `Arrival`; −1 once the voice is gone. */
export function voiceRow(audio: Audio, voice: number): number {
  return audio.disposed ? -1 : usable('voiceRow', audio).voices.rowOf(voice, audio.link.idMask)
}

/** A voice's air route as points, the listener first; empty if the tier knows none. It is measured afresh, for debug drawing. */
export function readRoute(audio: Audio, voice: number): Point[] {
  const row = voiceRow(audio, voice)
  const { voices, ears, components: { Voice, Arrival } } = audio
  const { status, ear, measured } = voices.state
  if (row < 0 || status[row] === Status.Ended || ear[row] >= UNPLACED || ears[ear[row]]?.entity !== Arrival.listener[row]) return []
  const measurement = new Measurement()
  const before = measured[row]
  measure(audio, row, Detail.Exact, Voice.maxDistance[row], measurement)
  measured[row] = before
  const route = strongestPath.points.slice(0, measurement.count && strongestPath.count)
  return (
    measurement.blocked || (route.length && Arrival.pathLength[row] > Arrival.directLength[row])
      ? route
      : [ears[ear[row]].position, voices.position(row, [0, 0, 0])]
  ).map((point) => [...point])
}
