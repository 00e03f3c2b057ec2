import { decodedBuffer, gainOf, type Howl, playThrough, rateOf } from './howler-adapter.js'
import { RAMP_SECONDS } from './mixer/controls.js'
import { createDownmix, type Playable, type Playback, type Start } from './playable.js'

/** A cent. While the pitch moves, smaller changes are not worth an automation event; once it rests, it is made exact. */
const SAME_RATE = 6e-4
/** Two cents. A step this small cannot be heard, and a glide costs the audio thread work in every block. */
const SMALL_STEP = 0.0012
/** The time constant that covers 98% of a glide in one ramp. */
const GLIDE_SECONDS = RAMP_SECONDS / 4

/** The playhead follows the audio clock, so it stands still with the context and knows nothing of timers. */
function playClip(howl: Howl, buffer: AudioBuffer, baseRate: number, mixer: AudioNode, input: number, start: Start): Playback {
  const { context } = mixer
  let { rate, loop } = start
  let position = start.offsetSeconds * baseRate
  if (loop) position %= buffer.duration
  const startedAt = context.currentTime
  let positionAt = startedAt
  let changedAt = -1
  let glidesUntil = -1
  let lastAsked = rate
  let playsOut = false

  const downmix = buffer.numberOfChannels > 2 ? createDownmix(context) : undefined
  const { source, retire } = playThrough(howl, buffer, position, rate * baseRate, (unstarted) => {
    // On a starved machine Chromium can retire a very short source before playing it, unless it has ever been a loop.
    unstarted.loop = true
    unstarted.loop = loop
    const last = downmix ? unstarted.connect(downmix) : unstarted
    last.connect(mixer, 0, input)
  })
  // Written directly: `howl.rate()` is slow, cannot glide, and sets a timer for the end.
  const { playbackRate } = source

  function advance(now: number): void {
    position += (now - positionAt) * rate * baseRate
    if (loop) position %= buffer.duration
    positionAt = now
  }

  return {
    update(newRate, newLoop, now) {
      advance(now)
      if (newLoop !== loop) source.loop = loop = newLoop
      const change = Math.abs(newRate - rate)
      const moving = newRate !== lastAsked
      lastAsked = newRate
      if (change <= (moving ? SAME_RATE * rate : 0)) return
      rate = newRate
      // Events would pile up while the clock stands still.
      if (now === changedAt) playbackRate.cancelScheduledValues(now)
      changedAt = now
      if (change > SMALL_STEP * rate && now > startedAt) glidesUntil = now + RAMP_SECONDS
      if (now < glidesUntil) playbackRate.setTargetAtTime(rate * baseRate, now, GLIDE_SECONDS)
      else playbackRate.setValueAtTime(rate * baseRate, now)
    },
    playOut(now) {
      advance(now)
      source.loop = loop = false
      playsOut = true
      return rate > 0 ? now + Math.max(0, buffer.duration - position) / (rate * baseRate) : now
    },
    stop() {
      retire(playsOut ? 'end' : 'stop')
      source.stop()
      source.disconnect()
      downmix?.disconnect()
    },
  }
}

export async function loadClip(howl: Howl, dispose: () => void): Promise<Playable> {
  const buffer = await decodedBuffer(howl)
  const baseRate = rateOf(howl)
  return {
    duration: buffer.duration / baseRate,
    gain: () => gainOf(howl),
    play: (mixer, input, start) => playClip(howl, buffer, baseRate, mixer, input, start),
    dispose,
  }
}
