import { addComponent } from 'bitecs'
import { ALL_CHANNELS, CHANNELS, type HearerOptions, THRESHOLD_DB } from '../components/hearer.js'
import { writeRow } from '../components/store.js'
import { MAX_VOLUME_DB } from '../components/voice.js'
import { checkRange, refuse } from '../src/core/check.js'
import { SILENCE_DB } from '../src/core/units.js'
import type { Audio } from '../systems/audio.js'
import type { Engine } from '../systems/engine.js'
import type { Hearing } from '../systems/hearing/state.js'
import { groupEntity } from './playing/groups.js'
import { usable } from './usable.js'

/** The channels of these groups, as bits. A group that has none gets one that no other group or hearer has. */
function channelsOf(engine: Engine, wanted: (string | number)[]): number {
  const { world: { link, groups }, loudness: { mix }, hearing, components: { Group, Hearer } } = engine
  if (!Array.isArray(wanted)) refuse('addHearer: groups', wanted, 'must be an array of names or entities')
  const rows = [...new Set(Array.from(wanted, (group) => groupEntity('addHearer: group', engine, group) & link.idMask))]
  let taken = 1
  for (const row of groups.list()) taken |= 1 << Group.channel[row]
  for (const row of hearing.byRow.keys()) if (Hearer.channels[row] !== ALL_CHANNELS) taken |= Hearer.channels[row]
  const free = Array.from({ length: CHANNELS }, (_, channel) => channel).filter((channel) => !(taken & (1 << channel)))
  if (rows.filter((row) => Group.channel[row] === 0).length > free.length)
    refuse('addHearer: groups', wanted, `pass the limit of ${CHANNELS - 1} groups that hearers may name`)
  for (const row of rows) mix.channelNames[(Group.channel[row] ||= free.shift()!)] = Group.name[row]
  return rows.reduce((bits, row) => bits | (1 << Group.channel[row]), 0)
}

/**
 * Lets an entity, such as a guard, hear the voices round it. A hearer needs no listener and no output, so it works on a server.
 *
 * Hearers use the game's tier, except that walls block on `off` too. Under `auto` they always use the navmesh, so a guard hears the same on
 * every device. A sound in view is heard in the update that it starts in, and a hidden one within 100 ms. If its route or its reflections
 * take longer, it is reported as far as it is known by then, and again if it proves 6 dB louder. It is kept until both are
 * known. Sounds that go on are searched for again in turn, so among many hearers and many hidden loops a route may be seconds old.
 * Past 8,000 pairs of a noise and a hearer, such sounds also take turns to be reported. {@link settleAudio} makes every hearer exact.
 */
export function addHearer(audio: Audio, eid: number, options: HearerOptions = {}): void {
  const engine = usable('addHearer', audio, options), { world: { link }, components: { Hearer } } = engine
  const row = link.rowOf('addHearer: entity', eid)
  const { groups, thresholdDb = THRESHOLD_DB } = options
  writeRow(Hearer, row, {
    thresholdDb: checkRange('addHearer: thresholdDb', thresholdDb, SILENCE_DB, MAX_VOLUME_DB),
    channels: groups === undefined ? ALL_CHANNELS : channelsOf(engine, groups),
  })
  addComponent(audio.world, eid, Hearer)
}

/**
 * Gives the loudest sound that a hearer has heard since the last read, however short it was, or `null`.
 *
 * A loop is reported at every read. A one-shot that has been read is reported again only if it is still playing 0.25 s later. Virtual
 * voices are heard like any other, and `travelDelay` makes no difference. A voice that is paused or has no place makes no noise, and a
 * hearer never hears its own.
 */
export function readHearing(audio: Audio, eid: number): Hearing | null {
  const { world: { link, poses: { axes } }, hearing } = usable('readHearing', audio)
  const hearer = hearing.byRow.get(eid & link.idMask)
  if (!hearer || hearer.entity !== eid) refuse('readHearing: entity', eid, 'is not a hearer: call addHearer first')
  const { heard } = hearer
  if (heard.levelDb === -Infinity) return null
  const result = { ...heard, position: axes.toGame([...heard.position]), direction: axes.toGame([...heard.direction], 1) }
  heard.levelDb = -Infinity
  hearer.reads++
  hearer.readAt = audio.time
  return result
}
