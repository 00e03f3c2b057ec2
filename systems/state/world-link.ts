import {
  $internal,
  addComponent,
  entityExists,
  type InternalWorld,
  noCommit,
  observe,
  onAdd,
  onGet,
  onRemove,
  onSet,
  query,
  hasComponent,
} from 'bitecs'
import { capacityOf } from '../../components/index.js'
import { MAX_LISTENERS } from '../../components/listener.js'
import { readRow, resetRow, type Store, writeRow } from '../../components/store.js'
import { refuse } from '../../src/check.js'
import { loadScene, type Member as SceneMember, SCENE_COMPONENTS } from '../acoustics.js'
import type { Audio } from './audio.js'
import { GroupState } from './mix.js'

interface Member extends SceneMember {
  name: string
  store: Store
}

const sceneMembers = (audio: Audio): Member[] => SCENE_COMPONENTS.map((name) => ({
  name,
  store: audio.components[name],
  added: (row, eid) => (audio.acoustics.members ? audio.acoustics.members[name].added!(row, eid) : void loadScene(audio)),
  removed: (row, eid) => audio.acoustics.members?.[name].removed!(row, eid),
}))

function members(audio: Audio): Member[] {
  const { components: { Voice, Group, Listener, Arrival, Space }, voices, groups, mix, listeners } = audio
  return [
    {
      name: 'Voice',
      store: Voice,
      added: (row, eid) => voices.begin(row, eid),
      removed(row, eid) {
        audio.acoustics.members?.Voice.removed!(row, eid)
        voices.end(row, 'removed')
        voices.remove(row)
        resetRow(Arrival, row)
      },
    },
    {
      name: 'Group',
      store: Group,
      added(row, eid) {
        groups.add(row, eid)
        mix.groups.set(row, new GroupState())
        Group.userDb[row] = mix.userDb.get(Group.name[row]) ?? Group.userDb[row]
      },
      removed(row, eid) {
        groups.remove(row)
        mix.groups.delete(row)
        if (mix.userDb.has(Group.name[row])) mix.userDb.set(Group.name[row], Group.userDb[row])
        mix.gainDb[row] = 0
        for (const voice of voices.list()) if (Voice.group[voice] === eid) Voice.group[voice] = 0
      },
    },
    {
      name: 'Listener',
      store: Listener,
      added(row, eid) {
        listeners.add(row, eid)
        if (listeners.count > 1) void loadScene(audio)
        if (listeners.count > MAX_LISTENERS)
          audio.queue.fault(`entity ${eid}: only ${MAX_LISTENERS} listeners hear at once; this one waits`, eid)
        assignEars(audio)
      },
      removed(row, eid) {
        listeners.remove(row)
        resetRow(Space, row)
        for (const group of groups.list()) if (Group.listener[group] === eid) Group.listener[group] = 0
        assignEars(audio)
      },
    },
  ]
}

function assignEars(audio: Audio): void {
  const { ears, listeners } = audio
  const before = [...ears]
  for (let i = ears.length - 1; i >= 0; i--) if (!listeners.has(ears[i].row)) ears.splice(i, 1)[0].dispose()
  for (const row of listeners.list()) {
    if (ears.length < MAX_LISTENERS && !ears.some((ear) => ear.row === row))
      ears.push(audio.acoustics.createEar(listeners.names[row], row))
  }
  for (const watched of audio.shortlist.members) watched.jump ||= !ears.includes(before[audio.voices.state.ear[watched.row]])
  audio.voices.earsChanged = true
  audio.epoch++
}

const indexOf = (audio: Audio): InternalWorld[typeof $internal]['entityIndex'] =>
  (audio.world as InternalWorld)[$internal]?.entityIndex

/** The observers on the game's world. They act at once, so an id that is removed and reused in one frame is two entities. */
export class WorldLink {
  readonly idMask: number
  /** By row: how many times a followed entity with that id has been removed. */
  readonly lives: Uint32Array
  /** It was made on finding the world reset, ahead of the game's call of `resetAudio`, which then has nothing to do. */
  renewed = false
  private readonly index: object
  private readonly capacity: number
  /** Marks the entities that voices follow, so that their removal is seen. */
  private readonly Followed = {}
  private readonly unsubscribers: (() => void)[] = []
  private readonly present = new Map<Member, Set<number>>()
  private readonly ofScene: Member[]

  constructor(private readonly audio: Audio) {
    const index = (this.index = indexOf(audio))
    this.idMask = audio.poses.idMask = index.entityMask
    this.capacity = capacityOf(audio.components)
    this.lives = new Uint32Array(this.capacity + 1)
    this.ofScene = sceneMembers(audio)
    for (const member of [...members(audio), ...this.ofScene]) this.watch(member)
    this.unsubscribers.push(observe(audio.world, onRemove(this.Followed), (eid) => {
      this.lives[eid & this.idMask]++
      audio.poses.forget(eid)
    }))
  }

  /** bitecs's `resetWorld` drops observers without a word, but it leaves a new index behind. */
  get cut(): boolean {
    return indexOf(this.audio) !== this.index
  }

  /** The row of a live entity that the stores can hold. */
  rowOf(what: string, eid: number): number {
    const row = eid & this.idMask
    if (Number.isInteger(eid) && row > this.capacity)
      refuse(what, eid, `is past the capacity (${this.capacity}): raise capacity in createAudio`)
    if (!Number.isInteger(eid) || !entityExists(this.audio.world, eid)) refuse(what, eid, 'is not an entity of this world')
    return row
  }

  /** Starts to count the removals of an entity. False if there is no such entity. */
  private follow(eid: number): boolean {
    const exists = (eid & this.idMask) <= this.capacity && entityExists(this.audio.world, eid)
    if (exists) addComponent(this.audio.world, eid, this.Followed)
    return exists
  }

  /** Takes up an entity that something follows. While `lives` has the number returned, that entity is still there. */
  lifeOf(what: string, owner: number, eid: number): number {
    const life = this.lives[eid & this.idMask] ?? 0
    if (eid === 0 || this.follow(eid)) return life
    this.audio.queue.fault(`entity ${owner}: ${what} (${eid}) is not an entity of this world`, owner)
    return life - 1
  }

  /** Tells a new scene of the entities that came before it. */
  introduceScene(): void {
    for (const member of this.ofScene) for (const eid of this.present.get(member)!) member.added(eid & this.idMask, eid)
  }

  /** With `forget`, every entity is treated as removed. */
  close(forget: boolean): void {
    for (const unsubscribe of this.unsubscribers.splice(0)) unsubscribe()
    if (forget) for (const [member, present] of this.present) for (const eid of present) this.remove(member, eid)
  }

  private watch(member: Member): void {
    const { world, queue } = this.audio
    const { name, store } = member
    const present = new Set<number>()
    this.present.set(member, present)
    const fits = (eid: number): boolean => (eid & this.idMask) <= this.capacity
    const add = (eid: number): void => {
      if (!fits(eid)) return queue.fault(`entity ${eid}: its ${name} is ignored, being past the capacity (${this.capacity})`, eid)
      if (present.has(eid)) return
      present.add(eid)
      member.added(eid & this.idMask, eid)
    }
    this.unsubscribers.push(
      observe(world, onAdd(store), add),
      observe(world, onRemove(store), (eid) => this.remove(member, eid)),
      // These two are how bitecs copies a prefab's values, and how `setComponent` and `getComponent` work.
      observe(world, onGet(store), (eid) => readRow(store, eid & this.idMask)),
      observe(world, onSet(store), (eid, values) => fits(eid) && writeRow(store, eid & this.idMask, values)),
    )
    for (const eid of query(world, [store], noCommit)) if (hasComponent(world, eid, store)) add(eid)
  }

  private remove(member: Member, eid: number): void {
    if (!this.present.get(member)!.delete(eid)) return
    member.removed(eid & this.idMask, eid)
    resetRow(member.store, eid & this.idMask)
    this.audio.poses.forget(eid)
  }
}
