import { geometrySystem } from './geometry.js'
import { lifecycleSystem } from './lifecycle.js'
import { loudnessSystem } from './loudness.js'
import { outputSystem } from './output.js'
import { prioritySystem } from './priority.js'
import { propagationSystem } from './propagation.js'
import { refineSystem } from './refine.js'
import type { Audio } from './state/audio.js'
import { transformSystem } from './transform.js'

/** One frame. */
export function runFrame(audio: Audio, dt: number): void {
  lifecycleSystem(audio, dt)
  runAcoustics(audio, dt)
  outputSystem(audio)
}

/** The part of the frame that plays nothing, which is all that settling repeats. */
export function runAcoustics(audio: Audio, dt: number): void {
  transformSystem(audio)
  geometrySystem(audio)
  propagationSystem(audio, dt)
  loudnessSystem(audio)
  prioritySystem(audio)
  refineSystem(audio, dt)
}
