// The only file that imports Howler, and so the only one that knows its private names.
//
// Howler owns the context, unlocks it, and fetches and decodes each clip. Its `play()` is not used: that wires a sound
// to the master gain before anyone can reroute it, and ends it by the wall clock. Each voice instead gets a buffer
// source of its own over Howler's decoded buffer.
import { Howl, Howler, type HowlOptions } from 'howler'

interface PrivateHowler {
  _mobileUnloaded?: boolean
  _unlockAudio(): void
}

interface PrivateHowl {
  /** The list given, then the one address chosen from it. */
  _src: string | string[]
  _webAudio: boolean
  _html5: boolean
  _muted: boolean
  _rate: number
  _refreshBuffer(sound: { _node: GainNode & { bufferSource?: AudioBufferSourceNode }; _rate: number }): void
}

const privateHowler = Howler as unknown as PrivateHowler
const inside = (howl: Howl): PrivateHowl => howl as unknown as PrivateHowl

export type { Howl, HowlOptions }

/** Where the mix goes now. `Howler.unload()` replaces it, context and all. */
export const masterGain = (): GainNode => Howler.masterGain

let holders = 0
let gameAutoSuspend = true

/** Gets Howler's context ready, and keeps it awake until the function returned is called. */
export function holdHowler(): () => void {
  // Asking for the volume makes Howler create its context.
  Howler.volume()
  if (!Howler.ctx) throw new Error('howlerOutput: there is no Web Audio here. Leave out `output` to run headless.')
  // Otherwise the first Howl closes and replaces any context that is not at 44.1 kHz, with all that is built on it.
  privateHowler._mobileUnloaded = true
  // Howler listens for the first gesture only once it has a Howl, and a game may have only live sources.
  if (Howler.autoUnlock) privateHowler._unlockAudio()
  // Howler cannot see our voices, and would suspend the context under them.
  if (holders++ === 0) gameAutoSuspend = Howler.autoSuspend
  Howler.autoSuspend = false
  return () => {
    if (--holders === 0) Howler.autoSuspend = gameAutoSuspend
  }
}

/** By shape, so that a Howl from a second copy of Howler is not taken for a set of options. */
export const isHowl = (source: object): source is Howl => '_src' in source && 'play' in source

export const addressesOf = (howl: Howl): string[] => [inside(howl)._src].flat()

export const isStreamed = (howl: Howl): boolean => inside(howl)._html5

export const gainOf = (howl: Howl): number => (inside(howl)._muted ? 0 : howl.volume())

export const rateOf = (howl: Howl): number => inside(howl)._rate

/** A Howl that has fetched nothing and will not play by itself. */
export function createHowl(options: HowlOptions): Howl {
  const addresses = [options.src].flat()
  // Howler refuses an address with no extension, such as a blob's, though decoding never looks at the format.
  const bare = addresses.length === 1 && !/^data:audio|\.\w{2,5}(\?|$)/.test(addresses[0])
  return new Howl({ format: bare ? ['wav'] : undefined, ...options, preload: false, autoplay: false })
}

/** A Howl that has failed stays 'loading' for ever, so one that the game started is asked again after this long. */
const ASK_AGAIN_MS = 2000

function loaded(howl: Howl): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = howl.state() === 'loading' ? setTimeout(() => howl.load(), ASK_AGAIN_MS) : undefined
    const settle = (): void => {
      clearTimeout(timer)
      howl.off('load', onLoad).off('loaderror', onError)
    }
    const onLoad = (): void => {
      settle()
      resolve()
    }
    const onError = (_: number, cause: unknown): void => {
      settle()
      // After a fallback the cause is only a media element's error code; `decodedBuffer` gives the real one.
      if (isStreamed(howl)) resolve()
      else reject(new Error(String(cause)))
    }
    howl.on('load', onLoad).on('loaderror', onError)
    if (howl.state() === 'unloaded') howl.load()
  })
}

/** Loads the Howl if need be. Rejects with the bare cause. */
export async function decodedBuffer(howl: Howl): Promise<AudioBuffer> {
  if (howl.state() !== 'loaded') await loaded(howl)
  // When its request fails, Howler quietly turns to an <audio> element, which would bypass the mixer.
  if (!inside(howl)._webAudio) throw new Error('The request failed: the server is out of reach, or refuses this page (CORS).')
  // Howler's cache is hidden in a closure. This is the one call that hands out a buffer without playing it.
  const node: GainNode & { bufferSource?: AudioBufferSourceNode } = Howler.ctx.createGain()
  inside(howl)._refreshBuffer({ _node: node, _rate: 1 })
  const buffer = node.bufferSource?.buffer
  if (!buffer) throw new Error("The Howl has no decoded sound. It was unloaded, or made by another copy of Howler than the game's.")
  return buffer
}
