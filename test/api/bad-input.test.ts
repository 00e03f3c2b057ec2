import { addComponent, addEntity, createWorld } from 'bitecs'
import {
  addGroup,
  addListener,
  addOccluder,
  addVoice,
  createAudio,
  loadBank,
  loadSound,
  nameId,
  playSound,
  portOutput,
  readHearing,
  removeField,
  setTier,
  stopVoice,
  unloadBank,
  updateAudio,
} from 'bitecs-earshot'
import { loadCues, unloadCues } from 'bitecs-earshot/cues'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { CONCRETE, expectNear, WALL_TIERS } from '../support/expect.js'
import { recordingOutput } from '../support/recording-output.js'
import { createScene, DT, RAPIER, twoRooms } from '../support/scene.js'

const HERE = [0, 1.5, 5], NEAR = [2, 1.5, 5], BEHIND = [-3, 1.5, -4]

beforeEach(() => vi.spyOn(console, 'warn').mockImplementation(() => {}).mockClear() && undefined)

it.each([
  [{ tier: 'ultra' }, 'tier ("ultra") is unknown'],
  [{ position: undefined }, 'position (undefined)'],
  [{ defaultMaterial: 'cheese' }, 'defaultMaterial ("cheese") is unknown'],
  [{ materials: { felt: { lossDb: [1, -2, 3] } } }, 'materials.felt.lossDb ([1, -2, 3])'],
  [{ maxRealVoices: 2.5 }, 'maxRealVoices (2.5)'],
  [{ capacity: 1e12 }, 'capacity (1000000000000)'],
  [{ physics: { rapier: RAPIER, world: {} } }, 'physics.world'],
  [{ voxel: { cellSize: 0 } }, 'voxel.cellSize (0)'],
  [{ voxel: { cellSize: 0.001 } }, 'too large to hold'],
  [{ voxel: { device: 'tpu' } }, 'voxel.device ("tpu")'],
  [{ voxel: { bounds: { min: [0, 0, 0], max: [5000, 500, 5000] } } }, '10000 × 1000 × 10000 cells, too large to hold'],
])('refuses the options %o', async (options, message) => {
  await expect(createAudio(createWorld(), { position: { x: [], y: [], z: [] }, ...options })).rejects.toThrow(message)
})

it('refuses bad calls by name, and nothing is disturbed', async () => {
  const scene = await createScene({ capacity: 20, tier: 'raycast', boxes: twoRooms([]) })
  const { audio, sound } = scene
  scene.listener(HERE)
  const voice = scene.voice(BEHIND, { volumeDb: 9 })
  const before = await scene.settled(voice)
  const tooHigh = Array.from({ length: 20 }, () => addEntity(scene.world)).at(-1)
  for (const [call, message] of [
    [() => addVoice(audio, tooHigh, { sound }), `addVoice: entity (${tooHigh}) is past the capacity (20)`],
    [() => addListener(audio, 0), 'addListener: entity (0) is not an entity'],
    [
      () => addVoice(audio, voice, { sound, minDistance: 8, maxDistance: 5 }),
      'addVoice: maxDistance (5) must be greater than minDistance (8)',
    ],
    [
      () => addVoice(audio, voice, { sound: loadSound(audio, 'forgot to await') }),
      'addVoice: sound (a promise, not awaited) is not loaded',
    ],
    [() => addVoice(audio, voice, { sound, group: 'musik' }), 'group ("musik") is unknown'],
    [() => addVoice(audio, voice, { sound, priority: 'high' }), 'priority ("high") is unknown'],
    [() => playSound(audio, sound, { at: [0, NaN, 0] }), 'playSound: at ([0, NaN, 0])'],
    [() => playSound(audio, undefined), 'playSound: sound'],
    [() => stopVoice(audio, voice, -1), 'fadeSeconds (-1)'],
    [() => addGroup(audio, voice, { volumeDb: 80 }), 'volumeDb (80)'],
    [() => addOccluder(audio, voice, { collider: scene.colliders[0], material: 'cheese' }), 'material ("cheese") is unknown'],
    [() => addOccluder(audio, voice, { collider: scene.colliders[0].handle + 1 }), "must be Rapier's Collider object"],
    [() => addOccluder(audio, voice, { shape: { radius: 1 } }), 'must be a Rapier shape'],
  ]) expect(call).toThrow(message)
  await expect(setTier(audio, 'ultra')).rejects.toThrow('setTier: tier ("ultra") is unknown')
  expect(await scene.settled(voice)).toEqual(before)
  expect(audio.tier).toBe('raycast')

  addComponent(scene.world, tooHigh, scene.Voice)
  scene.step()
  expect(scene.eventsOf('fault')).toMatchObject([{ entity: tooHigh, message: expect.stringContaining('capacity (20)') }])
})

describe.each(WALL_TIERS)('one bad frame on the %s tier', (tier) => {
  it.each([NaN, Infinity])('holds the last good value through %s, warns once and recovers', async (bad) => {
    const output = recordingOutput()
    const scene = await createScene({ tier, output, boxes: twoRooms() })
    const ear = scene.listener(HERE)
    const [voice, other] = [scene.voice(NEAR), scene.voice(BEHIND, { volumeDb: 9 })]
    await scene.settle()
    scene.step()
    const levels = () => output.voices.map(({ midDb, directionX }) => [midDb, directionX])
    const before = levels()
    for (const [store, eid] of [[scene.Position.x, voice], [scene.Position.y, ear], [scene.Rotation.w, ear]]) {
      const good = store[eid]
      store[eid] = bad
      scene.step(2)
      expect(levels()).toEqual(before)
      store[eid] = good
    }
    for (const dt of [bad, -1, 0, 60]) {
      updateAudio(scene.audio, dt)
      expect(levels()).toEqual(before)
      expect(output.voices.flatMap(Object.values).every(Number.isFinite)).toBe(true)
    }
    expect(scene.eventsOf('fault').map(({ entity }) => entity)).toEqual([voice, ear])
    expect(console.warn.mock.calls[0][0]).toContain(`entity ${voice}`)
    scene.move(voice, [4, 1.5, 5])
    scene.step()
    expect([scene.heard(voice).directLength, scene.heard(other).real]).toEqual([4, 1])
  })
})

it.each([
  ['volumeDb', NaN], ['rate', -1], ['minDistance', 0], ['maxDistance', NaN], ['group', 1e6], ['size', NaN], ['rolloff', NaN],
  ['follow', 999],
])(
  'lets one voice with a %s of %s spoil nothing else',
  async (field, value) => {
    const output = recordingOutput()
    const scene = await createScene({ tier: 'voxel', output, boxes: twoRooms() })
    scene.listener(HERE)
    const [bad, good] = [scene.voice(BEHIND, { priority: 'vital' }), scene.voice(BEHIND)]
    const before = await scene.settled(good)
    const was = scene.Voice[field][bad]
    scene.Voice[field][bad] = value
    scene.step(30)
    expect(scene.heard(good)).toEqual(before)
    expect(output.voices.flatMap(Object.values).every(Number.isFinite)).toBe(true)
    expect(scene.eventsOf('fault').length).toBeLessThan(2)
    scene.Voice[field][bad] = was
    addVoice(scene.audio, bad, { sound: scene.sound, loop: true })
    scene.step(60)
    expectNear(scene.heard(bad).levelDb, before.levelDb, 0.01)
  },
)

it('uses the default material when materialOf names an unknown one or throws', async () => {
  for (const materialOf of [() => 'cheese', () => { throw new Error('cheese') }]) {
    const scene = await createScene({ tier: 'raycast', boxes: twoRooms([]), physics: { materialOf } })
    scene.listener(HERE)
    const voice = scene.voice(BEHIND)
    scene.step(5)
    expectNear(scene.heard(voice).bands, CONCRETE, 0.01)
    expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringContaining('cheese') }])
  }
})

it('plays on without walls when the Rapier world is freed', async () => {
  const scene = await createScene({ tier: 'voxel', boxes: twoRooms([]) })
  scene.listener(HERE)
  const voice = scene.voice(BEHIND)
  scene.step()
  scene.physics.free()
  scene.step(2 / DT)
  expect(scene.heard(voice).bands).toEqual([0, 0, 0])
  expect(scene.eventsOf('fault')).toMatchObject([{ message: expect.stringContaining('freed') }])
})

it('reads transforms through a reader, and survives one that throws', async () => {
  const places = new Map()
  const scene = await createScene({
    position: (eid, out) => places.get(eid).forEach((value, axis) => (out[axis] = value)),
    rotation: undefined,
  })
  const [ear, voice, lost] = [scene.listener(HERE), scene.voice(HERE), scene.voice(HERE)]
  places.set(ear, [0, 0, 0]).set(voice, [3, 4, 0])
  scene.step(2)
  expect([scene.heard(voice).directLength, scene.heard(lost).real]).toEqual([5, 0])
  expect(scene.eventsOf('fault')).toMatchObject([{ entity: lost }])
})

const LATER = Promise.resolve({})

it.each([
  ['readHearing: entity (undefined)', (audio) => readHearing(audio)],
  ['removeField: field (undefined)', (audio) => removeField(audio)],
  ['nameId: name (5)', () => nameId(5)],
  ['loadSound: source (a promise, not awaited)', (audio) => loadSound(audio, LATER)],
  ['loadSound: duration ("2.5")', (audio) => loadSound(audio, { src: 'a', duration: '2.5' })],
  ['loadSound: rate (-1)', (audio) => loadSound(audio, { src: 'a', rate: -1 })],
  ['loadSound: volume (-6) must be a gain', (audio) => loadSound(audio, { src: 'a', volume: -6 })],
  ['loadSound: volume (NaN)', (audio) => loadSound(audio, { src: 'a', volume: NaN })],
  ['loadBank: sources (a promise, not awaited)', (audio) => loadBank(audio, LATER)],
  ['loadBank: onProgress (1)', (audio) => loadBank(audio, { a: 'a' }, { onProgress: 1 })],
  ['unloadBank: bank (a promise, not awaited)', (audio) => unloadBank(audio, LATER)],
  ['unloadBank: bank (undefined)', (audio) => unloadBank(audio)],
  ['loadCues: base (true)', (audio) => loadCues(audio, { version: 1 }, { base: true })],
  ['loadCues: onProgress (1)', (audio) => loadCues(audio, { version: 1 }, { onProgress: 1 })],
  ['unloadCues: sheet (a promise, not awaited)', (audio) => unloadCues(audio, LATER)],
  ['portOutput: options (null)', () => portOutput(new EventTarget(), null)],
])('refuses %s', async (message, call) => {
  const { audio } = await createScene({ tier: 'raycast' })
  await expect(async () => call(audio)).rejects.toThrow(message)
})

it('has no walls if the Rapier world is false, as `hasWalls && physics` gives', async () => {
  const scene = await createScene({ boxes: twoRooms([]), physics: { world: false } })
  scene.listener(HERE)
  expect((await scene.settled(scene.voice(BEHIND))).bands).toEqual([0, 0, 0])
})
