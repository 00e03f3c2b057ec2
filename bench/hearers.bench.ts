// What 32 walking hearers, who listen to a group of 20, add to an update of 1,000 moving voices.
import { addEntity } from 'bitecs'
import { addGroup, addHearer, disposeAudio, loadSound, playSound, readHearing, updateAudio } from 'bitecs-earshot'
import { DT, seeded } from '../test/support/scene.js'
import { median, report } from './report.js'
import { busyBuilding, ROOM, ROOMS_ACROSS } from './rooms.js'

const BLOCKS = 12
const BLOCK_FRAMES = 120

/** The group's 20 are loops, or with `steps` entities that each make a short sound twice a second. */
async function game(tier, hearerCount, steps) {
  const { scene, voices, move } = await busyBuilding({ tier, voices: 1000 })
  const { audio } = scene
  const random = seeded(5), group = addEntity(scene.world), step = await loadSound(audio, { src: 'step', duration: 0.2 })
  addGroup(audio, group)
  const noisy = voices.slice(0, 20)
  if (!steps) for (const voice of noisy) scene.Voice.group[voice] = group
  const inRoom = () => ROOM * Math.floor(random() * ROOMS_ACROSS) + 2 + random() * (ROOM - 4)
  const homes = Array.from({ length: hearerCount }, () => [inRoom(), 1.6, inRoom()])
  const hearers = homes.map((home) => scene.entity(home))
  for (const hearer of hearers) addHearer(audio, hearer, { groups: [group] })
  let frame = 0
  const run = { audio, reads: 0, heard: 0 }
  run.block = () => {
    let total = 0
    for (let i = 0; i < BLOCK_FRAMES; i++, frame++) {
      move()
      hearers.forEach((hearer, at) => (scene.Position.x[hearer] = homes[at][0] + Math.sin(frame * DT + at)))
      if (steps && frame % 30 < 20) playSound(audio, step, { follow: noisy[frame % 30], group, volumeDb: -12 })
      const start = performance.now()
      updateAudio(audio, DT)
      if (frame % 30 === 0) for (const hearer of hearers) run.heard += readHearing(audio, hearer) ? 1 : 0
      total += performance.now() - start
      if (frame % 30 === 0) run.reads += hearers.length
    }
    return total / BLOCK_FRAMES
  }
  return run
}

for (const tier of ['raycast', 'navmesh', 'voxel']) {
  for (const steps of [false, true]) {
    const plain = await game(tier, 0, steps), guarded = await game(tier, 32, steps)
    const times = Array.from({ length: BLOCKS + 3 }, () => [plain.block(), guarded.block()]).slice(3)
    const aloneMs = median(times.map(([time]) => time))
    const note = `${aloneMs.toFixed(2)} ms alone; ${Math.round((100 * guarded.heard) / guarded.reads)}% of reads heard`
    report(`${tier}, ${steps ? '40 footsteps a second' : 'loops'}: with hearers`, median(times.map(([a, b]) => b / a)), 'x',
      { atMost: steps ? undefined : 2, note })
    for (const { audio } of [plain, guarded]) disposeAudio(audio)
  }
}
