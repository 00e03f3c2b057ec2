// The oldest release of Rapier that is supported, the one that @react-three/rapier pins, the newest, and a build with other classes.
// @module-tag matrix
import { addOccluder, createAudio, loadShapes, saveShapes } from 'bitecs-earshot'
import { addComponent, createWorld } from 'bitecs'
import OLDEST from 'rapier-0.14'
import PINNED from 'rapier-0.19'
import SIMD from 'rapier-simd'
import { describe, expect, it } from 'vitest'
import { CONCRETE, expectNear, WALL_TIERS } from '../../support/expect.js'
import { trianglesOf } from '../../support/forms.js'
import { createScene, engine, lengthOf, meshDesc, RAPIER, seeded, shell, twoRooms, yaw } from '../../support/scene.js'
import { placing } from '../../support/solids.js'

await Promise.all([OLDEST, PINNED, SIMD].map((rapier) => rapier.init()))

const v = (x, y, z) => ({ x, y, z })
const WALL = [[-50, -50, -0.2], [50, 50, 0.2]]

/** Each stands on the origin, and is at least 3 m across. Those that a release lacks give nothing. */
const SHAPES = {
  ball: (D) => D.ball(2),
  cuboid: (D) => D.cuboid(2, 2, 0.2),
  roundCuboid: (D) => D.roundCuboid(2, 2, 0.2, 0.1),
  capsule: (D) => D.capsule(1, 2),
  cylinder: (D) => D.cylinder(2, 2),
  roundCylinder: (D) => D.roundCylinder(2, 2, 0.1),
  cone: (D) => D.cone(2, 3),
  roundCone: (D) => D.roundCone(2, 3, 0.1),
  triangle: (D) => D.triangle(v(-4, -2, 0), v(4, -2, 0), v(0, 4, 0)),
  roundTriangle: (D) => D.roundTriangle(v(-4, -2, 0), v(4, -2, 0), v(0, 4, 0), 0.1),
  trimesh: (D) => D.trimesh(...Object.values(trianglesOf([[[-2, -2, -0.5], [2, 2, 0.5]]]))),
  convexHull: (D) => D.convexHull(trianglesOf([[[-2, -2, -0.5], [2, 2, 0.5]]]).positions),
  roundConvexHull: (D) => D.roundConvexHull(trianglesOf([[[-2, -2, -0.5], [2, 2, 0.5]]]).positions, 0.1),
  heightfield: (D) => D.heightfield(2, 2, Float32Array.of(-2, -2, -2, -2, 3, -2, -2, -2, -2), v(6, 1, 6)),
  voxels: (D) => D.voxels?.(Int32Array.of(-1, -1, 0, 0, -1, 0, -1, 0, 0, 0, 0, 0), v(2, 2, 0.5)),
}

async function gameOf(rapier, tier) {
  const physics = new rapier.World(v(0, 0, 0))
  return Object.assign(await createScene({ tier, physics: { rapier, world: physics } }), { physics })
}

async function hearRound(rapier, name) {
  const game = await gameOf(rapier, 'voxel')
  game.physics.createCollider(SHAPES[name](rapier.ColliderDesc).setRotation(yaw(0.2)))
  game.listener([0.3, 0.1, 6])
  const { bands, pathLength } = await game.settled(game.voice([0.3, 0.1, -6]))
  expect(game.audio.events.filter(({ type }) => type === 'fault')).toEqual([])
  return [...bands, pathLength]
}

describe.each([['0.14', OLDEST], ['0.19', PINNED], ['newest', RAPIER], ['SIMD', SIMD]])('with the %s Rapier', (_, rapier) => {
  const { ColliderDesc, RigidBodyDesc } = rapier
  const meshOf = (boxes) => ColliderDesc.trimesh(...Object.values(trianglesOf(boxes)))

  it.each(WALL_TIERS)('a level of one mesh has its walls and its doorway on the %s tier', async (tier) => {
    const game = await gameOf(rapier, tier)
    game.physics.createCollider(meshOf(twoRooms([[4, 5.2]], 1)))
    game.listener([0, 1.5, 4])
    const [outside, nextDoor] = [[0, 1.5, 14], [0, 1.5, -4]].map((at) => game.voice(at))
    // The two faces of a wall are one wall only if the side of each hit is read rightly.
    expectNear((await game.settled(outside)).bands, CONCRETE, 0.1)
    expect(game.heard(nextDoor).midDb).toBeGreaterThan(CONCRETE[1] - 0.1)
    if (tier !== 'raycast')
      expectNear(game.heard(nextDoor).pathLength, lengthOf([0, 1.5, 4], [4, 1.5, 0.5], [4, 1.5, -0.5], [0, 1.5, -4]), 0.3)
  })

  it.each(Object.keys(SHAPES).filter((name) => rapier !== RAPIER && SHAPES[name](ColliderDesc)))('a %s is heard as with the newest',
    async (name) => {
    const heard = await hearRound(rapier, name)
    expect(heard[1]).toBeLessThan(-3)
    expectNear(heard, await hearRound(RAPIER, name), 0.5)
  })

  it('a kinematic door blocks, turns and is resized', async () => {
    const game = await gameOf(rapier, 'raycast'), body = game.physics.createRigidBody(RigidBodyDesc.kinematicPositionBased())
    const door = game.physics.createCollider(ColliderDesc.cuboid(2, 2, 0.05), body)
    game.listener([1, 0, 3])
    const voice = game.voice([1, 0, -3])
    const obstructionAfter = (change) => {
      change()
      game.physics.step()
      game.step()
      return game.heard(voice).obstruction
    }
    expect([
      () => {}, () => body.setRotation(yaw(Math.PI / 2), true), () => body.setRotation(yaw(0), true), () =>
        door.setHalfExtents(v(0.3, 2, 0.05)),
    ].map(obstructionAfter)).toEqual([1, 0, 1, 0])
  })

  it('a shape that the newest Rapier saved blocks', async () => {
    const first = await gameOf(RAPIER, 'raycast'), game = await gameOf(rapier, 'raycast'), wall = game.entity([0, 0, 0])
    addOccluder(first.audio, first.entity([0, 0, 0]), { shape: RAPIER.ColliderDesc.convexHull(trianglesOf([WALL]).positions) })
    loadShapes(game.audio, saveShapes(first.audio))
    addComponent(game.world, wall, game.Occluder)
    game.Occluder.shape[wall] = first.Occluder.shape[wall]
    game.listener([0, 0, 3])
    expectNear((await game.settled(game.voice([0, 0, -3]))).midDb, CONCRETE[1], 0.1)
  })
})

it('a release that is too old is refused by its number', async () => {
  const position = { x: [], y: [], z: [] }, rapier = { ...RAPIER, version: () => '0.12.0' }
  await expect(createAudio(
    createWorld(), { position, physics: { rapier } },
  )).rejects.toThrow('is Rapier 0.12.0, which is too old: use 0.14')
})

it('a shape that cannot be read gives one fault that names it, and the other walls stay', async () => {
  const scene = await createScene({ boxes: [WALL], tier: 'raycast' }), strange = scene.box([[5, 5, 5], [6, 6, 6]])
  Object.defineProperty(strange, 'shape', { value: { type: 99 } })
  scene.listener([0, 0, 3])
  const voice = scene.voice([0, 0, -3])
  scene.step(5)
  expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringContaining('shape type, 99') }])
  expect(scene.heard(voice).obstruction).toBe(1)
})

describe.each([...WALL_TIERS, 'wave'])('on the %s tier, a shape that cannot be read', (tier) => {
  const place = placing(0.5, [12, 3, -7])
  const SPOILS = {
    'is of a new type': (collider) => Object.defineProperty(collider, 'shape', { value: { type: 99 } }),
    'throws': (collider) => Object.defineProperty(collider, 'shape', { get: () => { throw new Error('unknown shape type') } }),
  }

  async function hear(description, spoil, ear, at) {
    const scene = await createScene({ tier, colliders: [place.collider(description)] })
    spoil?.(scene.colliders[0])
    scene.listener(place.point(ear))
    const voice = scene.voice(place.point(at))
    scene.step()
    expect(scene.eventsOf('fault')).toHaveLength(spoil ? 1 : 0)
    return scene.settled(voice)
  }

  it.each(Object.keys(SPOILS))('blocks as it would if it could be, where it %s', async (how) => {
    for (const [make, ear, at] of [
      [() => RAPIER.ColliderDesc.cuboid(4, 3, 0.15), [1, 0, 3], [1, 0, -3]],
      [() => RAPIER.ColliderDesc.cylinder(4, 2), [0, 0, 5], [0.5, 0, -5]],
      [() => meshDesc(shell([-2, -1, -2], [2, 1.5, 2])), [0, 0, 6], [0.5, 0, 0]],
    ]) {
      const [read, unread] = [await hear(make(), null, ear, at), await hear(make(), SPOILS[how], ear, at)]
      expect(unread.obstruction).toBe(1)
      // The wave tier simulates the low band round the cells that stand in for the shape, which are a little larger than it.
      expectNear(unread.bands[0], read.bands[0], tier === 'wave' ? 5 : 2)
      expectNear(unread.bands.slice(1), read.bands.slice(1), 2)
    }
  })
})

it('a round cone that an old release cannot read back from a snapshot gives a fault', async () => {
  const before = new PINNED.World(v(0, 0, 0))
  before.createCollider(SHAPES.roundCone(PINNED.ColliderDesc))
  const scene = await createScene({ physics: { rapier: PINNED, world: PINNED.World.restoreSnapshot(before.takeSnapshot()) } })
  scene.step()
  expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringContaining('size of a RoundCone') }])
})

it.each([['0.14', OLDEST], ['0.19', PINNED]])('on Rapier %s, a thin hull blocks only the lines that it crosses', async (_, rapier) => {
  const random = seeded(1), within = (reach) => reach * (2 * random() - 1)
  for (const halfThickness of [0.02, 0.02, 0.15]) {
    const game = await gameOf(rapier, 'raycast'), { rays } = engine(game.audio).propagation.finder
    const points = Float32Array.from({ length: 90 }, (_, i) => within(i % 3 === 1 ? halfThickness : 3))
    const hull = game.physics.createCollider(rapier.ColliderDesc.convexHull(points))
    game.listener([0, 9, 0])
    game.step()
    let wrong = 0
    for (let count = 0; count < 1000; count++) {
      const from = [within(5), within(1), within(5)], to = [within(5), within(1), within(5)]
      const hit = hull.castRay({ origin: v(...from), dir: v(...to.map((value, axis) => value - from[axis])) }, 1, true)
      wrong += Number(rays.blocked(from, to) !== (hit !== null && hit >= 0))
    }
    // A line may graze the hull.
    expect(wrong).toBeLessThan(3)
  }
})
