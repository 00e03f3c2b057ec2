// The dry sound behind screens, pillars, corners and fences, against Maekawa's and Kirchhoff's formulas.
import { addPortal } from 'bitecs-earshot'
import { describe, expect, it } from 'vitest'
import { maekawaDb, stripDb } from '../../support/diffraction.js'
import { CONCRETE, expectNear, ROUTING_TIERS, WALL_TIERS } from '../../support/expect.js'
import { PILLARS } from '../../support/pillars.js'
import { boxDesc, createScene, hearOnce, lengthOf, meshDesc, RAPIER, seeded, shell, yaw } from '../../support/scene.js'
import { BANDS } from '../../support/sound/signal.js'

const GROUND = [[-25, -1, -25], [25, 0, 25]]
const FROM = [0, 1.5, 5], TO = [0, 1.5, -5]
const screen = (height, z = 0) => [[-25, 0, z - 0.05], [25, height, z + 0.05]]

describe.each(WALL_TIERS)('on the %s tier', (tier) => {
  it.each([2.2, 5, 7])("costs a wall %s m high what Maekawa's curve says", async (height) => {
    const { bands } = await hearOnce({ tier, boxes: [GROUND, screen(height)] }, FROM, TO)
    expectNear(bands, BANDS.map((hz) => maekawaDb(lengthOf(FROM, [0, height, 0], TO) - 10, hz)), 1)
  })

  it.each([[-0.5, 0.5], [-0.7, 0.7], [-1, 1]])("costs a pillar from %s to %s m what Kirchhoff's integral says", async (left, right) => {
    const { bands } = await hearOnce({ tier, boxes: [GROUND, [[left, 0, -0.5], [right, 20, 0.5]]] }, FROM, TO)
    expectNear(bands, BANDS.map((hz) => stripDb(left, right, 5, 5, hz)), 2.5)
  })

  it('takes more off for a second wall behind the first', async () => {
    const one = await hearOnce({ tier, boxes: [GROUND, screen(3, 2)] }, FROM, TO)
    const two = await hearOnce({ tier, boxes: [GROUND, screen(3, 2), screen(3, -2)] }, FROM, TO)
    for (const band of [0, 1, 2]) expect(two.bands[band]).toBeLessThan(one.bands[band] - 3)
    expect(two.midDb).toBeGreaterThan(-35)
  })

  // Among many crates a search can miss a winding route and find it later, so one addition in a hundred may gain what that route brings.
  // These seeds leave gaps between two crates, which one search steps over and another finds by luck.
  it('is no louder for one more crate', async () => {
    const gains = []
    for (const seed of [1, 2, 3, 6, 13, 57, 82, 84, 87, 96]) {
      const random = seeded(seed), scene = await createScene({ tier, reverb: false, boxes: [[[-9, -1, -9], [9, 0, 9]]] })
      scene.listener(FROM)
      const voices = [-2, 0, 1, 2.2].map((x) => scene.voice([x, 1.2, -5], { maxDistance: 30 }))
      let before = voices.map(() => 0)
      for (let added = 0; added < 6; added++) {
        const x = 4 * random() - 2.5, z = 6 * random() - 3.5
        const crate = boxDesc([[x, 0, z], [x + 0.4 + random(), 1 + 2 * random(), z + 0.2 + random()]])
        scene.physics.createCollider(seed % 2 ? crate.setRotation(yaw(3 * random())) : crate)
        await scene.settle()
        const after = voices.map((voice) => scene.heard(voice).midDb)
        gains.push(...after.map((db, i) => db - before[i]))
        before = after
      }
    }
    expect(gains.filter((db) => db > 0.5).length).toBeLessThanOrEqual(gains.length / 100)
    expect(Math.max(...gains)).toBeLessThan(2)
    expect(Math.min(...gains)).toBeLessThan(-5)
  })
})

describe.each(ROUTING_TIERS)('on the %s tier', (tier) => {
  it('takes more off at each further corner of a way of about the same length', async () => {
    const levels = []
    for (const baffles of [[0], [-2, 2], [-3, 0, 3]]) {
      const walls = baffles.map((z, i) => (i % 2 ? [[-1.5, 0, z - 0.1], [4, 3, z + 0.1]] : [[-4, 0, z - 0.1], [1.5, 3, z + 0.1]]))
      levels.push(await hearOnce({ tier, boxes: [...shell([-4, 0, -7], [4, 3, 7]), ...walls] }, FROM, TO))
    }
    for (const i of [1, 2]) expect(levels[i].midDb).toBeLessThan(levels[i - 1].midDb - 5)
    // The sound still comes from the first opening, since that is where its reflections come in.
    expect(levels[2].directionX).toBeGreaterThan(0.5)
  })

  it('is no louder for a post that splits a doorway in two', async () => {
    const boxes = [...shell([-8, 0, -7], [8, 3, 7]), [[-8, 0, -0.1], [1, 3, 0.1]], [[4, 0, -0.1], [8, 3, 0.1]]]
    const plain = await hearOnce({ tier, boxes }, FROM, TO)
    const split = await hearOnce({ tier, boxes: [...boxes, [[2, 0, -0.1], [2.3, 3, 0.1]]] }, FROM, TO)
    expectNear(split.bands, plain.bands, 0.1)
  })
})

describe('the raycast tier', () => {
  const CRATE = [[-0.8, 0, -0.8], [0.8, 2.2, 0.8]]

  it.each([
    ['a crate', () => boxDesc(CRATE)],
    ['a turned crate', () => boxDesc(CRATE).setRotation(yaw(0.6))],
    ['a crate that is a mesh', () => meshDesc([CRATE])],
    ['a round pillar', () => RAPIER.ColliderDesc.cylinder(3, 0.7).setTranslation(0, 3, 0)],
  ])('goes round %s in a room, as the voxel tier does', async (_, build) => {
    const boxes = shell([-4, 0, -7], [4, 4, 7])
    const rays = await hearOnce({ tier: 'raycast', boxes, colliders: [build()] }, FROM, TO)
    expectNear(rays.bands, (await hearOnce({ tier: 'voxel', boxes, colliders: [build()] }, FROM, TO)).bands, 1)
    expect(rays.midDb).toBeGreaterThan(-12)
    expect(rays.midDb).toBeLessThan(-3)
  })

  it('lets the level fall and rise steadily as the listener walks behind a pillar', async () => {
    const scene = await createScene({ tier: 'raycast', boxes: [GROUND, [[-0.6, 0, -0.6], [0.6, 9, 0.6]]] })
    const listener = scene.listener([-3, 1.5, 5]), voice = scene.voice(TO)
    const levels = Array.from({ length: 240 }, (_, frame) => {
      scene.move(listener, [-3 + frame / 40, 1.5, 5])
      scene.step()
      return scene.heard(voice).midDb
    })
    expectNear(Math.min(...levels), stripDb(-0.6, 0.6, 5, 5, 1000), 2)
    expect(Math.max(...levels.slice(1).map((db, i) => Math.abs(db - levels[i])))).toBeLessThan(0.5)
  })

  it('makes a virtual voice behind a pillar real, though through the pillar it would be inaudible', async () => {
    const scene = await createScene({ tier: 'raycast', reverb: false, boxes: [GROUND, [[-0.6, 0, -0.6], [0.6, 9, 0.6]]] })
    scene.listener(FROM)
    const voices = Array.from({ length: 20 }, (_, i) => scene.voice([0, 1.5, -5 - i / 10], { volumeDb: -15 }))
    scene.step(10)
    expect(voices.map((voice) => scene.heard(voice).real)).not.toContain(0)
  })

  it('pays for a shut door beside the line, and takes no crack for a way round', async () => {
    const room = shell([-4, 0, -7], [4, 3, 7]), wall = (from, to) => [[from, 0, -0.1], [to, 3, 0.1]]
    expectNear((await hearOnce({ tier: 'raycast', boxes: [...room, wall(-4, 0.69), wall(0.71, 4)] }, FROM, TO)).bands, CONCRETE, 0.01)
    const scene = await createScene({ tier: 'raycast', boxes: [...room, wall(-4, 0.6), wall(1.6, 4)] })
    addPortal(scene.audio, scene.entity([1.1, 1.5, 0]), { width: 1, height: 3, openness: 0 })
    scene.listener(FROM)
    expect((await scene.settled(scene.voice(TO))).midDb).toBeLessThan(-30)
  })
})

describe('a fence', () => {
  const bars = (width, pitch, depth = 0.03) =>
    Array.from({ length: Math.floor(20 / pitch) }, (_, i) => [[i * pitch - 10, 0, -depth / 2], [i * pitch - 10 + width, 2.4, depth / 2]])
  const slats = Array.from({ length: 15 }, (_, i) => [[-10, 0.16 * i, -0.015], [10, 0.16 * i + 0.08, 0.015]])

  async function walkPast(options, fromX) {
    const scene = await createScene(options), listener = scene.listener([fromX, 1.6, 2]), voice = scene.voice([0, 1.5, -3])
    await scene.settle()
    return Array.from({ length: 120 }, (_, frame) => {
      scene.move(listener, [fromX + frame / 60, 1.6, 2])
      scene.step()
      return scene.heard(voice).midDb
    })
  }

  it.each([
    ['railings', 0.8, { tier: 'raycast', boxes: [GROUND, ...bars(0.03, 0.15)] }, -1],
    ['pickets', 0.5, { tier: 'navmesh', boxes: [GROUND, ...bars(0.08, 0.16)] }, -1],
    ['wide pickets', 0.5, { tier: 'voxel', boxes: [GROUND, ...bars(0.11, 0.22)] }, -1],
    ['narrow pickets in one mesh', 0.5, { tier: 'raycast', colliders: [meshDesc([GROUND, ...bars(0.06, 0.12)])] }, -1],
    ['square posts, seen from a slant', 0.5, { tier: 'raycast', boxes: [GROUND, ...bars(0.08, 0.16, 0.08)] }, 6],
    ['level slats', 0.5, { tier: 'raycast', boxes: [GROUND, ...slats] }, -1],
    ['close boards', 0.25, { tier: 'raycast', boxes: [GROUND, ...bars(0.15, 0.2)] }, -1],
  ])('of %s is steady, and passes no less than its open share', async (_, open, options, fromX) => {
    const levels = await walkPast(options, fromX)
    expect(Math.min(...levels)).toBeGreaterThan(10 * Math.log10(open) - 1)
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(2.5)
  })

  it('lets nothing past a wall behind it', async () => {
    const levels = await walkPast(
      { tier: 'raycast', boxes: [...shell([-10, 0, -5], [10, 3, 5]), ...bars(0.08, 0.16), screen(3, -1.5)] }, -1,
    )
    expect(Math.max(...levels)).toBeLessThan(-50)
  })
})

it('a route that winds among pillars is not taken for a slit', async () => {
  const scene = await createScene({ tier: 'navmesh', boxes: PILLARS.boxes }), from = [2, 1.5, 7]
  scene.listener(from)
  const voices = PILLARS.places.map((place) => scene.voice(place))
  await scene.settle()
  const longer = voices.map((voice, i) => scene.Arrival.pathLength[voice] - PILLARS.shortest(from, PILLARS.places[i]))
  expect(Math.max(...longer)).toBeLessThan(0.2)
})
