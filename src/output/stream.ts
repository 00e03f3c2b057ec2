// A streamed sound plays in <audio> elements of our own. Capturing an element is for good, so one from Howler's pool
// would come back silent to the game's other Howls; and Howler's are not opened with CORS, without which capture is silent.
import { addressesOf, gainOf, type Howl, rateOf } from './howler-adapter.js'
import { createDownmix, type Playable } from './playable.js'

/** Browsers throw on rates outside this range. */
const SLOWEST = 1 / 16
const FASTEST = 16
/** Each change of rate makes an element rebuffer a little, so it follows only changes of some five cents. */
const SAME_RATE = 0.003
/** An element may stall for data after its time is up. */
const STALL_SECONDS = 0.5
const MOST_IDLE = 2

interface Player {
  element: HTMLAudioElement
  /** Absent until the element has been captured. */
  output?: AudioNode
}

function createElement(address: string): HTMLAudioElement {
  const element = new Audio()
  element.crossOrigin = 'anonymous'
  element.preservesPitch = false
  element.src = address
  return element
}

/** Lets go of the connection and the decoder now, not at the next collection. */
function discard({ element }: Player): void {
  element.removeAttribute('src')
  element.load()
}

async function openFirst(addresses: string[]): Promise<HTMLAudioElement> {
  let cause = ''
  for (const address of addresses) {
    const element = createElement(address)
    await new Promise((settle) => (element.onloadedmetadata = element.onerror = settle))
    if (!element.error) return element
    cause = element.error.message
  }
  throw new Error(`The stream is missing, refused (CORS) or in a format that this browser lacks${cause && ` (${cause})`}.`)
}

/** `toldSeconds` stands in when the element cannot tell the length, as when the server sends no Content-Length. */
export async function loadStream(howl: Howl, disposeHowl: () => void, toldSeconds = Infinity): Promise<Playable> {
  const first = await openFirst(addressesOf(howl))
  const address = first.src
  const duration = first.duration < Infinity ? first.duration : toldSeconds
  const baseRate = rateOf(howl)
  const idle: Player[] = [{ element: first }]
  let disposed = false

  function takePlayer(context: AudioContext): Required<Player> {
    const { element, output } = idle.pop() ?? { element: createElement(address) }
    if (!output) return { element, output: context.createMediaElementSource(element).connect(createDownmix(context)) }
    if (output.context === context) return { element, output }
    discard({ element })
    return takePlayer(context)
  }

  return {
    duration: duration / baseRate,
    gain: () => gainOf(howl),
    play(mixer, input, start, onFault) {
      const player = takePlayer(mixer.context as AudioContext)
      const { element, output } = player
      const update = (rate: number, loop: boolean): void => {
        const wanted = Math.min(FASTEST, Math.max(SLOWEST, rate * baseRate))
        if (Math.abs(wanted / element.playbackRate - 1) > SAME_RATE) element.playbackRate = wanted
        element.loop = loop
      }
      update(start.rate, start.loop)
      if (duration < Infinity) element.currentTime = start.offsetSeconds * baseRate
      output.connect(mixer, 0, input)
      element.onerror = () => onFault(`howlerOutput: the stream "${address}" broke off: ${element.error?.message}`)
      element.play().catch((error: Error) => {
        // An abort only means that the voice stopped before the element had started.
        if (error.name !== 'AbortError') onFault(`howlerOutput: the stream "${address}" would not start: ${error.message}`)
      })
      return {
        update,
        playOut(now) {
          element.loop = false
          return duration < Infinity ? now + (duration - element.currentTime) / element.playbackRate + STALL_SECONDS : now
        },
        stop() {
          element.onerror = null
          element.pause()
          output.disconnect()
          if (disposed || element.error || idle.length >= MOST_IDLE) discard(player)
          else idle.push(player)
        },
      }
    },
    dispose() {
      disposed = true
      idle.splice(0).forEach(discard)
      disposeHowl()
    },
  }
}
