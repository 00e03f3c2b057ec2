// Priority owns the choice of voices, and writes `Arrival.real`. The candidates are the real voices and the next few in line. Only
// they are measured exactly and smoothed, so a voice is already right when it becomes real, and the rest cost little.
import type { AudioComponents } from '../../components/index.js'
import type { VoiceObserver } from '../playback/state.js'
import { LOOP_ADVANTAGE_DB } from './tuning.js'

export { LOOP_ADVANTAGE_DB }

export class CandidateVoice {
  row = -1
  /** Higher goes first when real voices are handed out. */
  rank = 0

  /** Other owners keep what they know of a candidate at this index. It goes to another voice once this one has left. */
  constructor(readonly slot: number) {}
}

export interface CandidateObserver {
  onCandidateJoin?(candidate: CandidateVoice): void
  onCandidateLeave?(candidate: CandidateVoice): void
}

export class PriorityState implements VoiceObserver {
  readonly candidates: CandidateVoice[] = []
  /** By row: one more than its index in `candidates`, or 0. */
  readonly places: Uint16Array
  /** Those that ceased to be candidates in this frame. Their slots are not used again before the next. */
  readonly former: CandidateVoice[] = []
  readonly spare: CandidateVoice[] = []
  readonly observers: CandidateObserver[] = []
  /** A voice under this level in open air, a loop's advantage included, cannot outdo a real one on level. */
  cutDb = -Infinity
  /** More unmeasured loops want to be candidates than are sure of a place. */
  isCrowded = false
  /** Counts the times that the candidates have been chosen. */
  round = 1
  /** By row: the `round` in which it was last past a group's `maxImportant`, and past a group's `maxVoices`. */
  readonly demotedIn: Uint32Array
  readonly barredIn: Uint32Array
  /** By the row of a group: one more than the index of its own limit, or else of the nearest above it; and the rows that have one. */
  readonly limitOf: Int32Array
  readonly limited: number[] = []
  /** Many copies of one one-shot that started in the same update: their rows, and their `timing.start`. */
  readonly bursts: { rows: number[], starts: number[] }[] = []
  /** Where the loop over every voice puts the rows that may become candidates. */
  readonly challengers: Int32Array
  readonly real: Uint8Array

  constructor({ Arrival: { real }, Group }: AudioComponents) {
    this.real = real
    this.places = new Uint16Array(real.length)
    this.demotedIn = new Uint32Array(real.length)
    this.barredIn = new Uint32Array(real.length)
    this.limitOf = new Int32Array(Group.name.length)
    this.challengers = new Int32Array(real.length)
  }

  candidateOf(row: number): CandidateVoice | undefined {
    return this.places[row] ? this.candidates[this.places[row] - 1] : undefined
  }

  /** Whether it ceased to be a candidate in this frame. */
  wasCandidate(row: number): boolean {
    for (let i = 0; i < this.former.length; i++) if (this.former[i].row === row) return true
    return false
  }

  onVoiceReset(row: number): void {
    this.real[row] = this.demotedIn[row] = 0
  }

  onVoiceSilent(row: number): void {
    this.real[row] = 0
  }
}
