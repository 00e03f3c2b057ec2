// A first-person body on Rapier's character controller.
import RAPIER, { type Collider, type KinematicCharacterController, type World } from '@dimforge/rapier3d-compat'
import { Euler, MathUtils, Quaternion, Vector3 } from 'three'
import type { Start } from './level.js'
import { above, distanceTo, DOWN, UP } from './rays.js'

export const EYE_HEIGHT = 1.6
export const STEP_HEIGHT = 0.55

const HEIGHT = 1.76, RADIUS = 0.28, SKIN = 0.02
const WALK_SPEED = 3.5, FLY_SPEED = 7, JUMP_SPEED = 6, GRAVITY = 18
const LONGEST_STEP_SECONDS = 1 / 60

/** What the player asks for in one frame. */
export interface Intent {
  /** From −1 to 1. `up` jumps, or in flight climbs and sinks. */
  forward: number
  right: number
  up: number
  running: boolean
  /** Radians, to the left and upwards. */
  turn: number
  tilt: number
}

export const STILL: Readonly<Intent> = { forward: 0, right: 0, up: 0, running: false, turn: 0, tilt: 0 }

export class Walker {
  readonly feet = new Vector3()
  yaw = 0
  pitch = 0
  /** In flight nothing is solid, so it is also the way out of any hole. */
  flying = false
  private rising = 0
  private grounded = false
  private readonly lastFooting = new Vector3()
  private readonly body: Collider
  private readonly controller: KinematicCharacterController

  /** Under `lowest` there is nothing left to land on. */
  constructor(private readonly physics: World, private readonly start: Start, private readonly lowest: number) {
    // A sensor, so that it stops neither sound nor the viewer's own rays.
    this.body = physics.createCollider(RAPIER.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS).setSensor(true))
    this.controller = physics.createCharacterController(SKIN)
    this.controller.enableAutostep(STEP_HEIGHT, 0.05, false)
    this.controller.enableSnapToGround(STEP_HEIGHT)
    this.controller.setMaxSlopeClimbAngle(MathUtils.degToRad(55))
    this.controller.setMinSlopeSlideAngle(MathUtils.degToRad(55))
    this.restart()
  }

  get eye(): Vector3 {
    return above(this.feet, EYE_HEIGHT)
  }

  get rotation(): Quaternion {
    return new Quaternion().setFromEuler(new Euler(this.pitch, this.yaw, 0, 'YXZ'))
  }

  get gaze(): Vector3 {
    return new Vector3(0, 0, -1).applyQuaternion(this.rotation)
  }

  restart(): void {
    this.lastFooting.copy(above(this.start.feet, 2 * SKIN))
    this.yaw = this.start.yaw
    this.pitch = 0
    this.recover()
  }

  /** Returns true if the walker fell out of the level, and was put back. */
  move(intent: Intent, dt: number): boolean {
    this.yaw += intent.turn
    this.pitch = MathUtils.clamp(this.pitch + intent.tilt, -1.5, 1.5)
    const velocity = new Vector3(intent.right, 0, -intent.forward).clampLength(0, 1)
    const haste = intent.running ? 2 : 1
    if (this.flying) {
      this.feet.addScaledVector(velocity.applyQuaternion(this.rotation).addScaledVector(UP, intent.up), haste * FLY_SPEED * dt)
      this.rising = 0
      this.grounded = false
      return false
    }
    velocity.applyAxisAngle(UP, this.yaw).multiplyScalar(haste * WALK_SPEED)
    // Short steps, so that stairs and jumps work the same at any frame rate.
    const steps = Math.ceil(dt / LONGEST_STEP_SECONDS)
    for (let i = 0; i < steps; i++) this.step(velocity, intent.up > 0, dt / steps)
    const fell = this.feet.y < this.lowest
    if (fell) this.recover()
    return fell
  }

  private step(velocity: Vector3, jump: boolean, dt: number): void {
    if (this.grounded && jump) this.rising = JUMP_SPEED
    else if (this.grounded && velocity.lengthSq() === 0) return
    this.rising -= GRAVITY * dt
    this.body.setTranslation(above(this.feet, HEIGHT / 2))
    this.controller.computeColliderMovement(this.body, velocity.clone().setY(this.rising).multiplyScalar(dt))
    this.feet.add(this.controller.computedMovement())
    this.grounded = this.rising <= 0 && this.controller.computedGrounded()
    if (!this.grounded) return
    this.rising = 0
    // On the very lip of a drop there is no floor under the middle of the body, and that is no place to come back to.
    if (distanceTo(this.physics, above(this.feet, 0.1), DOWN, 0.3) < Infinity) this.lastFooting.copy(this.feet)
  }

  private recover(): void {
    this.feet.copy(this.lastFooting)
    this.flying = distanceTo(this.physics, this.eye, DOWN, 2 * EYE_HEIGHT) === Infinity
    this.rising = 0
    this.grounded = false
  }
}
