// The frame's last steps.
import { messageOf } from '../../src/core/check.js'
import { VOICE_STRIDE } from '../../src/protocol/output.js'
import type { OutputContext } from './context.js'
import { keepVoicePaths, writePathRows } from './path-rows.js'
import { writeReverbRows } from './reverb-rows.js'
import { writeVoiceRow } from './voice-row.js'

/** Lists every real voice and its further paths, and then the reverb units, which are aimed by where those voices are. */
export function writeFrame(context: OutputContext, dt: number): void {
  const { audio, output: { frame, keys }, playback, priority, components: { Arrival } } = context
  frame.time = audio.time
  frame.clock = playback.clocked ? playback.backendClock : undefined
  frame.voices.fill(0, 0, VOICE_STRIDE * priority.candidates.length)
  frame.count = 0
  for (const candidate of priority.candidates) {
    if (Arrival.real[candidate.row]) {
      writeVoiceRow(context, candidate, VOICE_STRIDE * frame.count, dt)
      keepVoicePaths(context, candidate.row, VOICE_STRIDE * frame.count++)
    } else keys[candidate.row] = 0
  }
  writePathRows(context)
  if (frame.reverbs) writeReverbRows(context, frame.reverbs)
}

export function render({ output: { frame }, backend, queue }: OutputContext): void {
  try {
    backend.render(frame)
  } catch (error) {
    queue.faultOnce(`the output failed: ${messageOf(error)}`)
  }
  frame.finished.length = 0
}

export function publishEvents({ audio, backend: { state = 'running' }, queue }: OutputContext): void {
  if (state !== audio.outputState) queue.push({ type: 'output-changed', state: (audio.outputState = state) })
  audio.events = queue.take()
}
