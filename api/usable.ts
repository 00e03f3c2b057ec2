// The engine behind an `Audio`, and the checks that every call starts with.
import { reportUnknownOptions } from '../src/core/option-names.js'
import type { Audio } from '../systems/audio.js'
import { type Engine, linkWorld } from '../systems/engine.js'
import { endLevel, keepGroupVolumes } from '../systems/playback/level-change.js'
import { checkWorld } from '../systems/world/world-link.js'
import { OPTION_NAMES } from './option-names.js'

/** The one key under which an `Audio` holds all that is not documented. */
const $engine = Symbol('engine')

/** @internal */
export function attachEngine(engine: Engine): Audio {
  return Object.defineProperty(engine.audio, $engine, { value: engine })
}

/** @internal The engine as it is, even after it has been disposed. */
export function engineOf(call: string, audio: Audio): Engine {
  const engine = (audio as { [$engine]?: Engine } | undefined)?.[$engine]
  if (!engine) throw new Error(`${call}: the first argument must be the audio that createAudio resolved to`)
  return engine
}

/**
 * @internal It refuses a disposed audio, catches up with a `resetWorld` that it was not told of, and reports those of the call's
 * `options` that do not exist.
 */
export function usable(call: string, audio: Audio): Engine
/** @internal */
export function usable(call: keyof typeof OPTION_NAMES, audio: Audio, options: unknown): Engine
export function usable(call: string, audio: Audio, options?: unknown): Engine {
  const engine = engineOf(call, audio), { world } = engine
  if (engine.disposed) throw new Error(`${call}: this audio has been disposed`)
  if (world.link.cut) {
    checkWorld(call, audio.world)
    endLevel(engine)
    keepGroupVolumes(engine)
    world.link.close(true)
    linkWorld(engine)
    world.link.renewed = call !== 'resetAudio'
  }
  if (options !== undefined) reportUnknownOptions(call, options, OPTION_NAMES[call as keyof typeof OPTION_NAMES], engine.queue.faultOnce)
  return engine
}
