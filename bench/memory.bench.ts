// What the voxel tier holds for each cell, and whether anything grows over ten minutes of frames.
import { disposeAudio, playSound, setTier, updateAudio } from 'bitecs-earshot'
import { createScene, DT } from '../test/support/scene.js'
import { report } from './report.js'
import { busyBuilding } from './rooms.js'

async function bytesHeld() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc()
    await new Promise((resolve) => setTimeout(resolve, 20))
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

{
  // A voice in a sealed box makes the flood fill the whole grid.
  const bounds = { min: [0, 0, 0], max: [50, 50, 50] }
  const scene = await createScene({ tier: 'voxel', voxel: { bounds }, boxes: [[[38, 38, 38], [42, 42, 42]]] })
  await setTier(scene.audio, 'raycast')
  const listener = scene.listener([5, 5, 5])
  scene.voice([40, 40, 40], { maxDistance: 200 })
  await scene.settle()
  const before = await bytesHeld()
  await setTier(scene.audio, 'voxel')
  for (let step = 0; step < 10; step++) {
    scene.move(listener, [5 + step, 5, 5])
    await scene.settle()
  }
  report('voxel, CPU twin: bytes for each of 100³ cells, all reached', ((await bytesHeld()) - before) / 100 ** 3, '', { atMost: 16 })
  disposeAudio(scene.audio)
}

const MINUTE = 60 / DT

for (const tier of ['raycast', 'navmesh', 'voxel']) {
  const { scene, move, listener } = await busyBuilding({ tier, voices: 1000 })
  const crate = scene.box([[44, 0, 44], [45, 1, 45]])
  const held = []
  for (let frame = 1; frame <= 11 * MINUTE; frame++) {
    move()
    if (frame % 4 === 0) playSound(scene.audio, scene.sound, { follow: listener, offset: [3, 0, 0] })
    if (frame % 30 === 0) crate.setTranslation({ x: 45 + 3 * Math.sin(frame), y: 0.5, z: 45 })
    updateAudio(scene.audio, DT)
    if (frame % MINUTE === 0) held.push((await bytesHeld()) / 2 ** 20)
  }
  report(`${tier}: growth over ten minutes of frames`, held.at(-1) - held[0], ' MiB', {
    note: `each minute: ${held.map((each) => each.toFixed(1)).join(', ')}`,
  })
  disposeAudio(scene.audio)
}
