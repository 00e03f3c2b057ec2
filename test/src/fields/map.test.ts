// Sound maps, against a plain voice on the tier that baked them.
import { addOccluder, addPortal, disposeAudio, setTier } from 'bitecs-earshot'
import { bakeSoundMap, openField } from 'bitecs-earshot/fields'
import { describe, expect, it } from 'vitest'
import { PropagationResult } from '../../../src/acoustics/summary.js'
import { PILLARS } from '../../support/pillars.js'
import { createScene, degreesBetween, meshDesc, RAPIER, seeded, sheetDesc, shell, twoRooms } from '../../support/scene.js'

const SOURCE = [-3, 1.5, -5]
const HALL = { min: [-10, 0, -10], max: [10, 3, 10] }
const percentile = (values, share) => values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))]

async function hearAt(scene, voiceOptions, places, source = SOURCE) {
  const ear = scene.listener(places[0]), voice = scene.voice(source, voiceOptions), results = []
  for (const place of places) {
    scene.move(ear, place)
    results.push(await scene.settled(voice))
  }
  return results
}

/** The map plays in a scene with no walls at all, so whatever it has of them is its own. */
async function compare(scene, options, places, sceneOptions = {}, source = SOURCE) {
  const field = openField(await bakeSoundMap(scene.audio, { at: source, ...options }))
  const live = await hearAt(scene, {}, places, source), baked = await hearAt(await createScene(sceneOptions), { field }, places, source)
  const errors = (of) => live.map((each, i) => of(each, baked[i]))
  return {
    live,
    db: errors((a, b) => Math.max(...a.bands.map((db, band) => Math.abs(db - b.bands[band])))),
    degrees: errors((a, b) => degreesBetween(a.direction, b.direction)),
    metres: errors((a, b) => (a.pathLength === b.pathLength ? 0 : Math.abs(a.pathLength - b.pathLength))),
  }
}

function scattered(count, height = () => 1.6) {
  const random = seeded(1)
  return Array.from({ length: count }, () => [19 * random() - 9.5, (0.4 + 9 * random()) * Math.sign(random() - 0.3)])
    .map(([x, z], i) => [x, height(x, i), z])
}

describe('a sound map', () => {
  it.each(['raycast', 'navmesh', 'voxel'])('says what the %s tier does', async (tier) => {
    const { live, db, degrees, metres } = await compare(await createScene({ tier, boxes: twoRooms() }), { bounds: HALL }, scattered(80))
    expect(live.filter(({ highDb }) => highDb < -10).length).toBeGreaterThan(30)
    expect(percentile(db, 0.5)).toBeLessThan(0.3)
    expect(percentile(db, 0.9)).toBeLessThan(1)
    expect(percentile(degrees, 0.9)).toBeLessThan(4)
    expect(percentile(metres, 0.9)).toBeLessThan(0.3)
  })

  it('has the shortest route to every place in a hall of pillars', async () => {
    const { bounds, boxes, places, shortest } = PILLARS, source = [2, 1.5, 7], { audio } = await createScene({ tier: 'navmesh', boxes })
    const field = openField(await bakeSoundMap(audio, { at: source, bounds, earHeight: 1.5 }))
    const heard = await hearAt(await createScene(), { field }, places, source)
    expect(Math.max(...heard.map(({ pathLength }, i) => Math.abs(pathLength - shortest(source, places[i]))))).toBeLessThan(0.2)
  })

  it.each([
    ['boxes', { boxes: twoRooms([], 0.1) }, 0],
    ['a mesh', { colliders: [meshDesc(twoRooms([], 0.1))] }, 0],
    ['a sheet inside a cell', {
      boxes: shell(HALL.min, HALL.max), colliders: [sheetDesc([-10, 0, 0.4], [10, 0, 0.4], [10, 3, 0.4], [-10, 3, 0.4])],
    }, 0.4],
  ])('is not blended across a wall of %s', async (_, level, wall) => {
    const places = [-7.3, -3, 0.1, 4.6].flatMap((x) => [-0.4, -0.2, 0.2, 0.4].map((z) => [x, 1.6, wall + z]))
    const { live, db } = await compare(await createScene({ tier: 'raycast', ...level }), { bounds: HALL, cellSize: 1 }, places)
    expect(live[1].midDb - live[2].midDb).toBeGreaterThan(30)
    expect(Math.max(...db)).toBeLessThan(1)
  })

  it('tells storeys apart, at the feet as at the ears', async () => {
    const boxes = [...shell([-10, 0, -10], [10, 6.2, 10]), [[-10, 3, -10], [7, 3.2, 10]]]
    const places = scattered(40, (_, i) => [1.6, 4.8][i % 2]).filter(([x]) => x < 6)
    const scene = await createScene({ tier: 'voxel', boxes }), options = { bounds: { min: HALL.min, max: [10, 6.2, 10] }, cellSize: 1 }
    const { db, degrees } = await compare(scene, options, places)
    expect(percentile(db, 0.9)).toBeLessThan(1)
    expect(percentile(degrees, 0.5)).toBeLessThan(4)

    const field = openField(await bakeSoundMap(scene.audio, { at: SOURCE, ...options })), heard = new PropagationResult()
    const muffled = (y) => (field.hear(0, y, 0, heard) ? heard.db[1] < -10 : 'unknown')
    expect([-2, 0, 1.6, 2.4, 2.8, 3.2, 4.8, 9].map(muffled)).toEqual(['unknown', false, false, false, 'unknown', true, true, 'unknown'])
  })

  it('follows sloping ground', async () => {
    const ground = RAPIER.ColliderDesc.heightfield(1, 1, Float32Array.of(-5, -5, 5, 5), { x: 24, y: 1, z: 24 })
    const scene = await createScene({ tier: 'voxel', colliders: [ground], boxes: [[[-12, -6, -0.1], [3, 12, 0.1]]] })
    const { live, db } = await compare(scene, { cellSize: 1 }, scattered(40, (x) => (x * 5) / 12 + 1.6), {}, [-3, 0.5, -5])
    expect(live.filter(({ highDb }) => highDb < -10).length).toBeGreaterThan(10)
    expect(percentile(db, 0.85)).toBeLessThan(1.5)
  })

  it('has a shut door that no listener is near', async () => {
    const scene = await createScene({ tier: 'navmesh', boxes: twoRooms() })
    addPortal(scene.audio, scene.entity([4.6, 1.5, 0]), { width: 1.2, height: 3, openness: 0 })
    const { live, db } = await compare(scene, { bounds: HALL, cellSize: 1 }, scattered(30))
    expect(live.filter(({ midDb }) => midDb < -35).length).toBeGreaterThan(10)
    expect(percentile(db, 0.9)).toBeLessThan(1.5)
  })

  it("is in a game's own axes and units", async () => {
    const turn = ([x, y, z]) => [100 * x, -100 * z, 100 * y], axes = { axes: 'z-up', unitsPerMetre: 100 }
    const boxes = twoRooms().map((box) => box.map(turn)).map(([a, b]) => [Math.min, Math.max].map((pick) => a.map((v, i) => pick(v, b[i]))))
    const bounds = { min: [-1000, -1000, 0], max: [1000, 1000, 300] }, scene = await createScene({ tier: 'navmesh', boxes, ...axes })
    const { db, degrees } = await compare(scene, { bounds, cellSize: 1 }, scattered(30).map(turn), axes, turn(SOURCE))
    expect(percentile(db, 0.8)).toBeLessThan(1)
    expect(percentile(degrees, 0.8)).toBeLessThan(5)
  })

  it('costs a voice no rays, and gives way to them where it ends', async () => {
    const scene = await createScene({ tier: 'navmesh', boxes: twoRooms() })
    const field = openField(await bakeSoundMap(scene.audio, { at: SOURCE, bounds: { min: HALL.min, max: [0, 3, 10] }, cellSize: 1 }))
    await setTier(scene.audio, 'raycast')
    const ear = scene.listener([-5, 1.6, 5]), voice = scene.voice(SOURCE, { field })
    expect((await scene.settled(voice)).pathLength).toBeCloseTo(Math.hypot(7, 4.9) + 0.2 + Math.hypot(9, 4.9), 0)
    scene.move(ear, [-5.1, 1.6, 5])
    scene.step()
    expect(scene.audio.stats.rays).toBeLessThan(2)
    scene.move(ear, [2, 1.6, 8])
    expect(await scene.settled(voice)).toMatchObject({ pathLength: Infinity, midDb: -52 })
  })
})

describe('baking a sound map', () => {
  it('gives way many times within one long flood', async () => {
    const scene = await createScene({ tier: 'voxel', boxes: [[[-60, -1, -60], [60, 0, 60]], [[-30, 0, 5], [30, 20, 6]]] })
    const shares = []
    await bakeSoundMap(scene.audio, { at: [0, 1.5, 0], cellSize: 8, onProgress: (share) => shares.push(share) })
    // Progress stands still while a place waits for its search.
    expect(Math.max(...shares.map((share) => shares.filter((other) => other === share).length))).toBeGreaterThan(15)
  })

  const options = { at: SOURCE, bounds: HALL, cellSize: 1 }

  it("takes a voice's place and range before any update, and passes through its own collider", async () => {
    const scene = await createScene({ tier: 'raycast', boxes: twoRooms() }), voice = scene.voice(SOURCE, { maxDistance: 6 })
    addOccluder(scene.audio, voice, { collider: scene.box([[-4, 0, -6], [-2, 2.5, -4]]) })
    const field = openField(await bakeSoundMap(scene.audio, { voice })), heard = new PropagationResult()
    expect([field.kind, field.maxDistance, field.hear(0, 1.6, -5, heard), ...heard.db]).toEqual(['map', 6, true, 0, 0, 0])
    expect(field.hear(6, 1.6, -5, heard)).toBe(false)
  })

  it('changes nothing that a game that runs meanwhile hears', async () => {
    const [game, twin] = await Promise.all([0, 1].map(() => createScene({ tier: 'navmesh', boxes: twoRooms() })))
    const [[ear, voice]] = [game, twin].map((scene) => [scene.listener([-8, 1.6, 5]), scene.voice([2, 1, -6])])
    await Promise.all([game.settle(), twin.settle()])
    const shares = []
    const bytes = await bakeSoundMap(game.audio, { ...options, onProgress(share) {
      shares.push(share)
      for (const scene of [game, twin]) {
        scene.move(ear, [-8 + 0.02 * shares.length, 1.6, 5])
        scene.step()
      }
      expect(game.heard(voice)).toEqual(twin.heard(voice))
    } })
    expect(shares).toEqual([...shares].sort((a, b) => a - b))
    expect([shares.at(-1), game.events]).toEqual([1, twin.events])
    expect(bytes).toEqual(await bakeSoundMap(twin.audio, options))
  })

  it('starts again on a change of tier, and stops when aborted or disposed of', async () => {
    const { audio } = await createScene({ tier: 'voxel', boxes: twoRooms() })
    const changed = await bakeSoundMap(audio, { ...options, onProgress: () => void setTier(audio, 'raycast') })
    expect(changed).toEqual(await bakeSoundMap(audio, options))
    await setTier(audio, 'voxel')
    const controller = new AbortController(), onProgress = () => controller.abort(new Error('enough'))
    await expect(bakeSoundMap(audio, { ...options, signal: controller.signal, onProgress })).rejects.toThrow('enough')
    await expect(bakeSoundMap(audio, { ...options, onProgress: () => disposeAudio(audio) })).rejects.toThrow(/has been disposed/)
  })

  it.each([
    [{}, /give either voice or at/],
    [{ voice: 77 }, /voice \(77\) is not a voice/],
    [{ at: [0, NaN, 0] }, /at \(\[0, NaN, 0\]\)/],
    [{ at: SOURCE, maxDistance: 5000 }, /use larger cells, or give bounds/],
    [{ at: SOURCE, bounds: { min: HALL.max, max: HALL.min } }, /must run from min to max/],
    [{ at: SOURCE, heights: [] }, /heights \(\[\]\)/],
  ])('refuses %j', async (bad, message) => {
    await expect(bakeSoundMap((await createScene()).audio, bad)).rejects.toThrow(message)
  })
})
