import type { Quaternion, Vector3 } from 'three'

/** What one player asks for in one frame, whatever the device. */
export interface Intent {
  /** From −1 to 1. */
  forward: number
  right: number
  /** Radians, to the left and upwards. */
  turn: number
  tilt: number
  run: boolean
  crouch: boolean
  jump: boolean
  /** True for one frame of each press. */
  use: boolean
  throw: boolean
  /** The microphone's level, where 0 is a shout. */
  speechDb: number
  /** From a headset, in the axes of the room: how high it is, how far it has just moved, and its turn. */
  head?: { height: number, moved: Vector3, rotation: Quaternion }
}

export const STILL: Readonly<Intent> = {
  forward: 0, right: 0, turn: 0, tilt: 0, run: false, crouch: false, jump: false, use: false, throw: false, speechDb: -Infinity,
}
