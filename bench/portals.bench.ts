// A town of 5,000 portals against one of 50, with the same houses within earshot.
import { addPortal, addRoom, disposeAudio, updateAudio } from 'bitecs-earshot'
import { createScene, DT, seeded, shell, yaw } from '../test/support/scene.js'
import { median, report } from './report.js'

const SPACING = 20
const EARSHOT = 25
const DOORS = [[0, -4, 0], [0, 4, 0], [-4, 0, Math.PI / 2], [4, 0, Math.PI / 2], [0, 0, 0]]

/** Houses with five doors each, the nearest to the middle first. Those past the first ten stand out of earshot. */
async function town(houses, tier, madeOf) {
  const scene = await createScene({ tier, capacity: 10_000, physics: madeOf === 'rooms' ? { world: undefined } : {} })
  const doors = []
  for (let house = 0; house < houses; house++) {
    const [x, z] = house < 10 ? [(house % 5) - 2, Math.floor(house / 5) - 0.5] : [8 + (house % 32), 8 + Math.floor(house / 32)]
    const at = (dx, y, dz) => [SPACING * x + dx, y, SPACING * z + dz]
    if (madeOf === 'rooms')
      for (const side of [-2, 2]) addRoom(scene.audio, scene.entity(at(0, 1.5, side)), { width: 8, height: 3, depth: 4 })
    else [...shell(at(-4, 0, -4), at(4, 3, 4)), [at(-4, 0, -0.1), at(4, 3, 0.1)]].forEach(scene.box)
    for (const [dx, dz, turn] of DOORS) {
      doors.push(scene.entity(at(dx, 1.1, dz + (turn ? 2 : 0))))
      scene.turn(doors.at(-1), yaw(turn))
      addPortal(scene.audio, doors.at(-1), { width: 1.2, height: 2.2, openness: doors.length % 3 ? 1 : 0 })
    }
  }
  const random = seeded(1)
  const listener = scene.listener([0, 1.6, 0])
  for (let i = 0; i < 200; i++) scene.voice([90 * random() - 45, 1.5, 30 * random() - 15], { maxDistance: EARSHOT })
  await scene.settle()
  let time = 0
  return {
    audio: scene.audio,
    run(frames) {
      const start = performance.now()
      for (let frame = 0; frame < frames; frame++) {
        time += DT
        scene.move(listener, [12 * Math.sin(time / 4), 1.6, 0])
        scene.Portal.openness[doors[11]] = 0.5 + 0.5 * Math.sin(time)
        updateAudio(scene.audio, DT)
      }
      return (performance.now() - start) / frames
    },
  }
}

for (const madeOf of ['rooms', 'colliders']) {
  for (const tier of ['raycast', 'navmesh', 'voxel']) {
    const towns = [await town(10, tier, madeOf), await town(1000, tier, madeOf)]
    const blocks = Array.from({ length: 17 }, () => towns.map(({ run }) => run(60))).slice(5)
    const note = `${median(blocks.map(([small]) => small)).toFixed(2)} ms with 50`
    report(`${tier}, houses of ${madeOf}: 5,000 portals against 50`, median(blocks.map(([small, large]) => large / small)), 'x', {
      atMost: 1.5,
      note,
    })
    for (const { audio } of towns) disposeAudio(audio)
  }
}
