// Between tracings, a candidate's routes are fitted to its moving ends. The truth is a twin that is only ever settled.
import { describe, expect, it } from 'vitest'
import { building, ROOM, walkOf } from '../../../bench/rooms.js'
import { Path } from '../../../src/propagation/pathing/path.js'
import { NeighbourRoutes } from '../../../src/propagation/pathing/neighbour-routes.js'
import { expectNear } from '../../support/expect.js'
import { PILLARS } from '../../support/pillars.js'
import { createScene, engine, lengthOf, seeded, twoRooms, shell } from '../../support/scene.js'

describe.each(['navmesh', 'voxel'])('on %s', (tier) => {
  it('routes stay true on a walk, for few rays, and at rest are those that settling finds', async () => {
    const { boxes, doors } = building(6), walk = walkOf(doors, seeded(3))
    const [live, twin] = await Promise.all([0, 1].map(async () => {
      const scene = await createScene({ tier, boxes, rayBudget: 5000 }), random = seeded(9)
      const inRoom = () => ROOM * Math.floor(2 + 4 * random()) + 1 + 8 * random()
      return { scene, ear: scene.listener(walk(0)), voices: Array.from({ length: 12 }, () => scene.voice([inRoom(), 1.5, inRoom()])) }
    }))
    const lengths = ({ scene, voices }) => voices.map((voice) => scene.Arrival.pathLength[voice]), errors = []
    let rays = 0
    live.scene.step(10)
    for (let frame = 1; frame <= 300; frame++) {
      const at = walk()
      for (const { scene, ear } of [live, twin]) scene.move(ear, at)
      live.scene.step()
      rays += live.scene.audio.stats.rays
      if (frame % 30) continue
      await twin.scene.settle()
      errors.push(...lengths(live).map((length, i) => Math.abs(length / lengths(twin)[i] - 1)))
    }
    expect(errors.filter((error) => error < 0.03).length / errors.length).toBeGreaterThan(0.95)
    // Tracing every voice in every frame takes over 1,500.
    expect(rays / 300).toBeLessThan(400)
    live.scene.step(60)
    expectNear(lengths(live), lengths(twin), 0.01)
  })

  /** What is heard from each place with routes that are pulled whole, and with those that take their neighbours' corners. */
  const sweep = (boxes, from, places) => Promise.all([false, true].map(async (shares) => {
    const scene = await createScene({ tier, boxes })
    scene.listener(from)
    const voices = places.map((place) => scene.voice(place))
    scene.step()
    const { receivers: [receiver], finder: { stringPuller } } = engine(scene.audio).propagation
    if (shares) receiver.neighbours = new NeighbourRoutes(stringPuller)
    await scene.settle()
    return voices.map(scene.heard)
  }))

  it('routes that take their starts from their neighbours, as in a bake, are those that are pulled whole', async () => {
    const places = Array.from({ length: 400 }, (_, i) => [30.5 + (i % 20), 1.5, 30.5 + Math.floor(i / 20)])
    const [whole, shared] = (await sweep(building(5).boxes, [4, 1.5, 6], places)).map((all) => all.map(({ pathLength }) => pathLength))
    expectNear(shared, whole, 0.03)
  })

  it('among pillars, such routes seldom go round the other side of one', async () => {
    const places = Array.from({ length: 1600 }, (_, i) => [12.3 + (i % 40) / 2, 1.6, 12.2 + Math.floor(i / 40) / 2])
      .filter(([x, , z]) => x % 4 > 1 || z % 4 > 1)
    const [whole, shared] = await sweep(PILLARS.boxes, [1.8, 1.5, 6.6], places)
    expect(shared.filter(({ midDb }, i) => Math.abs(midDb - whole[i].midDb) > 1).length / places.length).toBeLessThan(0.05)
  })

  it('a crate that is pushed across the way of a moving voice bends its route', async () => {
    const scene = await createScene({ tier, boxes: twoRooms() }), ear = [-2, 1.5, 5]
    scene.listener(ear)
    const voice = scene.voice([-3, 1.5, -4]), sway = (frames) => {
      for (let frame = 0; frame < frames; frame++) {
        scene.Position.y[voice] += frame % 2 ? -0.001 : 0.001
        scene.step()
      }
    }
    sway(30)
    const before = scene.heard(voice).pathLength
    expectNear(before, lengthOf(ear, [4, 1.5, 0.1], [4, 1.5, -0.1], [-3, 1.5, -4]), 0.1)
    const crate = scene.box([[0, 0, 1.5], [2, 3, 3.5]])
    sway(14)
    expect(scene.heard(voice).pathLength).toSatisfy((length) => length > before + 0.2 && length < before + 1)
    scene.physics.removeCollider(crate, false)
    sway(14)
    expectNear(scene.heard(voice).pathLength, before, 0.05)
  })
})

it('pulls a long way onto a known route for a fraction of the rays, and to the true length', async () => {
  const baffles = Array.from({ length: 12 }, (_, i) => [[3 * i + 3, 0, i % 2 ? 2 : 0], [3 * i + 3.01, 3, i % 2 ? 6 : 4]])
  const scene = await createScene({ tier: 'navmesh', reverb: false, boxes: [...shell([0, 0, 0], [39, 3, 6]), ...baffles] })
  scene.listener([1, 1.5, 1])
  scene.voice([38, 1.5, 5])
  await scene.settle()
  const { finder: { rays, stringPuller, knownRoutes }, candidates: [{ measurement }] } = engine(scene.audio).propagation
  const [alone, shared] = [stringPuller, knownRoutes].map((puller) => {
    const way = new Path(), { spent } = rays
    way.push([2, 1.5, 1])
    for (let i = 0; i < 12; i++) way.push([3 * i + 3, 1.5, i % 2 ? 1.7 : 4.3])
    way.push([38, 1.5, 5])
    knownRoutes.begin(measurement.routes, measurement.count)
    expect(puller.pull(way)).toBe(true)
    expect(Math.abs(way.length() - Math.hypot(1, 3) - 11 * Math.hypot(3, 2) - Math.hypot(2, 3))).toBeLessThan(0.4)
    return rays.spent - spent
  })
  expect(shared).toBeLessThan(0.6 * alone)
})
