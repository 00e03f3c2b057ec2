import RAPIER from '@dimforge/rapier3d-compat'
import type { Vector3 } from 'three'
import { entityOf, type Game } from './state.js'

/** Whether nothing solid lies between two points, but for the bodies of the entities that are passed over. */
export function canSee({ round: { physics } }: Game, from: Vector3, to: Vector3, ...passedOver: number[]): boolean {
  const ray = new RAPIER.Ray(from, to.clone().sub(from)), flags = RAPIER.QueryFilterFlags.EXCLUDE_SENSORS
  return !physics.castRay(ray, 1, true, flags, undefined, undefined, undefined, (collider) => !passedOver.includes(entityOf(collider)))
}
