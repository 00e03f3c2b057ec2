import { disposeAudio } from 'bitecs-earshot'
import { howlerOutput } from 'bitecs-earshot/howler'
import { createScene } from '../support/scene.js'
import { renderOffline } from './howler.page.js'

export { addGroup, loadSound, playSound } from 'bitecs-earshot'
export { removeEntity } from 'bitecs'
export { yaw } from '../support/scene.js'
export * from './howler.page.js'

/**
 * Renders a game with a listener at the origin. `setUp(scene, listener)` may return a function to call before each update,
 * with the time and the frame's number. The result has the two channels, and the events and counts at the end.
 */
export async function renderScene({ seconds, sampleRate, fps = 60, mode, ...options }, setUp) {
  let scene
  const heard = await renderOffline({ seconds, sampleRate, fps }, async () => {
    scene = await createScene({ tier: 'raycast', output: howlerOutput({ mode }), ...options })
    const beforeUpdate = await setUp(scene, scene.listener([0, 0, 0]))
    return (time, frame) => {
      beforeUpdate?.(time, frame)
      scene.step(1, 1 / fps)
    }
  })
  const result = { heard, stats: { ...scene.audio.stats }, faults: scene.eventsOf('fault') }
  disposeAudio(scene.audio)
  return result
}
