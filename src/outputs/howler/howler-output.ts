import { checkChoice, checkName, messageOf, refuse } from '../../core/check.js'
import { nameId } from '../../core/name-id.js'
import { namesOf, reportUnknownOptions } from '../../core/option-names.js'
import { isLate } from '../../core/tasks/timeout.js'
import { channelsOf, MAIN_ROUTE, NO_ROUTE, OUTPUT_MODES, type OutputMode } from '../../protocol/mixer-controls.js'
import type { AudioOutput } from '../../protocol/output.js'
import { AUDIO_SESSIONS, type AudioSessionType, holdAudioSession } from './audio-session.js'
import { connect, type Connection, followHowler, tearDown } from './connection.js'
import { clockOf, closeContextWatch, createContextWatch, latencyOf, leadOf, stateOf } from './context-state.js'
import { cutVoices, fadeVoices, inputsFor, sendFrame, slotsFor, TAIL_SECONDS } from './frame-sender.js'
import type { Head } from './head/own-head.js'
import { holdHowler, masterGain } from './howler-adapter.js'
import type { Capture, CaptureOptions } from './routing/capture.js'
import type { EndpointTarget } from './routing/endpoint-targets.js'
import type { EndpointOptions } from './routing/endpoints.js'
import { bestMode, channelsOfDevice, listModes, type MixerPlan, type ModeChoice, switchMode } from './routing/modes.js'
import { closeEndpoint, createEndpoint } from './routing/routes.js'
import { closeLibrary, createLibrary, deriveInto, loadInto, takeStoppedFrom, unloadFrom } from './sources/sound-library.js'
import { post } from './worklet/mixer-link.js'
import { isOffline, isRunning } from './worklet/mixer-node.js'

/** The options of {@link howlerOutput}. */
export interface HowlerOutputOptions {
  /** The headphones or speakers to play for: see {@link OutputMode}. Default `'binaural'`, which is for headphones. */
  mode?: OutputMode
  /**
   * The game's own head filters for the binaural and transaural modes. By default Earshot measures the browser's own, and pans by level for
   * the moment that this takes.
   */
  head?: Head
  /** Loads the code for streams, surround, endpoints and capture at the start, and not when each is first used. Default `false`. */
  eager?: boolean
  /** Where the page serves `bitecs-earshot/mixer-worklet.js`, if its content security policy forbids `blob:` scripts. */
  workletUrl?: string | URL
  /**
   * What the silent switch of an iPhone or iPad does. Browsers with no `navigator.audioSession` ignore it.
   * - `'playback'` plays whatever the switch says, and pauses other apps' music. It is the default, unless the page has set a type itself.
   * - `'ambient'` obeys the switch, and lets other apps' music play on.
   * - `'play-and-record'` is for a game that keeps a microphone open.
   * - `'auto'` leaves the choice to the browser. Use this or the last if the game ever asks for the microphone.
   */
  audioSession?: AudioSessionType
}

/** What {@link howlerOutput} returns. Beside these members it has those of any `AudioOutput`, which only Earshot calls. */
export interface HowlerOutput extends AudioOutput {
  /** The mode in use, which is not the one asked for if the device lacks that. */
  readonly mode: OutputMode
  /**
   * Cross-fades to a mode in 50 ms, and resolves to the one in use. Of calls that overlap, the last wins. It may be called before
   * `createAudio`. A mode that needs more channels than the device has falls back to 5.1 or to stereo, with a fault.
   *
   * A surround mode changes the destination's channel count, at which a browser may fall silent for a moment. To avoid that at the start,
   * pass the saved mode to {@link howlerOutput}. While it plays, Earshot makes the game's mono Howls stereo. A mono node that the game
   * connects to `Howler.masterGain` needs a gain node before it, with `channelCountMode: 'explicit'`.
   */
  setMode(mode: OutputMode): Promise<OutputMode>
  /** Lists the modes for a settings menu. */
  listModes(): ModeChoice[]
  /**
   * Opens another way out of the mixer, which a group can name as its `endpoint` or in its `sends`. An output may have eight, each with a
   * limiter of its own. Call it after `createAudio`. It rejects if the target cannot be used, and until it resolves, the endpoint's voices
   * are not heard.
   *
   * If an endpoint was never added, was removed or has been unplugged, its voices play in the main mix, with one fault. After
   * `Howler.unload()` endpoints move to the new context, except for an `AudioNode`. On an offline context only nodes and gamepads work.
   */
  addEndpoint(name: string, target: 'stream', options?: EndpointOptions): Promise<MediaStream>
  /** Opens an endpoint on another device, an effect of the game's or a gamepad, in the same way. */
  addEndpoint(name: string, target: EndpointTarget, options?: EndpointOptions): Promise<MediaStream | undefined>
  /** Closes an endpoint. Its name can be added again. */
  removeEndpoint(name: string): void
  /**
   * Starts recording every channel of the main mix to a WAV file. That leaves out Howler's volume, the game's other Howls and the
   * endpoints. If the mode changes, the file has the channels of the widest one. Captures may overlap.
   */
  capture(options?: CaptureOptions): Promise<Capture>
}

const OUTPUT_OPTIONS = namesOf<HowlerOutputOptions>()(['mode head eager workletUrl audioSession'])

/** No frame follows `close`, so a timer ends the last fade, with time to spare. */
const LAST_FADE_SECONDS = 2 * TAIL_SECONDS

/** What exists between `open` and `close`. */
interface OpenOutput extends Connection {
  releaseHowler: () => void
  releaseSession: () => void
}

/** What fails here is reported when it is first used. */
const loadRareParts = (): Promise<unknown> => Promise.allSettled([
  import('./sources/stream.js'), import('./routing/surround.js'), import('./routing/endpoints.js'), import('./routing/capture.js'),
])

/** 0 where there is no Web Audio. */
function deviceChannels(): number {
  try {
    holdHowler()()
    return channelsOfDevice(masterGain().context)
  } catch {
    return 0
  }
}

/** The head's code is loaded on use. This rejects if the game's own head is not well formed. */
async function readHead(head: Head | undefined): Promise<(sampleRate: number) => Promise<Float64Array[]>> {
  if (head === undefined) return async (sampleRate) => (await import('./head/filters.js')).browserHeadFilters(sampleRate)
  return import('./head/own-head.js').then((code) => code.readHead(head), (cause) => () => Promise.reject(cause))
}

/**
 * Makes the output for browsers. Pass it to `createAudio` as `output`; each audio needs its own.
 *
 * Howler owns the `AudioContext`, unlocks it and chooses the codec. One AudioWorklet plays every voice into `Howler.masterGain`, so
 * `Howler.volume` and `Howler.mute` rule it, and the game's other Howls play beside it. Starts, stops and fades are exact to the sample,
 * and go on while frames stop, as in a hidden tab.
 *
 * **Beside Howler's own calls**
 * - `Howler.autoSuspend` is off while the output is open.
 * - `Howler.stop()`, `howl.stop()` and `howl.unload()` end the voices of those Howls as `'stopped'`. Only `unloadSound` frees the sound.
 * - After `Howler.unload()`, or if the context is closed, the voices resume on a new context, with a fault.
 * - Each real voice of a clip is one of its Howl's sounds, for `howl.playing()` and the events `play`, `end` and `stop`.
 * - `howl.pause()`, `seek()`, `rate()`, `loop()`, `pos()` and `stereo()` act only on sounds that the game played itself.
 *
 * **When something fails**, there is a `'fault'` event, and no call throws. If the worklet cannot load, as on a page that is not secure,
 * the same mixer runs on the main thread. Its sound is then 85 ms later at 48 kHz, and breaks up if the page is busy for half of that. If
 * the mixer crashes, the voices resume in a new one, and after the fourth crash the output is silent.
 *
 * **To render offline**, give Howler an `OfflineAudioContext` before `createAudio`, and update the game from its `suspend()`. Such a render
 * repeats exactly. It cannot play streams.
 */
export function howlerOutput(given: HowlerOutputOptions = {}): HowlerOutput {
  if (typeof given !== 'object' || !given) refuse('howlerOutput: options', given, 'must be an object')
  const { head, eager = false, workletUrl, audioSession } = given
  let { mode: wanted = 'binaural' } = given
  checkChoice('howlerOutput: mode', wanted, OUTPUT_MODES)
  if (typeof eager !== 'boolean') refuse('howlerOutput: eager', eager, 'must be true or false')
  if (audioSession !== undefined) checkChoice('howlerOutput: audioSession', audioSession, AUDIO_SESSIONS)
  let opened: OpenOutput | undefined

  const modeInUse = (): OutputMode => opened?.link?.mode ?? (channelsOf(wanted) > 2 ? bestMode(wanted, deviceChannels()) : wanted)

  function whileOpen(call: string): OpenOutput {
    if (!opened) throw new Error(`${call}: the output is closed. Call it between createAudio and disposeAudio.`)
    return opened
  }

  function close(): void {
    if (!opened) return
    const { link, sender, convolvers, library, watch, routes, releaseHowler, releaseSession } = opened
    opened.master = undefined
    opened = undefined
    if (sender) fadeVoices(sender)
    if (link) void post(link, { order: 'hush' })
    closeLibrary(library)
    closeContextWatch(watch)
    releaseHowler()
    releaseSession()
    routes.byId.forEach(closeEndpoint)
    if (sender?.sounding && link?.node.context.state === 'running') {
      setTimeout(tearDown, 1000 * (LAST_FADE_SECONDS + link.node.lag), { link, sender, convolvers })
    } else tearDown({ link, sender, convolvers })
  }

  async function addEndpoint(name: string, target: EndpointTarget, options: EndpointOptions = {}): Promise<MediaStream | undefined> {
    const owner = whileOpen('addEndpoint')
    const { routes } = owner
    checkName('addEndpoint: name', name)
    reportUnknownOptions('addEndpoint', options, namesOf<EndpointOptions>()(['mode obeys']), owner.onFault)
    const taken = routes.byId.get(nameId(name))
    if (taken && taken.route !== MAIN_ROUTE) refuse('addEndpoint: name', name, `is taken: call removeEndpoint("${taken.name}") first`)
    const endpoint = createEndpoint(NO_ROUTE, name)
    routes.byId.set(nameId(name), endpoint)
    try {
      return await (await import('./routing/endpoints.js')).openEndpoint(routes, endpoint, target, options, owner.link)
    } catch (error) {
      closeEndpoint(endpoint)
      throw error
    }
  }

  return {
    async open({ maxRealVoices }, onFault) {
      if (opened) throw new Error('howlerOutput: this output is in use. Call howlerOutput() once for each createAudio.')
      reportUnknownOptions('howlerOutput', given, OUTPUT_OPTIONS, onFault)
      const releaseHowler = holdHowler(), releaseSession = holdAudioSession(audioSession)
      const reading = readHead(head)
      const loadHead: MixerPlan['loadHead'] = (sampleRate) => reading.then((fit) => fit(sampleRate).catch((cause) => {
        const which = head ? 'the head could not be fitted' : "the browser's HRTF could not be measured"
        return void onFault(`howlerOutput: ${which} (${messageOf(cause)}), so voices are panned by level alone.`)
      }), () => undefined)
      opened = {
        slots: slotsFor(maxRealVoices), inputs: inputsFor(maxRealVoices), workletUrl, loadHead, onFault, releaseHowler, releaseSession,
        wanted: () => wanted, crashes: 0, watch: createContextWatch(), routes: { byId: new Map(), onFault },
        library: createLibrary((sound) => opened?.sender && fadeVoices(opened.sender, sound), onFault),
      }
      try {
        const ready = Promise.all([reading, connect(opened), eager && loadRareParts()])
        if (isOffline(masterGain().context)) await ready
        else if (await isLate(ready)) onFault('howlerOutput: the mixer is slow to load, so the voices are silent until it comes.')
      } catch (error) {
        close()
        throw error
      }
    },

    get state() {
      return stateOf(opened?.watch)
    },
    clock: () => clockOf(opened?.watch),
    get leadSeconds() {
      return leadOf(opened?.watch)
    },
    get latencySeconds() {
      return latencyOf(opened?.watch) + (opened?.link?.node.lag ?? 0)
    },
    lookaheadSeconds: Infinity,
    load: (sound, source) => loadInto(opened?.library, sound, source),
    derive: (sound, recipe) => deriveInto(opened?.library, sound, recipe),
    readyImpulse(id, ambix) {
      const sound = opened?.library.sounds.get(id)
      if (sound) opened!.convolvers?.ready(id, sound, ambix)
    },
    unload: (sound) => opened && unloadFrom(opened.library, sound),
    takeStopped: () => opened && takeStoppedFrom(opened.library, opened.master),
    readMeters: () => (opened?.link && isRunning(opened.link.node.context) ? opened.link.meters : undefined),

    render(frame) {
      if (!opened) return
      followHowler(opened)
      const { link, sender, convolvers, library, routes, watch } = opened
      if (!link || !sender) return
      if (frame.reverbs) convolvers!.update(frame.reverbs, library.sounds)
      // The game's time runs on while the context is locked. Afterwards each voice starts afresh, at its frame's offset.
      if (isRunning(link.node.context)) sendFrame(sender, frame, library.sounds, (frame.clock ?? NaN) - watch.earlier)
      else cutVoices(sender)
      if (routes.byId.size > 0) for (const endpoint of routes.byId.values()) endpoint.poll?.()
    },

    close,

    get mode() {
      return modeInUse()
    },
    async setMode(mode) {
      checkChoice('setMode: mode', mode, OUTPUT_MODES)
      wanted = mode
      if (opened?.link) await switchMode(opened.link, mode, opened)
      return modeInUse()
    },
    listModes: () => listModes(deviceChannels()),

    addEndpoint: addEndpoint as HowlerOutput['addEndpoint'],
    removeEndpoint(name) {
      if (!opened) return
      const endpoint = opened.routes.byId.get(nameId(String(name)))
      if (!endpoint || endpoint.name !== name) refuse('removeEndpoint: name', name, 'is not one that was given to addEndpoint')
      closeEndpoint(endpoint)
    },

    async capture(options = {}) {
      const owner = whileOpen('capture')
      reportUnknownOptions('capture', options, namesOf<CaptureOptions>()(['maxSeconds format']), owner.onFault)
      const [{ startCapture }] = await Promise.all([import('./routing/capture.js'), owner.connecting])
      if (!owner.link) throw new Error('capture: there is no mixer to record. Try again after the next updateAudio.')
      return startCapture(owner.link, options)
    },
  }
}
