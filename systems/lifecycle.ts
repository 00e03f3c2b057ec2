import { MAX_RATE } from '../components/voice.js'
import type { Audio } from './state/audio.js'
import { Status } from './state/voices.js'

/** Starts voices whose sound is there, moves playheads and fades on, and ends what is over. Virtual voices keep time too. */
export function lifecycleSystem(audio: Audio, dt: number): void {
  const { voices, components: { Voice } } = audio
  const { status, sound, playhead, duration, held, faded, fadeRate, orphaned } = voices.state
  for (let i = 0, count = advancePlayheads(audio, dt); i < count; i++) {
    const row = voices.aside[i]
    if (status[row] !== Status.Playing || Voice.sound[row] !== sound[row]) {
      start(audio, row)
      continue
    }
    held[row] = 0
    if (playhead[row] >= duration[row]) {
      if (Voice.loop[row]) playhead[row] %= duration[row]
      else voices.end(row, 'finished')
    }
    if (fadeRate[row] > 0 && (faded[row] += fadeRate[row] * dt) >= 1) voices.end(row, orphaned[row] ? 'removed' : 'stopped')
  }
}

/** Returns how many voices it has put aside: those that start, wrap, end or fade. */
function advancePlayheads({ voices, components: { Voice: { sound: wanted, rate } } }: Audio, dt: number): number {
  const { rows, count, aside, state: { status, sound, playhead, duration, held, fadeRate } } = voices
  let setAside = 0
  for (let i = 0; i < count; i++) {
    const row = rows[i], speed = rate[row]
    if (status[row] === Status.Playing && held[row] === 0 && wanted[row] === sound[row]) {
      const position = (playhead[row] += speed > 0 && speed <= MAX_RATE ? dt * speed : 0)
      if (position < duration[row] && fadeRate[row] === 0) continue
    }
    aside[setAside++] = row
  }
  return setAside
}

/** The part of the lifecycle that takes no time, for settling. */
export function startWaitingVoices(audio: Audio): void {
  for (const row of audio.voices.list()) if (start(audio, row)) audio.voices.state.held[row] = 1
}

/** Starts a voice that is waiting, or that has been given another sound. True if it did. */
function start({ voices, sounds, queue, components: { Voice } }: Audio, row: number): boolean {
  const { state } = voices
  const name = voices.names[row]
  const sound = Voice.sound[row]
  if (state.status[row] !== Status.Waiting) {
    if (sound === state.sound[row]) return false
    voices.restart(row)
  }
  const duration = sounds.get(sound)?.duration
  if (duration === undefined && sound !== 0 && !state.reported[row]) {
    state.reported[row] = 1
    queue.fault(`entity ${name}: its sound (${sound}) is not loaded; the voice waits for loadSound`, name)
  }
  if (!duration) return false
  const from = Voice.startSeconds[row] > 0 && Voice.startSeconds[row] < Infinity ? Voice.startSeconds[row] : 0
  state.status[row] = Status.Playing
  state.sound[row] = sound
  state.duration[row] = duration
  state.playhead[row] = Voice.loop[row] ? from % duration : from
  voices.playing++
  queue.push({ type: 'voice-started', voice: name, sound })
  if (state.playhead[row] >= duration) voices.end(row, 'finished')
  return true
}
