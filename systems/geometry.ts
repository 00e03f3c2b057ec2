import { type Bounds, boundsAround } from '../src/point.js'
import type { Audio } from './state/audio.js'

/** A listener may go this far before the portals round it are listed again. */
const MARGIN = 8

/** Colliders this near a listener are reread more often than the rest. */
const CLOSE = 30

const around = ({ ears }: Audio, radius: number): Bounds[] =>
  ears.filter((ear) => ear.placed).map((ear) => boundsAround(ear.position, radius))

/** Notices colliders, occluders, rooms and portals that were added, changed or removed. */
export function geometrySystem(audio: Audio): void {
  const { physics, portals, rooms, settling } = audio
  rooms.update(settling)
  portals.update(settling)
  physics.update(settling, () => around(audio, CLOSE))
  portals.survey(
    () => around(audio, Math.max(audio.voices.earshot, CLOSE) + MARGIN),
    settling || audio.ears.some((ear) => ear.teleported),
  )
  if (physics.obstacles.version !== audio.geometryVersion || portals.swung) audio.epoch++
  audio.geometryVersion = physics.obstacles.version
}
