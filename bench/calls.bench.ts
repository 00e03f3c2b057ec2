// Each call and each feature of the core, in Node, at a usual size and at ten times that. The time for each item must not grow.
// ONLY=pattern picks rows.
import { setTimeout } from 'node:timers/promises'
import { addEntity, removeEntity } from 'bitecs'
import {
  addGroup, addHearer, addPortal, addRoom, addVoice, addZone, disposeAudio, fadeVoice, loadBank, loadMixes, playSound, readHearing, setMix,
  stopVoice, teleport, unloadBank,
} from 'bitecs-earshot'
import { createScene, seeded } from '../test/support/scene.js'
import { report } from './report.js'

const MOST_GROWTH = 2.5
const FRAMES = 10

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i))
const random = seeded(1)
const somewhere = (width = 200) => [width * (random() - 0.5), 0, width * (random() - 0.5)]
const voices = (scene, count, options) => times(count, (i) => scene.voice(somewhere(), options?.(i)))
const entities = (scene, count, width) => times(count, () => scene.entity(somewhere(width)))

function groups({ world, audio }, count, options) {
  return times(count, (i) => {
    const eid = addEntity(world)
    addGroup(audio, eid, { name: `group ${i}`, ...options?.(i) })
    return eid
  })
}

/** Frames in which the listener walks, once all is under way. */
function frames(scene, each = () => {}) {
  const run = () => times(FRAMES, (frame) => {
    scene.move(scene.ear, [frame / 10, 0, 0])
    each()
    scene.step()
  })
  run()
  return run
}

const withVoices = (options) => (scene, count) => (voices(scene, count, () => options), frames(scene))

/** By name: the usual count, and what sets up that many and returns the work to time. */
const CALLS = {
  addVoice: [10_000, (scene, count) => {
    const all = entities(scene, count)
    return () => all.forEach((eid) => addVoice(scene.audio, eid, { sound: scene.sound, loop: true }))
  }],
  'the first update of new voices': [10_000, (scene, count) => (voices(scene, count), () => scene.step())],
  'removing voices': [10_000, (scene, count) => {
    const all = voices(scene, count)
    return () => all.forEach((eid) => removeEntity(scene.world, eid))
  }],
  'playSound, on past a full pool': [5000, ({ audio, sound }, count) => () =>
    times(count, () => playSound(audio, sound, { at: somewhere() }))],
  'fadeVoice and stopVoice': [10_000, (scene, count) => {
    const all = voices(scene, count)
    scene.step()
    return () => (all.forEach((eid, i) => (i % 2 ? fadeVoice(scene.audio, eid, -20, 1) : stopVoice(scene.audio, eid, 1))), scene.step())
  }],
  teleport: [10_000, (scene, count) => {
    const all = voices(scene, count)
    scene.step()
    return () => all.forEach((eid) => teleport(scene.audio, eid))
  }],
  'loadBank and unloadBank, with a voice for each sound': [1000, (scene, count) => async () => {
    const bank = await loadBank(scene.audio, Object.fromEntries(times(count, (i) => [i, `sound ${i}`])))
    voices(scene, count, (i) => ({ sound: bank[i] }))
    unloadBank(scene.audio, bank)
  }],
  'addGroup, ten voices for each by name, and their removal': [100, (scene, count) => () => {
    const all = groups(scene, count)
    voices(scene, 10 * count, (i) => ({ group: `group ${i % count}` }))
    for (const eid of all) removeEntity(scene.world, eid)
  }],
  'addPortal and addRoom, and their first update': [300, (scene, count) => () => {
    for (const [x, z] of times(count, (i) => [5 * (i % 50), 5 * Math.floor(i / 50)])) {
      addRoom(scene.audio, scene.entity([x, 0, z]), { width: 5, height: 3, depth: 5 })
      addPortal(scene.audio, scene.entity([x, -0.5, z + 2.5]), { width: 1, height: 2 })
    }
    scene.step()
  }],
  'addZone, and its first update': [1000, (scene, count) => () => {
    for (const eid of entities(scene, count, 20 * Math.sqrt(count))) addZone(scene.audio, eid, { radius: 8, reverb: 'cave' })
    scene.step()
  }],
  settleAudio: [10_000, (scene, count) => (voices(scene, count), scene.settle)],
  disposeAudio: [10_000, (scene, count) => (voices(scene, count), scene.step(), () => disposeAudio(scene.audio))],
}

const UPDATES = {
  'plain voices': [10_000, withVoices({})],
  'voices with an offset': [10_000, withVoices({ offset: [0, 1, 0] })],
  'voices with a cone': [10_000, withVoices({ cone: { outer: 2 } })],
  'voices with wobble and tone': [10_000, withVoices({ wobble: { cents: 20, db: 2 }, toneDb: [0, -1, -3] })],
  'paused voices': [10_000, withVoices({ paused: true })],
  'voices that follow': [10_000, (scene, count) => (voices(scene, count, () => ({ follow: scene.entity(somewhere()) })), frames(scene))],
  'voices, for a cardioid listener': [10_000, (scene, count) => {
    scene.Listener.pattern[scene.ear] = 1
    return withVoices({})(scene, count)
  }],
  'voices, under a zone effect': [10_000, (scene, count) => {
    addZone(scene.audio, scene.entity([0, 0, 0]), { radius: 50, effect: { volumeDb: -6, lowpassHz: 800 } })
    return withVoices({})(scene, count)
  }],
  'voices, heard by ten hearers': [10_000, (scene, count) => {
    const hearers = entities(scene, 10)
    for (const eid of hearers) addHearer(scene.audio, eid)
    voices(scene, count)
    return frames(scene, () => hearers.forEach((eid) => readHearing(scene.audio, eid)))
  }],
  'hearers of twenty voices': [100, (scene, count) => {
    for (const eid of entities(scene, count)) addHearer(scene.audio, eid)
    return withVoices({})(scene, 20)
  }],
  'groups that duck, limit and cross-fade': [100, (scene, count) => {
    groups(scene, count, (i) => ({ maxImportant: 3, duck: i ? { by: `group ${i - 1}` } : undefined }))
    voices(scene, 10 * count, (i) => ({ group: `group ${i % count}` }))
    loadMixes(scene.audio, { quiet: Object.fromEntries(times(count, (i) => [`group ${i}`, -6])) })
    setMix(scene.audio, 'quiet', 100)
    return frames(scene)
  }],
}

/** The least of three runs, by the process's own clock. */
async function microseconds(setUp, count) {
  let least = Infinity
  for (let run = 0; run < 3; run++) {
    const scene = await createScene({ capacity: 210_000, noPhysics: true })
    scene.ear = scene.listener([0, 0, 0])
    const work = setUp(scene, count)
    globalThis.gc()
    const before = process.cpuUsage()
    await work()
    const { user, system } = process.cpuUsage(before)
    least = Math.min(least, (user + system) / count)
    disposeAudio(scene.audio)
  }
  return least
}

for (const [table, prefix, repeats] of [[CALLS, '', 1], [UPDATES, 'An update of ', FRAMES]]) {
  for (const [name, [count, setUp]] of Object.entries(table)) {
    if (!`${prefix}${name}`.match(process.env.ONLY)) continue
    const usual = await microseconds(setUp, count) / repeats, large = await microseconds(setUp, 10 * count) / repeats
    const note = `${usual.toPrecision(2)} µs each for ${count}, ${large.toPrecision(2)} for ${10 * count}`
    report(`${prefix}${name}`, large / usual, 'x', { atMost: MOST_GROWTH, note })
    // A tier's code may still be loading, and the audios that asked for it are held until it has.
    await setTimeout(500)
  }
}
