// Reads each voice's position and facing from its own entity, or from the one that it follows.
import { vec3 } from 'gl-matrix'
import { VoiceState } from '../../components/arrival.js'
import { copyRow } from '../../components/store.js'
import { hasCone } from '../../components/voice.js'
import { FARTHEST } from '../../src/core/axes.js'
import { newPoint, type Point } from '../../src/core/point.js'
import { specialisedLoop } from '../specialise.js'
import type { WorldContext } from './context.js'
import { Placement } from './state.js'

/** In each frame, this many voices are checked for a cone that the game has written since their start. */
const LOOKED_OVER = 32

const point = newPoint(), offset = newPoint()

/** Reads where every voice is. */
export function readVoicePoses(context: WorldContext): void {
  const { world } = context
  world.orphans.length = 0
  world.mountedCount = 0
  world.rereadCount = readPlainVoices(context, context.playback.voices.count, world.moveCount + 1)
  readMountedVoices(context, world.mountedCount)
  for (let i = 0; i < world.rereadCount; i++) readVoice(context, world.reread[i])
}

/**
 * Most voices sit on an entity, their own or one that they follow, and are read straight from the game's arrays; or they stay where
 * they were played. The others go into `reread`, and their count is returned. A voice that has moved gets the version `moveCount`.
 */
const readPlainVoices = specialisedLoop((context: WorldContext) => (first, end, listed, moveCount: number): number => {
  const { world, playback, layers, components: { Voice } } = context
  const { voices: { rows }, firstPoolRow } = playback, { ofRow: turn, now } = layers.turns
  const { reread, idMask, poses: { stores, axes }, voicePoses: { x, y, z, followed, followedLife, placement, version } } = world
  const { lives } = world.link
  const { spatial, group, follow, field, offsetX, offsetY, offsetZ } = Voice
  const { anyNowhere, inherited: { spatial: groupSpatial } } = world.groupTree
  const { x: storeX, y: storeY, z: storeZ } = stores ?? world.voicePoses
  const scale = axes.metresPerUnit
  let rereadCount = listed, anyMoved = false
  for (let i = first; i < end; i++) {
    const row = rows[i]
    if (now !== 0 && turn[row] !== 0 && turn[row] !== now) continue
    const parent = follow[row], from = parent === 0 ? row : parent & idMask
    if (placement[row] === Placement.InWorld && spatial[row] !== 0 && !(anyNowhere && groupSpatial[group[row] & idMask] === 0)
      && parent === followed[row] && field[row] === 0 && (parent === 0 || followedLife[row] === lives[from])) {
      if (from >= firstPoolRow) continue
      if (stores === null || offsetX[row] !== 0 || offsetY[row] !== 0 || offsetZ[row] !== 0) {
        reread[reread.length - ++world.mountedCount] = row
        continue
      }
      const px = scale * storeX[from], py = scale * storeY[from], pz = scale * storeZ[from]
      if (px === x[row] && py === y[row] && pz === z[row]) continue
      if (Math.abs(px) + Math.abs(py) + Math.abs(pz) < FARTHEST) {
        x[row] = px
        y[row] = py
        z[row] = pz
        version[row] = moveCount
        anyMoved = true
        continue
      }
    }
    reread[rereadCount++] = row
  }
  if (anyMoved) world.moveCount = moveCount
  return rereadCount
})

const readMountedVoices = specialisedLoop((context: WorldContext) => (from, to): number => {
  const { reread } = context.world
  for (let i = from; i < to; i++) followParent(context, reread[reread.length - 1 - i])
  return 0
})

/** Keeps the way that each directional voice faces, so that it still does when its entity is gone. */
export function readVoiceFacings(context: WorldContext): void {
  const { world, playback: { voices: { rows, count } } } = context
  for (let i = 0; i < world.rereadCount; i++) noticeCone(context, world.reread[i])
  for (let left = Math.min(count, LOOKED_OVER); left > 0; left--) noticeCone(context, rows[(world.coneWalk = (world.coneWalk + 1) % count)])
  turnDirectionalVoices(context, world.directional.count)
}

function noticeCone({ world: { directional }, components: { Voice } }: WorldContext, row: number): void {
  if (hasCone(Voice, row)) directional.add(row, 0)
}

const turnDirectionalVoices = specialisedLoop(({ world }: WorldContext) => (from, to): number => {
  const { rows } = world.directional
  for (let i = from; i < to; i++) if (world.readFacing(rows[i], point)) world.setFacing(rows[i], point)
  return 0
})

function readVoice(context: WorldContext, row: number): void {
  const { world, bakedFields, components: { Voice, Arrival } } = context
  if (Arrival.state[row] === VoiceState.stopped) return
  const inWorld = Voice.spatial[row] !== 0 && world.groupTree.inherited.spatial[Voice.group[row] & world.idMask] !== 0
  world.voicePoses.placement[row] = inWorld ? Placement.InWorld : Placement.Nowhere
  if (inWorld && bakedFields.isAmbient(row)) surroundListener(context, row)
  else if (inWorld ? !placeVoice(context, row) : !takeUpFollowed(context, row)) world.orphans.push(row)
}

/** A voice of an ambient field is wherever its listener is. */
function surroundListener({ world, components: { Arrival } }: WorldContext, row: number): void {
  const { listeners, voicePoses: { x, y, z } } = world
  const listener = listeners[world.boundListenerOf(row)] ?? listeners.find(({ entity }) => entity === Arrival.listener[row])
    ?? listeners.find(({ placed }) => placed)
  if (listener) [x[row], y[row], z[row]] = listener.position
}

/** Takes up a change of `Voice.follow`. False if the entity followed is gone. */
function takeUpFollowed({ world, playback: { voices }, components: { Voice } }: WorldContext, row: number): boolean {
  const { followed, followedLife } = world.voicePoses, follow = Voice.follow[row]
  if (follow !== followed[row]) followedLife[row] = world.link.lifeOf('Voice.follow', voices.names[row], (followed[row] = follow))
  return follow === 0 || world.livingParentOf(row) !== 0
}

/** Reads a voice's place from its parent entity. A voice with none stays where it is. False if the entity followed is gone. */
export function placeVoice(context: WorldContext, row: number): boolean {
  if (!takeUpFollowed(context, row)) return false
  followParent(context, row)
  return true
}

function followParent(context: WorldContext, row: number): void {
  const { world, components: { Voice } } = context, parent = world.parentEntityOf(row)
  vec3.set(offset, Voice.offsetX[row], Voice.offsetY[row], Voice.offsetZ[row])
  if (parent !== 0 && world.poses.readMounted(parent, offset, point)) moveVoice(context, row, point)
}

/** Gives a new voice another's place and facing. The entity that they follow may be gone by now, so it is not read again. */
export function copyVoicePose({ world }: WorldContext, from: number, to: number): void {
  copyRow(world.voicePoses, from, to)
  world.voicePoses.placement[to] = Placement.Unread
}

export function moveVoice({ world }: WorldContext, row: number, to: Point): void {
  const { x, y, z, version } = world.voicePoses
  if (to[0] !== x[row] || to[1] !== y[row] || to[2] !== z[row]) version[row] = ++world.moveCount
  x[row] = to[0]
  y[row] = to[1]
  z[row] = to[2]
}
