// A user's TypeScript. It is only type-checked, against the types that the package ships.
import { addEntity, createWorld } from 'bitecs'
import { addVoice, type Audio, createAudio, listTiers, loadSound, type Point, readRoute, setTier } from 'bitecs-earshot'
import { type Field, openField } from 'bitecs-earshot/fields'
import { howlerOutput } from 'bitecs-earshot/howler'
import { parseMixTable } from 'bitecs-earshot/mix-table'
import { createOverlay, createSettings, readDebugLines } from 'bitecs-earshot/ui'

const world = createWorld()
const position = { x: new Float32Array(9), y: new Float32Array(9), z: new Float32Array(9) }
const audio: Audio = await createAudio(world, { position, output: howlerOutput({ mode: 'stereo' }), voxel: { device: 'gpu' } })
const eid = addEntity(world)
addVoice(audio, eid, { sound: await loadSound(audio, 'drip.ogg'), priority: 'vital' })
await setTier(audio, listTiers(audio)[0].tier)

export const route: Point[] = readRoute(audio, eid)
export const length: number = audio.components.Arrival.pathLength[eid]
export const musicDb: number = parseMixTable('group,menu\nmusic,-3').menu.music
export const field: Field = await openField('river.field')
export const menu: HTMLElement = createSettings(audio, { output: howlerOutput(), groups: ['music'] }).element
export const lines: Float32Array = readDebugLines(audio, { layers: ['walls'] }).vertices

// Each of these would pass if a type had decayed to `any`.
// @ts-expect-error There is no such tier.
await setTier(audio, 'fastest')
// @ts-expect-error There is no such mode.
howlerOutput({ mode: 'loud' })
// @ts-expect-error There is no such layer.
createOverlay(audio, { layers: ['ceilings'] })
// @ts-expect-error There is no such field.
audio.components.Voice.loudness[eid] = 1
