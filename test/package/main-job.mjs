// A user's program: a sound behind a wall that has one doorway. It prints how the sound arrives.
import RAPIER from '@dimforge/rapier3d-compat'
import { addEntity, createWorld } from 'bitecs'
import { addListener, addVoice, createAudio, disposeAudio, loadSound, settleAudio, updateAudio } from 'bitecs-earshot'

await RAPIER.init()
const physics = new RAPIER.World({ x: 0, y: 0, z: 0 })
// Half sizes, then centres: the floor, the ceiling, and the wall on each side of a doorway from x = 4 to 6.
const boxes = [[30, 0.1, 30, 0, -0.1, 0], [30, 0.1, 30, 0, 3.1, 0], [17, 1.5, 0.1, -13, 1.5, 0], [12, 1.5, 0.1, 18, 1.5, 0]]
for (const box of boxes) physics.createCollider(RAPIER.ColliderDesc.cuboid(...box.slice(0, 3)).setTranslation(...box.slice(3)))

const world = createWorld()
const Position = { x: [], y: [], z: [] }
const [player, radio] = [3, -3].map((z) => {
  const eid = addEntity(world)
  Position.x[eid] = 0
  Position.y[eid] = 1.5
  Position.z[eid] = z
  return eid
})
const audio = await createAudio(world, { position: Position, physics: { rapier: RAPIER, world: physics }, tier: 'voxel' })
addListener(audio, player)
addVoice(audio, radio, { sound: await loadSound(audio, 'radio.ogg'), loop: true })
updateAudio(audio, 1 / 60)
await settleAudio(audio)

const arrival = Object.entries(audio.components.Arrival).map(([field, values]) => [field, values[radio]])
console.log(JSON.stringify({ tier: audio.tier, ...Object.fromEntries(arrival) }))
disposeAudio(audio)
