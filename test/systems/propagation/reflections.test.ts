// Reflected energy as a game sees it: in `Arrival`, in the ranking, and while the game runs with no `settleAudio`.
import { addEntity, removeEntity } from 'bitecs'
import { addGroup, addOccluder, addPortal, addRoom, createAudio, playSound, setTier, voiceRow } from 'bitecs-earshot'
import { describe, expect, it } from 'vitest'
import { expectNear } from '../../support/expect.js'
import { absorbing } from '../../support/eyring.js'
import { diffuseField } from '../../support/reference/formulas.js'
import { buildScene, MATERIALS, sceneNamed, tracedBoxes } from '../../support/reference/scenes.js'
import { fromDb, toDb, trace } from '../../support/reference/tracer.js'
import { boxDesc, createScene, DT, engine, RAPIER, shell, yaw } from '../../support/scene.js'
import { simulateWorkers } from '../../support/simulated-worker.js'

const reflectedOf = ({ reflectedLowDb, reflectedMidDb, reflectedHighDb }) => [reflectedLowDb, reflectedMidDb, reflectedHighDb]
const meanEnergy = (levels) => levels.reduce((sum, db) => sum + fromDb(db), 0) / 3

async function inScene(level, options = {}, how = {}) {
  const built = buildScene(typeof level === 'string' ? sceneNamed(level) : level, how)
  const scene = await createScene({ tier: 'raycast', ...built.options, ...options })
  return { ...built, scene, ear: scene.listener(built.listener) }
}

/** The doorway of `opening-2`. */
const DOORWAY = [8.15, 1, 2], DOOR_TRUE_DB = sceneNamed('opening-2').reflectedDb

describe('reflected energy', () => {
  it.each(['raycast', 'navmesh', 'voxel', 'wave'])('is the true one on the %s tier', async (tier) => {
    const { scene, source } = await inScene('corridor-2', { tier })
    expectNear((await scene.settled(scene.voice(source))).reflectedMidDb, sceneNamed('corridor-2').reflectedDb, 2)
  })

  it('is the true one in each band, in turned meshes of several materials', async () => {
    const level = { ...sceneNamed('opening-8'), linings: ['hard', 'furnished', 'dead', 'hard', 'hard'] }
    const { scene, source } = await inScene(level, {}, { degrees: 33, asMesh: true })
    const wanted = trace({ ...level, boxes: tracedBoxes(level), rays: 15_000 }).reflected.map(toDb)
    expectNear(reflectedOf(await scene.settled(scene.voice(source))), wanted, 1)
  })

  it('reaches a voice on the floor, in a corner, and inside its own collider', async () => {
    const { scene } = await inScene('opening-2'), inside = scene.voice([4, 1, 6])
    addOccluder(scene.audio, inside, { collider: scene.box([[3, 0, 5], [5, 2, 7]]) })
    const voices = [scene.voice([2, 0, 3]), scene.voice([0.01, 2.99, 7.99]), inside]
    await scene.settle()
    expectNear(voices.map((voice) => scene.heard(voice).reflectedMidDb), Array(3).fill(DOOR_TRUE_DB), 3)
  })

  it("is the same for a listener inside its vehicle's collider", async () => {
    const { scene, source, ear } = await inScene('hall')
    addOccluder(scene.audio, ear, { collider: scene.box([[28, 0.3, 14], [32, 2.2, 16]]) })
    expectNear((await scene.settled(scene.voice(source))).reflectedMidDb, sceneNamed('hall').reflectedDb, 1)
  })

  it('is none on the off tier, with reverb off, and in open air', async () => {
    for (const options of [{ tier: 'off' }, { reverb: false }, { colliders: [] }]) {
      const { scene, source } = await inScene('room-near', options), heard = await scene.settled(scene.voice(source))
      expect(reflectedOf(heard)).toEqual([-200, -200, -200])
      expectNear(heard.levelDb, -20 * Math.log10(1.5), 0.02)
    }
  })

  it('goes when the tier is turned off, and comes back', async () => {
    const { scene, source } = await inScene('room-near'), voice = scene.voice(source), levels = []
    for (const tier of ['raycast', 'off', 'raycast']) {
      await setTier(scene.audio, tier)
      scene.step(120)
      levels.push(scene.heard(voice).reflectedMidDb)
    }
    expectNear(levels, [0.5, -200, 0.5], 1)
  })

  it("follows the room equation in a marked room, whether or not the room's sides are walls", async () => {
    for (const noPhysics of [true, false]) {
      const scene = await createScene({ tier: 'raycast', noPhysics, ...absorbing([0.2, 0.2, 0.2]) })
      addRoom(scene.audio, scene.entity([0, 0, 0]), { width: 7, height: 5, depth: 6 })
      scene.listener([-1.5, 0, -1])
      expectNear((await scene.settled(scene.voice([1, 0.5, 1]))).reflectedLowDb, toDb(diffuseField(214, 0.2)), 0.7)
    }
  })
})

describe('the level', () => {
  it('is dry and reflected sound together, after reverb.levelDb, which is −12 by default', async () => {
    for (const [reverb, levelDb] of [[true, -12], [{}, -12], [{ levelDb: 0 }, 0], [{ levelDb: -30 }, -30]]) {
      const { scene, source } = await inScene('room-near', { reverb }), heard = await scene.settled(scene.voice(source, { volumeDb: -5 }))
      expectNear(heard.reflectedMidDb, 0.5, 0.5)
      expectNear(heard.levelDb, -5 + toDb(1 / 1.5 ** 2 + fromDb(levelDb) * meanEnergy(reflectedOf(heard))), 0.02)
    }
  })

  it('scales with minDistance, follows reverbDb, and eases to silence at maxDistance', async () => {
    const { scene, source } = await inScene('corridor-2'), distance = Math.hypot(20, 10)
    addGroup(scene.audio, addEntity(scene.world), { name: 'dry', sends: { reverb: -4 } })
    const voices = [
      {}, { minDistance: 2 }, { reverbDb: -3, group: 'dry' }, { maxDistance: distance + 0.2 }, { maxDistance: distance - 0.1 },
      { rolloff: 1, maxDistance: distance + 0.2 }, { rolloff: 2 },
    ].map((options) => scene.voice(source, options))
    await scene.settle()
    const [plain, larger, drier, ending, ended, curved, wide] = voices.map((voice) => scene.heard(voice).levelDb)
    expectNear([larger - plain, drier - plain, ended, wide - plain], [6, -7, -200, 0], 0.3)
    expect(Math.max(ending, curved)).toBeLessThan(plain - 20)
  })

  it('ranks a voice round a corner above one whose dry sound is louder', async () => {
    const real = async (reverb) => {
      const { scene, source } = await inScene('opening-8', { maxRealVoices: 1, reverb })
      const voices = [scene.voice(source), scene.voice([14, 1.5, 6], { volumeDb: -25 })]
      await scene.settle()
      return voices.map((voice) => scene.heard(voice).real)
    }
    expect([await real({ levelDb: 0 }), await real(false)]).toEqual([[1, 0], [0, 1]])
  })

  it('refuses a bad levelDb or scattering', async () => {
    const { world, Position: position } = await createScene()
    await expect(createAudio(world, { position, reverb: { levelDb: NaN } })).rejects.toThrow('createAudio: reverb.levelDb (NaN)')
    await expect(createAudio(world, { position, materials: { felt: { lossDb: [1, 2, 3], scattering: 2 } } }))
      .rejects.toThrow('materials.felt.scattering (2)')
  })
})

describe('in a running game', () => {
  it("is right in the level's first frame, and in the first frame of each voice after", async () => {
    const { scene, source } = await inScene('opening-2'), first = scene.voice(source)
    scene.step()
    expectNear(scene.heard(first).reflectedMidDb, DOOR_TRUE_DB, 2.5)
    scene.step(60)
    const later = scene.voice(source)
    scene.step()
    expectNear(scene.heard(later).reflectedMidDb, DOOR_TRUE_DB, 1)
  })

  /** The listener stays away for some frames. Gives the reflected level of a voice that starts in the frame of its return. */
  function levelOnReturn({ scene, source, listener, ear }, away, frames) {
    scene.move(ear, away)
    scene.step(frames)
    scene.move(ear, listener)
    const voice = scene.voice(source)
    scene.step()
    return scene.heard(voice).reflectedMidDb
  }

  it('is right in the frame that the listener is put somewhere else', async () => {
    expectNear(levelOnReturn(await inScene('three-rooms'), [2, 1.5, 2], 30), sceneNamed('three-rooms').reflectedDb, 4)
  })

  it('is right in the frame that the listener steps through a shut door', async () => {
    const { scene, source, ear } = await inScene('opening-2'), door = scene.entity(DOORWAY)
    scene.turn(door, yaw(Math.PI / 2))
    addPortal(scene.audio, door, { width: 1, height: 2, material: 'wood', openness: 0 })
    scene.move(ear, [7.9, 1.5, 2])
    scene.step(60)
    scene.move(ear, [8.4, 1.5, 2])
    const voice = scene.voice(source)
    scene.step()
    expect(scene.heard(voice).reflectedMidDb).toBeLessThan(DOOR_TRUE_DB - 15)
  })

  it.each([['comes', false], ['goes', true]])('is right for a shot just after a wall %s, when no voice was playing', async (_, goes) => {
    const { scene, source } = await inScene('opening-2'), build = () => scene.box([[8.1, 0, 1.4], [8.2, 2.1, 2.6]]), wall = goes && build()
    scene.step(200)
    if (goes) scene.physics.removeCollider(wall, false)
    else build()
    scene.step()
    const voice = scene.voice(source, { loop: false })
    scene.step()
    if (goes) expectNear(scene.heard(voice).reflectedMidDb, DOOR_TRUE_DB, 3)
    else expect(scene.heard(voice).reflectedMidDb).toBeLessThan(DOOR_TRUE_DB - 25)
  })

  it('does not wait for a worker to be sent the far parts of a large level', async () => {
    const level = sceneNamed('opening-2'), built = buildScene(level)
    const far = Array.from({ length: 12_000 }, (_, i) => boxDesc([[0, 0, 0], [1, 1, 1]]).setTranslation(600 + 3 * (i % 100), 0, i / 30))
    const scene = await createScene({
      tier: 'raycast', ...built.options, colliders: [...far, ...built.options.colliders], physics: { materialOf: () => level.material },
    })
    const workers = simulateWorkers(scene.audio), voice = scene.voice(built.source, { loop: false })
    scene.listener(built.listener)
    for (let frame = 0; frame < 4; frame++) {
      workers.pass(DT)
      scene.step()
    }
    expectNear(scene.heard(voice).reflectedMidDb, DOOR_TRUE_DB, 3)
  })

  it('is right in a far part of the level as soon as the listener is put there, with a wall that was built meanwhile', async () => {
    const level = await inScene('opening-2'), { scene, ear } = level, far = [2000, 1.5, 0]
    expectNear(levelOnReturn(level, far, 10), DOOR_TRUE_DB, 2.5)
    scene.move(ear, far)
    scene.step(10)
    scene.box([[8.1, 0, 1.4], [8.2, 2.1, 2.6]])
    expect(levelOnReturn(level, far, 10)).toBeLessThan(DOOR_TRUE_DB - 25)
  })

  it('keeps up with a walking listener through uneven frames, and then stands still and does no more work', async () => {
    const { scene, source, listener, ear } = await inScene('corridor-1'), voice = scene.voice(source), levels = []
    for (let z = 5, frame = 0; z < listener[2]; frame++) {
      const dt = [DT / 2, DT, 3 * DT][frame % 3]
      scene.move(ear, [15, 1.5, Math.min(listener[2], (z += 4 * dt))])
      scene.step(1, dt)
    }
    expectNear(scene.heard(voice).reflectedMidDb, sceneNamed('corridor-1').reflectedDb, 3)
    scene.step(60)
    for (let frame = 0; frame < 240; frame++) levels.push((scene.step(), scene.heard(voice).reflectedMidDb))
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(1)
    expectNear(levels.at(-1), sceneNamed('corridor-1').reflectedDb, 1)
    expect(engine(scene.audio).propagation.tracer.working()).toBeNull()
  })

  it("passes a portal's open share, and what its material lets through", async () => {
    const { scene, source } = await inScene('opening-2', { materials: { ...MATERIALS, door: { lossDb: [10, 20, 30] } } })
    const door = scene.entity(DOORWAY), voice = scene.voice(source)
    scene.turn(door, yaw(Math.PI / 2))
    addPortal(scene.audio, door, { width: 1, height: 2, material: 'door' })
    const [open, half, shut] = [1, 0.5, 0].map((openness) => {
      scene.Portal.openness[door] = openness
      scene.step(90)
      return reflectedOf(scene.heard(voice))
    })
    expectNear(open[1], DOOR_TRUE_DB, 1)
    expectNear([half[1] - open[1], ...shut.map((db, band) => db - open[band])], [-3, -10, -20, -30], 3)
  })

  it.each([
    ['no worker', false, [3, 1.5, 6]], ['a worker', true, [3, 1.5, 6]], ['a worker, in line with the door', true, [5, 1.2, 0.6]],
  ])('starts a shot by the door as it is in that frame, with %s', async (_, inWorker, at) => {
    const { scene } = await inScene('opening-2'), { audio, Arrival } = scene, door = scene.entity(DOORWAY)
    const workers = inWorker ? simulateWorkers(audio) : null, step = () => (workers?.pass(DT), scene.step())
    scene.turn(door, yaw(Math.PI / 2))
    addPortal(audio, door, { width: 1, height: 2, material: 'wood' })
    const levels = [1, 0, 0.05, 0, 1].map((openness) => {
      for (let frame = 0; frame < 30; frame++) step()
      scene.Portal.openness[door] = openness
      const shot = playSound(audio, scene.sound, { at, volumeDb: 20 })
      let frames = 0
      do step()
      while (!Arrival.real[voiceRow(audio, shot)] && ++frames < 6)
      return Arrival.reflectedMidDb[voiceRow(audio, shot)]
    })
    const level = sceneNamed('opening-2'), open = toDb(trace({ ...level, source: at, boxes: tracedBoxes(level), rays: 8000 }).reflected[1])
    expectNear([levels[1], levels[3]], [open - 31, open - 31], 3)
    // In line with an open door a shot is in view, and does not wait.
    if (at[0] === 3) expectNear([levels[2], levels[4]], [open - 13, open], 3)
  })

  it('follows a wall that slides shut and open again', async () => {
    const { scene, source } = await inScene('opening-2'), voice = scene.voice(source)
    const body = scene.physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased())
    addOccluder(
      scene.audio, scene.entity(DOORWAY), { collider: scene.physics.createCollider(boxDesc([[8.1, 0, 1.4], [8.2, 2.1, 2.6]]), body) },
    )
    const levelWith = (z) => {
      body.setTranslation({ x: 0, y: 0, z }, true)
      scene.physics.step()
      scene.step(45)
      return scene.heard(voice).reflectedMidDb
    }
    const [open, shut, again] = [2, 0, 2].map(levelWith)
    expectNear([open, again], [DOOR_TRUE_DB, DOOR_TRUE_DB], 3)
    expect(shut).toBeLessThan(DOOR_TRUE_DB - 25)
  })

  it('stays within 1 dB while a fan turns in the room', async () => {
    const { scene, source } = await inScene('opening-2'), voice = scene.voice(source), levels = []
    const fan = scene.physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(14, 2.7, 3))
    const collider = scene.physics.createCollider(RAPIER.ColliderDesc.cuboid(1, 0.01, 0.15), fan)
    addOccluder(scene.audio, scene.entity([14, 2.7, 3]), { collider })
    for (let frame = 0; frame < 600; frame++) {
      fan.setRotation(yaw(frame / 10), true)
      scene.physics.step()
      scene.step()
      if (frame >= 120) levels.push(scene.heard(voice).reflectedMidDb)
    }
    expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(1)
  })

  it('gives each listener its own field, and frees it with the listener', async () => {
    const { scene, source, ear } = await inScene('opening-2'), near = scene.listener([2, 1.5, 2]), voice = scene.voice(source)
    expect((await scene.settled(voice)).reflectedMidDb).toBeGreaterThan(-4)
    removeEntity(scene.world, near)
    const heard = await scene.settled(voice)
    expect(heard.listener).toBe(ear)
    expectNear(heard.reflectedMidDb, DOOR_TRUE_DB, 1)
  })

  it('is the same in every headless run, with one voice or a thousand', async () => {
    const run = async (others) => {
      const scene = await createScene({ tier: 'raycast', reverb: true, boxes: shell([0, 0, 0], [9, 3, 7]) })
      const voice = scene.voice([1, 1, 1], { volumeDb: 20 })
      for (let i = 0; i < others; i++) scene.voice([1 + (i % 7), 1, 1 + (i % 5)], { volumeDb: -30 })
      scene.listener([5, 1.5, 5])
      scene.step(200)
      return reflectedOf(scene.heard(voice))
    }
    expectNear(await run(1000), await run(0), 0.002)
  })
})
