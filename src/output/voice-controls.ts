// What the mixer is told about one voice.
import { type ControlPage, writeControl } from './control-sender.js'
import { Control, SERIALS } from './mixer/controls.js'
import { SILENCE_DB, VoiceField } from './output.js'

/** Where one slot's controls are. */
export interface ControlColumn {
  page: ControlPage
  column: number
}

const gainOfDb = (db: number): number => (db > SILENCE_DB ? Math.exp(db * (Math.LN10 / 20)) : 0)

/** `row` is the voice's offset in `voices`, and `gain` comes with its sound. */
export function writeRow({ page, column }: ControlColumn, voices: Float64Array, row: number, gain: number): void {
  writeControl(page, Control.low, column, gain * gainOfDb(voices[row + VoiceField.lowDb]))
  writeControl(page, Control.mid, column, gain * gainOfDb(voices[row + VoiceField.midDb]))
  writeControl(page, Control.high, column, gain * gainOfDb(voices[row + VoiceField.highDb]))
  writeControl(page, Control.x, column, voices[row + VoiceField.directionX])
  writeControl(page, Control.y, column, voices[row + VoiceField.directionY])
  writeControl(page, Control.z, column, voices[row + VoiceField.directionZ])
  writeControl(page, Control.spread, column, voices[row + VoiceField.spread])
  writeControl(page, Control.spatial, column, voices[row + VoiceField.spatial])
}

/** A new voice takes the slot, after `tenants` others. */
export function writeTenant({ page, column }: ControlColumn, tenants: number, fadeIn: boolean): void {
  writeControl(page, Control.tenant, column, 1 + (tenants % SERIALS))
  writeControl(page, Control.fadeIn, column, Number(fadeIn))
}

/** The voice fades over one ramp. */
export function writeSilence({ page, column }: ControlColumn): void {
  for (let band: number = Control.low; band <= Control.high; band++) writeControl(page, band, column, 0)
}

export function writeVacant({ page, column }: ControlColumn): void {
  writeControl(page, Control.tenant, column, 0)
}
