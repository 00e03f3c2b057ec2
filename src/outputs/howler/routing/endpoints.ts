// Joins a route of the mixer to its target, through a gain that follows Howler's volume. It is loaded on use.
import { checkChoice, messageOf } from '../../../core/check.js'
import { MAIN_ROUTE, MOST_ENDPOINTS, NO_ROUTE } from '../../../protocol/mixer-controls.js'
import { watchHowlerLevel } from '../howler-master.js'
import { isRendering, type MixerLink, sendHead, tellRoute } from '../worklet/mixer-link.js'
import { type EndpointTarget, type OpenedTarget, readTarget } from './endpoint-targets.js'
import type { Plug } from './plug.js'
import { closeEndpoint, type Endpoint, type Routes } from './routes.js'
import { tapRoute } from './side-output.js'

const MODES = ['stereo', 'mono', 'binaural'] as const
const RULES = ['volume', 'mute', 'nothing'] as const

/** The options of {@link HowlerOutput.addEndpoint}. */
export interface EndpointOptions {
  /** How its voices are panned: `'stereo'`, `'mono'` or `'binaural'`. Rumble is always mono. Default `'stereo'`. */
  mode?: (typeof MODES)[number]
  /**
   * `'volume'` obeys `Howler.volume` and `Howler.mute`, `'mute'` obeys only the second, and `'nothing'` neither. The default is `'volume'`,
   * but `'mute'` for an `AudioNode`, since an effect that returns to `Howler.masterGain` would have the volume twice.
   */
  obeys?: (typeof RULES)[number]
}

/** Each mixer's free routes, the longest free first. A frame on its way may still name one that was just freed. */
const freeRoutes = new WeakMap<MixerLink, number[]>()

function freeRoutesOf(link: MixerLink): number[] {
  if (!freeRoutes.has(link)) freeRoutes.set(link, Array.from({ length: MOST_ENDPOINTS }, (_, index) => index + 1))
  return freeRoutes.get(link)!
}

/** For each mixer, how to end at once the endpoints that are fading out. */
const leaving = new WeakMap<MixerLink, Set<() => void>>()

/** Resolves once the endpoint sounds on this mixer. If the endpoint or the mixer is closed on the way, it tidies up and resolves. */
async function attach(
  endpoint: Endpoint, link: MixerLink, target: OpenedTarget, { mode, obeys }: Required<EndpointOptions>, fail: (cause: unknown) => void,
): Promise<void> {
  const { node } = link
  const free = freeRoutesOf(link)
  const fading = leaving.get(link) ?? new Set()
  leaving.set(link, fading)
  if (free.length === 0) [...fading][0]?.()
  const route = free.shift()
  if (!route) throw new Error(`An output can have ${MOST_ENDPOINTS} endpoints. Remove one first.`)

  const gain = node.context.createGain()
  const unwatch = obeys === 'nothing' ? undefined : watchHowlerLevel((volume, muted) => {
    gain.gain.setValueAtTime(muted ? 0 : obeys === 'volume' ? volume : 1, node.context.currentTime)
  })
  const untap = tapRoute(node, route, 0, 2, gain)
  let plug: Plug | undefined
  function release(): void {
    if (!link.onClose.delete(release)) return
    fading.delete(release)
    unwatch?.()
    untap()
    gain.disconnect()
    plug?.unplug?.()
    free.push(route!)
  }
  link.onClose.add(release)

  function close(): void {
    void tellRoute(link, { route: route! }, release)
    if (isRendering(link) && !link.closed) fading.add(release)
    else release()
  }
  Object.assign(endpoint, { route: NO_ROUTE, close, poll: undefined })
  const isWanted = (): boolean => endpoint.close === close && !link.closed

  try {
    plug = target.plug(gain, (cause) => isWanted() && fail(cause))
    await Promise.all([tellRoute(link, { route, mode }), mode === 'binaural' && sendHead(link), plug.ready])
  } catch (cause) {
    if (isWanted()) throw cause
  }
  if (isWanted()) Object.assign(endpoint, { route, poll: plug!.poll })
}

/** Rejects if the target cannot be used, and then the caller closes the endpoint. `link` is absent while Howler changes context. */
export async function openEndpoint(
  routes: Routes, endpoint: Endpoint, given: EndpointTarget, options: EndpointOptions, link?: MixerLink,
): Promise<MediaStream | undefined> {
  const { name } = endpoint
  const target = readTarget(given, (message) => routes.onFault(`howlerOutput: the endpoint "${name}" ${message}`))
  const { mode = 'stereo', obeys = target.obeys ?? 'volume' } = options
  checkChoice('addEndpoint: mode', mode, MODES)
  checkChoice('addEndpoint: obeys', obeys, RULES)
  if (endpoint.route === MAIN_ROUTE) return target.stream

  const settings = { mode: target.mode ?? mode, obeys }
  function fail(cause: unknown): void {
    closeEndpoint(endpoint)
    endpoint.told = [true, true]
    routes.onFault(`howlerOutput: the endpoint "${name}" has failed, so its voices play in the main mix. ${messageOf(cause)}`)
  }
  endpoint.relink = (next) => void attach(endpoint, next, target, settings, fail).catch(fail)
  try {
    if (link) await attach(endpoint, link, target, settings, fail)
  } catch (cause) {
    throw new Error(`addEndpoint: cannot open "${name}". ${messageOf(cause)}`, { cause })
  }
  return target.stream
}
