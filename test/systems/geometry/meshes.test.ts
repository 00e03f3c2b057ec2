// Occluders given as triangles or as three.js objects, with no Rapier.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { addComponent, addPrefab, IsA, removeEntity } from 'bitecs'
import { addOccluder, loadShapes, materialId, saveShapes } from 'bitecs-earshot'
import {
  BatchedMesh, BoxGeometry, BufferAttribute, BufferGeometry, Group, InstancedMesh, InterleavedBuffer, InterleavedBufferAttribute, Line, LOD,
  Matrix4, Mesh, PlaneGeometry,
} from 'three'
import { describe, expect, it, vi } from 'vitest'
import { treeOf } from '../../../src/geometry/voxels/raster/shape-index.js'
import { CONCRETE, expectNear } from '../../support/expect.js'
import { objectOf, trianglesOf } from '../../support/forms.js'
import { createScene, engine, lengthOf, twoRooms, yaw } from '../../support/scene.js'

/** 200 m square, so that nothing is heard round it. */
const wall = () => new PlaneGeometry(200, 200)

const placed = (object, change) => (change(object), object)

/** A listener and a voice on either side of the plane z = 0. */
async function across(options) {
  const scene = await createScene({ noPhysics: true, tier: 'raycast', ...options }), entity = scene.entity([0, 0, 0])
  scene.listener([1, 1.5, 3])
  const voice = scene.voice([1, 1.5, -3])
  return Object.assign(scene, {
    wall: entity,
    add: (mesh, material) => addOccluder(scene.audio, entity, { mesh, material }),
    midDb: async () => (await scene.settled(voice)).midDb,
    solids: () => [...engine(scene.audio).geometry.physics.scene.solids.items],
  })
}

it.each(['navmesh', 'voxel', 'wave'])('the %s tier finds the way through a doorway of a three.js level', async (tier) => {
  const scene = await createScene({ noPhysics: true, tier, wave: tier === 'wave' ? { mode: 'slice', radius: 10 } : undefined })
  addOccluder(scene.audio, scene.entity([0, 0, 0]), { mesh: objectOf(twoRooms()) })
  scene.listener([0, 1.5, 4])
  const { pathLength } = await scene.settled(scene.voice([0, 1.5, -4]))
  expectNear(pathLength, lengthOf([0, 1.5, 4], [4, 1.5, 0.1], [4, 1.5, -0.1], [0, 1.5, -4]), 0.3)
})

describe('a wall is found in', () => {
  const square = [-100, -100, 0, 100, -100, 0, 100, 100, 0, -100, 100, 0], indices = [0, 1, 2, 0, 2, 3]
  const withPosition = (attribute) => new BufferGeometry().setAttribute('position', attribute).setIndex(indices)
  const batch = () => {
    const batched = new BatchedMesh(3, 100, 100), [cube, plane] = [new BoxGeometry(), wall()].map((each) => batched.addGeometry(each))
    const [deleted, far] = [cube, cube, plane].map((id) => batched.addInstance(id))
    batched.setMatrixAt(far, new Matrix4().makeTranslation(0, 500, 0))
    return batched.deleteInstance(deleted)
  }
  it.each(Object.entries({
    'plain arrays': () => ({ positions: square, indices }),
    'triangles with no indices': () => ({ positions: indices.flatMap((index) => square.slice(3 * index, 3 * index + 3)) }),
    'a geometry': wall,
    'a geometry with no index': () => wall().toNonIndexed(),
    'an interleaved attribute': () => withPosition(new InterleavedBufferAttribute(
      new InterleavedBuffer(Float32Array.from(square.flatMap((value, i) => (i % 3 ? value : [7, value]))), 4), 3, 1)),
    'a quantised attribute, on a scaled root': () => placed(
      new Mesh(withPosition(new BufferAttribute(Int16Array.from(square, (value) => 327 * value), 3, true))), ({ scale }) =>
        scale.setScalar(100)),
    'a root that stands elsewhere, since the entity places it': () =>
      placed(new Mesh(wall()).rotateY(1.5), ({ position }) => position.set(0, 0, 50)),
    'a turned and mirrored child': () =>
      new Group().add(placed(new Mesh(wall().rotateY(1)).rotateY(1), ({ scale }) => scale.set(-1, 1, 1))),
    'a child that is flattened': () => new Group().add(placed(new Mesh(new BoxGeometry()), ({ scale }) => scale.set(200, 200, 0))),
    'a child whose matrix the game writes': () => new Group().add(placed(new Mesh(wall().translate(0, 0, 50)), (mesh) => {
      mesh.matrixAutoUpdate = false
      mesh.matrix.makeTranslation(0, 0, -50)
    })),
    'an invisible child, beside a line': () =>
      new Group().add(Object.assign(new Mesh(wall()), { visible: false }), new Line(wall().translate(0, 0, 1))),
    'the finest level of detail alone': () => new LOD().addLevel(new Mesh(wall()), 0).addLevel(new Mesh(wall().translate(0, 0, 1)), 50),
    'the instances that are drawn': () => placed(new InstancedMesh(wall(), undefined, 3), (mesh) => {
      mesh.setMatrixAt(1, new Matrix4().makeScale(0, 0, 0))
      mesh.setMatrixAt(2, new Matrix4().makeTranslation(0, 0, 1))
      mesh.count = 2
    }),
    'a batch': batch,
  }))('%s', async (_, make) => {
    const scene = await across()
    scene.add(make())
    expectNear(await scene.midDb(), CONCRETE[1], 0.1)
  })
})

it("a function names each mesh's material, or lets sound through it", async () => {
  const scene = await across(), alone = await across(), names = { pane: 'glass', ghost: 'none' }
  const meshes = ['pane', 'ghost', 'other'].map((name, i) => Object.assign(new Mesh(wall().translate(0, 0, i - 1)), { name }))
  scene.add(new Group().add(...meshes), ({ name }) => names[name])
  alone.add(wall(), 'glass')
  expectNear(await scene.midDb(), (await alone.midDb()) + CONCRETE[1], 0.1)
  scene.Occluder.material[scene.wall] = materialId(scene.audio, 'none')
  expect(await scene.midDb()).toBe(0)
})

it('a mesh moves and goes with its entity, and keeps its index', async () => {
  const scene = await across()
  scene.add(wall())
  await scene.midDb()
  const [{ caster }] = scene.solids()
  scene.turn(scene.wall, yaw(Math.PI / 2))
  expect(await scene.midDb()).toBe(0)
  scene.turn(scene.wall, yaw(0))
  expect([await scene.midDb() < -50, scene.solids()[0].caster === caster]).toEqual([true, true])
  removeEntity(scene.world, scene.wall)
  expect(await scene.midDb()).toBe(0)
})

it('instances, scaled copies and entities with the same triangles share one mesh', async () => {
  const scene = await across()
  for (const boxes of [twoRooms(), twoRooms([[0, 1]])]) addOccluder(scene.audio, scene.entity([0, 0, 0]), { mesh: objectOf(boxes) })
  scene.step()
  expect([scene.solids().length, new Set(scene.solids().map(({ shape }) => shape)).size]).toEqual([16, 1])
})

it('the game may reuse its arrays', async () => {
  const scene = await across(), mesh = trianglesOf([[[-100, -100, -1], [100, 100, -0.9]]])
  scene.add(mesh)
  mesh.positions.forEach((value, i) => (mesh.positions[i] = i % 3 === 2 ? value + 2 : value))
  addOccluder(scene.audio, scene.entity([0, 0, 0]), { mesh })
  mesh.positions.fill(0)
  expectNear(await scene.midDb(), 2 * CONCRETE[1], 0.1)
})

it.each([
  [{ axes: 'z-up', unitsPerMetre: 100 }, ([x, y, z]) => [100 * x, -100 * z, 100 * y]],
  [{ axes: '2d-y-down', unitsPerMetre: 32 }, ([x, y, z]) => [32 * x, 32 * z, 32 * (y - 1.5)]],
])("a mesh is in the game's own axes and units: %j", async (options, toGame) => {
  const scene = await createScene({ noPhysics: true, tier: 'voxel', ...options })
  const boxes = twoRooms().map((box) => box.map(toGame)).map(([a, b]) => [Math.min, Math.max].map((end) => a.map((at, i) => end(at, b[i]))))
  addOccluder(scene.audio, scene.entity([0, 0, 0]), { mesh: objectOf(boxes) })
  scene.listener(toGame([2, 1.5, 4]))
  const { pathLength } = await scene.settled(scene.voice(toGame([2, 1.5, -4])))
  expectNear(pathLength, lengthOf([2, 1.5, 4], [4, 1.5, 0.1], [4, 1.5, -0.1], [2, 1.5, -4]), 0.3)
})

it("a prefab's mesh blocks on its instances alone", async () => {
  const scene = await across(), prefab = addPrefab(scene.world)
  addOccluder(scene.audio, prefab, { mesh: wall() })
  expect(await scene.midDb()).toBe(0)
  addComponent(scene.world, scene.wall, IsA(prefab))
  expectNear(await scene.midDb(), CONCRETE[1], 0.1)
})

it('saveShapes carries a model and its materials to another run, with each mesh once', async () => {
  const first = await across(), second = await across()
  first.add(new Group().add(new Mesh(wall()), new Mesh(wall()).translateZ(1)), ({ position }) => (position.z ? 'wood' : null))
  const saved = saveShapes(first.audio)
  expect(JSON.parse(saved)).toMatchObject({ version: 2, shapes: [expect.any(String)], meshes: [expect.any(String)] })
  addComponent(second.world, second.wall, second.Occluder)
  second.Occluder.shape[second.wall] = first.Occluder.shape[first.wall]
  expect(await second.midDb()).toBe(0)
  loadShapes(second.audio, saved)
  expect(await second.midDb()).toBe(await first.midDb())
})

it('a game that streams its level does not keep the meshes that have gone', async () => {
  const scene = await across(), { shapes } = engine(scene.audio).geometry.physics, ids = []
  for (let chunk = 0; chunk < 24; chunk++) {
    const positions = new Float32Array(250_002)
    positions.set([chunk, 1, 2, 3, 4, 5, 6, 7, 9])
    scene.add({ positions, indices: [0, 1, 2] })
    ids.push(shapes.read('', scene.Occluder.shape[scene.wall]).parts[0].mesh)
  }
  expect(ids.filter((id) => shapes.hasMesh(id)).length).toBeLessThanOrEqual(10)
  expect(shapes.hasMesh(ids.at(-1))).toBe(true)
})

it('lets go of the index of a mesh that has gone once another comes, and can still bring the mesh back', async () => {
  setFlagsFromString('--expose-gc')
  const scene = await across(), { shapes } = engine(scene.audio).geometry.physics
  const sheet = (half) => ({ positions: [-half, -half, 0, half, -half, 0, 0, half, 0] })
  const treeFor = (eid) => new WeakRef(treeOf(shapes.readMesh('', shapes.read('', scene.Occluder.shape[eid]).parts[0].mesh)))
  const other = scene.entity([90, 0, 0])
  for (const eid of [scene.wall, other]) addOccluder(scene.audio, eid, { mesh: sheet(20) })
  const id = scene.Occluder.shape[scene.wall], tree = treeFor(other), before = await scene.midDb()
  scene.add(sheet(1))
  expect(treeFor(other).deref()).toBe(tree.deref())
  removeEntity(scene.world, other)
  scene.add(sheet(2))
  await scene.midDb()
  await vi.waitFor(() => {
    runInNewContext('gc')()
    expect(tree.deref() === undefined).toBe(true)
  }, 10_000)
  scene.Occluder.shape[scene.wall] = id
  expect(await scene.midDb()).toBe(before)
})

it("a voice's routes do not keep a mesh that it no longer goes round", async () => {
  const scene = await across({ tier: 'navmesh' })
  const { propagation, loudness } = engine(scene.audio)
  const pinned = () => [
    propagation.candidates[0].measurement.routes.some(({ firstPin, lastPin }) => firstPin.solid ?? lastPin.solid),
    loudness.candidates[0].corners.some(({ pin }) => pin.solid),
  ]
  scene.add(trianglesOf([[[-1, -9, -0.2], [4, 9, 0.2]]]))
  await scene.midDb()
  // Doppler shift follows only the corners of what moves.
  scene.move(scene.wall, [0.01, 0, 0])
  scene.step(30)
  expect(pinned()).toEqual([true, true])
  removeEntity(scene.world, scene.wall)
  scene.step(120)
  expect(pinned()).toEqual([false, false])
})

it('a listener does not keep a mesh that has hidden its virtual voices', async () => {
  const scene = await across({ maxRealVoices: 1 })
  scene.add(trianglesOf([[[-50, -50, -0.2], [50, 50, 0.2]]]))
  const voices = Array.from({ length: 100 }, (_, i) => scene.voice([i / 10, 0, -3]))
  for (let frame = 0; frame < 20; frame++) {
    for (const voice of voices) scene.Position.y[voice] += 0.01
    scene.step()
  }
  removeEntity(scene.world, scene.wall)
  scene.step()
  expect(engine(scene.audio).propagation.receivers[0].blockers.filter(Boolean).length).toBe(0)
})

it.each([
  [{ mesh: { scene: new Group(), animations: [] } }, /scene, animations.*such as gltf.scene/],
  [{ mesh: new Group() }, /has no triangles/],
  [{ mesh: { positions: [0, 1] } }, /mesh.positions.*x, y and z/],
  [{ mesh: { positions: [0, 0, 0, 1, 0, 0, 0, NaN, 0] } }, /mesh.positions\[7\] \(NaN\)/],
  [{ mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 3] } }, /mesh.indices\[2\] \(3\).*below the 3 vertices/],
  [{ mesh: { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: new Uint8Array(30_000_003) } }, /past the limit of 10000000 triangles/],
  [{ mesh: new Group().add(Object.assign(new Mesh(wall()), { name: 'roof' }).translateX(NaN)) }, /mesh "roof": its matrix/],
  [{ mesh: new Mesh(wall()), material: () => 'cheese' }, /"cheese"/],
  [{ mesh: wall(), material: () => 'wood' }, /a function only if mesh is a three.js Object3D/],
  [{ mesh: wall(), shape: {} }, /give one of/],
])('a bad mesh is refused, and the old one stays: %#', async (options, message) => {
  const scene = await across()
  scene.add(wall())
  expect(() => addOccluder(scene.audio, scene.wall, options)).toThrow(message)
  expectNear(await scene.midDb(), CONCRETE[1], 0.1)
})
