// Records the main mix, as the worklet posts it block by block. It is loaded on use.
import { checkChoice, checkRange } from '../../../core/check.js'
import { type MixerLink, post, tell } from '../worklet/mixer-link.js'
import { BLOCK } from '../../../core/block.js'
import { encodeWav, WAV_FORMATS, type WavFormat } from '../../../dsp/wav.js'

/** The options of {@link HowlerOutput.capture}. */
export interface CaptureOptions {
  /** The capture ends by itself after this much sound, up to 300. A minute of stereo at 48 kHz takes 23 MB. Default 60. */
  maxSeconds?: number
  /** `'float32'`, the default, holds the samples exactly. `'pcm16'` is half the size. */
  format?: WavFormat
}

/** A recording that is under way. */
export interface Capture {
  /** The WAV file, once the capture has been stopped or has reached its limit, or after `disposeAudio` or `Howler.unload()`. */
  file: Promise<Uint8Array<ArrayBuffer>>
  /** Ends the capture if it has not ended, and gives `file`. */
  stop(): Promise<Uint8Array<ArrayBuffer>>
}

/** Eight channels at 48 kHz are then 460 MB, and as much again while the file is written. */
const MOST_SECONDS = 300
/** A worklet whose context is not running may never answer, so a stop waits only while blocks keep coming. */
const QUIET_MS = 500

/** The captures of each mixer that have not been told to stop. */
const running = new WeakMap<MixerLink, number>()

export async function startCapture(link: MixerLink, options: CaptureOptions): Promise<Capture> {
  const { maxSeconds = 60, format = 'float32' } = options
  checkRange('capture: maxSeconds', maxSeconds, 0.001, MOST_SECONDS)
  checkChoice('capture: format', format, WAV_FORMATS)
  const { sampleRate } = link.node.context
  const mostFrames = Math.round(maxSeconds * sampleRate)
  const blocks: Float32Array[][] = []
  let stopped = false
  let timer: ReturnType<typeof setInterval> | undefined

  let end!: () => void
  const file = new Promise<void>((resolve) => (end = resolve)).then(() => {
    link.onBlock.delete(take)
    link.onClose.delete(end)
    clearInterval(timer)
    const frames = Math.min(mostFrames, blocks.length * BLOCK)
    return encodeWav(blocks.splice(0), frames, sampleRate, format)
  })

  function stop(): Capture['file'] {
    if (stopped || link.closed) return file
    stopped = true
    running.set(link, running.get(link)! - 1)
    // Replies come in order, so every block before the stop is here when the stop is answered.
    void post(link, { capture: running.get(link)! > 0 }).then(end)
    let seen = blocks.length
    timer = setInterval(() => (seen === blocks.length ? end() : (seen = blocks.length)), QUIET_MS)
    return file
  }

  function take(block: Float32Array[]): void {
    if (blocks.length * BLOCK < mostFrames) blocks.push(block)
    if (blocks.length * BLOCK >= mostFrames) void stop()
  }

  running.set(link, (running.get(link) ?? 0) + 1)
  await tell(link, { capture: true })
  link.onBlock.add(take)
  link.onClose.add(end)
  if (link.closed) end()
  return { file, stop }
}
