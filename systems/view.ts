import { vec3 } from 'gl-matrix'
import type { Point } from '../src/point.js'
import type { Audio } from './state/audio.js'
import type { Ear } from './state/ear.js'

/** The unit vector, in the frame that the listener pans in, to where a voice seems to be. */
export function viewDirection({ voices, components: { Arrival } }: Audio, ear: Ear, row: number, out: Point): Point {
  voices.readDirection(row, out)
  if (!vec3.exactEquals(ear.viewpoint, ear.position)) {
    // The character hears the sound at a place, and the camera sees that place from elsewhere.
    vec3.sub(out, vec3.scaleAndAdd(out, ear.position, out, Arrival.directLength[row]), ear.viewpoint)
    if (vec3.squaredLength(vec3.normalize(out, out)) === 0) voices.readDirection(row, out)
  }
  return vec3.transformQuat(out, out, ear.unturn) as Point
}
