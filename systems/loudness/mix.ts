import type { Duck } from '../../components/group.js'
import type { MixMode } from '../../components/mixes.js'
import { floats, resetRow } from '../../components/store.js'
import { nameId } from '../../src/core/name-id.js'
import { SILENCE_DB } from '../../src/core/units.js'
import type { MeterReadings } from '../../src/protocol/mix-graph.js'
import { type Mixed, MixLayer } from './mix-layer.js'
import { RELOAD_SECONDS } from './tuning.js'

/** A duck, with the row of the group that it listens to, or 0, and how far down it is by that group's level. */
export type DuckState = Duck & { keyRow: number, nowDb: number }

/** What is kept about one group. The fields of `Mixed` are its own, with the mix modes and with nothing from above. */
export class GroupState implements Mixed {
  modeDb = 0
  reverbDb = 0
  lowpassHz = 0
  highpassHz = 0
  rate = 1
  /** The first is read from `Group` in each frame. */
  ducks: DuckState[] = [{ by: 0, db: 0, thresholdDb: 0, attack: 0, release: 0, keyRow: 0, nowDb: 0 }]
  /** The `Group.moreDucks` that the others were read from. */
  moreDucks = 0
  /** What its own ducks take off, and what those of the groups above take off too. */
  duckDb = 0
  allDuckDb = 0
  /** What it and the groups above add to its voices, but for solo. */
  faderDb = 0
  /** The level of the real voices in it and below it together, and their energy while that is being summed. */
  levelDb = SILENCE_DB
  energy = 0
}

/** This many of the newest names that are out of use are kept, since a snapshot or the next level may bring their groups back. */
const SPARE_NAMES = 1024

/** The groups' gains and rates, and the mix modes. */
export class Mix {
  /** By the row of a group: all that it and the groups above it do to its voices. */
  readonly gainDb: Float32Array
  readonly rate: Float32Array
  readonly reverbDb: Float32Array
  readonly groups = new Map<number, GroupState>()
  /** By id: the names that `addGroup` was given, the least recent first. Past `mostNames`, the old ones that are out of use are dropped. */
  readonly names = new Map<number, string>()
  private mostNames = 2 * SPARE_NAMES
  /** By hearers' channel: the id of its group's name, so that a group which is made again gets it back. */
  readonly channelNames: number[] = []
  /** What the output has measured. While there is none, ducking and meters go by the voices' levels. */
  readings: MeterReadings | undefined
  /** The modes of every table together. */
  modes = new Map<string, MixMode>()
  /** The mode of `setMix`, and its layer. */
  mode: string | null = null
  readonly base = new MixLayer(true)
  /** The layers of `blendMix` by mode, from the lowest up. */
  readonly blends = new Map<string, MixLayer>()
  /** The names in the modes have yet to be checked against the groups. */
  unchecked = false
  private readonly tables = new Map<unknown, Map<string, MixMode>>()

  constructor(rows: number) {
    this.gainDb = floats(rows)
    this.rate = floats(rows, 1)
    this.reverbDb = floats(rows)
  }

  /** `listUsed` gives the ids of the names that must stay. */
  addName(name: string, listUsed: () => number[]): void {
    const { names } = this, id = nameId(name)
    names.delete(id)
    if (names.set(id, name).size <= this.mostNames) return
    const used = new Set(listUsed())
    for (const old of [...names.keys()].filter((each) => !used.has(each)).slice(0, -SPARE_NAMES)) names.delete(old)
    this.mostNames = 2 * names.size
  }

  addGroup(row: number): void {
    this.groups.set(row, new GroupState())
  }

  removeGroup(row: number): void {
    const { gainDb, rate, reverbDb } = this
    this.groups.delete(row)
    resetRow({ gainDb, rate, reverbDb }, row)
  }

  /** Replaces the modes that came from `owner`, or with none removes them. Those in use fade to their new values. */
  setTable(owner: unknown, modes?: Map<string, MixMode>): void {
    this.tables.delete(owner)
    if (modes) this.tables.set(owner, modes)
    this.modes = new Map([...this.tables.values()].flatMap((table) => [...table]))
    for (const [name, layer] of [[this.mode, this.base] as const, ...this.blends]) {
      if (name !== null) this.fade(layer, name, layer.weight, Math.max(RELOAD_SECONDS, layer.secondsLeft))
    }
  }

  setMode(name: string | null, seconds: number): void {
    if (name !== this.mode) this.fade(this.base, (this.mode = name), 1, seconds)
  }

  blend(name: string, weight: number, seconds: number): void {
    const layer = this.blends.get(name) ?? new MixLayer(false)
    this.blends.set(name, layer)
    // A game may give the same weight in every frame, which must not start the fade again.
    if (weight !== layer.weight || seconds < layer.secondsLeft) this.fade(layer, name, weight, seconds)
  }

  private fade(layer: MixLayer, name: string | null, weight: number, seconds: number): void {
    const mode = name === null ? undefined : this.modes.get(name)
    this.unchecked ||= mode !== layer.mode
    layer.fadeTo(mode, weight, seconds)
  }
}
