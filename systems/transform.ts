import { vec3 } from 'gl-matrix'
import { MAX_SIZE } from '../components/voice.js'
import { newPoint, type Quaternion } from '../src/point.js'
import type { Audio } from './state/audio.js'
import { FARTHEST } from './state/poses.js'
import { Status, UNHEARD, UNPLACED } from './state/voices.js'

/** A loop whose entity is gone fades over this. */
const ORPHAN_FADE_SECONDS = 0.1

/** Another listener must be this much nearer to take a voice over, so that one midway does not flap. */
const TAKE_OVER = 0.9

const point = newPoint(), offset = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]

/** Reads where listeners and voices are, and gives each voice its listener and its straight line to it. */
export function transformSystem(audio: Audio): void {
  readListeners(audio)
  const { voices } = audio
  const { aside, rows, state } = voices
  for (let i = 0, count = readPlainVoices(audio); i < count; i++) readVoice(audio, aside[i])
  // With one listener, a voice that has it keeps it.
  if (audio.ears.length > 1 || voices.earsChanged) {
    for (let i = 0; i < voices.count; i++) if (state.ear[rows[i]] < UNPLACED) assignEar(audio, rows[i])
  }
  voices.earsChanged = false
  aimVoices(audio)
}

/** Most voices sit on their own entity, and are read straight from the game's arrays. Returns how many others it has put aside. */
function readPlainVoices({ voices, poses: { stores, idMask }, components: { Voice, Group } }: Audio): number {
  const { rows, count, aside, firstPoolRow, state: { x, y, z, followed, ear, measured } } = voices
  const { spatial, group, follow, offsetX, offsetY, offsetZ } = Voice
  const groupSpatial = Group.spatial
  const { x: storeX, y: storeY, z: storeZ } = stores ?? voices.state
  const lastPlainRow = stores ? firstPoolRow - 1 : -1
  let setAside = 0
  for (let i = 0; i < count; i++) {
    const row = rows[i]
    if (row <= lastPlainRow && ear[row] < UNPLACED && spatial[row] !== 0 && groupSpatial[group[row] & idMask] !== 0
      && (follow[row] | followed[row]) === 0 && offsetX[row] === 0 && offsetY[row] === 0 && offsetZ[row] === 0) {
      const px = +storeX[row], py = +storeY[row], pz = +storeZ[row]
      if (px === x[row] && py === y[row] && pz === z[row]) continue
      if (Math.abs(px) + Math.abs(py) + Math.abs(pz) < FARTHEST) {
        x[row] = px
        y[row] = py
        z[row] = pz
        measured[row] = 0
        continue
      }
    }
    aside[setAside++] = row
  }
  return setAside
}

function readVoice(audio: Audio, row: number): void {
  const { voices: { state }, link, components: { Voice, Group } } = audio
  if (state.status[row] === Status.Ended) return
  if (Voice.spatial[row] === 0 || Group.spatial[Voice.group[row] & link.idMask] === 0) {
    if (state.ear[row] !== UNPLACED) changeEar(audio, row, UNPLACED)
    if (Voice.follow[row] !== 0) checkFollowed(audio, row)
    return
  }
  placeVoice(audio, row)
  if (state.ear[row] >= UNPLACED) assignEar(audio, row)
}

function aimVoices({ voices, ears, components: { Voice: { maxDistance }, Arrival } }: Audio): void {
  const { rows, count, state: { x, y, z, ear, detour, bent } } = voices
  const { directLength, pathLength, directionX, directionY, directionZ } = Arrival
  let earshot = 0
  for (let index = 0; index < ears.length; index++) {
    const { position } = ears[index]
    const earX = position[0], earY = position[1], earZ = position[2]
    for (let i = 0; i < count; i++) {
      const row = rows[i]
      if (ear[row] !== index) continue
      earshot = maxDistance[row] > earshot ? maxDistance[row] : earshot
      const dx = x[row] - earX, dy = y[row] - earY, dz = z[row] - earZ
      const distance = Math.sqrt(dx * dx + dy * dy + dz * dz)
      directLength[row] = distance
      pathLength[row] = distance + detour[row]
      if (bent[row] !== 0 || distance === 0) continue
      const per = 1 / distance
      directionX[row] = dx * per
      directionY[row] = dy * per
      directionZ[row] = dz * per
    }
  }
  voices.earshot = Math.min(earshot, FARTHEST)
}

function readListeners(audio: Audio): void {
  const { poses, components: { Listener } } = audio
  for (const ear of audio.ears) {
    const size = Listener.size[ear.row]
    const radius = size > 0 ? Math.min(size, MAX_SIZE) / 2 : 0
    poses.readRotation(ear.entity, ear.rotation)
    if (poses.readPosition(ear.entity, point) && (!vec3.exactEquals(point, ear.position) || radius !== ear.radius)) {
      vec3.copy(ear.position, point)
      ear.radius = radius
      audio.epoch++
    }
  }
}

/** Takes up a change of `Voice.follow`. False if the entity followed is gone: a loop then fades, and a one-shot plays on. */
function checkFollowed({ voices, link, queue, components: { Voice } }: Audio, row: number): boolean {
  const { followed, followedLife, orphaned } = voices.state
  const follow = Voice.follow[row]
  if (follow !== followed[row]) {
    followed[row] = follow
    const life = link.lives[follow & link.idMask]
    const exists = follow === 0 || link.follow(follow)
    followedLife[row] = exists ? life : life - 1
    if (!exists) queue.fault(`entity ${voices.names[row]}: Voice.follow (${follow}) is not an entity of this world`, voices.names[row])
  }
  if (follow === 0 || followedLife[row] === link.lives[follow & link.idMask]) return true
  if (Voice.loop[row] && !orphaned[row]) voices.stop(row, ORPHAN_FADE_SECONDS, 'removed')
  return false
}

/** Reads a voice's place from the entity that carries it. A voice with no such entity stays where it is. */
export function placeVoice(audio: Audio, row: number): void {
  const { voices, poses, components: { Voice } } = audio
  const { x, y, z, measured } = voices.state
  const carrier = Voice.follow[row] || (row < voices.firstPoolRow ? voices.names[row] : 0)
  if (!checkFollowed(audio, row) || carrier === 0 || !poses.readPosition(carrier, point)) return
  vec3.set(offset, Voice.offsetX[row], Voice.offsetY[row], Voice.offsetZ[row])
  const reach = vec3.squaredLength(offset)
  if (reach > 0 && reach < FARTHEST) {
    if (!poses.readRotation(carrier, rotation)) return
    vec3.add(point, point, vec3.transformQuat(offset, offset, rotation))
  }
  if (point[0] !== x[row] || point[1] !== y[row] || point[2] !== z[row]) measured[row] = 0
  x[row] = point[0]
  y[row] = point[1]
  z[row] = point[2]
}

/** Gives a voice the listener that its group is bound to, or else the nearest. */
function assignEar(audio: Audio, row: number): void {
  const { voices, ears, link, components: { Voice, Group, Arrival } } = audio
  const bound = Group.listener[Voice.group[row] & link.idMask]
  let chosen = UNHEARD, least = Infinity
  voices.position(row, point)
  for (let i = 0; i < ears.length; i++) {
    const { entity, position } = ears[i]
    const distance = vec3.distance(point, position) * (entity === bound ? 0 : entity === Arrival.listener[row] ? TAKE_OVER : 1)
    if (!(distance < least)) continue
    least = distance
    chosen = i
  }
  if (chosen !== voices.state.ear[row] || (chosen !== UNHEARD && Arrival.listener[row] !== ears[chosen].entity))
    changeEar(audio, row, chosen)
}

/** What was measured for one listener says nothing of another. */
function changeEar({ voices, ears, shortlist, components: { Arrival } }: Audio, row: number, index: number): void {
  const { state } = voices
  const watched = shortlist.of(row)
  if (watched) watched.jump = true
  if (index < UNPLACED) voices.fresh.push(row)
  state.ear[row] = index
  state.measured[row] = state.geometryDb[row] = state.bent[row] = 0
  state.detour[row] = index === UNPLACED ? 0 : Infinity
  Arrival.listener[row] = index < UNPLACED ? ears[index].entity : 0
  Arrival.directLength[row] = Arrival.pathLength[row] = Arrival.obstruction[row] = 0
  Arrival.lowDb[row] = Arrival.midDb[row] = Arrival.highDb[row] = 0
}
