// A thing does not silence its own sound, and a room still muffles what is in it.
import { describe, expect, it } from 'vitest'
import { CONCRETE, expectNear, ROUTING_TIERS, WALL_TIERS } from '../../support/expect.js'
import { boxDesc, createScene, hearOnce, meshDesc, RAPIER, seeded, sheetDesc, shell, twoRooms } from '../../support/scene.js'
import { anyPlacing, between, FORMS, latheDesc, placing, reversed } from '../../support/solids.js'

const { ball, capsule, cone, cuboid, cylinder } = RAPIER.ColliderDesc
const GROUND = [[-20, -1, -20], [20, 0, 20]]
const EAR = [0, 1.6, 6]
const CLEAR = [0, 0, 0]

const standing = (width, height, length, [x, z] = [0, 0]) => [[x - width / 2, 0, z - length / 2], [x + width / 2, height, z + length / 2]]
const bandsOf = async (level, from, to) => (await hearOnce({ tier: 'raycast', reverb: false, ...level }, from, to)).bands

function withoutBottom({ shape: { vertices, indices } }) {
  const isRaised = (_, i) => [0, 1, 2].some((corner) => vertices[3 * indices[i - (i % 3) + corner] + 1] > 0)
  return RAPIER.ColliderDesc.trimesh(vertices, indices.filter(isRaised))
}

const PROPS = [
  ['a small crate as a closed mesh', () => meshDesc([standing(0.3, 0.3, 0.3)]), 0.3],
  ['a crate as a mesh that is inside out', () => reversed(meshDesc([standing(0.6, 0.6, 0.6)])), 0.6],
  ['a crate', () => boxDesc(standing(1, 1, 1)), 1],
  ['a generator', () => boxDesc(standing(2, 1.2, 1)), 1.2],
  ['a television', () => boxDesc(standing(1.2, 0.7, 0.1)), 0.7],
  ['a signboard', () => boxDesc(standing(4, 3, 0.3)), 3],
  ['a car', () => boxDesc(standing(4.4, 1.5, 1.8)), 1.5],
  ['a lorry as a closed mesh', () => meshDesc([standing(8, 3, 2.5)]), 3],
  ['a fountain', () => cylinder(0.5, 1.5).setTranslation(0, 0.5, 0), 1],
  ['a wide, low fountain', () => cylinder(0.3, 3).setTranslation(0, 0.3, 0), 0.6],
  ['a fountain as a closed mesh', () => latheDesc([[0, 0], [2, 0], [2, 0.8], [0.3, 0.8], [0.3, 2.5], [0, 2.5]]), 2.5],
  ['a tree trunk', () => cylinder(4, 0.4).setTranslation(0, 4, 0), 8],
  ['a tree as a closed mesh', () => latheDesc([[0, 0], [0.3, 0], [0.3, 2.5], [2, 3.5], [2.5, 5], [1.5, 7], [0, 8]]), 8],
  ['a fountain 10 m wide', () => cylinder(0.4, 5).setTranslation(0, 0.4, 0), 0.8],
  ['a fountain 10 m wide as a closed mesh', () => latheDesc([[0, 0], [5, 0], [5, 0.8], [0, 0.8]]), 0.8],
  ['a thick trunk as a closed mesh', () => latheDesc([[0, 0], [1.5, 0], [1.5, 6], [0, 6]]), 6],
  ['a fir as a closed mesh', () => latheDesc([[0, 0], [2, 0], [0, 7]]), 7],
  ['a boulder', () => ball(2).setTranslation(0, 2, 0), 4],
  ['a cone', () => cone(1, 1).setTranslation(0, 1, 0), 2],
  ['a character', () => capsule(0.5, 0.4).setTranslation(0, 0.9, 0), 1.8],
]

describe.each([...WALL_TIERS, 'wave'])('on the %s tier', (tier) => {
  it.each(PROPS)('hears a voice at the middle and at the base of %s', async (_, make, height) => {
    const scene = await createScene({ tier, reverb: false, boxes: [GROUND], colliders: [make()] })
    scene.listener(EAR)
    const voices = [height / 2, 0, -0.03].map((y) => scene.voice([0, y, 0]))
    await scene.settle()
    for (const voice of voices) expectNear(scene.heard(voice).bands, CLEAR, 0.01)
  })

  it.each([
    ['slabs', () => shell([-1.5, 0, -1.5], [1.5, 2.4, 1.5]).map(boxDesc)],
    ['slabs in one mesh', () => [meshDesc(shell([-1.5, 0, -1.5], [1.5, 2.4, 1.5]))]],
    ['one closed box', () => [meshDesc([standing(3, 2.4, 3)])]],
    ['one box with no bottom', () => [withoutBottom(meshDesc([standing(3, 2.4, 3)]))]],
    ['one round mesh', () => [latheDesc([[0, 0], [2, 0], [2, 2], [0, 3.5]])]],
    ['one closed box that faces inwards', () => [reversed(meshDesc([standing(1.5, 2.2, 1.5)]))]],
  ])('muffles a voice in a hut of %s, and the world for a listener in it', async (_, make) => {
    for (const inside of [[0, 1.2, 0], [0, 0, 0], [0.3, 1.9, 0.4]]) {
      expectNear(await bandsOf({ tier, boxes: [GROUND], colliders: make() }, EAR, inside), CONCRETE, 0.01)
    }
    expectNear(await bandsOf({ tier, boxes: [GROUND], colliders: make() }, [0, 1.6, 0], EAR), CONCRETE, 0.01)
  })

  it.each(Object.keys(FORMS))('lets a listener in a car of %s hear the world, and the car still hides what is behind it', async (form) => {
    const colliders = FORMS[form]([GROUND, standing(4.4, 1.7, 1.9)], placing())
    const scene = await createScene({ tier, reverb: false, colliders })
    const ear = scene.listener([0.4, 1.2, 0.3]), voice = scene.voice([0, 0.5, -2])
    expectNear((await scene.settled(voice)).bands, CLEAR, 0.01)
    scene.move(ear, [0, 0.5, 2])
    expect((await scene.settled(voice)).obstruction).toBe(1)
  })

  it.each([
    ['a cuboid', () => cuboid(15, 8, 15)],
    ['a ball', () => ball(18)],
  ])('hears a level from inside %s round it as it does without', async (_, make) => {
    for (const at of [[0, 1.5, 8], [-3, 1.5, -4]]) {
      const [bare, wrapped] = [[], [make()]].map((colliders) => hearOnce({ tier, boxes: twoRooms(), colliders }, [-2, 1.5, 5], at))
      expectNear([...(await wrapped).bands, (await wrapped).levelDb], [...(await bare).bands, (await bare).levelDb], 0.1)
    }
  })
})

describe.each(ROUTING_TIERS)('round a corner, on the %s tier', (tier) => {
  it.each(['cuboids', 'one mesh'])('a van of %s changes nothing for a voice or a listener in it', async (form) => {
    const [inVan, behind] = [[-2, 1.2, 5], [-3, 1.5, -4]]
    for (const [from, to] of [[inVan, behind], [behind, inVan]]) {
      const hear = (boxes) => hearOnce({ tier, reverb: false, colliders: FORMS[form](boxes, placing()) }, from, to)
      const bare = await hear(twoRooms()), parked = await hear([...twoRooms(), standing(5, 2, 2, [-2, 5])])
      expectNear([...parked.bands, parked.pathLength], [...bare.bands, bare.pathLength], 0.3)
    }
  })
})

it.each(Object.keys(FORMS))('hears the voice of any prop of %s, at any angle and from any side', async (form) => {
  const next = seeded(6)
  for (let trial = 0; trial < 16; trial++) {
    const [width, height, length] = [between(next, 0.2, 1.7), between(next, 0.3, 1.9), between(next, 0.3, 4.5)]
    const place = anyPlacing(next), bearing = 2 * Math.PI * next()
    const colliders = FORMS[form]([GROUND, standing(width, height, length)], place)
    const ear = place.point([7 * Math.cos(bearing), between(next, 0.5, 3), 7 * Math.sin(bearing)])
    const bands = await bandsOf({ colliders }, ear, place.point([0, trial % 2 ? height / 2 : 0, 0]))
    expect(bands, `${[width, height, length]}, trial ${trial}`).toEqual(CLEAR)
  }
})

it.each(Object.keys(FORMS))('muffles a voice in any hut of %s, also one in a crate there', async (form) => {
  const next = seeded(7)
  for (let trial = 0; trial < 15; trial++) {
    const [x, height, z] = [between(next, 0.7, 4), between(next, 1.2, 4), between(next, 0.7, 4)], place = anyPlacing(next)
    const crate = trial % 2 ? [standing(0.8, 0.8, 0.8)] : []
    const colliders = () => FORMS[form]([GROUND, ...shell([-x, 0, -z], [x, height, z], 0.05 + 0.02 * trial), ...crate], place)
    const voice = place.point([0, 0.4, 0])
    expect((await bandsOf({ colliders: colliders() }, place.point([1, 1.6, 9]), voice))[1], `trial ${trial}`).toBeLessThan(-50)
    expectNear(await bandsOf({ colliders: colliders() }, place.point([0.6, 1, 0.6]), voice), CLEAR, 0.01)
  }
})

it.each(Object.keys(FORMS))('hears a car of several parts, as %s, whose origin is on the road', async (form) => {
  const car = [[[-2.2, 0.3, -0.9], [2.2, 0.95, 0.9]], [[-1.2, 0.95, -0.8], [1, 1.5, 0.8]]]
  for (const ear of [EAR, [6, 1, 0], [1, 8, 1]]) {
    for (const y of [0, 0.6])
      expectNear(await bandsOf({ colliders: FORMS[form]([GROUND, ...car], placing(0.4)) }, ear, [0, y, 0]), CLEAR, 0.01)
  }
})

it.each([
  ['a single sheet', () => sheetDesc([-20, 0, 20], [20, 0, 20], [20, 0, -20], [-20, 0, -20])],
  ['a closed mesh', () => meshDesc([GROUND])],
  ['a heightfield', () => RAPIER.ColliderDesc.heightfield(2, 2, new Float32Array(9), { x: 40, y: 1, z: 40 })],
])('hears a voice at or just under the base of every prop that stands on %s', async (_, ground) => {
  for (const [name, make] of PROPS) {
    const scene = await createScene({ tier: 'raycast', reverb: false, colliders: [ground(), make()] })
    scene.listener(EAR)
    const voices = [0.03, 0, -0.01, -0.03, -0.2].map((y) => scene.voice([0, y, 0]))
    await scene.settle()
    for (const voice of voices) expect(scene.heard(voice).bands, `${name} at ${scene.Position.y[voice]}`).toEqual(CLEAR)
  }
})

it('keeps the floor and the wall that a crate touches, where all three are one mesh of single sheets', async () => {
  const parts = [
    meshDesc([standing(1, 1, 1)]),
    sheetDesc([-9, 0, 9], [9, 0, 9], [9, 0, -9], [-9, 0, -9]),
    sheetDesc([-8, 0, -0.5], [8, 0, -0.5], [8, 9, -0.5], [-8, 9, -0.5]),
  ].map(({ shape }) => shape)
  const level = () => ({
    boxes: [[[-9, -4, -9], [9, -3, 9]]],
    colliders: [RAPIER.ColliderDesc.trimesh(
      Float32Array.from(parts.flatMap(({ vertices }) => [...vertices])),
      Uint32Array.from(parts.flatMap(({ indices }, i) => [...indices].map((index) => index + [0, 8, 12][i]))),
    )],
  })
  expectNear(await bandsOf(level(), EAR, [0, 0.5, 0]), CLEAR, 0.01)
  for (const ear of [[0.1, -1.5, 0.1], [0.1, 1, -4]]) expectNear(await bandsOf(level(), ear, [0, 0.5, 0]), CONCRETE, 0.01)
})

it.each(Object.keys(FORMS))('does not take a block of a wall of %s for a prop', async (form) => {
  const blocks = Array.from({ length: 36 }, (_, i) =>
    [[(i % 9) - 4.5, Math.floor(i / 9), -0.5], [(i % 9) - 3.5, Math.floor(i / 9) + 1, 0.5]])
  const level = () => ({ colliders: FORMS[form]([GROUND, ...blocks], placing()) })
  expectNear(await bandsOf(level(), [3, 1.5, 3], [0, 1.5, 0.3]), CLEAR, 0.01)
  expect((await bandsOf(level(), [0, 1.5, -3], [0, 1.5, 0.3]))[1]).toBeLessThan(-15)
})

it('does not take a thick roof for the prop of a voice that hangs under it', async () => {
  const boxes = [GROUND, ...shell([-1, 0, -1], [1, 2.2, 1], 1)]
  expectNear(await bandsOf({ boxes }, [0, 9, 0.5], [0, 2, 0]), CONCRETE, 0.01)
})

it('hears a voice in a round prop in centimetres, at any angle', async () => {
  const next = seeded(9)
  for (let trial = 0; trial < 20; trial++) {
    const [half, radius] = [between(next, 30, 300), between(next, 30, 390)], place = placing(7 * next(), [4000 * next(), 500, 300])
    const colliders = [
      cuboid(2000, 50, 2000).setTranslation(0, -50, 0), [cylinder, cone][trial % 2](half, radius).setTranslation(0, half, 0),
    ]
    const scene = await createScene({ tier: 'raycast', unitsPerMetre: 100, colliders: colliders.map(place.collider) })
    scene.listener(place.point([100, 160, 900]))
    for (const y of [0, half])
      expect((await scene.settled(scene.voice(place.point([0, y, 0])))).bands, `trial ${trial} at ${y}`).toEqual(CLEAR)
  }
})

it('hears a voice from within the same large solid, and not from outside it', async () => {
  const boxes = [[[-20, -20, -20], [20, 20, 20]]]
  expectNear(await bandsOf({ boxes }, EAR, [0, 0, 0]), CLEAR, 0.01)
  expectNear(await bandsOf({ boxes }, EAR, [0, 0, 25]), CONCRETE, 0.01)
})

it("hears the voice at the middle of a lift's platform from under it", async () => {
  const scene = await createScene({ tier: 'raycast', boxes: [GROUND] })
  const lift = scene.physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(0, 4, 0))
  scene.physics.createCollider(RAPIER.ColliderDesc.cuboid(1.5, 0.15, 1.5), lift)
  scene.listener([1, 1.6, 0])
  expect((await scene.settled(scene.voice([0, 4, 0]))).bands).toEqual(CLEAR)
})

it('hears the voice of a lorry in a 2D game, and not one in a thick wall that joins others', async () => {
  const lorry = [[-5, -1.25, -1], [5, 1.25, 1]], ends = [-6, 5].map((x) => [[x, -9, -1], [x + 1, 9, 1]])
  const level = (boxes) => ({ axes: '2d-y-up', boxes: boxes.map((box) => box.map(([x, y, z]) => [x, y, 2 * z])) })
  expect(await bandsOf(level([lorry]), [2, 6, 0], [0, 0, 0])).toEqual(CLEAR)
  expect((await bandsOf(level([lorry, ...ends]), [2, 6, 0], [0, 0, 0]))[1]).toBeLessThan(-30)
})

describe.each(WALL_TIERS)('a box with a mesh for each face, on the %s tier', (tier) => {
  function facesOf(box, count = 6) {
    const { vertices, indices } = meshDesc([box]).shape
    const cornersOf = (face) =>
      Float32Array.from([...indices.slice(6 * face, 6 * face + 6)].flatMap((i) => [...vertices.slice(3 * i, 3 * i + 3)]))
    return [0, 1, 3, 4, 5, 2].slice(0, count).map((face) => RAPIER.ColliderDesc.trimesh(cornersOf(face), Uint32Array.of(0, 1, 2, 3, 4, 5)))
  }
  const hearIn = (colliders, height) => bandsOf({ tier, boxes: [GROUND], colliders }, EAR, [0, height, 0])

  it.each([[0.4, 0.6, 0.3], [1.5, 1.5, 1.5], [8, 3, 2.5]])('does not hide its voice at %d by %d by %d m', async (width, height, length) => {
    for (const count of [5, 6])
      for (const share of [0, 0.5]) expectNear(await hearIn(facesOf(standing(width, height, length), count), share * height), CLEAR, 0.1)
  })

  it('still muffles a voice if it is a hut', async () => {
    expect((await hearIn(facesOf(standing(4, 2.6, 4)), 1.5))[1]).toBeLessThan(-30)
  })
})
