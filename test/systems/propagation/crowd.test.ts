import { disposeAudio } from 'bitecs-earshot'
import { expect, test } from 'vitest'
import { building } from '../../../bench/rooms.js'
import { createScene, seeded, twoRooms } from '../../support/scene.js'

const CROWD = 1500, SAMPLE = 200

async function settleAt(places, options, sample = SAMPLE) {
  const scene = await createScene({ boxes: building(3).boxes, ...options })
  scene.listener([4, 1.6, 6])
  const voices = places.map((place) => scene.voice(place))
  await scene.settle()
  const heard = voices.slice(0, sample).map((voice) => scene.heard(voice))
  disposeAudio(scene.audio)
  return heard
}

test.each(['raycast', 'navmesh', 'voxel'])('on %s, a voice that is settled in a crowd is heard as it is by itself', async (tier) => {
  const random = seeded(5), inRoom = () => 10 * Math.floor(3 * random()) + 0.5 + 9 * random()
  const places = Array.from({ length: CROWD }, () => [inRoom(), 0.5 + 2 * random(), inRoom()])
  const [inCrowd, alone] = [await settleAt(places, { tier, reverb: true }), await settleAt(places.slice(0, SAMPLE), { tier, reverb: true })]
  const worst = (field) => Math.max(...alone.map((heard, i) => Math.abs(heard[field] - inCrowd[i][field]) || 0))
  expect(alone.filter(({ obstruction }) => obstruction === 1).length).toBeGreaterThan(SAMPLE / 2)
  expect(worst('pathLength')).toBeLessThan(0.001)
  expect(worst('midDb')).toBeLessThan(0.01)
  expect(worst('reflectedMidDb')).toBeLessThan(0.01)
  expect(worst('obstruction')).toBe(0)
})

test("among pillars, a voice in a crowd never takes a neighbour's way round the other side of one", async () => {
  const random = seeded(2), sample = 500
  const pillars = Array.from({ length: 25 }, () => {
    const x = 18 * random() - 9, z = -1.5 - 7 * random()
    return [[x, 0, z], [x + 0.3 + random(), 1 + 2 * random(), z + 0.3]]
  })
  const places = Array.from({ length: 2000 }, () => [19 * random() - 9.5, 0.3 + 2.4 * random(), -0.5 - 9 * random()])
  const options = { tier: 'navmesh', capacity: 3000, boxes: [...twoRooms([[-6, -5], [0, 1], [4, 5.2]]), ...pillars] }
  const [inCrowd, alone] = [await settleAt(places, options, sample), await settleAt(places.slice(0, sample), options, sample)]
  expect(alone.filter(({ pathLength }, i) => inCrowd[i].pathLength > pathLength + 0.001)).toEqual([])
})
