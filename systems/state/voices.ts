import { type AudioComponents, capacityOf, POOL_SIZE } from '../../components/index.js'
import { Roster } from '../../components/roster.js'
import { bytes, doubles, floats, ids, resetRow } from '../../components/store.js'
import { SILENCE_DB } from '../../src/output/output.js'
import type { Point } from '../../src/point.js'
import type { EndReason, EventQueue } from './events.js'

export const enum Status {
  /** For its sound, or for its first update. */
  Waiting,
  Playing,
  /** An entity's voice that is over. It stays so until it is given a sound again. */
  Ended,
}

/** `ear` of a voice that comes from nowhere, and of one that nobody can hear. Other values are a listener's place in `ears`. */
export const UNPLACED = 254
export const UNHEARD = 255

/** Handles start past every entity id, versioned ones included. */
const FIRST_HANDLE = 2 ** 32

/** What systems keep about each voice, by row. */
const createVoiceState = (rows: number) => ({ // eslint-disable-line @typescript-eslint/explicit-function-return-type
  status: bytes(rows),
  /** The sound that is playing, or that has ended. */
  sound: ids(rows),
  duration: doubles(rows),
  playhead: doubles(rows),
  /** 1 if settling started it. Its first update then takes no time from it, and the output gets its attack. */
  held: bytes(rows),
  /** Of a fade to a stop: the gain that is gone, from 0 to 1, and how much more goes in a second. */
  faded: floats(rows),
  fadeRate: floats(rows),
  /** 1 if it is fading because what it followed was removed. */
  orphaned: bytes(rows),
  /** The output's name for this stretch of being real, or 0. */
  key: doubles(rows),
  x: doubles(rows, NaN),
  y: doubles(rows, NaN),
  z: doubles(rows, NaN),
  /** The `Voice.follow` that has been taken up, and how many times that id had been removed by then. */
  followed: new Int32Array(rows),
  followedLife: ids(rows),
  ear: bytes(rows, UNHEARD),
  /** The `epoch` that its geometry was measured in; 0 once it moves. */
  measured: ids(rows),
  /** Route less straight line. `Infinity` until it is measured. */
  detour: floats(rows, Infinity),
  /** 1 while its direction is that of a route, and so not rewritten from the straight line. */
  bent: bytes(rows),
  /** Its level in open air, and what geometry adds to that. */
  openDb: floats(rows, SILENCE_DB),
  geometryDb: floats(rows),
  /** The shortlist's `round` in which it was last past its group's limit. */
  demoted: ids(rows),
  /** 1 once a bad field has been reported. */
  reported: bytes(rows),
})

/** Every voice that exists, of an entity or of the pool. */
export class Voices extends Roster {
  readonly state: ReturnType<typeof createVoiceState>
  readonly firstPoolRow: number
  /** Rows that have not been measured for their listener, the newest last. A row may have left since. */
  readonly fresh: number[] = []
  /** The keys of real voices whose sound ran out since the last frame. */
  finishedKeys: number[] = []
  /**
   * Where a loop over every voice puts the rows that need more than arithmetic, to deal with afterwards. A loop that
   * calls nothing lets the engine check its arrays once and not at every use.
   */
  readonly aside: Int32Array
  playing = 0
  lastKey = 0
  /** A listener has come or gone, so `state.ear` is out of date. */
  earsChanged = false
  /** The greatest `maxDistance` among those that have a listener. */
  earshot = 0
  /** Where the two walks over the virtual voices go on from, and which lap the first is on. */
  readonly walks = { contender: 0, crowd: 0, lap: 0 }
  private readonly freeRows: number[]
  private handles = 0

  constructor(private readonly components: AudioComponents, private readonly queue: EventQueue) {
    const rows = components.Voice.sound.length
    super(rows)
    this.state = createVoiceState(rows)
    this.aside = new Int32Array(rows)
    this.firstPoolRow = capacityOf(components) + 1
    this.freeRows = Array.from({ length: POOL_SIZE }, (_, i) => rows - 1 - i)
  }

  position(row: number, out: Point): Point {
    out[0] = this.state.x[row]
    out[1] = this.state.y[row]
    out[2] = this.state.z[row]
    return out
  }

  /** A voice starts with nothing of the row's last one. */
  begin(row: number, name: number): void {
    this.end(row, 'replaced')
    resetRow(this.state, row)
    resetRow(this.components.Arrival, row)
    this.add(row, name)
  }

  /** The same voice, in the same place, waits for another sound. */
  restart(row: number): void {
    const { state } = this
    this.silence(row, 'replaced')
    state.status[row] = Status.Waiting
    state.faded[row] = state.fadeRate[row] = state.orphaned[row] = state.reported[row] = 0
  }

  /** Begins a voice of the pool and returns its row. When none is free, the least of the playing ones gives way. */
  beginPooled(): number {
    if (this.freeRows.length === 0) this.end(this.leastPooled(), 'stolen')
    const row = this.freeRows.pop()!
    this.begin(row, FIRST_HANDLE + POOL_SIZE * this.handles++ + row - this.firstPoolRow)
    return row
  }

  private leastPooled(): number {
    const { Voice, Arrival } = this.components
    let least = Infinity, found = this.firstPoolRow
    for (let row = this.firstPoolRow; row < this.firstPoolRow + POOL_SIZE; row++) {
      const level = this.state.status[row] === Status.Waiting ? 0 : Arrival.levelDb[row]
      const worth = 1000 * Voice.priority[row] + 100 * Voice.loop[row] + level
      if (worth >= least) continue
      least = worth
      found = row
    }
    return found
  }

  /** The row of a voice's entity or handle, or −1 if that voice is gone. */
  rowOf(voice: number, idMask: number): number {
    const row = voice >= FIRST_HANDLE ? this.firstPoolRow + (voice % POOL_SIZE) : voice & idMask
    return this.has(row) && this.names[row] === voice ? row : -1
  }

  /** Silences a voice and says why. A voice of the pool is then gone. */
  end(row: number, reason: EndReason): void {
    this.silence(row, reason)
    if (row < this.firstPoolRow || !this.has(row)) return
    this.remove(row)
    this.freeRows.push(row)
  }

  private silence(row: number, reason: EndReason): void {
    const { state, components: { Voice, Arrival } } = this
    if (!this.has(row) || state.status[row] === Status.Ended) return
    const pooled = row >= this.firstPoolRow
    if (state.status[row] === Status.Playing) this.playing--
    else state.sound[row] = Voice.sound[row]
    // A handle's owner always learns of its end. An entity's voice that never started has no end to tell of.
    if (pooled || state.status[row] === Status.Playing)
      this.queue.push({ type: 'voice-ended', voice: this.names[row], sound: state.sound[row], reason })
    if (reason === 'finished' && state.key[row]) this.finishedKeys.push(state.key[row])
    state.status[row] = Status.Ended
    state.ear[row] = UNHEARD
    state.key[row] = Arrival.real[row] = 0
    state.openDb[row] = Arrival.levelDb[row] = SILENCE_DB
  }

  /** Fades a voice out. A fade that is already shorter goes on. */
  stop(row: number, fadeSeconds: number, reason: 'stopped' | 'removed'): void {
    const { state } = this
    if (fadeSeconds === 0 || state.status[row] !== Status.Playing) return this.end(row, reason)
    if (reason === 'removed') state.orphaned[row] = 1
    state.fadeRate[row] = Math.max(state.fadeRate[row], (1 - state.faded[row]) / fadeSeconds)
  }
}
