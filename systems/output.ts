import { quat, vec3 } from 'gl-matrix'
import { AIR_DB_PER_METRE } from '../src/acoustics/distance.js'
import { messageOf } from '../src/check.js'
import { SILENCE_DB, VOICE_STRIDE, VoiceField } from '../src/output/output.js'
import { newPoint, type Quaternion } from '../src/point.js'
import type { Audio } from './state/audio.js'
import { Status, UNPLACED } from './state/voices.js'

const direction = newPoint()
const unturn: Quaternion = [NaN, NaN, NaN, NaN]

/** `openDb` has the air of the mid band in it already. */
const LOW_AIR_DB = AIR_DB_PER_METRE[0] - AIR_DB_PER_METRE[1]
const HIGH_AIR_DB = AIR_DB_PER_METRE[2] - AIR_DB_PER_METRE[1]

/** Virtual voices end too, or they would take the real ones' places. One begun in this update came after the stop, and plays. */
function endStopped({ voices, queue }: Audio, sounds: number[]): void {
  const started = new Set<number>()
  for (const event of queue.take()) {
    if (event.type === 'voice-started') started.add(event.voice)
    queue.push(event)
  }
  const { status, sound } = voices.state
  for (const row of voices.list()) {
    if (status[row] === Status.Playing && sounds.includes(sound[row]) && !started.has(voices.names[row])) voices.end(row, 'stopped')
  }
}

/** Hands the output one frame, which lists every real voice, and publishes the events. */
export function outputSystem(audio: Audio): void {
  const { voices, frame, components: { Voice, Arrival } } = audio
  const { state } = voices
  const out = frame.voices
  const stopped = audio.output.takeStopped?.()
  if (stopped) endStopped(audio, stopped)
  frame.count = 0
  for (const { row } of audio.shortlist.members) {
    if (!Arrival.real[row]) {
      state.key[row] = 0
      continue
    }
    const at = VOICE_STRIDE * frame.count++
    const placed = state.ear[row] < UNPLACED
    const openDb = state.openDb[row]
    const air = openDb > SILENCE_DB ? Arrival.directLength[row] : 0
    vec3.set(direction, Arrival.directionX[row], Arrival.directionY[row], Arrival.directionZ[row])
    if (placed) vec3.transformQuat(direction, direction, quat.conjugate(unturn, audio.ears[state.ear[row]].rotation))
    out[at + VoiceField.key] = state.key[row] ||= ++voices.lastKey
    out[at + VoiceField.sound] = state.sound[row]
    out[at + VoiceField.loop] = Voice.loop[row] ? 1 : 0
    out[at + VoiceField.offsetSeconds] = state.playhead[row]
    out[at + VoiceField.rate] = Arrival.rate[row]
    out[at + VoiceField.lowDb] = Math.max(SILENCE_DB, openDb + Arrival.lowDb[row] - LOW_AIR_DB * air)
    out[at + VoiceField.midDb] = Math.max(SILENCE_DB, openDb + Arrival.midDb[row])
    out[at + VoiceField.highDb] = Math.max(SILENCE_DB, openDb + Arrival.highDb[row] - HIGH_AIR_DB * air)
    out[at + VoiceField.spatial] = state.ear[row] === UNPLACED ? 0 : 1
    out[at + VoiceField.directionX] = direction[0]
    out[at + VoiceField.directionY] = direction[1]
    out[at + VoiceField.directionZ] = direction[2]
    out[at + VoiceField.spread] = placed ? Arrival.spread[row] : 0
  }
  frame.finished = voices.finishedKeys
  try {
    audio.output.render(frame)
  } catch (error) {
    audio.queue.faultOnce(`the output failed: ${messageOf(error)}`)
  }
  voices.finishedKeys.length = 0
  audio.events = audio.queue.take()
}
