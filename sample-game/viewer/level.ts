import { Triangle, type Vector3 } from 'three'
import type { SoundName } from './sounds.js'

/** Where a visit begins. */
export interface Start {
  feet: Vector3
  /** Radians to the left of −z. */
  yaw: number
  sounds: { name: SoundName, at: Vector3 }[]
}

/** A leaf that reaches along −x from the foot of its hinge when it is shut. */
export interface DoorPlan {
  hinge: Vector3
  size: Vector3
}

export interface Level {
  name: string
  /** Nine numbers for each triangle, in metres, y up. */
  triangles: Float32Array
  /** Red, green and blue for each corner. Absent, the level is plain. */
  colours?: Float32Array
  door?: DoorPlan
  /** Absent, one is searched for. */
  start?: Start
}

/** Gives one `Triangle` over and over: clone what you keep. */
export function* eachTriangle(triangles: Float32Array): Generator<Triangle> {
  const triangle = new Triangle()
  for (let i = 0; i < triangles.length; i += 9) {
    triangle.a.fromArray(triangles, i)
    triangle.b.fromArray(triangles, i + 3)
    triangle.c.fromArray(triangles, i + 6)
    yield triangle
  }
}
