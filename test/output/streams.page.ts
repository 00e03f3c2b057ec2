export { loadPlayable } from '../../src/output/load-playable.js'
export * from './howler.page.js'
export * from './tones.js'
