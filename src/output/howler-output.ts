import { checkChoice } from '../check.js'
import { holdHowler, masterGain } from './howler-adapter.js'
import { describeSource, loadPlayable } from './load-playable.js'
import { closeMixerNode, createMixerNode, isOffline, isRunning } from './mixer-node.js'
import { OUTPUT_MODES, type OutputMode } from './mixer/controls.js'
import type { AudioOutput } from './output.js'
import type { Playable } from './playable.js'
import {
  closeVoiceSlots, createVoiceSlots, cutVoices, fadeVoices, playFrame, slotsFor, TAIL_SECONDS, type VoiceSlots,
} from './voice-slots.js'

export interface HowlerOutputOptions {
  /** `'binaural'` (the default) for headphones, `'stereo'` for speakers, or `'mono'`. */
  mode?: OutputMode
  /** Where the page serves `bitecs-earshot/mixer-worklet.js`, if its content security policy forbids blobs. */
  workletUrl?: string | URL
}

/** No frame follows `close`, so a timer ends the last fade, with time to spare. */
const LAST_FADE_MS = 2 * TAIL_SECONDS * 1000

/** What exists between `open` and `close`. */
interface OpenOutput {
  slots: number
  onFault: (message: string) => void
  releaseHowler: () => void
  sounds: Map<number, Playable>
  /** The latest load of each sound that is still under way. */
  loads: Map<number, Promise<Playable>>
  /** The sounds whose Howls the game has stopped, and has unloaded, since `takeStopped`. */
  stopped: Set<number>
  unloaded: Set<number>
  /** The master gain that the mixer feeds, or is being built for. */
  master?: GainNode
  voices?: VoiceSlots
}

function tearDown(voices: VoiceSlots | undefined): void {
  if (!voices) return
  closeVoiceSlots(voices)
  closeMixerNode(voices.mixer)
}

/** Builds a mixer on Howler's present context, in place of any earlier one. */
async function connect(opened: OpenOutput, mode: OutputMode, workletUrl?: string | URL): Promise<void> {
  const master = (opened.master = masterGain())
  tearDown(opened.voices)
  opened.voices = undefined
  // Not awaited: before the first gesture it stays pending, and Howler's unlock does the rest.
  if (!isOffline(master.context)) (master.context as AudioContext).resume().catch(() => {})
  try {
    const mixer = await createMixerNode(master.context, mode, opened.slots, opened.onFault, workletUrl)
    if (opened.master !== master) return closeMixerNode(mixer)
    mixer.onprocessorerror = () => opened.onFault('howlerOutput: the mixer worklet crashed, and the voices are silent.')
    mixer.connect(master)
    opened.voices = createVoiceSlots(mixer, opened.slots, opened.onFault)
  } catch (error) {
    // If the context was replaced meanwhile, the next frame builds on the new one.
    if (masterGain() === master) throw error
  }
}

/** The output for browsers: pass it to `createAudio` as `output`. */
export function howlerOutput({ mode = 'binaural', workletUrl }: HowlerOutputOptions = {}): AudioOutput {
  checkChoice('howlerOutput: mode', mode, OUTPUT_MODES)
  let opened: OpenOutput | undefined

  function unload(sound: number): void {
    opened?.loads.delete(sound)
    const playable = opened?.sounds.get(sound)
    if (!opened || !playable) return
    opened.sounds.delete(sound)
    if (opened.voices) fadeVoices(opened.voices, playable)
    playable.dispose()
  }

  /** The fade starts now, since a game that stops its sounds may have stopped its frames too. */
  function noteStop(sound: number, unloaded: boolean): void {
    const playable = opened?.sounds.get(sound)
    if (!opened || !playable) return
    opened[unloaded ? 'unloaded' : 'stopped'].add(sound)
    if (opened.voices) fadeVoices(opened.voices, playable)
  }

  function close(): void {
    if (!opened) return
    const { voices, sounds, loads, releaseHowler } = opened
    opened.master = undefined
    opened = undefined
    loads.clear()
    for (const playable of sounds.values()) playable.dispose()
    releaseHowler()
    if (voices && fadeVoices(voices) && voices.mixer.context.state === 'running') setTimeout(tearDown, LAST_FADE_MS, voices)
    else tearDown(voices)
  }

  return {
    async open({ maxRealVoices }, onFault) {
      if (opened) throw new Error('howlerOutput: this output is in use. Call howlerOutput() once for each createAudio.')
      opened = {
        slots: slotsFor(maxRealVoices), onFault, releaseHowler: holdHowler(),
        sounds: new Map(), loads: new Map(), stopped: new Set(), unloaded: new Set(),
      }
      try {
        await connect(opened, mode, workletUrl)
      } catch (error) {
        close()
        throw error
      }
    },

    async load(sound, source) {
      if (!opened) throw new Error('loadSound: the output is closed. Load between createAudio and disposeAudio.')
      const { loads, sounds } = opened
      const loading = loadPlayable(source, (unloaded) => noteStop(sound, unloaded))
      loads.set(sound, loading)
      const playable = await loading.catch((cause: Error) => {
        if (loads.get(sound) === loading) loads.delete(sound)
        throw new Error(`loadSound: cannot play ${describeSource(source)}. ${cause.message}`, { cause })
      })
      if (loads.get(sound) === loading) {
        unload(sound)
        sounds.set(sound, playable)
      } else playable.dispose() // It was unloaded, loaded again or closed on the way.
      return { duration: playable.duration }
    },

    unload,

    takeStopped() {
      if (!opened || opened.stopped.size + opened.unloaded.size === 0) return undefined
      const { stopped, unloaded, master } = opened
      // `Howler.unload()` unloads every Howl on its way to a new context, where the voices go on.
      const sounds = [...stopped, ...(masterGain() === master ? unloaded : [])]
      stopped.clear()
      unloaded.clear()
      return sounds
    },

    render(frame) {
      if (!opened) return
      const { onFault } = opened
      if (masterGain() !== opened.master) connect(opened, mode, workletUrl).catch((error: Error) => onFault(error.message))
      const { voices, sounds } = opened
      if (!voices) return
      // The game's time runs on while the context is locked. Afterwards each voice starts afresh, at its frame's offset.
      if (isRunning(voices.mixer.context)) playFrame(voices, frame, sounds)
      else cutVoices(voices)
    },

    close,
  }
}
