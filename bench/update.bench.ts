// The whole update against one Rapier ray for each voice, and how fresh the real voices are in those same runs.
import { disposeAudio, updateAudio } from 'bitecs-earshot'
import { DT } from '../test/support/scene.js'
import { median, percentile, report } from './report.js'
import { busyBuilding } from './rooms.js'

const BLOCKS = 16
const BLOCK_FRAMES = 120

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

/** A twin of the run, which is only ever settled, says what the real voices should be. */
async function run(options) {
  const live = await busyBuilding(options), twin = await busyBuilding(options)
  const { audio, Arrival } = live.scene
  const truth = twin.scene.Arrival
  const ratios = [], frames = [], moving = [], stopped = [], chosen = []
  for (let block = -2; block < BLOCKS; block++) {
    let total = 0
    for (let frame = 0; frame < BLOCK_FRAMES; frame++) {
      live.move()
      const start = performance.now()
      updateAudio(audio, DT)
      const time = performance.now() - start
      total += time
      if (block >= 0) frames.push(time)
    }
    for (let frame = 0; frame < BLOCK_FRAMES; frame++) twin.move()
    if (block < 0) continue
    ratios.push(Math.min(castOneRayEach(live), castOneRayEach(live), castOneRayEach(live)) / (total / BLOCK_FRAMES))

    await twin.scene.settle()
    const real = () => live.voices.filter((voice) => Arrival.real[voice])
    moving.push(
      ...real().map(
        (voice) =>
          Arrival.pathLength[voice] === truth.pathLength[voice] ||
          Math.abs(Arrival.pathLength[voice] / truth.pathLength[voice] - 1) <= 0.1,
      ),
    )
    if (block % 2) continue
    live.scene.step(0.75 / DT)
    stopped.push(
      ...real().map((voice) =>
        ['levelDb', 'lowDb', 'midDb', 'highDb'].every((field) => Math.abs(Arrival[field][voice] - truth[field][voice]) <= 3),
      ),
    )
    const loudest = twin.voices
      .toSorted((a, b) => truth.levelDb[b] - truth.levelDb[a])
      .slice(0, 32)
      .filter((voice) => truth.real[voice])
    chosen.push(...loudest.map((voice) => Arrival.real[voice] === 1))
  }
  disposeAudio(audio)
  disposeAudio(twin.scene.audio)
  return { ratios, frames, moving, stopped, chosen }
}

const share = (passes) => (100 * passes.filter(Boolean).length) / passes.length

const TARGETS = { raycast: { atLeast: 10, aim: 20 }, voxel: { atLeast: 5, aim: 10 }, navmesh: {} }
const RUNS = [{ voices: 10_000 }, { voices: 10_000, asMesh: true, seed: 2 }, { voices: 1000, seed: 3 }]

for (const [tier, target] of Object.entries(TARGETS)) {
  for (const options of RUNS) {
    if (process.env.ONLY && !`${tier} ${options.seed ?? 1}`.match(process.env.ONLY)) continue
    const { ratios, frames, moving, stopped, chosen } = await run({ tier, ...options })
    const name = `${tier}, ${options.voices} voices, ${options.asMesh ? 'one mesh' : 'cuboids'}`
    const mean = frames.reduce((sum, time) => sum + time) / frames.length
    const note = `mean ${mean.toFixed(2)} ms, p99 ${percentile(frames, 0.99).toFixed(2)} ms`
    report(`${name}: cheaper than a ray each`, median(ratios), 'x', { ...(options.voices === 10_000 && target), note })
    report('  real voices within 10% of their settled length, while moving', share(moving), '%', { atLeast: 90 })
    report('  real voices within 3 dB, 0.75 s after stopping', share(stopped), '%', { atLeast: 90 })
    report('  of the 32 loudest when settled, real by then', share(chosen), '%')
  }
}
