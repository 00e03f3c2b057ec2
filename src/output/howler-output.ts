import { checkChoice } from '../check.js'
import { clockOf, closeContextWatch, type ContextWatch, createContextWatch, stateOf, watchContext } from './context-state.js'
import { holdHowler, masterGain } from './howler-adapter.js'
import { closeMixerNode, createMixerNode, isRunning } from './mixer-node.js'
import { OUTPUT_MODES, type OutputMode } from './mixer/controls.js'
import type { AudioOutput } from './output.js'
import { closeLibrary, createLibrary, deriveInto, loadInto, type SoundLibrary, takeStoppedFrom, unloadFrom } from './sound-library.js'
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
  library: SoundLibrary
  watch: ContextWatch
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
  watchContext(opened.watch, master.context)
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

  function close(): void {
    if (!opened) return
    const { voices, library, watch, releaseHowler } = opened
    opened.master = undefined
    opened = undefined
    closeLibrary(library)
    closeContextWatch(watch)
    releaseHowler()
    if (voices && fadeVoices(voices) && voices.mixer.context.state === 'running') setTimeout(tearDown, LAST_FADE_MS, voices)
    else tearDown(voices)
  }

  return {
    async open({ maxRealVoices }, onFault) {
      if (opened) throw new Error('howlerOutput: this output is in use. Call howlerOutput() once for each createAudio.')
      opened = {
        slots: slotsFor(maxRealVoices), onFault, releaseHowler: holdHowler(),
        library: createLibrary((sound) => opened?.voices && fadeVoices(opened.voices, sound)), watch: createContextWatch(),
      }
      try {
        await connect(opened, mode, workletUrl)
      } catch (error) {
        close()
        throw error
      }
    },

    get state() {
      return stateOf(opened?.watch)
    },
    clock: () => clockOf(opened?.watch),
    load: (sound, source) => loadInto(opened?.library, sound, source),
    derive: (sound, recipe) => deriveInto(opened?.library, sound, recipe),
    unload: (sound) => opened && unloadFrom(opened.library, sound),
    takeStopped: () => opened && takeStoppedFrom(opened.library, opened.master),

    render(frame) {
      if (!opened) return
      const { onFault } = opened
      if (masterGain() !== opened.master) connect(opened, mode, workletUrl).catch((error: Error) => onFault(error.message))
      const { voices, library } = opened
      if (!voices) return
      // The game's time runs on while the context is locked. Afterwards each voice starts afresh, at its frame's offset.
      if (isRunning(voices.mixer.context)) playFrame(voices, frame, library.sounds)
      else cutVoices(voices)
    },

    close,
  }
}
