import { vec3 } from 'gl-matrix'
import { LONGEST_FRAME_SECONDS, LONGEST_STEP_SECONDS, Motion, type Mover } from './motion.js'
import { newPoint, type Point, pointAt, ZERO } from './point.js'

/** A point rides with a mover if their speeds differ by less than this share of the point's own. A passenger may walk, so it is wide. */
const RIDING = 0.5

const other = newPoint()

/**
 * The velocity of a point that may ride with something whose velocity is already known, as a passenger rides with a listener. It is
 * the platform's velocity plus the point's own against the platform. So two riders agree exactly, from their first frame, however their
 * positions are stepped or smoothed.
 */
export class CarriedMotion implements Mover {
  readonly velocity = newPoint()
  /** Whether a move has shown what carries it. Until then, the platform is a guess. */
  sure = false
  private platform: Mover | null = null
  private readonly own = new Motion()
  private readonly position = newPoint()
  /** How far it has moved against its platforms, in all. */
  private readonly offset = pointAt(0, 0, 0)
  private readonly lastSpeed = newPoint()
  private stillSeconds = 0

  /** Starts afresh, on a guess at its platform. */
  reset(platform: Mover | null): void {
    this.position.fill(NaN)
    this.lastSpeed.fill(NaN)
    this.stillSeconds = 0
    this.sure = false
    this.board(platform)
    vec3.copy(this.velocity, platform?.velocity ?? ZERO)
  }

  /** Starts with all that is known of another point on the same body. */
  copy(known: CarriedMotion): void {
    this.reset(known.platform)
    this.sure = known.sure
    this.own.copy(known.own)
    vec3.copy(this.offset, known.offset)
  }

  /** From now on it follows another point, which is here. That one may be on the same body or not. */
  changePoint(position: Point, sameBody: boolean): void {
    vec3.copy(this.position, position)
    this.sure &&= sameBody
  }

  /** The game has said what its velocity is. Call it after `track`. */
  believe(velocity: Point): void {
    this.platform = null
    this.sure = true
    this.own.believe(velocity)
    vec3.copy(this.velocity, velocity)
  }

  readLastSpeed(out: Point): Point {
    return vec3.copy(out, this.lastSpeed) as Point
  }

  /** `first` and `second` are what it may ride with. Both have been tracked for this frame. */
  track(position: Point, dt: number, first: Mover, second: Mover = first): void {
    const { lastSpeed, offset, own } = this
    if (dt > LONGEST_FRAME_SECONDS) this.reset(null)
    if (dt > 0) vec3.scale(lastSpeed, vec3.sub(lastSpeed, position, this.position), 1 / dt)
    vec3.copy(this.position, position)
    if (dt > 0 && Number.isFinite(lastSpeed[0] + lastSpeed[1] + lastSpeed[2])) {
      this.stillSeconds = vec3.squaredLength(lastSpeed) === 0 ? this.stillSeconds + dt : 0
      if (!this.sure) this.choosePlatform(first, second)
      if (this.platform && !this.staysAboard(this.platform, first, second)) this.leavePlatform()
      vec3.sub(other, lastSpeed, this.platform?.readLastSpeed(other) ?? ZERO)
      own.track(vec3.scaleAndAdd(offset, offset, other, dt) as Point, dt)
    }
    vec3.add(this.velocity, own.velocity, this.platform?.velocity ?? ZERO)
  }

  /** A frame in which nothing has moved tells nothing, since it may lie between two steps of a simulation. */
  private choosePlatform(first: Mover, second: Mover): void {
    const speed = vec3.length(this.lastSpeed)
    const fromFirst = vec3.distance(this.lastSpeed, first.readLastSpeed(other))
    const fromSecond = vec3.distance(this.lastSpeed, second.readLastSpeed(other))
    if (!(speed > 0 || fromFirst > 0 || fromSecond > 0)) return
    const nearest = fromSecond < fromFirst ? second : first
    // A mover that has only just started has no estimate to lend.
    const platform = Math.min(fromFirst, fromSecond) < RIDING * speed && vec3.squaredLength(nearest.velocity) > 0 ? nearest : null
    if (platform !== this.platform) this.board(platform)
    this.sure = true
  }

  /** False if the point has come to rest, or if what carries it has teleported or is now neither `first` nor `second`. */
  private staysAboard(platform: Mover, first: Mover, second: Mover): boolean {
    const isTracked = (platform === first || platform === second) && !Number.isNaN(platform.readLastSpeed(other)[0])
    return isTracked && this.stillSeconds <= LONGEST_STEP_SECONDS
  }

  private leavePlatform(): void {
    this.board(null)
    if (this.stillSeconds === 0) this.sure = false
  }

  private board(platform: Mover | null): void {
    this.platform = platform
    this.own.reset()
    this.own.track(this.offset, 0)
  }
}
