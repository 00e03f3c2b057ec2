// Inside a ship under way, as it turns and rolls, all is heard as in the same ship at rest.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { removeEntity } from 'bitecs'
import { addHearer, addPortal, playSound, readHearing } from 'bitecs-earshot'
import { vec3 } from 'gl-matrix'
import { describe, expect, it, vi } from 'vitest'
import { expectNear, ROUTING_TIERS } from '../../support/expect.js'
import { createLevel } from '../../support/forms.js'
import { degreesBetween, DT, engine, seeded, shell } from '../../support/scene.js'
import { anyCabin, courseAt, shipOf } from '../../support/ship.js'

const HOME = [9, 1.5, 3], SEA = [[-2000, -9, -2000], [2000, -8, 2000]]

/** Reflections are the same on every tier, so they are traced on one. */
async function embark(form, tier, boxes = shipOf().boxes) {
  const level = await createLevel(form, boxes, {
    tier, reverb: tier === 'navmesh', noPhysics: false, boxes: [SEA], wave: { mode: 'slice', radius: 10 },
  })
  const random = seeded(3), listener = level.listener(HOME)
  const voices = Array.from({ length: 5 }, () => level.voice(anyCabin(random, 3)))
  let frame = 0
  const sail = (frames, speed = 25, each = () => {}) => {
    for (let i = 0; i < frames; i++) {
      if (speed) level.place(...courseAt(++frame * DT, speed))
      level.scene.step()
      each()
    }
  }
  const settled = async () => {
    await level.scene.settle()
    return voices.map(level.heard)
  }
  level.place(...courseAt(0, 0))
  return { ...level, listener, voices, sail, settled, addVoice: level.voice }
}

function expectAsAtRest({ voices, heard }, atRest) {
  voices.map(heard).forEach(({ bands, levelDb, pathLength, direction }, i) => {
    expectNear(bands, atRest[i].bands, 1.5, `voice ${i}`)
    expectNear(levelDb, atRest[i].levelDb, 2, `voice ${i}, with its reflections`)
    expectNear(pathLength / atRest[i].pathLength, 1, 0.03, `voice ${i}, its length`)
    expect(degreesBetween(direction, atRest[i].direction)).toBeLessThan(10)
  })
}

describe.each(ROUTING_TIERS)('on the %s tier', (tier) => {
  it.each(['a kinematic body', 'plain triangles'])('a ship that is %s sounds the same as it sets off, sails and stops', async (form) => {
    const ship = await embark(form, tier), atRest = await ship.settled()
    ship.sail(45, 25, () => expectAsAtRest(ship, atRest))
    ship.sail(105, 0, () => expectAsAtRest(ship, atRest))
    expect(engine(ship.scene.audio).propagation.rides.passengerOf(engine(ship.scene.audio).propagation.receivers[0])).toBeUndefined()
  })

  it('a listener who walks to another cabin under way hears what it would at rest', async () => {
    const still = await embark('a kinematic body', tier), ship = await embark('a kinematic body', tier), there = [15, 1.5, 9]
    still.ride(still.listener, there)
    ship.sail(30)
    ship.ride(ship.listener, there)
    ship.sail(90)
    expectAsAtRest(ship, await still.settled())
  })

  it('a bulkhead that is taken out under way shortens the routes within half a second', async () => {
    const ships = [await embark('a kinematic body', tier), await embark('a kinematic body', tier)], [still, ship] = ships
    const lengthsOf = (heard) => heard.map(({ pathLength }) => pathLength)
    for (const { voices, addVoice } of ships) voices.push(...[1, 5, 7, 11].map((z) => addVoice([19, 1.5, z])))
    ship.sail(60)
    const before = lengthsOf(ship.voices.map(ship.heard))
    for (const { scene: { physics } } of ships) {
      const [body] = physics.bodies.getAll()
      // The first 18 are the hull and the bulkheads before the listener's cabin. The next nine are those of the two cabins beyond.
      for (let i = 18; i < 27; i++) body.collider(i).setEnabled(false)
    }
    ship.sail(30)
    const after = lengthsOf(await still.settled())
    expect(Math.max(...before.map((length, i) => length - after[i]))).toBeGreaterThan(0.5)
    expectNear(lengthsOf(ship.voices.map(ship.heard)), after, 0.2)
  })

  it('a hearer aboard hears a knock by the way through the doorways', async () => {
    const knocks = []
    for (const speed of [0, 25]) {
      const ship = await embark('a kinematic body', tier), { audio, sound } = ship.scene
      for (const voice of ship.voices) ship.scene.Voice.volumeDb[voice] = -200
      const guard = ship.ride(ship.scene.entity([0, 0, 0]), [15, 1.5, 9]), knocker = ship.ride(ship.scene.entity([0, 0, 0]), [3, 1.5, 9])
      addHearer(audio, guard, { thresholdDb: -90 })
      ship.sail(60, speed)
      playSound(audio, sound, { follow: knocker })
      ship.sail(20, speed, () => (knocks[Number(speed > 0)] ??= structuredClone(readHearing(audio, guard))))
    }
    expectNear(knocks[1].levelDb, knocks[0].levelDb, 2)
    expectNear(knocks[1].pathLength / knocks[0].pathLength, 1, 0.1)
  })

  it('a house that the ship passes keeps in its own sound', async () => {
    const deck = shipOf().boxes.filter((_, i) => i !== 4), ship = await embark('a kinematic body', tier, deck)
    for (const box of shell([10, -2, -30], [50, 6, -12])) ship.scene.box(box)
    const indoors = ship.scene.voice([30, 1.5, -14], { maxDistance: 100 }), outdoors = ship.scene.voice([30, 1.5, -8], { maxDistance: 100 })
    ship.sail(40, 15)
    ship.sail(30, 15, () => {
      expect(ship.scene.heard(indoors).midDb).toBeLessThan(-45)
      expect(ship.scene.heard(outdoors).midDb).toBeGreaterThan(-30)
    })
  })
})

it('portals that ride in the doorways give the routes on the raycast tier, and shut', async () => {
  const [still, ship] = await Promise.all([0, 1].map(async () => {
    const each = await embark('a kinematic body', 'raycast'), { scene } = each
    const doors = shipOf().doorways.map(({ middle, alongX }) => {
      const entity = each.ride(scene.entity([0, 0, 0]), middle, alongX ? [0, Math.SQRT1_2, 0, Math.SQRT1_2] : [0, 0, 0, 1])
      addPortal(scene.audio, entity, { width: 1.4, height: 2.2 })
      return { entity, near: vec3.distance(middle, HOME) < 4.5 }
    })
    return { ...each, shut: () => doors.forEach(({ entity, near }) => near && (scene.Portal.openness[entity] = 0)) }
  }))
  ship.sail(60)
  expectAsAtRest(ship, await still.settled())
  for (const each of [still, ship]) each.shut()
  ship.sail(90)
  expectAsAtRest(ship, await still.settled())
})

it.each(['a kinematic body', 'plain triangles'])('the wave tier corrects the low band aboard %s under way, as at rest', async (form) => {
  const [formula, still, ship] = await Promise.all(['voxel', 'wave', 'wave'].map((tier) => embark(form, tier)))
  const { rides, receivers } = engine(ship.scene.audio).propagation, lowOf = (heard) => heard.map(({ lowDb }) => lowDb)
  let frames = 0
  await ship.settled()
  for (; frames < 30 && !rides.passengerOf(receivers[0]); frames++) ship.sail(1)
  // A result depends by some decibels on how the cells lie, so the ship at rest stands where the other's scene was made.
  still.place(...courseAt(frames * DT, 25))
  const atRest = lowOf(await still.settled()), byFormula = lowOf(await formula.settled())
  expect(Math.max(...atRest.map((db, i) => Math.abs(db - byFormula[i])))).toBeGreaterThan(3)
  ship.sail(90)
  expectNear(lowOf(ship.voices.map(ship.heard)), atRest, 1)
})

it('riders who stand still take fewer rays than those who sway, and one who steps aside is measured at once', async () => {
  const ship = await embark('a kinematic body', 'navmesh'), door = shipOf().doorways.find(({ middle: [x] }) => x === 12).middle
  const voice = ship.addVoice([14, 1.5, door[2]])
  ship.ride(ship.listener, [9, 1.5, door[2]])
  ship.sail(120)
  const [swaying, still] = [0.01, 0].map((metres) => {
    let rays = 0, side = 1
    ship.sail(36, 25, () => {
      ship.ride(ship.listener, [9 + (side = -side) * metres, 1.5, door[2]])
      rays += ship.scene.audio.stats.rays
    })
    return rays
  })
  expect(still).toBeLessThan(0.75 * swaying)
  ship.ride(voice, [12.6, 1.5, door[2] + 1.2])
  ship.sail(2)
  expect(ship.heard(voice).obstruction).toBeGreaterThan(0.5)
})

it("a ship's scene is let go after the ride, though a voice was last measured in it", async () => {
  setFlagsFromString('--expose-gc')
  const ship = await embark('plain triangles', 'navmesh'), { rides } = engine(ship.scene.audio).propagation
  ship.sail(45)
  const scene = new WeakRef([...rides.rides][0].vehicle.scene)
  for (const voice of ship.voices) removeEntity(ship.scene.world, voice)
  ship.sail(105, 0)
  await vi.waitFor(() => {
    runInNewContext('gc')()
    expect(scene.deref() === undefined).toBe(true)
  }, 10_000)
})
