// An hour of game time, headless: a drive past houses that stream in and out, with their doors, crates, sheds, voices, cues, groups
// and guards, in a changing wind and mix. The listener rides a new coach for half of the way. MINUTES=n shortens each quarter.
//
// On the road, memory swings by megabytes with what is near the listener. So growth is weighed in a closed hall, which the listener visits
// three times in each quarter, with no house left standing. The audio is the same one throughout, and nothing in it is reset.
import { addEntity, removeEntity } from 'bitecs'
import {
  addGroup, addHearer, addOccluder, addPortal, blendMix, disposeAudio, loadMixes, playSound, readHearing, readMeter, setEffects, setTier,
  setWind, updateAudio,
} from 'bitecs-earshot'
import { addCue, loadCues, playCue, setMusic, setParameter } from 'bitecs-earshot/cues'
import { objectOf, trianglesOf } from '../../test/support/forms.js'
import { boxDesc, createScene, meshDesc, RAPIER, seeded, shell, twoRooms } from '../../test/support/scene.js'
import { report } from '../report.js'
import { mebibytesHeld } from './scale-clock.js'

const DT = 1 / 30
const MINUTE = 60 / DT
const SPEED = 5
const HOUSES_APART = 30
const HOUSES_ALIVE = 5

/** A quarter of an hour on each. The last changes tier every few seconds. */
const STINTS = [['raycast'], ['navmesh'], ['voxel'], ['navmesh', 'off', 'wave', 'auto', 'voxel', 'raycast']]
const LAP_FRAMES = MINUTE * Math.round(Number(process.env.MINUTES ?? 15) / 3)
const SWITCH_FRAMES = 5 / DT
const RIDE_FRAMES = 15 / DT
/** It is long enough for what was built along the road to be dropped. */
const VISIT_FRAMES = 30 / DT
const inHall = ([x, y, z]) => [x - 2000, y, z]

const scene = await createScene({
  reverb: true, tier: 'raycast', wave: { radius: 16, radius3d: 6 },
  boxes: [[[-100, -1, -20], [20_000, -0.2, 40]], ...twoRooms().map((box) => box.map(inHall))],
})
const { audio, world, physics } = scene, random = seeded(1)
const listener = scene.listener([0, 1.6, -2]), group = addEntity(world)
addGroup(audio, group, { name: 'steps' })
loadMixes(audio, { indoors: { steps: { volumeDb: -6, lowpassHz: 2000 } } })
await loadCues(audio, {
  version: 1,
  sounds: { a: 'a', b: 'b' },
  parameters: { load: { smoothSeconds: 0.2 } },
  cues: {
    pump: { loop: true, release: 'b', layers: [{ sound: 'a', rate: { by: 'load', points: [[0, 1], [1, 2]] } }, { sound: 'b' }] },
    call: { sound: ['a', 'b'], queue: 'speech', maxWaitSeconds: 2, caption: 'Who goes there?', markers: [{ name: 'word', seconds: 0.1 }] },
  },
  music: { sections: { calm: { sound: 'a' }, chase: { sound: 'b' } }, transitions: [{ on: 'beat', fadeSeconds: 1 }] },
})

/** Two rooms with a front door and an inner one. Every other house is one mesh. */
function buildHouse(index) {
  const place = ([x, y, z]) => [x + index * HOUSES_APART, y, z + 12]
  const walls = twoRooms().with(4, [[-10, 0, -10.2], [0, 3, -10]]).concat([[[1.2, 0, -10.2], [10, 3, -10]]]).map((box) => box.map(place))
  const colliders = (index % 2 ? [meshDesc(walls)] : walls.map(boxDesc)).map((description) => physics.createCollider(description))
  const indoors = () => place([18 * random() - 9, 1.5, 18 * random() - 9])
  const door = scene.entity(place([0.6, 1.5, -10.1])), crate = scene.entity(indoors()), guard = scene.entity(indoors())
  addPortal(audio, door, { width: 1.2, height: 3 })
  addOccluder(audio, crate, { shape: RAPIER.ColliderDesc.cuboid(0.4, 0.4, 0.4), material: 'wood' })
  addHearer(audio, guard, { groups: [group] })
  // Each house has a mesh, a group's name and effects that no other has had.
  const shed = scene.entity(place([14, 0, 0])), pump = scene.entity(indoors()), own = addEntity(world)
  addOccluder(audio, shed, { mesh: trianglesOf(shell([-1, 0, -1], [1 + random(), 2.4, 1])) })
  addGroup(audio, own, { name: `house ${index}`, duck: { by: 'steps' }, effects: [{ type: 'eq', lowDb: -9 * random() }] })
  addCue(audio, pump, 'pump', { group: own, maxDistance: 40 })
  const leaf = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased())
  physics.createCollider(boxDesc([[4, 0, -0.1], [5.1, 2.2, 0.1]].map(place)), leaf)
  const voices = Array.from({ length: 12 }, (_, i) =>
    scene.voice(indoors(), { maxDistance: 40, volumeDb: -20 * random(), group: i % 2 ? own : undefined }))
  return {
    play(frame) {
      scene.Portal.openness[door] = Math.max(0, Math.min(1, 4 * Math.sin(frame * DT + index)))
      if (frame % 60 === index % 60) scene.move(crate, indoors())
      if (frame % 90 === index % 90) setEffects(audio, voices[0], [{ type: 'delay', seconds: 0.1 + random() }])
      if (frame % 150 === index % 150) playCue(audio, 'call', { follow: guard })
      setParameter(audio, 'load', random(), pump)
      readMeter(audio, own)
      readHearing(audio, guard)
    },
    remove() {
      for (const collider of colliders) physics.removeCollider(collider, false)
      physics.removeRigidBody(leaf)
      for (const entity of [door, crate, guard, shed, pump, own, ...voices]) removeEntity(world, entity)
    },
  }
}

/** Two cabins with a doorway between them and a voice in the other. Every other coach is a three.js object, and the rest are bodies. */
function buildCoach(index) {
  const boxes = [...shell([-9, 0.3, -3.5], [3, 2.8 + 0.1 * random(), -0.5]), [[-3, 0.3, -2.6], [-2.9, 2.8, -0.5]]]
  const entity = scene.entity([0, 0, 0]), voice = scene.voice([0, 0, 0], { maxDistance: 40 })
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased())
  if (index % 2) addOccluder(audio, entity, { mesh: objectOf(boxes) })
  else for (const box of boxes) physics.createCollider(boxDesc(box), body)
  return {
    drive(x) {
      scene.move(entity, [x, 0, 0])
      scene.move(voice, [x - 7, 1.5, -1])
      body.setTranslation({ x, y: 0, z: 0 }, true)
    },
    remove() {
      physics.removeRigidBody(body)
      for (const each of [entity, voice]) removeEntity(world, each)
    },
  }
}

const houses = []
let coach = null, frame = 0, built = 0, faults = 0

function update() {
  physics.step()
  updateAudio(audio, DT)
  faults += audio.events.filter(({ type }) => type === 'fault').length
}

/** Gives the MiB that are held at its end. */
async function drive(tiers) {
  for (const end = frame + LAP_FRAMES; frame < end; frame++) {
    const x = SPEED * DT * frame
    if (frame % SWITCH_FRAMES === 0) await setTier(audio, tiers[(frame / SWITCH_FRAMES) % tiers.length])
    if (built * HOUSES_APART < x + 2 * HOUSES_APART) houses.push(buildHouse(built++))
    if (houses.length > HOUSES_ALIVE) houses.shift().remove()
    if (frame % RIDE_FRAMES === 0) coach = coach ? coach.remove() : buildCoach(frame / RIDE_FRAMES / 2)
    coach?.drive(x)
    scene.move(listener, [x, 1.6, -2])
    for (const house of houses) house.play(frame)
    if (frame % 4 === 0) playSound(audio, scene.sound, { at: [x + 40 * random() - 20, 1.5, 20 * random()], maxDistance: 40 })
    if (frame % 45 === 0) playSound(audio, scene.sound, { follow: listener, group, maxDistance: 25 })
    if (frame % 200 === 0) {
      setWind(audio, [10 * random() - 5, 0, 10 * random() - 5])
      blendMix(audio, 'indoors', random(), 2)
      setMusic(audio, frame % 400 ? 'calm' : 'chase')
    }
    update()
  }
  return mebibytesHeld()
}

/** The listener walks the same ring each time, while a guard listens next door. Gives the MiB that are held at its end. */
async function visitHall(tier) {
  built -= houses.length
  for (const house of houses.splice(0)) house.remove()
  await setTier(audio, tier)
  const voice = scene.voice(inHall([-5, 1.5, -5]), { maxDistance: 40 }), guard = scene.entity(inHall([6, 1.5, -4]))
  addHearer(audio, guard, { groups: [group] })
  for (let i = 0; i < VISIT_FRAMES; i++) {
    scene.move(listener, inHall([4 * Math.cos(i * DT), 1.6, 5 + 4 * Math.sin(i * DT)]))
    scene.move(guard, inHall([4 * Math.cos(i * DT), 1.6, -5 + 4 * Math.sin(i * DT)]))
    if (i % 15 === 0) playSound(audio, scene.sound, { follow: listener, group, maxDistance: 25 })
    update()
  }
  // A search that is under way holds a second field.
  await scene.settle()
  const held = await mebibytesHeld()
  for (const entity of [voice, guard]) removeEntity(world, entity)
  return held
}

// Caches fill in a stint's first lap, so its second is held against its third.
const start = await mebibytesHeld(), list = (values) => values.map((each) => (each - start).toFixed(2)).join(', ')
for (const tiers of STINTS) {
  const onRoad = [], held = [], inArrays = [], name = tiers.length > 1 ? 'switching' : tiers[0]
  if (!name.match(process.env.ONLY)) continue
  while (held.length < 3) {
    onRoad.push(await drive(tiers))
    held.push(await visitHall(tiers[0]))
    inArrays.push(process.memoryUsage().arrayBuffers / 2 ** 20)
  }
  const note = `in the hall: ${list(held)}; on the road: ${list(onRoad)}`
  report(`${name}: the last lap leaves more than the one before`, held[2] - held[1], ' MiB', { atMost: 0.5, note })
  // The voxel tier keeps some grids at the size that the road last called for, which differs from lap to lap by up to 3 MiB.
  report('  of which typed arrays', inArrays[2] - inArrays[1], ' MiB')
}
report(`faults in ${frame / MINUTE} minutes and ${built} houses`, faults, '', { atMost: 0 })
disposeAudio(audio)
