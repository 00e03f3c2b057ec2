import { createFeed, type Playable } from './playable.js'

/** A sound with no playhead: each voice taps it as it is. */
function liveSource(nodeIn: (context: BaseAudioContext) => AudioNode, dispose: () => void): Playable {
  return {
    kind: 'live',
    duration: Infinity,
    gain: () => 1,
    play(mixer, input, { at, now, bed }) {
      const node = nodeIn(mixer.context)
      const tap = createFeed(mixer.context, bed)
      node.connect(tap)
      if (at > now) tap.gain.setValueAtTime(0, 0).setValueAtTime(1, at)
      tap.connect(mixer, 0, input)
      return {
        update() {},
        playOut: (time) => time,
        stop() {
          tap.disconnect()
          try {
            node.disconnect(tap)
          } catch {
            // The game has disconnected its node already.
          }
        },
      }
    },
    dispose,
  }
}

export function loadNode(node: AudioNode, context: BaseAudioContext): Playable {
  const checked = (present: BaseAudioContext): AudioNode => {
    if (node.context !== present) throw new Error('It belongs to another AudioContext. Create it on Howler.ctx.')
    return node
  }
  checked(context)
  if (node.numberOfOutputs === 0) throw new Error('It has no output.')
  return liveSource(checked, () => {})
}

export function loadMediaStream(stream: MediaStream): Playable {
  if (stream.getAudioTracks().length === 0) throw new Error('It has no audio track.')
  // Chromium feeds a remote WebRTC track to Web Audio only while some element is playing it.
  const element = new Audio()
  element.muted = true
  element.srcObject = stream
  let node: AudioNode | undefined
  return liveSource(
    (context) => {
      element.play().catch(() => {})
      if (node?.context !== context) node = (context as AudioContext).createMediaStreamSource(stream)
      return node
    },
    () => (element.srcObject = null),
  )
}
