// A level's first frames share out work that would stall one of them, and sound right all the same.
import { describe, expect, it } from 'vitest'
import { building } from '../../../bench/rooms.js'
import { HalfGrid } from '../../../src/geometry/voxels/passages/half-grid.js'
import { expectNear } from '../../support/expect.js'
import { createScene, engine, RAPIER, seeded } from '../../support/scene.js'

const EAR = [0, 1.6, 0]

const rock = (random, [x, z]) =>
  RAPIER.ColliderDesc.convexHull(Float32Array.from({ length: 60 }, () => 3 * random() - 1.5)).setTranslation(x, 1.2, z)

function ring(random, least, most) {
  const angle = 7 * random(), distance = least + (most - least) * random()
  return [distance * Math.cos(angle), distance * Math.sin(angle)]
}

describe('sixty voices that start at once among rocks', () => {
  async function start(options, rayBudget) {
    const random = seeded(1), colliders = Array.from({ length: 100 }, () => rock(random, ring(random, 6, 25)))
    const scene = await createScene({ tier: 'raycast', colliders, boxes: [[[-50, -1, -50], [50, 0, 50]]], rayBudget })
    scene.listener(EAR)
    const voices = Array.from({ length: 60 }, () => ring(random, 28, 40)).map(([x, z]) => scene.voice([x, 1.2, z], options))
    scene.step()
    return { scene, voices, real: () => voices.filter((voice) => scene.Arrival.real[voice]) }
  }

  it.each([true, false])('are all heard in the first frame at their measured levels, with loop: %s', async (loop) => {
    const { scene, real } = await start({ loop }), unbudgeted = await start({ loop }, 1e9), { Arrival } = unbudgeted.scene
    expect(real().length).toBeGreaterThan(30)
    expect(real()).toEqual(unbudgeted.real())
    expectNear(real().map((voice) => scene.Arrival.midDb[voice]), real().map((voice) => Arrival.midDb[voice]), 0.5)
  })
})

it.each([
  ['they start', EAR],
  ['the listener jumps down from where all are in view', [0, 40, 0]],
  ['the listener jumps from out of earshot', [300, 1.6, 0]],
])('hears a quiet voice in view while hundreds of hidden loops that seem louder wait to be measured, when %s', async (_, from) => {
  const random = seeded(1), colliders = Array.from({ length: 160 }, () => rock(random, ring(random, 6, 18)))
  const scene = await createScene({ tier: 'raycast', colliders, boxes: [[[-50, -1, -50], [50, 0, 50]]] })
  const listener = scene.listener(from), quiet = scene.voice([0, 1.6, 1], { volumeDb: -32 })
  if (from === EAR) scene.step(5)
  for (const [x, z] of Array.from({ length: 300 }, () => ring(random, 22, 26))) scene.voice([x, 0.6, z])
  if (from !== EAR) scene.step(30)
  scene.move(listener, EAR)
  scene.step(from === EAR ? 1 : 6)
  for (let frame = 0; frame < 30; frame++) {
    scene.step()
    expect(scene.Arrival.real[quiet], `frame ${frame}`).toBe(1)
    if (frame > 8) expect(scene.audio.stats.realVoices).toBe(64)
  }
})

it('reads the hulls within earshot first, and those that the listener then comes to', async () => {
  const random = seeded(2), scene = await createScene({ tier: 'raycast' }), { solids } = engine(scene.audio).geometry.physics.scene
  const places = [...Array.from({ length: 300 }, () => ring(random, 600, 900)), [400, 0], [0, 5]]
  for (const at of [...places, ...Array.from({ length: 300 }, () => ring(random, 600, 900))]) scene.physics.createCollider(rock(random, at))
  const listener = scene.listener(EAR), near = scene.voice([0, 1.2, 10]), far = scene.voice([400, 1.2, 5])
  scene.step()
  expect(solids.size).toBeLessThan(300)
  expect(scene.Arrival.obstruction[near]).toBe(1)
  scene.move(listener, [400, 1.2, -5])
  scene.step()
  expect(scene.Arrival.obstruction[far]).toBe(1)
  scene.step(20)
  expect(solids.size).toBe(602)
})

it('spreads the first field of reflections over the frames in which a hidden voice waits for its route', async () => {
  const scene = await createScene({ tier: 'voxel', reverb: true, boxes: building(10).boxes }), { tracer } = engine(scene.audio).propagation
  scene.listener([55, 1.6, 55])
  scene.voice([15, 1.5, 25])
  scene.step()
  expect(tracer.origins[0].ended).toBe(0)
  scene.step(3)
  expect(tracer.origins[0].ended).toBeGreaterThan(0)
})

it.each([
  ['in view', [53, 1.5, 52], 1],
  ['that is hidden, and whose wait one long frame uses up,', [47, 1.5, 55], 2],
])('gives a one-shot %s its reflections from the start all the same', async (_, at, frames) => {
  const scene = await createScene({ tier: 'voxel', reverb: true, boxes: building(10).boxes })
  scene.listener([55, 1.6, 55])
  const shot = scene.voice(at, { loop: false })
  scene.step(frames, 1 / 15)
  expect(scene.Arrival.real[shot]).toBe(1)
  expectNear([scene.Arrival.reflectedMidDb[shot]], [(await scene.settled(shot)).reflectedMidDb], 1)
})

it('draws a fine mesh for the search of openings a part at a time, to the same cells', () => {
  const random = seeded(3), vertices = Float32Array.from(Array.from({ length: 20_000 }, () => [0, 1, 2].map(() => 8 * random()))
    .flatMap((centre) => [0, 1, 2].flatMap(() => centre.map((value) => value + 0.1 * random()))))
  const shape = { type: RAPIER.ShapeType.TriMesh, vertices, indices: Uint32Array.from({ length: vertices.length / 3 }, (_, i) => i) }
  const [whole, inParts] = [Infinity, 6000].map((most) => {
    const grid = new HalfGrid([0, 0, 0], [16, 16, 16], 0.5)
    return { walls: grid.walls, counts: [...grid.draw([{ shape, position: [0, 0, 0], rotation: [0, 0, 0, 1] }], most)] }
  })
  expect(inParts.counts.length).toBeGreaterThan(3)
  expect(Buffer.compare(inParts.walls, whole.walls)).toBe(0)
})
