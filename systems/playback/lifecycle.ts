// A voice's life from frame to frame: it takes up its sound, waits for its start, plays, and ends.
import { VoiceState } from '../../components/arrival.js'
import { SPEED_OF_SOUND } from '../../src/acoustics/bands.js'
import { RAMP_SECONDS } from '../../src/core/block.js'
import { FadeShape } from '../../src/protocol/fade.js'
import { wrapInLap } from '../../src/protocol/lap.js'
import { specialisedLoop } from '../specialise.js'
import { endVoice, restartVoice, setLive } from './commands.js'
import type { PlaybackContext } from './context.js'
import { fadeDbAt, loopEndOf, loopStartOf, type PlaybackState } from './state.js'
import { LONG_PAST_SECONDS, LOOKAHEAD_SECONDS, SAME_SECONDS } from './tuning.js'

/** A field that the game wrote, as a time. */
const seconds = (value: number): number => (value > 0 && value < Infinity ? value : 0)

/** Starts voices whose sound and time have come, moves playheads on, and ends what is over. Virtual voices keep time too. */
export function advanceVoices(context: PlaybackContext): void {
  const { voices, deferred, elapsed, victims, started } = context.playback
  victims.size = started.length = 0
  for (let i = 0, count = advancePlayheads(context, voices.count); i < count; i++) advance(context, deferred[i], elapsed)
}

/** The part of the lifecycle that takes no time, for settling. */
export function startWaitingVoices(context: PlaybackContext): void {
  const { voices, timing: { begun, held, limit, asked } } = context.playback
  for (const row of voices.list()) {
    const kept = held[row], was = begun[row] && context.components.Voice.sound[row] === asked[row]
    advance(context, row, 0)
    // A voice that started here does not move on in its first update, so the output plays it from its beginning.
    held[row] = was ? kept : begun[row]
    limit[row] = 0
  }
}

/** Moves on the voices that simply play. The others go into `deferred`, and their count is returned. */
const advancePlayheads = specialisedLoop(({ playback, world, components }: PlaybackContext) => (from, to, listed): number => {
  const { groupTree, idMask } = world, { Voice, Arrival } = components
  const { voices: { rows }, deferred, elapsed: dt, timing: { asked, limit, playhead } } = playback
  const { sound, paused, group, loopEndSeconds } = Voice
  const { state, rate } = Arrival
  const { anyPaused, inherited: { paused: groupPaused } } = groupTree
  const { playing } = VoiceState
  let deferredCount = listed
  for (let i = from; i < to; i++) {
    const row = rows[i], position = playhead[row] + dt * rate[row]
    if (state[row] === playing && position < limit[row] && paused[row] === 0 && sound[row] === asked[row]
      && !(loopEndSeconds[row] > 0 && position >= loopEndSeconds[row]) && !(anyPaused && groupPaused[group[row] & idMask])) playhead[row] =
        position
    else deferred[deferredCount++] = row
  }
  return deferredCount
})

function advance(context: PlaybackContext, row: number, dt: number): void {
  const { playback: { timing }, world: { groupTree, idMask }, components: { Voice, Arrival } } = context
  const stopped = Arrival.state[row] === VoiceState.stopped
  if (Voice.sound[row] !== timing.asked[row] && (stopped || Arrival.sound[row])) restartVoice(context, row)
  else if (stopped) return
  const loaded = Arrival.sound[row] !== 0 || takeUpSound(context, row)
  if (Voice.paused[row] || groupTree.inherited.paused[Voice.group[row] & idMask]) {
    Arrival.state[row] = VoiceState.paused
    timing.held[row] = timing.begun[row]
    timing.movingUntil[row] = Math.min(timing.movingUntil[row], context.audio.time - dt)
    if (Number.isNaN(timing.waited[row])) beginWait(context, row)
    setLive(context, row, false)
  } else if (timing.begun[row]) play(context, row, timing.held[row] ? 0 : dt)
  else wait(context, row, dt, loaded)
}

/** Takes up the voice's sound, if that has loaded, and makes its random draws. */
function takeUpSound({ playback, queue, random, components: { Voice, Arrival } }: PlaybackContext, row: number): boolean {
  const { voices, sounds, timing } = playback
  const asked = Voice.sound[row]
  let id = asked, sound = sounds.get(id)
  if (!sound && id !== 0 && !timing.reported[row]) {
    timing.reported[row] = 1
    queue.fault(`entity ${voices.names[row]}: its sound (${id}) is not loaded; the voice waits for loadSound`, voices.names[row])
  }
  while (sound?.pick) sound = sounds.get((id = sound.pick()))
  if (!sound?.duration) return false
  timing.asked[row] = asked
  timing.start[row] = ++playback.lastStart
  timing.duration[row] = sound.duration
  timing.frameRate[row] = sound.frameRate ?? 0
  timing.taggedStart[row] = sound.loop?.[0] ?? 0
  timing.taggedEnd[row] = sound.loop?.[1] ?? 0
  Arrival.sound[row] = id
  timing.playhead[row] = timing.sought[row] ? timing.playhead[row] : seconds(Voice.startSeconds[row])
  timing.sought[row] = timing.withheldSeconds[row] = timing.looped[row] = 0
  playback.starting.add(row, 0)
  beginFadeIn(playback, row, seconds(Voice.fadeInSeconds[row]))
  timing.drawnCents[row] = draw(Voice.leastCents[row], Voice.mostCents[row], random)
  timing.drawnDb[row] = draw(Voice.leastDb[row], Voice.mostDb[row], random)
  for (const observer of playback.observers) observer.onVoiceGainChange?.(row)
  return true
}

function beginFadeIn({ fadeIns, timing }: PlaybackState, row: number, seconds: number): void {
  timing.fadeInDb[row] = 0
  if (seconds === 0) return
  const fade = { curve: FadeShape.equalPower, fromDb: -Infinity, toDb: 0, seconds, elapsed: 0, fresh: false }
  fadeIns.set(row, fade)
  timing.fadeInDb[row] = fadeDbAt(fade, RAMP_SECONDS)
}

const draw = (least: number, most: number, random: () => number): number => (most === least ? least : least + (most - least) * random())

/** `Voice.when` counts for one start only, so it does not apply to the next sound that the voice is given. */
function beginWait({ playback: { timing }, audio: { time }, components: { Voice } }: PlaybackContext, row: number): void {
  const when = seconds(Voice.when[row])
  timing.waited[row] = when > 0 && when !== timing.startedFor[row] ? time - when : 0
}

function wait(context: PlaybackContext, row: number, dt: number, loaded: boolean): void {
  const { playback, backend, queue, components: { Voice, Arrival } } = context, { voices, timing } = playback
  const first = Number.isNaN(timing.waited[row]), when = seconds(Voice.when[row])
  if (first) beginWait(context, row)
  else timing.waited[row] += dt
  Arrival.state[row] = VoiceState.waiting
  const delay = seconds(Voice.delaySeconds[row]) + travelSeconds(context, row, first)
  // A start and a stop that are set for one time must come in one update, whatever the rounding.
  const left = Math.abs(delay - timing.waited[row]) < SAME_SECONDS ? 0 : delay - timing.waited[row]
  timing.startsIn[row] = Math.max(0, left)
  timing.early[row] = Number(left > LOOKAHEAD_SECONDS && !timing.exact[row])
  if (first && delay > 0 && when === timing.startedFor[row]) playback.unanchored.add(row, 0)
  const listed = left < Infinity && left <= (backend.lookaheadSeconds ?? LOOKAHEAD_SECONDS)
  if (!loaded || left > 0) return setLive(context, row, loaded && listed)

  timing.begun[row] = timing.held[row] = 1
  playback.started.push(row)
  if (!timing.owner[row]) queue.push({ type: 'voice-started', voice: voices.names[row], sound: timing.asked[row] })
  // A voice that could not be announced in time starts late and whole, unless its time is long past.
  const scheduled = delay > 0 || when !== timing.startedFor[row], longPast = -left > LONG_PAST_SECONDS
  const keepsTime = scheduled && ((timing.live[row] && !timing.withheld[row]) || longPast), late = keepsTime ? -left : 0
  if (!keepsTime) playback.unanchored.add(row, 0)
  timing.startedFor[row] = when
  // However short it is, it lasts for this update, in which hearers hear it.
  const most = longPast || Voice.loop[row] ? Infinity : (0.99 * (timing.duration[row] - timing.playhead[row])) / Arrival.rate[row]
  play(context, row, late > most ? Math.max(0, most) : late)
}

/** How long the sound takes to reach its listener, if the voice asks for that delay. It is known only after its first update. */
function travelSeconds({ world, components: { Voice, Arrival } }: PlaybackContext, row: number, first: boolean): number {
  if (!Voice.travelDelay[row] || world.listeners.length === 0) return 0
  if (first) return Infinity
  if (Arrival.listener[row] === 0) return 0
  return (Arrival.pathLength[row] < Infinity ? Arrival.pathLength[row] : Arrival.directLength[row]) / SPEED_OF_SOUND
}

function tellOfLoop({ playback: { voices, timing, observers }, queue }: PlaybackContext, row: number): void {
  if (!timing.owner[row]) queue.push({ type: 'voice-looped', voice: voices.names[row], sound: timing.asked[row] })
  for (const observer of observers) observer.onVoiceLoop?.(row)
}

function play(context: PlaybackContext, row: number, dt: number): void {
  const { playback: { timing, fadeIns }, components: { Voice, Arrival } } = context
  const { playhead, startsIn } = timing, waited = Math.min(dt, startsIn[row]), played = dt - waited
  startsIn[row] -= waited
  if (timing.held[row] || waited > 0) {
    timing.movingFrom[row] = context.audio.time - played
    timing.movingUntil[row] = Infinity
  }
  timing.held[row] = 0
  Arrival.state[row] = timing.stopping[row] ? VoiceState.stopping : VoiceState.playing
  setLive(context, row, true)
  const lapEnd = loopEndOf(Voice, timing, row)
  playhead[row] += played * Arrival.rate[row]
  if (!Voice.loop[row] && playhead[row] >= timing.duration[row]) return endVoice(context, row, 'finished')
  if (Voice.loop[row] && playhead[row] >= lapEnd) {
    playhead[row] = wrapInLap(playhead[row], loopStartOf(Voice, timing, row, lapEnd), lapEnd)
    timing.looped[row] = 1
    if (played > 0) tellOfLoop(context, row)
  }
  const fadeIn = fadeIns.get(row)
  // A fade to a stop sets off from wherever the fade in has got to.
  if (fadeIn && !timing.stopping[row]) fadeIn.elapsed += played
  timing.limit[row] = fadeIn || startsIn[row] > 0 ? 0 : playhead[row] < lapEnd ? lapEnd : timing.duration[row]
}
