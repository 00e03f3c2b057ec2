// A crack between modular pieces is not a doorway.
import { addHearer, addPortal, readHearing } from 'bitecs-earshot'
import { describe, expect, it } from 'vitest'
import { CONCRETE, expectNear, expectSameArrival, WALL_TIERS } from '../../support/expect.js'
import { createScene, hearOnce, seeded, sheetDesc, shell } from '../../support/scene.js'
import { anyPlacing, between, FORMS, placing } from '../../support/solids.js'

const HALL = shell([-6, 0, -5], [6, 3, 5], 0.3)
const at = (x, z) => [x, 1.5, z]

/** A wall at z = 0 that ends at `end`, with an upright gap round `x`. */
const parted = (x, gap, thickness = 0.3, end = 6) =>
  [[[-6, 0, -thickness / 2], [x - gap / 2, 3, thickness / 2]], [[x + gap / 2, 0, -thickness / 2], [end, 3, thickness / 2]]]

describe.each([...WALL_TIERS, 'wave'])('on the %s tier', (tier) => {
  const hear = (level, from, to, voice) => hearOnce({ tier, reverb: false, ...level }, from, to, voice)

  it.each(['cuboids', 'one mesh'])('a 1 cm seam between %s passes nothing, in line with it or not', async (form) => {
    // A seam at 0.25 lies on a row of the voxel grid's cell centres.
    for (const [x, from, to] of [[0, at(0, 4), at(0, -4)], [0.25, at(3.25, 4), at(2.25, -4)], [0.25, at(0.25, 0.3), at(3, -2)]]) {
      const heard = await hear({ colliders: FORMS[form]([...HALL, ...parted(x, 0.01)], placing()) }, from, to)
      expectNear(heard.bands, CONCRETE, 0.01)
      expect(heard.pathLength).toBe(Infinity)
    }
  })

  it('a seam between single sheets, and one between storeys of a wall, pass nothing', async () => {
    const sheets = [[-6, 0.24], [0.26, 6]].map(([a, b]) => sheetDesc([a, 0, 0], [b, 0, 0], [b, 3, 0], [a, 3, 0]))
    expectNear((await hear({ boxes: HALL, colliders: sheets }, at(-0.75, 4), at(1.25, -4), { size: 0 })).bands, CONCRETE, 0.01)
    const courses = [[[-6, 0, -0.1], [6, 1.24, 0.1]], [[-6, 1.26, -0.1], [6, 3, 0.1]]]
    expectNear((await hear({ boxes: [...HALL, ...courses] }, [-2, 1.25, 4], [3, 1.25, -4])).bands, CONCRETE, 0.01)
  })

  it.each([
    ['the ceiling', [[-6, 0, -0.03], [6, 2.98, 0.03]], [0, 2.9]],
    ['the floor', [[-6, 0.02, -0.03], [6, 3, 0.03]], [0, 0]],
    ['the left wall', [[-5.98, 0, -0.03], [6, 3, 0.03]], [-5.9, 1.5]],
    ['the right wall', [[-6, 0, -0.03], [5.98, 3, 0.03]], [5.9, 1.5]],
  ])('a crack along %s of a mesh passes nothing between two who are close to it', async (_, wall, place) => {
    const colliders = FORMS['one mesh']([...HALL, wall], placing())
    expectNear((await hear({ colliders }, [...place, 3], [...place, -3])).bands, CONCRETE, 0.01)
  })

  it('the route goes by the doorway, and takes no short cut through a seam', async () => {
    const heard = []
    for (const gap of [0, 0.02]) {
      const scene = await createScene({ tier, reverb: false, boxes: [...HALL, ...parted(0.25, gap, 0.05, 4.5)] })
      addPortal(scene.audio, scene.entity(at(5.25, 0)), { width: 1.5, height: 3 })
      scene.listener(at(0.25, 3))
      heard.push(await scene.settled(scene.voice(at(0.25, -3))))
    }
    expect(heard[1].pathLength).toBeGreaterThan(10)
    expectSameArrival(heard[1], heard[0])
  })

  it('a guard hears nothing through a seam', async () => {
    const scene = await createScene({ tier, reverb: false, boxes: [...HALL, ...parted(0.25, 0.01)] })
    const guard = scene.entity(at(0.25, 4))
    addHearer(scene.audio, guard, { thresholdDb: -45 })
    scene.voice(at(0.25, -4))
    await scene.settle()
    scene.step(5)
    expect(readHearing(scene.audio, guard)).toBe(null)
  })

  it('a slot 10 cm wide is an opening', async () => {
    const heard = await hear({ boxes: [...HALL, ...parted(0, 0.1)] }, at(0.01, 4), at(0.01, -4))
    expect(heard.midDb).toBeGreaterThan(-15)
  })

  it.each(Object.keys(FORMS))('any crack up to 3 cm between %s passes nothing, at any angle', async (form) => {
    const next = seeded(8)
    for (let trial = 0; trial < ({ raycast: 20, wave: 1 }[tier] ?? 3); trial++) {
      const [x, gap, thickness] = [between(next, -3, 3), between(next, 0.002, 0.03), between(next, 0.02, 0.45)]
      const place = anyPlacing(next), inGap = () => x + gap * (next() - 0.5)
      const colliders = FORMS[form]([...HALL, ...parted(x, gap, thickness)], place)
      const [from, to] = [1, -1].map((side) => place.point([inGap(), between(next, 0.3, 2.7), side * between(next, 0.4, 4.5)]))
      expectNear((await hear({ colliders }, from, to)).bands, CONCRETE, 0.01)
    }
  })
})

it.each(Object.keys(FORMS))('no reflections pass a 3 cm crack between %s, and they do pass a 15 cm slot', async (form) => {
  const levels = []
  for (const gap of [0, 0.03, 0.15]) {
    const place = placing(0.7, [30, 2, -8]), colliders = FORMS[form]([...HALL, ...parted(0.25, gap)], place)
    levels.push((await hearOnce({ tier: 'raycast', reverb: true, colliders }, place.point(at(2, 3)), place.point(at(3, -3)))).levelDb)
  }
  expectNear(levels[1], levels[0], 1)
  expect(levels[2]).toBeGreaterThan(levels[0] + 15)
})

it.each([0.05, 0.4])('a route of many corners takes no short cut through a seam %s m from the end of one wall', async (inset) => {
  const walls = (gap) => [-4, -3, -2, -1, 0, 1, 2, 3].flatMap((z) => {
    const parts = z % 2 ? [[-2, 6]] : z === 0 && gap ? [[-6, 2 - inset - gap], [2 - inset, 2]] : [[-6, 2]]
    return parts.map(([from, to]) => [[from, 0, z - 0.01], [to, 3, z + 0.01]])
  })
  const [whole, seamed] = await Promise.all([0, 0.03].map((gap) =>
    hearOnce({ tier: 'voxel', reverb: false, boxes: [...HALL, ...walls(gap)] }, at(0, 4.2), at(0, -4.6))))
  expect(whole.pathLength).toBeLessThan(40)
  expectNear(seamed.pathLength, whole.pathLength, 0.03)
})
