// A body that walks, on Rapier's character controller.
import RAPIER, { type Collider, type KinematicCharacterController, type RigidBody, type World } from '@dimforge/rapier3d-compat'
import { MathUtils, Vector3 } from 'three'
import { above } from './rays.js'

export const EYE_HEIGHT = 1.6
export const STEP_HEIGHT = 0.55

/** Time passes in steps no longer than this, so that stairs and jumps work the same at any frame rate. */
const LONGEST_STEP_SECONDS = 1 / 60

const HEIGHT = 1.76, RADIUS = 0.28, SKIN = 0.02, KILOGRAMS = 40, GRAVITY = 18

export function inShortSteps(dt: number, step: (dt: number) => void): void {
  const steps = Math.ceil(dt / LONGEST_STEP_SECONDS)
  for (let i = 0; i < steps; i++) step(dt / steps)
}

export class Legs {
  readonly feet = new Vector3()
  /** Metres a second, upwards. Set it to jump. */
  rising = 0
  grounded = false
  readonly collider: Collider
  private readonly controller: KinematicCharacterController

  constructor(physics: World) {
    // A sensor, so that it stops neither sound nor the game's own rays.
    this.collider = physics.createCollider(RAPIER.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS).setSensor(true))
    this.controller = physics.createCharacterController(SKIN)
    this.controller.enableAutostep(STEP_HEIGHT, 0.05, false)
    this.controller.enableSnapToGround(STEP_HEIGHT)
    this.controller.setMaxSlopeClimbAngle(MathUtils.degToRad(55))
    this.controller.setMinSlopeSlideAngle(MathUtils.degToRad(55))
    this.controller.setApplyImpulsesToDynamicBodies(true)
    this.controller.setCharacterMass(KILOGRAMS)
  }

  standAt(feet: Vector3): void {
    this.feet.copy(above(feet, 2 * SKIN))
    this.rising = 0
    this.grounded = false
  }

  /** It walks through the bodies that `flags` exclude, and through `carried`. Returns the speed of a landing, or 0. */
  step(velocity: Vector3, dt: number, flags = 0, carried?: RigidBody): number {
    const { collider, controller } = this
    // On the ground, snapping keeps the feet down. Pressing them into it as well makes Rapier lose a step now and then.
    if (!this.grounded || this.rising > 0) this.rising -= GRAVITY * dt
    collider.setTranslation(above(this.feet, HEIGHT / 2))
    const wish = velocity.clone().setY(this.rising).multiplyScalar(dt)
    const blocks = carried && ((other: Collider): boolean => other.parent() !== carried)
    controller.computeColliderMovement(collider, wish, flags | RAPIER.QueryFilterFlags.EXCLUDE_SENSORS, undefined, blocks)
    this.feet.add(controller.computedMovement())
    const falling = this.grounded ? 0 : -this.rising
    this.grounded = this.rising <= 0 && controller.computedGrounded()
    if (!this.grounded) return 0
    this.rising = 0
    return falling
  }
}
