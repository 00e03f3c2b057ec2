// Levels that are too large, or too restless, for one frame's work.
import { describe, expect, it } from 'vitest'
import { GridWindow } from '../../../src/geometry/voxels/grid-window.js'
import { crackMargin, rasterise } from '../../../src/geometry/voxels/rasterise.js'
import { SpatialSet } from '../../../src/geometry/spatial/spatial-set.js'
import { boundsAround, boundsOverlap, emptyBounds } from '../../../src/core/point.js'
import { SolverBudget, WorkBudget } from '../../../src/propagation/pathing/work-budget.js'
import { expectNear } from '../../support/expect.js'
import { createScene, hearOnce, RAPIER, seeded, shell, twoRooms, yaw, engine } from '../../support/scene.js'

const EAR = [-2, 1.5, 5], BEHIND = [-3, 1.5, -4]

function fineFloor(cells) {
  const vertices = new Float32Array(3 * (cells + 1) ** 2), indices = []
  for (let i = 0; i < (cells + 1) ** 2; i++) {
    const u = i % (cells + 1), v = Math.floor(i / (cells + 1))
    vertices.set([(19 * u) / cells - 9.5, 0.05, (19 * v) / cells - 9.5], 3 * i)
    if (u < cells && v < cells) indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2)
  }
  return RAPIER.ColliderDesc.trimesh(vertices, Uint32Array.from(indices))
}

/** The frames until a voice has a route. */
function framesToRoute(scene, voice, eachFrame = () => {}) {
  let frame = 0
  do {
    eachFrame(frame)
    scene.step()
  } while (++frame < 600 && scene.heard(voice).pathLength === Infinity)
  return frame
}

describe.each(['navmesh', 'voxel'])('on %s', (tier) => {
  it('a mesh of 300,000 triangles is taken in over several frames, and gives the same route', async () => {
    const scene = await createScene({ tier, boxes: twoRooms(), colliders: [fineFloor(390)] })
    scene.listener(EAR)
    const voice = scene.voice(BEHIND), frames = framesToRoute(scene, voice)
    expect(frames).toBeGreaterThan(5)
    expect(frames).toBeLessThan(20)
    expectNear(scene.heard(voice).pathLength, (await hearOnce({ tier, boxes: twoRooms() }, EAR, BEHIND)).pathLength, 0.05)
  })

  it('something huge that never stops moving does not keep routes from being found', async () => {
    const bounds = { min: [-40, -1, -40], max: [40, 40, 40] }
    const scene = await createScene({ tier, boxes: shell([-10, 0, -10], [10, 3, 10]), voxel: { bounds } })
    const airship = scene.box([[-35, 5, -35], [35, 38, 35]]), wall = scene.box([[-10, 0, -0.1], [10, 3, 0.1]])
    const drift = (frame) => airship.setTranslation({ x: Math.sin(frame / 9), y: 21.5, z: 0 })
    scene.listener(EAR)
    const voice = scene.voice(BEHIND)
    await scene.settle()
    expect(framesToRoute(scene, voice, (frame) => {
      drift(frame)
      if (frame === 60) wall.setTranslation({ x: -3, y: 1.5, z: 0 })
    })).toBeLessThan(120)
  })
})

it.each([
  ['within six frames', 6], ['at once if a voice starts', 1],
])('notices a wall that takes the place of one of 20,000 colliders %s', async (_, frames) => {
  const far = Array.from({ length: 20_000 }, (_, i) => [[100 + i, 0, 0], [100.5 + i, 1, 1]])
  const scene = await createScene({ tier: 'raycast', boxes: far })
  scene.listener(EAR)
  const old = scene.voice(BEHIND)
  scene.step(3)
  scene.physics.removeCollider(scene.colliders[15_000], false)
  scene.box([[-10, 0, -0.1], [10, 3, 0.1]])
  const voice = frames === 1 ? scene.voice(BEHIND) : old
  scene.step(frames)
  expect(scene.heard(voice).obstruction).toBe(1)
})

it('goes round the rims of a tower of forty open floors, on the navmesh', async () => {
  const floors = Array.from({ length: 41 }, (_, storey) => [[-10, 4 * storey - 0.2, 2], [10, 4 * storey, 10]])
  const { pathLength } = await hearOnce({ tier: 'navmesh', boxes: floors }, [0, 101.5, 4], [0, 109.5, 4])
  expectNear(pathLength, Math.hypot(2, 2.3) + 4.2 + Math.hypot(2, 1.5), 0.2)
})

it('goes down eight storeys of a tower by one link for each, and past balconies that do not line up', async () => {
  const floor = (storey, from, to) => [[from, 4 * storey - 0.2, 2], [to, 4 * storey, 10]]
  const floors = Array.from({ length: 31 }, (_, storey) => floor(storey, 1, 15))
  const scene = await createScene({ tier: 'navmesh', boxes: floors })
  scene.listener([8, 101.5, 4])
  expectNear((await scene.settled(scene.voice([8, 69.5, 4]))).pathLength, Math.hypot(2, 1.5) + 28.2 + Math.hypot(2, 2.3), 0.2)
  const { visits } = engine(scene.audio).propagation.receivers[0].searches.open.field
  // The rim is 44 m long. Linking every pair of storeys would take 15 times as many.
  expect(visits.list.reduce((sum, { links }) => sum + links.length, 0)).toBeLessThan(2 * 30 * 44)
  const staggered = [floor(0, 1, 15), floor(1, 1, 15), floor(2, 1, 5), floor(3, 1, 15)]
  const { pathLength } = await hearOnce({ tier: 'navmesh', boxes: staggered }, [10, 13.5, 4], [10, 1.5, 4])
  expectNear(pathLength, Math.hypot(2, 1.5) + 8.2 + Math.hypot(2, 2.3), 0.2)
})

it('finds just what is there, once, as things stream in, move and go', () => {
  const random = seeded(3), set = new SpatialSet(), items = []
  const somewhere = (radius) => boundsAround([100 * random(), 0, 100 * random()], radius)
  for (let frame = 0; frame < 1500; frame++) {
    for (let left = frame === 0 ? 600 : frame % 40 ? 0 : 25; left > 0; left--) set.add(items[items.push({ bounds: somewhere(2) }) - 1])
    for (const item of items.slice(-4)) {
      set.remove(item)
      item.bounds = somewhere(2)
      set.add(item)
    }
    if (random() < 0.8) set.remove(items.splice(Math.floor(random() * items.length), 1)[0])
    set.commit()
    const space = somewhere(30), numbers = (list) => list.map((item) => items.indexOf(item)).sort()
    if (frame % 5 === 0) expect(numbers(set.listWithin(space))).toEqual(numbers(items.filter(({ bounds }) => boundsOverlap(bounds, space))))
  }
})

it('shares urgent work among searches, and lets it fall to a rate that can last', () => {
  const pace = new WorkBudget(), budget = new SolverBudget(100, 1100)
  const frames = Array.from({ length: 200 }, () => {
    pace.tick()
    return [0, 1, 2, 3].reduce((sum) => {
      const effort = pace.grant(false, true, false), count = budget.at(effort)
      budget.spend(effort, count)
      return sum + count
    }, 0)
  })
  expect(Math.max(...frames)).toBe(4 * 100 + 1000)
  expectNear(frames.at(-1), 4 * 100 + 150, 1e-6)
})

it('keeps what it can of a window that moves, finished or not, and ends with the cells of a new one', async () => {
  const random = seeded(8), turned = () => RAPIER.ColliderDesc.cuboid(3, 2, 0.1).setRotation(yaw(7 * random()))
  const colliders = Array.from({ length: 400 }, () => turned().setTranslation(600 * random() - 300, 9 * random(), 200 * random() - 100))
  const scene = await createScene({ tier: 'raycast', colliders }), { scene: acoustic } = engine(scene.audio).geometry.physics
  const window = new GridWindow(acoustic, false, 0.5), costs = []
  for (let x = 0; x < 150; x += 9) {
    scene.box([[x, 0, 0], [x + 1, 2, 9]])
    scene.step()
    if (x > 100) window.cover([x - 12, 2, x / 3 + 12], 20, emptyBounds())
    if (x > 100) window.rewrite(2000, () => {})
    const moved = window.cover([x, 2, x / 3], 20, emptyBounds()), cost = window.rewrite(Infinity, () => {})
    const fresh = { ...window.grid, walls: new Uint8Array(window.grid.walls.length) }
    rasterise(fresh, { min: [0, 0, 0], max: fresh.size }, acoustic.solids.items, crackMargin(0.5))
    expect(Buffer.compare(window.grid.walls, fresh.walls)).toBe(0)
    if (moved && x > 0 && x < 100) costs.push(cost / fresh.walls.length)
  }
  expect(costs.length).toBeGreaterThan(5)
  expect(Math.max(...costs)).toBeLessThan(0.4)
})

it('does as many times less work in a frame as auto has slowed it, unless a sound is held back', () => {
  const pace = new WorkBudget(), budget = new SolverBudget(100, 1100)
  pace.slowdown = 4
  pace.tick()
  expect([budget.at(pace.grant(false, false, false)), budget.at(pace.grant(false, true, false)), budget.at(pace.rush(false))])
    .toEqual([25, 275, 3100])
})
