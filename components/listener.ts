import { checkRange } from '../src/check.js'
import { floats } from './store.js'
import { MAX_SIZE } from './voice.js'

export const MAX_LISTENERS = 4

/** The ears of a player. The game writes every field. */
export type ListenerStore = {
  /** Metres across, for the softness of shadows. Default 1. */
  size: Float32Array
}

export const createListenerStore = (rows: number): ListenerStore => ({ size: floats(rows, 1) })

export interface ListenerOptions {
  size?: number
}

export const listenerFields = ({ size = 1 }: ListenerOptions): Record<keyof ListenerStore, number> => ({
  size: checkRange('addListener: size', size, 0, MAX_SIZE),
})
