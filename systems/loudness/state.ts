// Loudness owns the groups' gains and each voice's own gain, and writes `Arrival.levelDb` and `Arrival.rate`.
import type { ArrivalStore } from '../../components/arrival.js'
import { bytes, floats, ids, resetRow } from '../../components/store.js'
import { type Bands, newBands } from '../../src/acoustics/bands.js'
import { CarriedMotion } from '../../src/core/carried-motion.js'
import { newPoint } from '../../src/core/point.js'
import { scramble, wander } from '../../src/core/random.js'
import { SparseSet } from '../../src/core/collections/sparse-set.js'
import { SILENCE_DB } from '../../src/core/units.js'
import { CornerPin } from '../../src/propagation/pathing/corner-pin.js'
import type { Shared, View, WritesArrival } from '../context.js'
import type { PlaybackState, VoiceObserver } from '../playback/state.js'
import type { CandidateObserver, CandidateVoice } from '../priority/state.js'
import type { ListenerObserver } from '../world/state.js'
import { Mix } from './mix.js'
import { DEFAULT_WOBBLE_HZ } from './tuning.js'

/** A corner of a candidate's route, as its Doppler shift follows it. */
export class MovingCorner {
  readonly pin = new CornerPin()
  readonly position = newPoint()
  readonly motion = new CarriedMotion()
}

/** What is kept about a candidate. */
export class CandidateGain {
  /** The voice that `motion` belongs to, or 0. */
  voice = 0
  readonly motion = new CarriedMotion()
  /** Its pitch rests on the guess that it rides with its listener. */
  guessed = false
  /** The corners nearest its listener and nearest itself, while `hasCorners`. */
  readonly corners = [new MovingCorner(), new MovingCorner()]
  hasCorners = false
  /** What its rate is multiplied by. */
  doppler = 1
  /** Each band's gain, less the voice's overall `gainDb`. */
  readonly tiltDb = newBands()
  /** What is added to its true reflected levels and to its level in open air, to give the reflected levels that are heard. */
  reflectedLiftDb = -Infinity

  forgetMotion(): void {
    this.motion.reset(null)
    this.guessed = false
    this.dropCorners()
    this.doppler = 1
  }

  /** A corner that is out of use would keep its solid, with its mesh, long after the game has removed that. */
  dropCorners(): void {
    this.hasCorners = false
    this.corners[0].pin.solid = this.corners[1].pin.solid = null
  }
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
const createLevels = (rows: number) => ({
  /** What variation, fades, tone, its cone, zones and the listener's pattern add to its level. */
  gainDb: floats(rows),
  /** What variation and Doppler multiply its rate by. */
  pitch: floats(rows, 1),
  windDb: floats(rows),
  /** Its level if nothing were in its way. */
  openDb: floats(rows, SILENCE_DB),
  /** Its reflected level as heard, against its level at the source; and the true level that this was worked out from. */
  heardReflectedDb: floats(rows, -Infinity),
  liftedFromDb: floats(rows, SILENCE_DB),
  wobbleSeed: ids(rows),
  /** 1 once a bad field has been reported. */
  reported: bytes(rows),
})

export class LoudnessState implements VoiceObserver, ListenerObserver, CandidateObserver {
  readonly mix: Mix
  /** By row. */
  readonly levels: ReturnType<typeof createLevels>
  readonly arrival: Pick<ArrivalStore, 'levelDb' | 'rate'>
  /** By a candidate's slot. */
  readonly candidates: CandidateGain[] = []
  /** The voices whose gain or pitch must be worked out in the next frame. Most voices have neither, and are left out. */
  readonly varying: SparseSet
  /** The gain of any voice may have changed. */
  allVary = false
  /** Some voice's level is still changed by the wind. */
  windLingers = false
  /** Voices are checked in turn for a tone, a cone or a wobble that the game has written. This is the index last checked. */
  walk = 0
  /** Counts the times that levels have been set. */
  frames = 0
  /** Where the loops over every voice put the rows that need more than arithmetic. */
  readonly deferred: Int32Array

  constructor(readonly shared: Shared & { components: WritesArrival<'levelDb' | 'rate'> }, readonly playback: View<PlaybackState>) {
    const { Group, Arrival: { levelDb, rate } } = shared.components
    this.mix = new Mix(Group.name.length)
    this.levels = createLevels(rate.length)
    this.arrival = { levelDb, rate }
    this.varying = new SparseSet(rate.length)
    this.deferred = new Int32Array(rate.length)
  }

  /** Adds what is the voice's own, and so the same for every listener and hearer: its draw, wobble, fades and tone. */
  addOwnDb(row: number, out: Bands): void {
    const { timing } = this.playback, { Voice } = this.shared.components
    const all = timing.drawnDb[row] + timing.fadeInDb[row] + timing.stopDb[row]
      + (Voice.wobbleDb[row] && Voice.wobbleDb[row] * this.wobble(row, 1))
    out[0] += all + Voice.lowDb[row]
    out[1] += all + Voice.midDb[row]
    out[2] += all + Voice.highDb[row]
  }

  /** A slow random curve between −1 and 1. A voice has one for its pitch and another for its level. */
  wobble(row: number, curve: number): number {
    const { wobbleSeed } = this.levels, { audio, random, settings, components: { Voice } } = this.shared
    // The layers of a cue wobble together.
    const owner = this.playback.timing.owner[row]
    wobbleSeed[row] ||= 1 + Math.floor((owner ? scramble(owner + settings.seed) : random()) * 2 ** 31)
    return wander(wobbleSeed[row] + curve, audio.time * (Voice.wobbleHz[row] || DEFAULT_WOBBLE_HZ))
  }

  onListenersChange(): void {
    this.allVary = true
  }

  onVoiceReset(row: number): void {
    resetRow(this.levels, row)
    resetRow(this.arrival, row)
  }

  onVoiceRestart(row: number): void {
    this.levels.reported[row] = this.levels.wobbleSeed[row] = 0
  }

  onVoiceGainChange(row: number): void {
    this.varying.add(row, 0)
  }

  onVoiceEnd(row: number): void {
    this.varying.remove(row)
    this.levels.openDb[row] = this.arrival.levelDb[row] = SILENCE_DB
  }

  onCandidateJoin({ slot }: CandidateVoice): void {
    const gain = (this.candidates[slot] ??= new CandidateGain())
    gain.voice = 0
    gain.doppler = 1
  }

  onCandidateLeave({ row }: CandidateVoice): void {
    if (this.playback.voices.has(row)) this.varying.add(row, 0)
  }
}
