import { environmentSystem } from './environment.js'
import { geometrySystem } from './geometry.js'
import { hearingSystem } from './hearing.js'
import { lifecycleSystem } from './lifecycle.js'
import { loudnessSystem } from './loudness.js'
import { outputSystem } from './output.js'
import { prioritySystem } from './priority.js'
import { propagationSystem } from './propagation.js'
import { refineSystem } from './refine.js'
import type { Audio } from './state/audio.js'
import { transformSystem } from './transform.js'

type System = (audio: Audio, dt: number) => void

/** One frame, in order. */
export const SYSTEMS: readonly { name: string, run: System }[] = [
  { name: 'lifecycle', run: lifecycleSystem },
  { name: 'transform', run: transformSystem },
  { name: 'geometry', run: geometrySystem },
  { name: 'propagation', run: propagationSystem },
  { name: 'environment', run: environmentSystem },
  { name: 'loudness', run: loudnessSystem },
  { name: 'priority', run: prioritySystem },
  { name: 'refine', run: refineSystem },
  { name: 'hearing', run: hearingSystem },
  { name: 'output', run: outputSystem },
]

export function runFrame(audio: Audio, dt: number): void {
  if (audio.runTimed) audio.runTimed(dt)
  else for (const { run } of SYSTEMS) run(audio, dt)
}

/** The part of the frame that moves no time on and plays nothing, which is all that settling repeats. */
export function runAcoustics(audio: Audio): void {
  for (const { run } of SYSTEMS.slice(1, -1)) run(audio, 0)
}
