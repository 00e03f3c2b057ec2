// Opens the way from the mixer to the speakers for more than two channels, and closes it again. It is loaded on use.
import { keepHowlsInPlace } from './howler-master.js'
import type { MixerLink } from './mixer-link.js'
import { isOffline } from './mixer-node.js'
import { channelsOf, MAIN_OUTPUTS, type OutputMode } from './mixer/controls.js'

export { speakersOf } from './speakers.js'

/** The channels that each mixer has connected, if more than two. A page may have several mixers. */
const widths = new Map<MixerLink, number>()
/** What each destination had before. */
const gameWidths = new WeakMap<AudioDestinationNode, number>()

function setWidth(link: MixerLink, width: number): void {
  const { node, master } = link
  const { destination } = node.context
  const before = widths.get(link) ?? 2
  if (width === before) return
  MAIN_OUTPUTS.forEach((channels, output) => {
    if (channels > before && channels <= width) node.connect(master, output)
    if (channels <= before && channels > width) node.disconnect(output)
  })
  if (width > 2) widths.set(link, width)
  else widths.delete(link)
  keepHowlsInPlace(Math.max(0, ...widths.values()))

  // An offline context has its channels from the start.
  if (isOffline(node.context) || node.context.state === 'closed') return
  const sharing = [...widths].filter(([other]) => other.node.context === node.context).map(([, each]) => each)
  const gameWidth = gameWidths.get(destination) ?? destination.channelCount
  if (sharing.length > 0) gameWidths.set(destination, gameWidth)
  else gameWidths.delete(destination)
  const wanted = Math.min(Math.max(gameWidth, ...sharing), destination.maxChannelCount)
  // A browser may reopen the device at each write.
  if (destination.channelCount !== wanted) destination.channelCount = wanted
}

/** Makes room for `mode`, beside the one that is playing. */
export function widen(link: MixerLink, mode: OutputMode): void {
  if (!link.narrow) {
    link.narrow = () => setWidth(link, link.closed ? 2 : channelsOf(link.mode))
    link.onClose.add(link.narrow)
  }
  setWidth(link, Math.max(channelsOf(mode), widths.get(link) ?? 2))
}
