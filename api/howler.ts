export { howlerOutput, type HowlerOutputOptions } from '../src/output/howler-output.js'
export type { OutputMode } from '../src/output/mixer/controls.js'
