// The energy transport, against the reference tracer and closed forms.
import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { ShapeKind } from '../../../../src/geometry/shapes/shape.js'
import { Blocks } from '../../../../src/propagation/reflections/transport/blocks.js'
import { FaceCaster } from '../../../../src/propagation/reflections/transport/caster.js'
import { UNBUILT } from '../../../../src/propagation/reflections/transport/octree.js'
import { eyring } from '../../../support/eyring.js'
import { carve } from '../../../support/reference/carve.js'
import { diffuseField, imageSum } from '../../../support/reference/formulas.js'
import { MATERIALS, sceneNamed, SCENES, tracedBoxes } from '../../../support/reference/scenes.js'
import { toDb, trace } from '../../../support/reference/tracer.js'
import { rig } from './rig.js'

const lined = (boxes, share, scattering = 0.3) => boxes.map((bounds) => ({ bounds, absorption: [share, share, share], scattering }))
const hear = (level, listener, source, options) => level.read(level.run(listener, options), source)
const apartDb = (got, wanted) => Math.abs(toDb(got / wanted))

describe('reflected energy', () => {
  it.each(SCENES.filter((scene) => scene.reflectedDb !== undefined))('is within 2 dB of the reference in $name, turned', (scene) => {
    const { energy } = hear(rig(tracedBoxes(scene), 27), scene.listener, scene.source, { runs: 6 })
    expect(Math.abs(toDb(energy[1]) - scene.reflectedDb)).toBeLessThan(2)
  })

  it("follows the room equation and Eyring's decay in a diffuse room", () => {
    // The air shortens the decay by under 1% in the low band.
    const { energy, decay } = hear(rig(lined(carve([[0, 0, 0, 7, 5, 6]]), 0.2, 1)), [2, 2, 2], [4.5, 3, 4])
    expect(apartDb(energy[0], diffuseField(214, 0.2))).toBeLessThan(0.5)
    expect(Math.abs(decay[0] / eyring([7, 5, 6], 0.2) - 1)).toBeLessThan(0.1)
  })

  it('follows the image sources along a corridor of mirrors, which scattering would halve', () => {
    const walls = carve([[0, 0, 0, 40, 3, 3]]), source = [35, 1.4, 1.2], listener = [2, 1.6, 2]
    const [mirrors, rough] = [0, 1].map((scattering) => hear(rig(lined(walls, 0.2, scattering)), listener, source, { runs: 2 }).energy[0])
    expect(apartDb(mirrors, imageSum([40, 3, 3], source, listener, 0.2) - 1 / 33 ** 2)).toBeLessThan(1)
    expect(rough).toBeLessThan(mirrors / 2)
  })

  it('obeys the material of each surface, in each band', () => {
    const scene = { ...sceneNamed('opening-8'), linings: ['hard', 'furnished', 'dead', 'hard', 'hard'] }, boxes = tracedBoxes(scene)
    const wanted = trace({ ...scene, boxes, rays: 20_000 }), got = hear(rig(boxes), scene.listener, scene.source, { runs: 3 })
    for (const band of [0, 1, 2]) {
      expect(apartDb(got.energy[band], wanted.reflected[band])).toBeLessThan(1)
      expect(Math.abs(got.decay[band] / wanted.decay[band] - 1)).toBeLessThan(0.2)
    }
  })

  it('is all first reflections over open ground', () => {
    const { energy, first } = hear(rig(lined([[-50, -1, -50, 50, 0, 50]], 0.2, 0)), [0, 1.5, 0], [6, 1.5, 0])
    expect(first).toEqual(energy)
    expect(apartDb(energy[1], 0.8 / (6 ** 2 + 3 ** 2))).toBeLessThan(1.5)
  })

  it('comes from the doorway', () => {
    const scene = sceneNamed('opening-2'), [x, , z] = hear(rig(tracedBoxes(scene)), scene.listener, scene.source, { runs: 3 }).toward
    expect(Math.abs(Math.atan2(z, x) - Math.atan2(2 - 6, 8.15 - 12.3))).toBeLessThan(0.35)
  })

  it.each([[0.6, 0], [0.7, 45], [0.9, 20]])('reaches along a duct %s m wide, turned by %s degrees', (width, degrees) => {
    const duct = [5, 0.4, 1.4, 17, 0.4 + width, 1.4 + width], boxes = lined(carve([[0, 0, 0, 5, 3, 4], duct]), 0.07)
    const listener = [2, 1.5, 3], source = [12, 0.4 + width / 2, 1.4 + width / 2]
    const wanted = trace({ boxes, source, listener, radius: 1, rays: 3000 }).reflected[1]
    expect(apartDb(hear(rig(boxes, degrees), listener, source, { runs: 8 }).energy[1], wanted)).toBeLessThan(3)
  })

  it('reaches along such a passage on a plan, as strongly one way as the other', () => {
    const level = rig(lined(carve([[0, -5, 0, 5, 5, 4], [5, -5, 1.4, 17, 5, 2]]), 0.07), 0, true), room = [2, 0, 3], passage = [12, 0, 1.7]
    const [inwards, outwards] = [[room, passage], [passage, room]].map(([from, to]) => hear(level, from, to, { runs: 3 }).energy[1])
    expect(apartDb(inwards, outwards)).toBeLessThan(2)
  })

  it('never crosses a wall, however thin and however turned', () => {
    fc.assert(fc.property(fc.integer({ min: 0, max: 89 }), fc.double({ min: 3, max: 5, noNaN: true }), (degrees, x) => {
      const level = rig(lined([...carve([[0, 0, 0, 8, 3, 6]]), [x, 0, 0, x + 0.001, 3, 6]], 0.05), degrees)
      const field = level.run([1, 1.5, 3], { work: 20_000 })
      expect(level.read(field, [x - 0.01, 0.01, 3]).energy[1]).toBeGreaterThan(1)
      expect(level.read(field, [x + 0.01, 1.5, 3]).energy).toEqual([0, 0, 0])
    }), { seed: 1, numRuns: 12 })
  })

  it('follows a wall that comes and goes within one run', () => {
    const scene = sceneNamed('opening-2'), level = rig(tracedBoxes(scene)), after = { memory: 6, sceneChanged: true }
    const open = hear(level, scene.listener, scene.source, { runs: 3 }).energy[1]
    const door = level.add({ bounds: [8.1, 0, 1.4, 8.15, 2.1, 2.6], ...MATERIALS.furnished })
    expect(hear(level, scene.listener, scene.source, after).energy[1]).toBeLessThan(open / 20)
    level.remove(door)
    expect(apartDb(hear(level, scene.listener, scene.source, after).energy[1], open)).toBeLessThan(2)
  })

  it('has a far room rise at once when the listener comes through a door, although that room is averaged over many runs', () => {
    const rooms = [0, 1, 2, 3, 4, 5].flatMap((i) =>
      [[8.2 * i, 0, 0, 8.2 * i + 8, 3, 8], [8.2 * i + 7, 0, 1 + (i % 2) * 5, 8.2 * i + 9, 2, 2 + (i % 2) * 5]])
    const level = rig(lined(carve(rooms), 0.07)), far = [45, 1.5, 4], [before, after] = [[4, 1.5, 4], [12, 1.5, 4]]
    const wanted = hear(level, after, far, { runs: 6, id: 2 }).energy[1], was = hear(level, before, far, { runs: 6 }).energy[1]
    expect(apartDb(was, wanted)).toBeGreaterThan(6)
    const levels = Array.from({ length: 5 }, (_, run) => hear(level, after, far, { memory: 1, seed: 10 + run }).energy[1])
    for (const energy of levels.slice(2)) expect(apartDb(energy, wanted)).toBeLessThan(3)
  })

  it('keeps no patch alive that a moving wall has replaced', () => {
    const level = rig(lined(carve([[0, 0, 0, 12, 3, 8]]), 0.1)), reachable = () => {
      const found = new Set(level.transport.histories.get(1).patches)
      for (const patch of found) for (const other of patch.neighbours ?? []) found.add(other)
      return found.size
    }
    const counts = Array.from({ length: 60 }, (_, run) => {
      const x = 1 + ((2.3 * run) % 10), wall = level.add({ bounds: [x, 0, 1, x + 0.1, 2, 3], ...MATERIALS.furnished })
      level.run([6, 1.5, 6], { work: 3000, memory: 6, sceneChanged: true, seed: run })
      level.remove(wall)
      return reachable()
    })
    expect(counts.at(-1)).toBeLessThan(1.5 * counts[9])
  })

  it('is the same far from the origin of the world, and in slices of any size', () => {
    const scene = sceneNamed('room-far'), away = (point) => point.map((value, i) => value + (i % 3 === 1 ? 0 : 1e6))
    const whole = hear(rig(tracedBoxes(scene)), scene.listener, scene.source)
    expect(hear(rig(tracedBoxes(scene)), scene.listener, scene.source, { slice: 700 })).toEqual(whole)
    const far = hear(rig(tracedBoxes({ ...scene, boxes: scene.boxes.map(away) })), away(scene.listener), away(scene.source))
    expect(apartDb(far.energy[1], whole.energy[1])).toBeLessThan(0.5)
  })

  it('is the same however often the octree interrupts a flight', () => {
    const scene = sceneNamed('room-far'), run = () => hear(rig(tracedBoxes(scene)), scene.listener, scene.source, { runs: 2 })
    const whole = run()
    let calls = 0
    for (const [prototype, name] of [[Blocks.prototype, 'patchAtPoint'], [FaceCaster.prototype, 'cast']]) {
      const original = prototype[name]
      vi.spyOn(prototype, name).mockImplementation(function () {
        if (++calls % 101) return original.call(this)
        this.tree.unfinished = [].values()
        throw UNBUILT
      })
    }
    expect(run()).toEqual(whole)
  })

  it('builds a dense mesh in short steps, and finds in it what the same room of boxes has', () => {
    const size = [12, 3, 8], cells = 80, vertices = [], indices = [], boxes = lined(carve([[0, 0, 0, ...size]]), 0.2)
    for (let side = 0; side < 6; side++) {
      for (let i = 0, first = vertices.length / 3; i < (cells + 1) ** 2; i++) {
        const u = i % (cells + 1), v = Math.floor(i / (cells + 1)), at = first + i, shares = [side >= 3 ? 1 : 0, u / cells, v / cells]
        vertices.push(...size.map((metres, axis) => metres * shares[(axis + side) % 3]))
        if (u < cells && v < cells) indices.push(at, at + cells + 1, at + 1, at + 1, at + cells + 1, at + cells + 2)
      }
    }
    const level = rig([]), { transport } = level, [{ absorption, scattering }] = boxes, listener = [2, 1.5, 2], source = [9, 1.5, 6]
    level.run(listener, { work: 1000 })
    transport.apply({ removed: [], resurfaced: [], added: [{
      id: 1, shape: { type: ShapeKind.TriMesh, vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) },
      position: [0, 0, 0], rotation: [0, 0, 0, 1], bounds: [0, 0, 0, ...size],
      surface: { reflected: absorption.map((share) => 1 - share), passed: [0, 0, 0], scattering },
    }] })
    const steps = transport.run({ id: 2, origin: listener, own: null, reach: 128, work: 300_000, seed: 0, memory: 0 }, 1000), works = []
    let step, before = 0
    do {
      step = steps.next()
      works.push(-before + (before = transport.spent))
    } while (!step.done)
    expect(Math.max(...works)).toBeLessThan(20_000)
    expect(apartDb(level.read(step.value, source).energy[1], hear(rig(boxes), listener, source).energy[1])).toBeLessThan(1)
  })

  it('comes to an end in a room that absorbs nothing', () => {
    const level = rig(lined(carve([[0, 0, 0, 3, 3, 3]]), 0)), { energy } = hear(level, [1, 1, 1], [2, 2, 2], { work: 10_000 })
    expect(energy.every(Number.isFinite) && energy[1] > 100).toBe(true)
    expect(level.transport.spent).toBeLessThan(200_000)
  })

  it('on a plan, falls off from a wall as its image does', () => {
    const { energy } = hear(rig(lined([[10, -2, -100, 11, 2, 100]], 0.2, 0), 0, true), [0, 0, 0], [0, 0, 5])
    expect(apartDb(energy[0], 0.8 / (20 ** 2 + 5 ** 2))).toBeLessThan(1)
  })
})
