import { expect, it } from 'vitest'
import { expectNear } from '../../support/expect.js'
import { createScene, lengthOf, RAPIER, seeded, engine } from '../../support/scene.js'

const HUT = [
  [[-4, 3, -4], [4, 3.2, 4]], [[-4, 0, -4], [4, 3, -3.8]], [[-4, 0, -4], [-3.8, 3, 4]], [[3.8, 0, -4], [4, 3, 4]],
  [[-4, 0, 3.8], [-0.6, 3, 4]], [[0.6, 0, 3.8], [4, 3, 4]],
]

it('does not search a whole wood again and again for a voice in a shut hut, and hears its door at once', async () => {
  const random = seeded(4)
  const trees = Array.from({ length: 1500 }, () => [200 * random() - 100, 4, 200 * random() - 100])
    .filter(([x, , z]) => Math.hypot(x, z) > 12).map((at) => RAPIER.ColliderDesc.cylinder(4, 0.3).setTranslation(...at))
  const scene = await createScene({ tier: 'navmesh', boxes: [[[-500, -1, -500], [500, 0, 500]], ...HUT], colliders: trees })
  const door = scene.box([[-0.6, 0, 3.8], [0.6, 3, 4]])
  const ear = scene.listener([8, 1.5, -3]), voice = scene.voice([0, 1.5, 0])
  let frame = 0
  const walk = (frames) => Array.from({ length: frames }, () => {
    scene.move(ear, [8, 1.5, -3 + 2 * Math.sin(frame++ / 40)])
    scene.step()
    return engine(scene.audio).propagation.receivers[0].searches.open.field?.reach
  })
  walk(300)
  for (let round = 0; round < 2; round++) {
    door.setEnabled(false)
    walk(15)
    const route = lengthOf([8, 1.5, scene.Position.z[ear]], [4, 1.5, 4], [0.6, 1.5, 4], [0.6, 1.5, 3.8], [0, 1.5, 0])
    expectNear(scene.Arrival.pathLength[voice], route, 0.2)
    door.setEnabled(true)
    expect(Math.max(...walk(200))).toBeLessThan(60)
    expect(scene.Arrival.pathLength[voice]).toBe(Infinity)
  }
})

it.each(['navmesh', 'voxel'])('on %s, a driver hears a voice through the back door of a far hut until that is walled up', async (tier) => {
  const random = seeded(5)
  const trees = Array.from({ length: 1500 }, () => [300 * random() - 150, 4, -100 - 300 * random()])
    .filter(([, , z]) => Math.abs(z + 300) > 3).map((at) => RAPIER.ColliderDesc.cylinder(4, 0.3).setTranslation(...at))
  const scene = await createScene({ tier, boxes: [[[-500, -1, -500], [500, 0, 500]], ...HUT], colliders: trees })
  const ear = scene.listener([-40, 1.5, -300]), voice = scene.voice([0, 1.5, 0], { maxDistance: 1000, minDistance: 20 })
  function drive(from, to) {
    for (let x = from + 0.25; x <= to; x += 0.25) {
      scene.move(ear, [x, 1.5, -300])
      scene.step()
    }
  }
  drive(-40, 40)
  expectNear(scene.Arrival.pathLength[voice], lengthOf([40, 1.5, -300], [4, 1.5, 4], [0.6, 1.5, 4], [0.6, 1.5, 3.8], [0, 1.5, 0]), 5)
  scene.box([[-1, 0, 3.8], [1, 3, 4]])
  drive(40, 62.5)
  expect(scene.Arrival.pathLength[voice]).toBe(Infinity)
})
