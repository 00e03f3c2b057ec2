import { disposeAudio } from 'bitecs-earshot'
import { expect, test } from 'vitest'
import { building } from '../../../bench/rooms.js'
import { createScene, seeded } from '../../support/scene.js'

const CROWD = 1500, SAMPLE = 200

async function settleAt(places, options) {
  const scene = await createScene({ boxes: building(3).boxes, ...options })
  scene.listener([4, 1.6, 6])
  const voices = places.map((place) => scene.voice(place))
  await scene.settle()
  const heard = voices.slice(0, SAMPLE).map((voice) => scene.heard(voice))
  disposeAudio(scene.audio)
  return heard
}

test.each(['raycast', 'navmesh', 'voxel'])('on %s, a voice that is settled in a crowd is heard as it is by itself', async (tier) => {
  const random = seeded(5), inRoom = () => 10 * Math.floor(3 * random()) + 0.5 + 9 * random()
  const places = Array.from({ length: CROWD }, () => [inRoom(), 0.5 + 2 * random(), inRoom()])
  const [inCrowd, alone] = [await settleAt(places, { tier, reverb: true }), await settleAt(places.slice(0, SAMPLE), { tier, reverb: true })]
  const worst = (field) => Math.max(...alone.map((heard, i) => Math.abs(heard[field] - inCrowd[i][field]) || 0))
  expect(alone.filter(({ obstruction }) => obstruction === 1).length).toBeGreaterThan(SAMPLE / 2)
  expect(worst('pathLength')).toBeLessThan(0.2)
  expect(worst('midDb')).toBeLessThan(1)
  expect(worst('reflectedMidDb')).toBeLessThan(0.01)
  expect(worst('obstruction')).toBe(0)
})
