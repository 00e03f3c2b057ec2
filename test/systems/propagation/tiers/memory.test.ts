import { listTiers, setTier } from 'bitecs-earshot'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { meshDesc } from '../../../support/scene.js'
import { playThrough, twoRoomGame, UNHARMED } from '../../../support/faulty-game.js'

/** Until the test ends, or `times` have failed, a typed array of this kind and of more than `most` items cannot be had. */
function starve(kind, most, times = Infinity) {
  vi.stubGlobal(kind, new Proxy(globalThis[kind], {
    construct(List, values) {
      const fails = typeof values[0] === 'number' && values[0] > most && times-- > 0
      return fails ? new List(2 ** 52) : new List(...values)
    },
  }))
}

afterEach(() => void vi.unstubAllGlobals())

describe('a tier that runs out of memory', () => {
  it.each([['voxel', 'Int32Array', 2000], ['voxel', 'Uint16Array', 2000], ['wave', 'Uint16Array', 5000]])(
    'gives way to the navmesh: %s, with no %s', async (tier, kind, most) => {
      const scene = await twoRoomGame({ tier: 'navmesh' })
      starve(kind, most, 1)
      expect(await setTier(scene.audio, tier)).toBe(tier)
      expect(await playThrough(scene)).toMatchObject({
        ...UNHARMED, tier: 'navmesh', changes: [`${tier} cpu`, 'navmesh cpu'],
        faults: [expect.stringMatching(`${tier} tier ran out of memory`)],
      })
    })

  it.each(['navmesh', 'auto'])('gives way to rays while %s is settling, and can be chosen again', async (choice) => {
    const scene = await twoRoomGame({ tier: choice }), { audio, far } = scene
    starve('Int32Array', 20, 1)
    scene.move(scene.ear, [-2, 1.5, 6])
    scene.colliders[0].setTranslation({ x: 0, y: -0.11, z: 0 })
    expect(await scene.settled(far)).toMatchObject({ pathLength: Infinity, obstruction: 1 })
    expect(audio.tier).toBe('raycast')
    expect(listTiers(audio).filter(({ available }) => !available)).toMatchObject(
      [{ tier: 'navmesh', reason: 'There is not enough memory for it.' }])
    expect(await setTier(audio, 'navmesh')).toBe('navmesh')
    expect((await scene.settled(far)).pathLength).toBeLessThan(20)
  })
})

it('says once that there is no memory to read a mesh, and keeps the other walls', async () => {
  const scene = await twoRoomGame({ tier: 'raycast' })
  scene.physics.createCollider(meshDesc(Array.from({ length: 200 }, (_, i) => [[50 + i, 0, 0], [50.5 + i, 1, 1]])))
  starve('Int32Array', 1000)
  scene.step(30)
  expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringMatching(/no memory to read a collider/) }])
  expect(scene.heard(scene.far).obstruction).toBe(1)
})

it('keeps the old walls while there is no memory to index new ones, and then has both', async () => {
  const scene = await twoRoomGame({ tier: 'raycast' }), near = scene.voice([-2, 1.5, 9])
  for (let i = 0; i < 500; i++) scene.box([[-9, 0, 7 + i / 1000], [9, 3, 7.6]])
  starve('Float64Array', 5000)
  scene.step(30)
  expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringMatching(/no memory to index/) }])
  expect([scene.far, near].map((voice) => scene.heard(voice).obstruction)).toEqual([1, 0])
  vi.unstubAllGlobals()
  scene.step(30)
  expect([scene.far, near].map((voice) => scene.heard(voice).obstruction)).toEqual([1, 1])
})
