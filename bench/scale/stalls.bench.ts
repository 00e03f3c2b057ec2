// The longest update at the start of a level and after a switch of tier, against the mean update of the same game. It runs headless, so
// work that a browser gives to workers counts too. Each job does the same work every time, and a frame's time is the least of three
// runs, which leaves out the compiling of code and other programs. ONLY=pattern picks rows.
import { disposeAudio, setTier, updateAudio } from 'bitecs-earshot'
import { chromiumPath, openModule } from '../../scripts/chromium.mjs'
import { createScene, DT, engine } from '../../test/support/scene.js'
import { median, report } from '../report.js'
import { stopwatch } from './scale-clock.js'
import { countryside, rocks, rooms, tower } from './scale-scenes.js'

const FRAMES = 120
const VOICES = 200

const LEVELS = {
  '100 rooms': () => rooms(10),
  '2 km of country': () => countryside({ metres: 2000, colliders: 5000 }),
  'a tower of 80 floors': () => tower(80),
  '900 rocks': () => rocks(900),
}

/** Colliders are made after the audio, so the first frames read the level too. */
async function run(level, tier, reverb) {
  const scene = await createScene({ tier, reverb }), { unanswered } = engine(scene.audio).propagation.voicePaths
  for (const description of level.colliders) scene.physics.createCollider(description)
  const ear = scene.listener(level.walk(0)), homes = Array.from({ length: VOICES }, level.place)
  const voices = homes.map((home, i) => scene.voice(home, { volumeDb: -(i % 20) }))
  let seconds = 0
  function play() {
    let waited = 0
    const times = Array.from({ length: FRAMES }, (_, frame) => {
      scene.move(ear, level.walk((seconds += DT)))
      voices.forEach((voice, i) => (scene.Position.x[voice] = homes[i][0] + 0.5 * Math.sin(i + seconds)))
      const elapsed = stopwatch()
      updateAudio(scene.audio, DT)
      const ms = elapsed()
      if (waited === frame && voices.some((voice) => unanswered[voice])) waited++
      return ms
    })
    return { times, waited }
  }
  const start = play(), steady = play()
  await setTier(scene.audio, 'off')
  scene.step(5)
  await setTier(scene.audio, tier)
  const switched = play()
  disposeAudio(scene.audio)
  scene.physics.free()
  return { start, steady, switched }
}

for (const [name, make] of Object.entries(LEVELS)) {
  for (const [tier, reverb] of [['navmesh', false], ['voxel', false], ['wave', false], ['raycast', false], ['navmesh', true]]) {
    const job = `${tier}${reverb ? ' with reflections' : ''}, ${name}`
    if (!job.match(process.env.ONLY)) continue
    const runs = []
    while (runs.length < 3) runs.push(await run(make(), tier, reverb))
    const timesOf = (part) => runs[0][part].times.map((_, frame) => Math.min(...runs.map((each) => each[part].times[frame])))
    const mean = timesOf('steady').reduce((sum, ms) => sum + ms) / FRAMES
    for (const [part, when] of [['start', "the level's start"], ['switched', 'a switch of tier']]) {
      const longest = Math.max(...timesOf(part)), { waited } = runs[0][part]
      const note = `${longest.toFixed(1)} ms against ${mean.toFixed(1)}; some voice had no answer for ${waited} frames`
      report(`${job}, ${when}: the longest update over the mean`, longest / mean, 'x', { atMost: 8, note })
    }
  }
}

if (chromiumPath && 'impulse'.match(process.env.ONLY)) {
  const { call, close } = await openModule('bench/scale/stalls.page.ts')
  for (const [seconds, channels] of [[2, 2], [5, 2], [10, 4]]) {
    const runs = []
    while (runs.length < 5) runs.push(await call('readyImpulse', seconds, channels))
    report(`readying an impulse of ${seconds} s and ${channels} channels in Chromium: the longest task`, median(runs), ' ms')
  }
  await close()
}
