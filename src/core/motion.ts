import { newPoint, type Point, ZERO } from './point.js'

/** Of each of the three smoothing stages. Together they hide a fixed step under a faster display, and small corrections. */
const STAGE_SECONDS = 0.075

/** Frames that agree within this share of their speed, so many in a row, are believed at once if the estimate is this far out. */
const AGREEMENT = 0.1
const STEADY_FRAMES = 2
const FAR_OUT = 2

/** When steps and frames come at nearly one rate, a rare frame has none or two. For this long after one, the rest are not the speed. */
const UNEVEN_SECONDS = 1

/** A lone move this many metres from what was expected, and this fast, is a jump and not a speed. */
const JUMP_METRES = 1.5
const JUMP_SPEED = 90

/** No step of a simulation is this long: what has not moved for so long is still, and jumps this close together are a speed. */
export const LONGEST_STEP_SECONDS = 0.15

/** After a longer frame, nothing is known of how things moved in it. */
export const LONGEST_FRAME_SECONDS = 0.25

/** Offsets of all that a `Motion` keeps. It is one array, since every real voice reads all of it in every frame, from a cold cache. */
const enum At {
  velocity = 0, position = 3, lastSpeed = 6, speedBefore = 9, firstStage = 12, secondStage = 15,
  steadyFrames = 18, stillSeconds, sinceJump, sinceUneven, end,
}

/** The share of the way that each stage goes in a frame. Every voice asks with the same `dt`. */
const stage = { dt: NaN, share: NaN }

const squareFrom = (points: ArrayLike<number>, at: number, x: number, y: number, z: number): number =>
  (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2

/** Something whose velocity is known, in metres a second. */
export interface Mover {
  readonly velocity: Readonly<Point>
  /** Writes its last frame's move over that frame's length, with no smoothing; NaN if that is not known. */
  readLastSpeed(out: Point): Point
}

/** Derives a steady velocity from positions that may come in steps, with small corrections and with jumps. */
export class Motion implements Mover {
  private readonly kept = newPoint() as number[]
  /** The last of the smoothing stages, which is the first three of those numbers. */
  readonly velocity = this.kept as unknown as Readonly<Point>

  constructor() {
    while (this.kept.length < At.end) this.kept.push(NaN)
    this.kept[At.sinceJump] = Infinity
    this.kept[At.steadyFrames] = this.kept[At.stillSeconds] = 0
    this.reset()
  }

  /** It is at rest, and its next position is no move. */
  reset(): void {
    this.kept.fill(NaN, 0, At.steadyFrames)
    this.kept[At.sinceUneven] = Infinity
    this.believe(ZERO)
  }

  believe(velocity: ArrayLike<number>, at = 0): void {
    const { kept } = this
    for (let axis = 0; axis < 3; axis++) {
      kept[At.firstStage + axis] = kept[At.secondStage + axis] = kept[At.velocity + axis] = velocity[at + axis]
    }
  }

  copy({ kept }: Motion): void {
    for (let i = 0; i < At.end; i++) this.kept[i] = kept[i]
  }

  readLastSpeed(out: Point): Point {
    for (let axis = 0; axis < 3; axis++) out[axis] = this.kept[At.lastSpeed + axis]
    return out
  }

  /** True if the move was a jump. */
  track(position: Point, dt: number): boolean {
    const { kept } = this
    if (dt > LONGEST_FRAME_SECONDS || Number.isNaN(kept[At.velocity])) this.reset()
    const x = (position[0] - kept[At.position]) / dt
    const y = (position[1] - kept[At.position + 1]) / dt
    const z = (position[2] - kept[At.position + 2]) / dt
    for (let axis = 0; axis < 3; axis++) kept[At.position + axis] = position[axis]
    const square = x * x + y * y + z * z, agreement = AGREEMENT * AGREEMENT * square
    if (!(square < Infinity)) return false
    // Most voices and corners never move. After so long at rest, one more frame of it changes nothing below.
    if (square === 0 && kept[At.stillSeconds] > UNEVEN_SECONDS && squareFrom(kept, At.velocity, 0, 0, 0) === 0) return false
    kept[At.stillSeconds] = square === 0 ? kept[At.stillSeconds] + dt : 0
    kept[At.steadyFrames] = squareFrom(kept, At.lastSpeed, x, y, z) < agreement ? kept[At.steadyFrames] + 1 : 0
    const uneven = kept[At.steadyFrames] === 0 && squareFrom(kept, At.speedBefore, x, y, z) < agreement
    kept[At.sinceUneven] = uneven ? 0 : kept[At.sinceUneven] + dt
    kept[At.sinceJump] += dt
    for (let axis = 0; axis < 3; axis++) kept[At.speedBefore + axis] = kept[At.lastSpeed + axis]
    kept[At.lastSpeed] = x
    kept[At.lastSpeed + 1] = y
    kept[At.lastSpeed + 2] = z
    const error = Math.sqrt(squareFrom(kept, At.velocity, x, y, z))
    const steady = kept[At.steadyFrames] >= STEADY_FRAMES && kept[At.sinceUneven] > UNEVEN_SECONDS
    if (kept[At.stillSeconds] > LONGEST_STEP_SECONDS || (steady && error > FAR_OUT)) {
      this.believe(kept, At.lastSpeed)
      return false
    }
    if (square > 0 && error > JUMP_SPEED && error * dt > JUMP_METRES) {
      const lone = kept[At.sinceJump] > LONGEST_STEP_SECONDS
      kept[At.sinceJump] = 0
      if (lone) return true
    }
    if (dt !== stage.dt) stage.share = 1 - Math.exp(-(stage.dt = dt) / STAGE_SECONDS)
    const { share } = stage
    for (let axis = 0; axis < 3; axis++) {
      const first = (kept[At.firstStage + axis] += (kept[At.lastSpeed + axis] - kept[At.firstStage + axis]) * share)
      const second = (kept[At.secondStage + axis] += (first - kept[At.secondStage + axis]) * share)
      kept[At.velocity + axis] += (second - kept[At.velocity + axis]) * share
    }
    return false
  }
}
