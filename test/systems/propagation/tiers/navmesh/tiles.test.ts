// Building: every shape, which tiles and when, and the window over a huge world.
import { addOccluder, setTier } from 'bitecs-earshot'
import { describe, expect, it, vi } from 'vitest'
import { building } from '../../../../../bench/rooms.js'
import { emptyBounds } from '../../../../../src/core/point.js'
import { MeshField } from '../../../../../src/propagation/pathing/navmesh/mesh-field.js'
import { Effort } from '../../../../../src/propagation/pathing/solver.js'
import { expectNear } from '../../../../support/expect.js'
import {
  boxDesc, createScene, engine, hearOnce, lengthOf, meshDesc, RAPIER, seeded, shell, twoRooms, yaw,
} from '../../../../support/scene.js'
import { SHAPES } from './shapes.js'
import { createRig } from './support.js'

const tier = 'navmesh'

describe.each(Object.keys(SHAPES))('round a %s', (name) => {
  it('no leg touches it, and the air beside it is kept', async () => {
    const random = seeded(name.length)
    for (const turn of [yaw(0), { x: 0.3, y: 0.5, z: 0.1, w: Math.sqrt(0.65) }]) {
      const level = {
        boxes: shell([8, 0, -8], [24, 5, 8]),
        colliders: [SHAPES[name]().setTranslation(16.1, 2, 0.2).setRotation(turn)],
      }
      const { main, rays } = await createRig(level)
      let hidden = 0
      for (let i = 0; i < 20; i++) {
        const angle = 2 * Math.PI * random(),
          at = (side) => [16 + side * 6 * Math.cos(angle), 1.5 + random(), side * 6 * Math.sin(angle)]
        const from = at(1), to = at(-1), ways = main.solve(from).waysTo(to)
        hidden += rays.blocked(from, to)
        expect(ways.map((way) => way.blocked)).toEqual(ways.map(() => 0))
        expect(ways[0].length).toBeLessThan(16.5)
      }
      expect(hidden).toBeGreaterThan(0)
    }
  })
})

it.each([0, 0.2])('takes a half-space for the ground, tilted by %s', async (tilt) => {
  const ground = new RAPIER.ColliderDesc(new RAPIER.HalfSpace({ x: Math.sin(tilt), y: Math.cos(tilt), z: 0 }))
  const from = [0, 1.5, 40], to = [0, 1.5, -40]
  const heard = await hearOnce({ tier, boxes: [[[-30, -9, -0.1], [3, 30, 0.1]]], colliders: [ground] }, from, to, { maxDistance: 200 })
  expectNear(heard.pathLength, lengthOf(from, [3, 1.5, 0.1], [3, 1.5, -0.1], to), 0.02)
})

it('keeps a doorway of 1 by 2 m open at any angle and offset, whichever way its triangles are wound', async () => {
  const boxes = [...twoRooms([[4, 5]]), [[4, 2, -0.1], [5, 3, 0.1]]], random = seeded(2)
  for (let i = 0; i < 24; i++) {
    const angle = (i * Math.PI) / 48, shift = [random(), random(), random()], mesh = meshDesc(boxes), { indices } = mesh.shape
    for (let at = 0; at < indices.length; at += 3) if (random() < 0.5) indices.subarray(at, at + 3).reverse()
    const place = (x, z) => [
      x * Math.cos(angle) + z * Math.sin(angle) + shift[0],
      1.5 + shift[1],
      z * Math.cos(angle) - x * Math.sin(angle) + shift[2],
    ]
    const { main } = await createRig({ colliders: [mesh.setTranslation(...shift).setRotation(yaw(angle))] })
    expect(main.solve(place(-2, 5)).waysTo(place(-3, -4)).map((way) => way.blocked)).toEqual([0])
  }
})

it.each(['capsule', 'cuboid'])('starts routes from outside a %s that is the listener\'s own', async (kind) => {
  const body = kind === 'capsule' ? RAPIER.ColliderDesc.capsule(0.6, 0.6) : RAPIER.ColliderDesc.cuboid(1, 1.2, 2)
  const scene = await createScene({ tier, boxes: twoRooms(), colliders: [body.setTranslation(-2, 1.2, 5)] })
  addOccluder(scene.audio, scene.listener([-2, 1.5, 5]), { collider: scene.colliders.at(-1) })
  expectNear((await scene.settled(scene.voice([-3, 1.5, -4]))).pathLength, lengthOf([-2, 5], [4, 0.1], [4, -0.1], [-3, -4]), 0.05)
})

it('builds nearest first, only as far as asked, and once for all its solvers', async () => {
  const rig = await createRig({ boxes: building().boxes }), origin = [40, 1.5, 40]
  expect(rig.main.solver.prepare(origin, 20, emptyBounds(), Effort.Calm)).toBe(false)
  expect(rig.built[0]).toEqual([2, 2])
  rig.main.solve(origin, 20)
  rig.createSolver(true).solve(origin, 20)
  expect(rig.built).toHaveLength(9)
})

it('builds a tile of very many triangles over several frames, and shows a wall that comes meanwhile', async () => {
  const cells = 150, vertices = [], indices = []
  for (let i = 0; i < (cells + 1) ** 2; i++) {
    const u = i % (cells + 1), v = Math.floor(i / (cells + 1))
    vertices.push(1 + (14 * u) / cells, 0.05, 1 + (14 * v) / cells)
    if (u < cells && v < cells) indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2)
  }
  const floor = RAPIER.ColliderDesc.trimesh(Float32Array.from(vertices), Uint32Array.from(indices))
  const scene = await createScene({ tier, colliders: [floor], boxes: [...shell([1, 0, 1], [15, 3, 15]), [[1, 0, 7.9], [10, 3, 8.1]]] })
  const { store } = engine(scene.audio).propagation.tiers.current, voice = scene.voice([3, 1.5, 12])
  scene.listener([3, 1.5, 4])
  let most = 0, hasWall = false
  for (let frame = 0; frame < 200; frame++) {
    scene.step()
    most = Math.max(most, store.spent)
    if (store.building > 0 && !hasWall) hasWall = !!scene.box([[10, 0, 7.9], [13, 3, 8.1]])
  }
  expect(most).toBeLessThan(150_000)
  expectNear(scene.Arrival.pathLength[voice], lengthOf([3, 1.5, 4], [13, 1.5, 7.9], [13, 1.5, 8.1], [3, 1.5, 12]), 0.2)
})

it('rebuilds only the tiles that a change touches', async () => {
  const { main, built, scene } = await createRig({ boxes: building().boxes })
  const rebuilt = async () => {
    built.length = 0
    await scene.settle()
    main.solve([45, 1.5, 45])
    return built.toSorted()
  }
  await rebuilt()
  expect(await rebuilt()).toEqual([])
  const crate = scene.box([[70, 0, 70], [71, 1, 71]])
  expect(await rebuilt()).toEqual([[4, 4]])
  crate.setTranslation({ x: 16, y: 0.5, z: 5 })
  expect(await rebuilt()).toEqual([[0, 0], [1, 0], [4, 4]])
  scene.physics.removeCollider(crate, false)
  expect(await rebuilt()).toEqual([[0, 0], [1, 0]])
})

it('follows a wall that is taken out while more doors swing than a frame can rebuild', async () => {
  const scene = await createScene({ tier, boxes: [...shell([-60, 0, -60], [60, 3, 60]), [[-60, 0, -0.1], [4, 3, 0.1]]] })
  const plug = scene.box([[4, 0, -0.1], [60, 3, 0.1]])
  const doors = Array.from({ length: 36 }, (_, i) => {
    const body = scene.physics.createRigidBody(
      RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(16 * (i % 6) - 40, 1, 16 * Math.floor(i / 6) - 40),
    )
    addOccluder(scene.audio, scene.entity([0, 0, 0]), {
      collider: scene.physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 1, 0.05), body),
    })
    return body
  })
  scene.listener([-2, 1.5, 5])
  const voice = scene.voice([-3, 1.5, -4], { maxDistance: 100 })
  const swing = (frames) => {
    for (let i = 0; i < frames; i++) {
      for (const door of doors) door.setRotation(yaw(i / 10), true)
      scene.physics.step()
      scene.step()
    }
  }
  swing(60)
  expect(scene.heard(voice).pathLength).toBe(Infinity)
  scene.physics.removeCollider(plug, false)
  swing(30)
  expectNear(scene.heard(voice).pathLength, lengthOf([-2, 5], [4, 0.1], [4, -0.1], [-3, -4]), 0.1)
})

describe('in a huge world', () => {
  const boxes = [[[-20_000, -20_000, -20_000], [20_000, 0, 20_000]], [[-40, 0, -300.5], [30, 50, -300]]]

  it('reaches a voice more than 512 m away, in a plain loop of updates', async () => {
    const scene = await createScene({ tier, boxes }), from = [0, 1.5, 0], to = [0, 1.5, -600]
    scene.listener(from)
    const voice = scene.voice(to, { maxDistance: 700, volumeDb: 40 })
    scene.step(240)
    expectNear(scene.heard(voice).pathLength, lengthOf(from, [30, 1.5, -300], [30, 1.5, -300.5], to), 0.05)
  })

  it('drops the tiles that are far behind', async () => {
    const { main, tier: { store } } = await createRig({ colliders: boxes.map(boxDesc) })
    for (let x = 0; x < 3000; x += 10) main.solve([x, 1.5, 0], 40)
    expect(store.tiles.size).toBeLessThan(120)
    expect(main.lengthTo([2970, 1.5, 0])).toBe(20)
  })
})

it('spreads the first search after a switch over frames, while the old route is held', async () => {
  const turn = ([x, y, z]) => [x * Math.cos(0.6) + z * Math.sin(0.6), y, z * Math.cos(0.6) - x * Math.sin(0.6)]
  const scene = await createScene({ tier: 'voxel', colliders: [meshDesc(building(4).boxes).setRotation(yaw(0.6))] })
  scene.listener(turn([5, 1.5, 5]))
  const voice = scene.voice(turn([15, 1.5, 25]), { maxDistance: 100 }), { pathLength } = await scene.settled(voice)
  const advance = vi.spyOn(MeshField.prototype, 'advance')
  await setTier(scene.audio, 'navmesh')
  for (let frame = 0; frame < 90; frame++) {
    scene.step()
    expectNear(scene.heard(voice).pathLength, pathLength, 0.5)
  }
  expect(advance.mock.results.at(-1).value).toBe(true)
  expect(Math.max(...advance.mock.calls.map(([budget]) => budget))).toBeLessThan(8000)
  advance.mockRestore()
})
