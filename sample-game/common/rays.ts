import RAPIER, { type World } from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'

export const UP = new Vector3(0, 1, 0)
export const DOWN = new Vector3(0, -1, 0)

export const above = (point: Vector3, metres: number): Vector3 => point.clone().addScaledVector(UP, metres)

/** Metres to the first surface along a unit direction, or `Infinity` if there is none within `reach`. */
export function distanceTo(physics: World, from: Vector3, direction: Vector3, reach: number): number {
  return (
    physics.castRay(new RAPIER.Ray(from, direction), reach, true, RAPIER.QueryFilterFlags.EXCLUDE_SENSORS)?.timeOfImpact ??
    Infinity
  )
}

export function inSight(physics: World, from: Vector3, to: Vector3): boolean {
  return distanceTo(physics, from, to.clone().sub(from).normalize(), from.distanceTo(to)) === Infinity
}
