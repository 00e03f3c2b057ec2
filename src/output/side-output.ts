// Picks one route's channels out of the mixer's second output.
import { SIDE_CHANNELS, sideChannelOf } from './mixer/controls.js'

/** Feeds `target` with the route's first `width` channels, of which those before `first` are left silent. Returns what undoes that. */
export function tapRoute(mixer: AudioNode, route: number, first: number, width: number, target: AudioNode): () => void {
  const splitter = mixer.connect(mixer.context.createChannelSplitter(SIDE_CHANNELS), 1)
  const merger = mixer.context.createChannelMerger(width)
  for (let channel = first; channel < width; channel++) splitter.connect(merger, sideChannelOf(route, channel), channel)
  merger.connect(target)
  return () => {
    merger.disconnect()
    mixer.disconnect(splitter)
  }
}
