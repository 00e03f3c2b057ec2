// Input that would take minutes or gigabytes to go through is refused before that work begins. A miss ends in the test's time limit.
import { addGroup, addHearer, addOccluder, addZone, chainSounds, playSound, setWind, soundSet } from 'bitecs-earshot'
import { loadCues } from 'bitecs-earshot/cues'
import { bakeField } from 'bitecs-earshot/fields'
import { BoxGeometry, BufferAttribute, BufferGeometry, Group, InstancedMesh, Mesh } from 'three'
import { expect, it, onTestFinished, vi } from 'vitest'
import { createScene, engine } from '../support/scene.js'

const endless = () => Array(3e9)
const occluder = (meshOf) => ({ audio }, eid) => addOccluder(audio, eid, { mesh: meshOf() })
const nest = (combine) => ({ audio, sound }) => Array.from({ length: 60 }).reduce((inner) => combine(audio, [inner, inner]), sound)

it.each([
  ['positions with no numbers', occluder(() => ({ positions: Array(9e7) })), 'mesh.positions[0]'],
  ['positions that are symbols', occluder(() => ({ positions: Array(9).fill(Symbol('x')) })), 'mesh.positions[0]'],
  ['indices with no numbers', occluder(() => ({ positions: [0, 0, 0], indices: Array(3e7) })), 'mesh.indices[0]'],
  ['a part of a huge geometry', occluder(() => Object.assign(
    new BufferGeometry().setAttribute('position', new BufferAttribute(new Int8Array(1.2e8), 3)),
    { drawRange: { start: 3, count: Infinity } },
  )), 'limit of 10000000 triangles'],
  ['instances of nothing', occluder(() => Object.assign(new InstancedMesh(new BufferGeometry(), undefined, 1), { count: 1e9 })), '200000'],
  ['an object that holds itself', occluder(() => {
    const group = new Group()
    return Object.assign(group, { children: Array(1000).fill(group) })
  }), 'holds itself'],
  ["a zone's triangles", ({ audio }, eid) =>
    addZone(audio, eid, { mesh: { positions: endless(), indices: endless() }, reverb: 'cave' }), 'mesh.indices'],
  ['effects', ({ audio, sound }) => playSound(audio, sound, { effects: endless() }), 'at most 8'],
  ['ducks', ({ audio }, eid) => addGroup(audio, eid, { duck: endless() }), 'at most 32'],
  ["a duck's groups", ({ audio }, eid) => addGroup(audio, eid, { duck: { by: endless() } }), 'at most 32'],
  ["a hearer's groups", ({ audio }, eid) => addHearer(audio, eid, { groups: endless() }), 'addHearer: group'],
  ['a wind', ({ audio }) => setWind(audio, endless()), 'setWind'],
  ['sets of sets', nest(soundSet), 'soundSet: sounds'],
  ['chains of chains', nest(chainSounds), 'chainSounds: sounds'],
  ["a cue's sounds", ({ audio }) => loadCues(audio, { version: 1, cues: { x: { sound: endless() } } }), 'limit of 1000000 values'],
])('refuses %s', async (_, call, message) => {
  const scene = await createScene({ tier: 'raycast' })
  await expect(async () => call(scene, scene.entity([0, 0, 0]))).rejects.toThrow(message)
})

it.each([
  ['20,000 objects deep', () => Array.from({ length: 20_000 }).reduce(
    (child) => Object.assign(new Group(), { children: [child] }), new Mesh(new BoxGeometry(9, 9, 1)))],
  ['drawn from before its start', () => Object.assign(new BoxGeometry(9, 9, 1), { drawRange: { start: -3e9, count: Infinity } })],
  ['a pool of 5,000 unused instances', () => new InstancedMesh(new BoxGeometry(9, 9, 1), undefined, 5000)],
])('takes a wall that is %s as one solid', async (_, meshOf) => {
  const scene = await createScene({ tier: 'raycast' })
  addOccluder(scene.audio, scene.entity([0, 0, 0]), { mesh: meshOf() })
  scene.listener([0, 0, 3])
  expect((await scene.settled(scene.voice([0, 0, -3]))).obstruction).toBe(1)
  expect(engine(scene.audio).geometry.physics.scene.solids.size).toBe(1)
})

it("counts a field's positions before it copies any", async () => {
  const construct = vi.fn((List, values) => new List(...values))
  vi.stubGlobal('Float64Array', new Proxy(Float64Array, { construct }))
  onTestFinished(() => vi.unstubAllGlobals())
  const shapes = Array(4001).fill({ type: 'LineString', coordinates: Array(1000).fill([0, 0]) })
  await expect(bakeField({ shapes })).rejects.toThrow('over 4000000 positions')
  expect(construct).not.toHaveBeenCalled()
})
