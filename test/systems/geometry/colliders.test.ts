// Changes to the Rapier world are noticed with no call and no step.
import { removeComponent, removeEntity } from 'bitecs'
import { addHearer, addOccluder, materialId, playSound, readHearing, setTier } from 'bitecs-earshot'
import { describe, expect, it } from 'vitest'
import { expectNear, WALL_TIERS } from '../../support/expect.js'
import { boxDesc, createScene, meshDesc, RAPIER, twoRooms, yaw } from '../../support/scene.js'

const PLUG = [[4, 0, -0.1], [5.2, 3, 0.1]]

async function doorway(options) {
  const scene = await createScene({ boxes: twoRooms(), ...options })
  scene.listener([4.6, 1.5, 3])
  const voice = scene.voice([4.6, 1.5, -3])
  const isShutAfter = (frames) => {
    scene.step(frames)
    return scene.heard(voice).obstruction > 0.99
  }
  return Object.assign(scene, { voice, isShutAfter })
}

describe.each(WALL_TIERS)('on the %s tier', (tier) => {
  it.each([
    ['moved', (plug) => plug.setTranslation({ x: 8, y: 1.5, z: 0 })],
    ['resized', (plug) => plug.setHalfExtents({ x: 0.6, y: 0.1, z: 0.1 }) ?? plug.setTranslation({ x: 4.6, y: 0.1, z: 0 })],
    ['given another shape', (plug) => plug.setShape(new RAPIER.Ball(0.01))],
    ['disabled', (plug) => plug.setEnabled(false)],
    ['made a sensor', (plug) => plug.setSensor(true)],
  ])('a collider that is %s stops blocking', async (_, change) => {
    const scene = await doorway({ tier })
    const plug = scene.box(PLUG)
    expect(scene.isShutAfter(1)).toBe(true)
    change(plug)
    expect(scene.isShutAfter(1)).toBe(false)
  })

  it('a sensor on a moving body blocks only while it is an occluder', async () => {
    const scene = await doorway({ tier })
    const collider = scene.physics.createCollider(
      boxDesc(PLUG).setSensor(true), scene.physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic()),
    )
    expect(scene.isShutAfter(1)).toBe(false)
    const door = scene.entity([0, 0, 0])
    addOccluder(scene.audio, door, { collider })
    expect(scene.isShutAfter(1)).toBe(true)
    scene.Occluder.material[door] = materialId(scene.audio, 'metal')
    expectNear((await scene.settled(scene.voice)).bands, [-23, -31, -40], 0.01)
    removeComponent(scene.world, door, scene.Occluder)
    expect(scene.isShutAfter(1)).toBe(false)
  })

  it("a shape moves with its entity, and stays out of the game's world", async () => {
    const scene = await doorway({ tier })
    const door = scene.entity([4, 1.5, 0])
    addOccluder(scene.audio, door, { shape: RAPIER.ColliderDesc.cuboid(0.6, 1.5, 0.02).setTranslation(0.6, 0, 0) })
    expect([scene.isShutAfter(1), scene.physics.colliders.len()]).toEqual([true, twoRooms().length])
    scene.turn(door, yaw(Math.PI / 2))
    expect(scene.isShutAfter(1)).toBe(false)
    scene.turn(door, yaw(0))
    expect(scene.isShutAfter(1)).toBe(true)
    removeEntity(scene.world, door)
    expect(scene.isShutAfter(1)).toBe(false)
  })
})

it('notices changes near the listener within a few frames among 20,000 colliders', async () => {
  const scene = await doorway({ tier: 'raycast' })
  const plug = scene.physics.createCollider(meshDesc([PLUG]))
  for (let i = 0; i < 20_000; i++)
    scene.box([
      [100 + (i % 200), 0, Math.floor(i / 200)],
      [100.5 + (i % 200), 1, 0.5 + Math.floor(i / 200)],
    ])
  expect(scene.isShutAfter(1)).toBe(true)
  plug.setEnabled(false)
  expect(scene.isShutAfter(3)).toBe(false)
  scene.step(300)
  plug.setEnabled(true)
  expect(scene.isShutAfter(3)).toBe(true)
  // The count stays the same, and Rapier gives the new collider the old one's slot.
  scene.physics.removeCollider(plug, false)
  scene.box([[4, 0, 1], [5.2, 3, 1.1]])
  expect(scene.isShutAfter(3)).toBe(true)
})

it.each([1000, 5000])('hears a change that was made while the tier was off, among %i colliders', async (count) => {
  const scene = await doorway({ tier: 'off' }), plug = scene.box(PLUG)
  for (let i = 0; i < count; i++) scene.box([[100 + (i % 50), 0, i / 50], [100.5 + (i % 50), 1, 0.5 + i / 50]])
  scene.step(200)
  for (const isShut of [false, true]) {
    plug.setEnabled(isShut)
    scene.step(2)
    await setTier(scene.audio, 'raycast')
    expect(scene.isShutAfter(3)).toBe(isShut)
    await setTier(scene.audio, 'off')
    scene.step(200)
  }
})

it('lets a hearer hear through a wall that has just gone, while the tier is off', async () => {
  const scene = await createScene({ tier: 'off', reverb: false, boxes: twoRooms() }), { audio } = scene, plug = scene.box(PLUG)
  for (let i = 0; i < 1400; i++) scene.box([[100 + (i % 50), 0, i / 50], [100.5 + (i % 50), 1, 0.5 + i / 50]])
  const guard = scene.entity([4.6, 1.5, 3])
  addHearer(audio, guard, { thresholdDb: -25 })
  for (let round = 0; round < 6; round++) {
    scene.step(150)
    readHearing(audio, guard)
    plug.setEnabled(round % 2 === 1)
    scene.step(3)
    playSound(audio, scene.sound, { at: [4.6, 1.5, -3] })
    scene.step(1)
    expect(Boolean(readHearing(audio, guard))).toBe(round % 2 === 0)
  }
})
