// Listeners and groups.
import { addComponent } from 'bitecs'
import { groupFields, type GroupOptions } from '../components/group.js'
import { listenerFields, type ListenerOptions, MAX_LISTENERS } from '../components/listener.js'
import { writeRow } from '../components/store.js'
import { refuse } from '../src/check.js'
import type { Audio } from '../systems/state/audio.js'
import { usable } from './usable.js'

export function addListener(audio: Audio, eid: number, options: ListenerOptions = {}): void {
  const { link, listeners, components: { Listener } } = usable('addListener', audio)
  const row = link.rowOf('addListener: entity', eid)
  if (listeners.count >= MAX_LISTENERS && !listeners.has(row))
    refuse('addListener: entity', eid, `is one more than the limit of ${MAX_LISTENERS} listeners`)
  writeRow(Listener, row, listenerFields(options))
  addComponent(audio.world, eid, Listener)
}

export function addGroup(audio: Audio, eid: number, options: GroupOptions = {}): void {
  const { link, groups, voices, lostGroups, components: { Group, Voice } } = usable('addGroup', audio)
  const row = link.rowOf('addGroup: entity', eid)
  const fields = groupFields(options)
  if (fields.listener) link.rowOf('addGroup: listener', fields.listener)
  if (fields.name && groups.list().some((other) => other !== row && Group.name[other] === fields.name)) {
    refuse('addGroup: name', options.name, 'is taken by another group')
  }
  writeRow(Group, row, fields)
  addComponent(audio.world, eid, Group)
  for (const [handle, { name, ownVolumeDb }] of lostGroups) {
    if (!name || name !== fields.name) continue
    lostGroups.delete(handle)
    const voice = voices.rowOf(handle, link.idMask)
    if (voice >= 0) writeRow(Voice, voice, { group: eid, volumeDb: ownVolumeDb })
  }
}

/** The next move of this listener, or of the voices on this entity, is not smoothed. */
export function teleport(audio: Audio, eid: number): void {
  const { link, ears, voices, shortlist, components: { Voice } } = usable('teleport', audio)
  link.rowOf('teleport: entity', eid)
  for (const ear of ears) if (ear.entity === eid) ear.teleported = true
  for (const watched of shortlist.members)
    if (voices.names[watched.row] === eid || Voice.follow[watched.row] === eid) watched.jump = true
}
