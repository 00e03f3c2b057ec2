import { addComponent } from 'bitecs'
import { checkEffects } from '../../components/effects.js'
import { checkDucks, groupFields, type GroupOptions } from '../../components/group.js'
import { writeRow } from '../../components/store.js'
import { refuse } from '../../src/core/check.js'
import { nameId } from '../../src/core/name-id.js'
import type { Audio } from '../../systems/audio.js'
import type { Engine } from '../../systems/engine.js'
import { rejoinGroup } from '../../systems/playback/level-change.js'
import { setPlayerVolume } from '../../systems/playback/player-volumes.js'
import { usable } from '../usable.js'

/**
 * Makes an entity a group, whose settings act on all of its voices. Groups form a tree, and each voice is in at most one. A second call
 * replaces the options, and keeps the player's volume.
 */
export function addGroup(audio: Audio, eid: number, options: GroupOptions = {}): void {
  const engine = usable('addGroup', audio, options), { world, loudness: { mix }, components: { Group } } = engine, { link } = world
  const row = link.rowOf('addGroup: entity', eid)
  const ducks = checkDucks('addGroup: duck', options.duck), fields = groupFields(options, ducks[0])
  const effects = checkEffects('addGroup: effects', options.effects ?? []), { stored } = engine
  const { name, parent = 0 } = options
  const parentRow = (fields.parent = parent === 0 ? 0 : groupEntity('addGroup: parent', engine, parent)) & link.idMask
  if (world.groupTree.isWithin(parentRow, row)) refuse('addGroup: parent', parent, 'must not be this group, or one below it')
  if (fields.listener) link.rowOf('addGroup: listener', fields.listener)
  if (fields.name && ![0, row].includes(world.groupNamed(fields.name))) refuse('addGroup: name', name, 'is taken by another group')
  if (ducks.some(({ by }) => by === fields.name)) refuse('addGroup: duck.by', name, 'must name another group')
  for (const each of [name, ...ducks.map((duck) => duck.name)]) if (each) addName(engine, each)
  fields.effects = effects.length > 0 ? stored.idOf(effects) : 0
  fields.moreDucks = ducks.length > 1 ? stored.idOf(ducks.slice(1).map(({ name, ...duck }) => ({ ...duck, by: name }))) : 0
  writeRow(Group, row, fields)
  if (fields.name) Group.channel[row] ||= Math.max(0, mix.channelNames.indexOf(fields.name))
  addComponent(audio.world, eid, Group)
  // A prefab has the component, and is no group itself.
  if (!world.groups.has(row)) return
  world.groupTree.place(row, parentRow)
  if (fields.name) rejoinGroup(engine, fields.name, eid)
}

/** The whole of each column counts, since a prefab has a row there and is no group. */
function addName({ loudness: { mix }, playback, components: { Group } }: Engine, name: string): void {
  const keys = (): number[] => [...mix.groups.values()].flatMap(({ ducks }) => ducks.map(({ by }) => by))
  mix.addName(name, () => [...Group.name, ...Group.duckedBy, ...keys(), ...playback.playerVolumes.keys()])
}

/** @internal The entity of a group that is given by its name or its entity. */
export function groupEntity(what: string, { world }: Engine, group: string | number): number {
  const { groups, link } = world
  const row = typeof group === 'string' ? world.groupNamed(nameId(group)) : group & link.idMask
  if (!groups.has(row) || (typeof group !== 'string' && groups.names[row] !== group)) refuse(what, group, 'is unknown: call addGroup first')
  return groups.names[row]
}

/** One group, from {@link listGroups}. */
export interface GroupInfo {
  /** Its entity. */
  entity: number
  /** Its index in `Group`. */
  row: number
  /** Its name. It is empty if it has none, or if {@link addGroup} has never been given that name. */
  name: string
  /** The entity of the group that it is in, or 0. */
  parent: number
  /** The decibels that it and the groups above it add: volumes, mix modes and ducking. It is `-Infinity` while it is silenced. */
  gainDb: number
  /** The level in decibels of the real voices in it and below it together, in the last update. */
  levelDb: number
}

/** Lists the groups, with their present gains and levels. */
export function listGroups(audio: Audio): GroupInfo[] {
  const { world: { groups, groupTree }, loudness: { mix }, components: { Group } } = usable('listGroups', audio)
  return groups.list().sort((a, b) => a - b).map((row) => ({
    entity: groups.names[row],
    row,
    name: mix.names.get(Group.name[row]) ?? '',
    parent: groupTree.inherited.parent[row] && groups.names[groupTree.inherited.parent[row]],
    gainDb: mix.gainDb[row] + (mix.readings ? mix.groups.get(row)!.allDuckDb : 0),
    levelDb: mix.groups.get(row)!.levelDb,
  }))
}

/** @internal Sets the player's volume for a name: for its group now, and for any group that takes the name later. */
export function setNamedVolume(audio: Audio, name: string, userDb: number): void {
  const engine = usable('applySettings', audio)
  addName(engine, name)
  setPlayerVolume(engine, nameId(name), userDb)
}
