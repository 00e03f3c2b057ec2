// What the browser lets the context do, and the clock that goes with it.
import { isOffline, isRunning } from './mixer-node.js'
import type { OutputState } from './output.js'

export interface ContextWatch {
  context?: BaseAudioContext
}

export const createContextWatch = (): ContextWatch => ({})

/** Follows `context` in place of any earlier one, and asks it to run. */
export function watchContext(watch: ContextWatch, context: BaseAudioContext): void {
  watch.context = context
  // Not awaited: before the first gesture it stays pending, and Howler's unlock does the rest.
  if (!isOffline(context)) (context as AudioContext).resume().catch(() => {})
}

export const stateOf = (watch: ContextWatch | undefined): OutputState => (watch?.context && isRunning(watch.context) ? 'running' : 'suspended')

export const clockOf = (watch: ContextWatch | undefined): number => watch?.context?.currentTime ?? 0

export function closeContextWatch(watch: ContextWatch): void {
  watch.context = undefined
}
