import type { Audio } from './state/audio.js'

/** Notices colliders and occluders that were added, moved or removed. */
export function geometrySystem(audio: Audio): void {
  const { physics } = audio
  const { version } = physics.obstacles
  physics.update(audio.settling)
  if (physics.obstacles.version !== version) audio.epoch++
}
