// What the mixer is told about one voice.
import { type ControlPage, writeControl } from './control-sender.js'
import { Control, PLAIN_CONTROLS, SERIALS } from './mixer/controls.js'
import { Placing, SILENCE_DB, VOICE_STRIDE, VoiceField } from './output.js'
import { routeOf } from './routes.js'

/** Where one slot's controls are. */
export interface ControlColumn {
  page: ControlPage
  column: number
}

const gainOfDb = (db: number): number => (db > SILENCE_DB ? Math.exp(db * (Math.LN10 / 20)) : 0)

/** The mixer reads corners in whole hertz, and takes 0 for no filter. */
const cornerOf = (hz: number): number => (hz > 0 ? Math.max(1, hz) : 0)

function usesOptional(voices: Float64Array, row: number): boolean {
  for (let field = row + VoiceField.fadeDb; field < row + VOICE_STRIDE; field++) if (voices[field] !== 0) return true
  return voices[row + VoiceField.spatial] > Placing.panned
}

function writeSend(page: ControlPage, column: number, control: number, id: number, gain: number): void {
  const route = gain === 0 ? 0 : routeOf(page.routes, id, true)
  writeControl(page, control, column, route)
  writeControl(page, control + 1, column, route && gain)
}

function writeOptional(page: ControlPage, column: number, voices: Float64Array, row: number): void {
  const fading = voices[row + VoiceField.fadeDb] !== 0 && voices[row + VoiceField.fadeSeconds] > 0
  writeControl(page, Control.fadeStamp, column, fading ? 1 + (page.sent % SERIALS) : 0)
  writeControl(page, Control.fadeDb, column, fading ? voices[row + VoiceField.fadeDb] : 0)
  writeControl(page, Control.fadeSeconds, column, fading ? voices[row + VoiceField.fadeSeconds] : 0)
  writeControl(page, Control.lowpassHz, column, cornerOf(voices[row + VoiceField.lowpassHz]))
  writeControl(page, Control.highpassHz, column, cornerOf(voices[row + VoiceField.highpassHz]))
  writeControl(page, Control.endpoint, column, routeOf(page.routes, voices[row + VoiceField.endpoint], false))
  writeSend(page, column, Control.firstSend, voices[row + VoiceField.firstSend], voices[row + VoiceField.firstSendGain])
  writeSend(page, column, Control.secondSend, voices[row + VoiceField.secondSend], voices[row + VoiceField.secondSendGain])
  writeControl(page, Control.centreGain, column, voices[row + VoiceField.centreGain])
  writeControl(page, Control.lfeGain, column, voices[row + VoiceField.lfeGain])
  const placing = voices[row + VoiceField.spatial], bed = placing > Placing.panned
  writeControl(page, Control.ambix, column, Number(placing === Placing.ambix))
  writeControl(page, Control.fuma, column, Number(placing === Placing.fuma))
  writeControl(page, Control.dim, column, bed ? voices[row + VoiceField.dim] : 0)
  for (let part = 0; part < 4; part++) writeControl(page, Control.turnX + part, column, bed ? voices[row + VoiceField.turnX + part] : 0)
}

function clearOptional(page: ControlPage, column: number): void {
  for (let control = PLAIN_CONTROLS; control < page.width; control++) writeControl(page, control, column, 0)
}

/** `row` is the voice's offset in `voices`, and `gain` comes with its sound. */
export function writeRow({ page, column }: ControlColumn, voices: Float64Array, row: number, gain: number): void {
  writeControl(page, Control.low, column, gain * gainOfDb(voices[row + VoiceField.lowDb]))
  writeControl(page, Control.mid, column, gain * gainOfDb(voices[row + VoiceField.midDb]))
  writeControl(page, Control.high, column, gain * gainOfDb(voices[row + VoiceField.highDb]))
  writeControl(page, Control.x, column, voices[row + VoiceField.directionX])
  writeControl(page, Control.y, column, voices[row + VoiceField.directionY])
  writeControl(page, Control.z, column, voices[row + VoiceField.directionZ])
  writeControl(page, Control.spread, column, voices[row + VoiceField.spread])
  writeControl(page, Control.spatial, column, Number(voices[row + VoiceField.spatial] !== Placing.flat))
  if (usesOptional(voices, row)) writeOptional(page, column, voices, row)
  else clearOptional(page, column)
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
  clearOptional(page, column)
}
