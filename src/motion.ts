import { vec3 } from 'gl-matrix'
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

const speed = newPoint()

/** Derives a steady velocity from positions that may come in steps, with small corrections and with jumps. */
export class Motion {
  private readonly stages: Point[] = [newPoint(), newPoint(), newPoint()]
  readonly velocity = vec3.zero(this.stages[2]) as Point
  private readonly position = newPoint()
  private readonly lastSpeed = newPoint()
  private readonly speedBefore = newPoint()
  private steadyFrames = 0
  private sinceUneven = Infinity
  private stillSeconds = 0
  private sinceJump = Infinity

  /** It is at rest, and its next position is no move. */
  reset(): void {
    this.position[0] = this.lastSpeed[0] = this.speedBefore[0] = NaN
    this.sinceUneven = Infinity
    this.believe(vec3.zero(speed) as Point)
  }

  believe(velocity: Point): void {
    for (const stage of this.stages) vec3.copy(stage, velocity)
  }

  track(position: Point, dt: number): void {
    if (dt > LONGEST_FRAME_SECONDS || Number.isNaN(this.stages[0][0])) this.reset()
    vec3.scale(speed, vec3.sub(speed, position, this.position), 1 / dt)
    vec3.copy(this.position, position)
    const size = vec3.length(speed)
    if (!(size < Infinity)) return
    this.stillSeconds = size === 0 ? this.stillSeconds + dt : 0
    this.steadyFrames = vec3.distance(speed, this.lastSpeed) < AGREEMENT * size ? this.steadyFrames + 1 : 0
    this.sinceJump += dt
    const uneven = this.steadyFrames === 0 && vec3.distance(speed, this.speedBefore) < AGREEMENT * size
    this.sinceUneven = uneven ? 0 : this.sinceUneven + dt
    vec3.copy(this.speedBefore, this.lastSpeed)
    vec3.copy(this.lastSpeed, speed)
    const error = vec3.distance(speed, this.velocity)
    const steady = this.steadyFrames >= STEADY_FRAMES && this.sinceUneven > UNEVEN_SECONDS
    if (this.stillSeconds > LONGEST_STEP_SECONDS || (steady && error > FAR_OUT)) return this.believe(speed)
    if (size > 0 && error > JUMP_SPEED && error * dt > JUMP_METRES) {
      const lone = this.sinceJump > LONGEST_STEP_SECONDS
      this.sinceJump = 0
      if (lone) return
    }
    const share = 1 - Math.exp(-dt / STAGE_SECONDS)
    let input = speed
    for (const stage of this.stages) input = vec3.lerp(stage, stage, input, share) as Point
  }
}
