import { newPoint, type Point } from './point.js'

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
const LONGEST_STEP_SECONDS = 0.15

/** After a longer frame, nothing is known of how things moved in it. */
const LONGEST_FRAME_SECONDS = 0.25

const AT_REST: Readonly<Point> = [0, 0, 0]

/** Offsets of the points that a `Motion` keeps. They share one array, since every real voice reads all of them in every frame. */
const enum At { position = 0, lastSpeed = 3, speedBefore = 6, firstStage = 9, secondStage = 12, end = 15 }

const squareFrom = (points: ArrayLike<number>, at: number, x: number, y: number, z: number): number =>
  (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2

/** Derives a steady velocity from positions that may come in steps, with small corrections and with jumps. */
export class Motion {
  /** The last of the smoothing stages. */
  readonly velocity = newPoint()
  private readonly points = new Array<number>(At.end).fill(NaN)
  private steadyFrames = 0
  private stillSeconds = 0
  private sinceJump = Infinity
  private sinceUneven = Infinity

  constructor() {
    this.reset()
  }

  /** It is at rest, and its next position is no move. */
  reset(): void {
    this.points.fill(NaN)
    this.sinceUneven = Infinity
    this.believe(AT_REST)
  }

  believe(velocity: ArrayLike<number>, at = 0): void {
    const { points } = this
    for (let axis = 0; axis < 3; axis++) {
      points[At.firstStage + axis] = points[At.secondStage + axis] = this.velocity[axis] = velocity[at + axis]
    }
  }

  track(position: Point, dt: number): void {
    const { points, velocity } = this
    if (dt > LONGEST_FRAME_SECONDS || Number.isNaN(velocity[0])) this.reset()
    const x = (position[0] - points[0]) / dt, y = (position[1] - points[1]) / dt, z = (position[2] - points[2]) / dt
    for (let axis = 0; axis < 3; axis++) points[At.position + axis] = position[axis]
    const square = x * x + y * y + z * z, agreement = AGREEMENT * AGREEMENT * square
    if (!(square < Infinity)) return
    this.stillSeconds = square === 0 ? this.stillSeconds + dt : 0
    this.steadyFrames = squareFrom(points, At.lastSpeed, x, y, z) < agreement ? this.steadyFrames + 1 : 0
    this.sinceUneven = this.steadyFrames === 0 && squareFrom(points, At.speedBefore, x, y, z) < agreement ? 0 : this.sinceUneven + dt
    this.sinceJump += dt
    for (let axis = 0; axis < 3; axis++) points[At.speedBefore + axis] = points[At.lastSpeed + axis]
    points[At.lastSpeed] = x
    points[At.lastSpeed + 1] = y
    points[At.lastSpeed + 2] = z
    const error = Math.sqrt(squareFrom(velocity, 0, x, y, z))
    const steady = this.steadyFrames >= STEADY_FRAMES && this.sinceUneven > UNEVEN_SECONDS
    if (this.stillSeconds > LONGEST_STEP_SECONDS || (steady && error > FAR_OUT)) return this.believe(points, At.lastSpeed)
    if (square > 0 && error > JUMP_SPEED && error * dt > JUMP_METRES) {
      const lone = this.sinceJump > LONGEST_STEP_SECONDS
      this.sinceJump = 0
      if (lone) return
    }
    const share = 1 - Math.exp(-dt / STAGE_SECONDS)
    for (let axis = 0; axis < 3; axis++) {
      const first = (points[At.firstStage + axis] += (points[At.lastSpeed + axis] - points[At.firstStage + axis]) * share)
      const second = (points[At.secondStage + axis] += (first - points[At.secondStage + axis]) * share)
      velocity[axis] += (second - velocity[axis]) * share
    }
  }
}
