// The whole update in Node: against one Rapier ray for each voice, at rest, and against another build; and how fresh it keeps the voices.
// RELEASED=FOLDER names a built checkout to run beside this one. ONLY=pattern picks rows by name.
import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as thisBuild from 'bitecs-earshot'
import { DT } from '../test/support/scene.js'
import { median, percentile, report } from './report.js'
import { busyBuilding } from './rooms.js'

const { ONLY, RELEASED, ROW } = process.env
const released = RELEASED && (await import(pathToFileURL(resolve(RELEASED, 'dist/index.js')).href))

const BLOCK_FRAMES = 120
const WARM_BLOCKS = 3
const BLOCKS = 7
const STOPS = 8

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length
const share = (passes) => 100 * mean(passes.map(Number))

/** A busy building whose `play` returns the milliseconds of each of some updates. */
async function open(options, earshot = thisBuild) {
  const building = await busyBuilding({ ...options, earshot }), { audio, physics } = building.scene
  return {
    ...building,
    play: (frames, moving = true) => Array.from({ length: frames }, () => {
      if (moving) building.move()
      const start = performance.now()
      earshot.updateAudio(audio, DT)
      return performance.now() - start
    }),
    close() {
      earshot.disposeAudio(audio)
      physics.free()
    },
  }
}

function castOneRayEach({ scene: { physics, Position: { x, y, z } }, listener, voices }) {
  const ray = { origin: { x: x[listener], y: y[listener], z: z[listener] }, dir: { x: 0, y: 0, z: 0 } }
  const start = performance.now()
  for (const voice of voices) {
    ray.dir.x = x[voice] - ray.origin.x
    ray.dir.y = y[voice] - ray.origin.y
    ray.dir.z = z[voice] - ray.origin.z
    physics.castRay(ray, 1, true)
  }
  return performance.now() - start
}

/** Times blocks of frames, each followed by the baseline's milliseconds for the same block. */
function alternate(live, baseline) {
  const blocks = Array.from({ length: WARM_BLOCKS + BLOCKS }, () => ({ frames: live.play(BLOCK_FRAMES), baseline: baseline() }))
  const timed = blocks.slice(WARM_BLOCKS)
  return { frames: timed.flatMap(({ frames }) => frames), ratio: median(timed.map(({ frames, baseline }) => mean(frames) / baseline)) }
}

async function againstRays(name, options, target) {
  const live = await open({ ...options, reverb: false })
  const { frames, ratio } = alternate(live, () => Math.min(castOneRayEach(live), castOneRayEach(live), castOneRayEach(live)))
  report(`${name}: cheaper than a ray each`, 1 / ratio, 'x', { ...target, note: `${mean(frames).toFixed(2)} ms` })
  if (!released) return
  const old = await open({ ...options, reverb: false }, released)
  // Each is timed over the same stretch of the walk.
  old.play((WARM_BLOCKS + BLOCKS) * BLOCK_FRAMES)
  report('  against the released build', alternate(live, () => mean(old.play(BLOCK_FRAMES))).ratio, 'x', { atMost: 1 })
}

async function withDefaults(name, options) {
  const live = await open(options), old = released && (await open(options, released))
  const { frames, ratio } = alternate(live, () => (old ? mean(old.play(BLOCK_FRAMES)) : NaN))
  report(`${name}: mean`, mean(frames), ' ms')
  if (old) report('  against the released build', ratio, 'x', { atMost: 1.2 })
  report('  99th percentile over the mean', percentile(frames, 0.99) / mean(frames), 'x', { atMost: 3 })
  // Settling finishes the searches, which on the wave tier would go on for a minute of frames.
  await live.scene.settle()
  const still = mean(live.play(3 * BLOCK_FRAMES, false).slice(BLOCK_FRAMES))
  report('  with nothing moving, against that mean', still / mean(frames), 'x', { atMost: 0.33, note: `${still.toFixed(2)} ms` })
}

/** What each real voice is heard as, and what it should be: the same voice, settled, in a twin of the building. */
async function readReal(live, twin) {
  const { Arrival, Position: { x, y, z }, Voice } = live.scene, real = live.voices.filter((voice) => Arrival.real[voice])
  const copy = (from, to) => twin.scene.move(to, [x[from], y[from], z[from]])
  copy(live.listener, twin.listener)
  real.forEach((voice, i) => (twin.scene.Voice.volumeDb[copy(voice, twin.voices[i])] = Voice.volumeDb[voice]))
  await twin.scene.settle()
  return real.map((voice, i) => [live.scene.heard(voice), twin.scene.heard(twin.voices[i])])
}

const hasLength = ([heard, truth]) => heard.pathLength === truth.pathLength || Math.abs(heard.pathLength / truth.pathLength - 1) <= 0.1
const hasLevel = ([heard, truth]) => ['levelDb', 'lowDb', 'midDb', 'highDb'].every((field) => Math.abs(heard[field] - truth[field]) <= 3)

async function freshness(name, options) {
  const live = await open(options), twin = await open({ ...options, voices: 64 }), moving = [], stopped = []
  live.play(BLOCK_FRAMES)
  for (let stop = 0; stop < STOPS; stop++) {
    live.play(2 * BLOCK_FRAMES)
    moving.push(...(await readReal(live, twin)))
    live.play(0.75 / DT, false)
    stopped.push(...(await readReal(live, twin)))
  }
  report(`${name}: real voices within 10% of their settled length, while moving`, share(moving.map(hasLength)), '%', { atLeast: 90 })
  report('  within 3 dB, while moving', share(moving.map(hasLevel)), '%')
  report('  within 3 dB, 0.75 s after stopping', share(stopped.map(hasLevel)), '%', { atLeast: 90 })
  const { real, levelDb } = live.scene.Arrival, wasReal = real.slice()
  await live.scene.settle()
  const loudest = live.voices.filter((voice) => real[voice]).sort((a, b) => levelDb[b] - levelDb[a]).slice(0, 32)
  report('  of the 32 loudest when settled, real by then', share(loudest.map((voice) => wasReal[voice])), '%')
}

async function settling(name, options) {
  const seconds = []
  for (const earshot of released ? [thisBuild, released] : [thisBuild]) {
    const building = await open(options, earshot), start = performance.now()
    await building.scene.settle()
    seconds.push((performance.now() - start) / 1000)
    building.close()
  }
  report(name, seconds[0], ' s')
  if (released) report('  against the released build', seconds[0] / seconds[1], 'x', { atMost: 0.1, note: `${seconds[1].toFixed(1)} s` })
}

const MANY = { voices: 10_000 }, MESH = { voices: 10_000, asMesh: true, seed: 2 }, FEW = { voices: 1000, seed: 3 }

const ROWS = [
  ['no reverb', againstRays, 'raycast', MANY, { atLeast: 20, aim: 30 }],
  ['no reverb', againstRays, 'raycast', MESH, { atLeast: 20, aim: 30 }],
  ['no reverb', againstRays, 'voxel', MANY, { atLeast: 12, aim: 20 }],
  ['no reverb', againstRays, 'raycast', FEW],
  ['no reverb', againstRays, 'navmesh', FEW, { atLeast: 4, aim: 8 }],
  ...['raycast', 'voxel'].map((tier) => ['defaults', withDefaults, tier, MANY]),
  ...['raycast', 'navmesh', 'voxel', 'wave'].map((tier) => ['defaults', withDefaults, tier, FEW]),
  ['freshness', freshness, 'raycast', MANY],
  ['freshness', freshness, 'raycast', MESH],
  ['freshness', freshness, 'voxel', MANY],
  ['freshness', freshness, 'navmesh', FEW],
  ...['raycast', 'navmesh', 'voxel'].map((tier) => ['settling', settling, tier, { voices: 100_000 }]),
]

// A game has one audio, and the code for a second in the same process is slower. So each row has a process of its own.
for (const [kind, measure, tier, options, target] of ROWS) {
  const name = `${kind}, ${tier}, ${options.voices} voices, ${options.asMesh ? 'one mesh' : 'cuboids'}`
  if (name === ROW) await measure(name, { tier, ...options }, target)
  else if (!ROW && name.match(ONLY))
    execFileSync(process.execPath, process.argv.slice(1), { env: { ...process.env, ROW: name }, stdio: 'inherit' })
}
