// How much work the searches may do on this thread. It is counted and never timed, so a headless run repeats.
import { Effort, type Solver } from './solver.js'

/** In frames of urgent work: how much may be done in a row, and how much each frame gives back. */
const BURST = 30
const SUSTAINED = 0.15

/** The same for work that a held sound or a hearer waits for. It has credit of its own, so that a busy level cannot use it up. */
const RUSH_BURST = 45
const RUSH_SUSTAINED = 1

/** Catching up with a listener leaves this much of the burst for when a voice is waiting. */
const RESERVE = 20

/** The effort of a frame that holds a sound back, or in which a hearer has yet to be told of one. */
export const RUSH = 3

/** The effort of work that nothing waits for, which comes to half of a calm frame's. */
const IDLE = -0.5

/** The most effort in each of a new tier's first frames, while its code is not yet compiled. Under 0 is less than calm. */
const WARMING = [-0.9, -0.8, -0.6, -0.3, 0, 0.5]

/** One kind of a solver's work, in a count of its own: what a frame may do when calm, when urgent, and when settling. */
export class SolverBudget {
  constructor(private readonly calm: number, private readonly urgent: number, private readonly all = Infinity) {}

  at({ level, share }: Effort): number {
    return level === Infinity ? this.all : share * (this.calm + level * (level < 0 ? this.calm : this.urgent - this.calm))
  }

  spend(effort: Effort, count: number): void {
    effort.pay(Math.max(0, count / effort.share - this.calm) / (this.urgent - this.calm))
  }
}

/**
 * Every search may always work calmly. What is urgent comes out of one allowance, so that a frame has no more of it with four
 * listeners than with one, and a level where something is always urgent settles to a rate that a game can afford.
 */
export class WorkBudget {
  /** `auto` raises this on a slow device. Fields are then refreshed that many times less often, and with that much less work a frame. */
  slowdown = 1
  private credit = BURST
  private rushCredit = RUSH_BURST
  private leftToRush = RUSH
  private leftInFrame = Effort.Urgent.level
  private framesWorked = Infinity
  private worked = false
  private readonly usual = { level: NaN, share: NaN, pay: (frames: number): void => this.charge(frames) }
  private hasRested = false
  private readonly resting = { level: NaN, share: NaN, pay: (): void => void (this.hasRested = true) }
  private readonly rushed = {
    level: NaN,
    share: 1,
    pay: (frames: number): void => {
      this.chargeRush(frames)
      this.leftInFrame -= frames
    },
  }

  /** A new tier has the whole burst. It works up to that if it is `cold`. */
  begin(cold: boolean): void {
    this.credit = BURST
    this.rushCredit = RUSH_BURST
    this.framesWorked = cold ? 0 : Infinity
    this.worked = false
  }

  /** Something cannot wait for the tier's code to be compiled. */
  endWarming(): void {
    this.framesWorked = Infinity
  }

  /** Once a frame. */
  tick(): void {
    this.credit = Math.min(BURST, this.credit + SUSTAINED)
    this.leftInFrame = Effort.Urgent.level
    this.rushCredit = Math.min(RUSH_BURST, this.rushCredit + RUSH_SUSTAINED)
    this.leftToRush = RUSH
    this.hasRested = false
    if (this.worked) this.framesWorked++
  }

  /** Whether this frame may rush any more work, if its rushed work may come to `most`. */
  mayRush(most = RUSH): boolean {
    return Math.min(this.leftToRush - (RUSH - most), this.rushCredit) > 0
  }

  /** The effort for a search that a voice waits for, or that has only fallen behind. */
  grant(settling: boolean, waitedFor: boolean, lagging: boolean): Effort {
    const allowed = waitedFor || lagging ? Math.min(this.leftInFrame, this.credit - (waitedFor ? 0 : RESERVE)) : 0
    return this.open(settling, this.usual, Math.max(0, allowed))
  }

  /** The effort for a search that holds a sound back, in a frame whose rushed work may come to `most`. */
  rush(settling: boolean, most = RUSH): Effort {
    const left = Math.min(this.leftToRush - (RUSH - most), this.rushCredit)
    return left > 0 ? this.open(settling, this.rushed, left) : this.grant(settling, true, false)
  }

  /** The effort for work that nothing waits for. */
  idle(settling: boolean): Effort {
    return this.open(settling, this.usual, IDLE)
  }

  /** Has a solver do the work that it does between solves, unless another has done some in this frame. */
  rest(solver: Solver, settling: boolean, isIdle: boolean): void {
    const effort = this.open(settling, this.resting, isIdle ? IDLE : 0)
    if (settling || !this.hasRested) solver.rest?.(effort)
  }

  /** Calm work is free, so whoever runs several searches in one frame pays for each of them with this. */
  chargeRush(effort: number): void {
    this.rushCredit = Math.max(0, this.rushCredit - effort)
    this.leftToRush -= effort
  }

  private open(settling: boolean, effort: WorkBudget['usual'], level: number): Effort {
    this.worked = true
    if (settling) this.framesWorked = Infinity
    effort.level = Math.min(level, WARMING[this.framesWorked] ?? Infinity)
    this.usual.share = this.resting.share = 1 / this.slowdown
    return settling ? Effort.All : effort
  }

  private charge(frames: number): void {
    this.credit = Math.max(0, this.credit - frames)
    this.leftInFrame -= frames
  }
}
