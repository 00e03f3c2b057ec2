import * as earshot from 'bitecs-earshot'
import { bakeField } from 'bitecs-earshot/fields'
import { readVoiceTable } from 'bitecs-earshot/ui'
import { afterEach, expect, it, vi } from 'vitest'
import { createScene } from '../support/scene.js'

const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
afterEach(() => warn.mockClear())

const faultsOf = (scene) => (scene.step(), scene.eventsOf('fault').map(({ message }) => message))
const onEntity = (call, options) => (scene) => earshot[call](scene.audio, scene.entity([0, 0, 0]), options)

it.each([
  ['volume', 'volumeDb', ({ audio, sound }) => earshot.playSound(audio, sound, { volume: 0.5 })],
  ['maxDistanse', 'maxDistance', (scene) => scene.voice([0, 0, 0], { maxDistanse: 5 })],
  ['cone.outter', 'cone.outer', (scene) => scene.voice([0, 0, 0], { cone: { outter: 2 } })],
  ['mute', 'muted', onEntity('addGroup', { mute: true })],
  ['duck.treshold', 'duck.thresholdDb', onEntity('addGroup', { duck: { by: 'other', treshold: -9 } })],
  ['open', 'openness', onEntity('addPortal', { width: 1, height: 2, open: 0 })],
  ['wall', 'walls', onEntity('addRoom', { width: 1, height: 2, depth: 2, wall: 'wood' })],
  ['Camera', 'camera', onEntity('addListener', { Camera: 1 })],
  ['group', 'groups', onEntity('addHearer', { group: [] })],
  ['fades', 'fade', onEntity('addZone', { radius: 1, reverb: 'cave', fades: 1 })],
  ['limt', 'limit', ({ audio }) => readVoiceTable(audio, { limt: 1 })],
])('reports %s once, and suggests %s', async (given, meant, call) => {
  const scene = await createScene()
  call(scene)
  call(scene)
  expect(faultsOf(scene).filter((message) => message.includes('no option'))).toEqual([expect.stringMatching(`"${given}".*"${meant}"`)])
})

it("looks inside createAudio's options, and leaves the names of materials to the game", async () => {
  const materials = { felt: { lossDb: [1, 2, 3], absorption: [0.1, 0.2, 0.3], scatering: 0.5 } }
  expect(faultsOf(await createScene({ maxVoices: 8, voxel: { cellsize: 1 }, materials }))).toEqual([
    expect.stringMatching(/"maxVoices".*"maxRealVoices"/),
    expect.stringMatching(/"voxel.cellsize".*"voxel.cellSize"/),
    expect.stringMatching(/"materials.felt.scatering".*"materials.felt.scattering"/),
  ])
})

it("looks inside a sound's description", async () => {
  const scene = await createScene()
  await earshot.loadSound(scene.audio, { src: 'hum.wav', duration: 1, sprites: {} })
  expect(faultsOf(scene)).toEqual([expect.stringMatching(/loadSound.*"sprites".*"sprite"/)])
})

it.each(['addVoice', 'addListener', 'addGroup', 'addHearer', 'addOccluder', 'addPortal', 'addRoom', 'addZone'])(
  '%s says that its options cannot be null',
  async (call) => {
    const scene = await createScene()
    expect(() => onEntity(call, null)(scene)).toThrow(`${call}: options (null) must be an object`)
  },
)

it('says nothing of an unknown option that is undefined', async () => {
  const scene = await createScene()
  scene.voice([0, 0, 0], { volume: undefined })
  expect(faultsOf(scene)).toEqual([])
})

it('tells the console when the call has no audio', async () => {
  await bakeField({ shapes: { type: 'Point', coordinates: [0, 0] }, units: 'metres', maxDistance: 20, celSize: 2 })
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/bakeField.*"celSize".*"cellSize"/)]])
})

it.each([
  ['playSound: options (0.5)', ({ audio, sound }) => earshot.playSound(audio, sound, 0.5)],
  ['addGroup: options ("music")', onEntity('addGroup', 'music')],
  ['addVoice: options (a promise, not awaited)', onEntity('addVoice', Promise.resolve({}))],
  ['addHearer: options (true)', onEntity('addHearer', true)],
])('refuses %s, which is no object', async (what, call) => {
  const scene = await createScene()
  expect(() => call(scene)).toThrow(`${what} must be an object`)
})

it('reports a value that stands where inner options should', async () => {
  expect(faultsOf(await createScene({ voxel: 0.25, reverb: 'cave' })).sort())
    .toEqual(['createAudio: reverb ("cave") must be an object', 'createAudio: voxel (0.25) must be an object'])
})

it('takes a switch or nothing in the place of options', async () => {
  const scene = await createScene({ reverb: true, voxel: null })
  earshot.playSound(scene.audio, scene.sound, false)
  expect(faultsOf(scene)).toEqual([])
})

it('leaves a getter unread that the headless output has no use for', async () => {
  const scene = await createScene(), make = vi.fn(() => 'hum.wav')
  await earshot.loadSound(scene.audio, Object.defineProperty({ name: 'hum' }, 'src', { get: make, enumerable: true }))
  expect(make).not.toHaveBeenCalled()
})
