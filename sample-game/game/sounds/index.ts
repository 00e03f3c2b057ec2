// Every sound in the game, by name.
import { type Audio, loadSound, soundSet } from 'bitecs-earshot'
import { FOUNTAIN } from '../../common/fountain.js'
import { type Recipe, soundSource } from '../../common/synth.js'
import { DRAUGHT, DRIP, FLAME, SPLASH, STREAM, WIND } from './air.js'
import { COLLAPSE, CREAK, footstep, GATE, guardStep, impact, LATCH, LID, scrape, THROW } from './knocks.js'
import { BREATH, GROWL, QUERY, ROAR } from './throat.js'
import { BELL, DRONE, hum, LOST, PURSUIT, TAKEN, WON } from './tones.js'

/** A recipe for each pair of words, named by both. */
function crossed<A extends string, B extends string>(as: A[], bs: B[], make: (a: A, b: B) => Recipe): Record<`${A} ${B}`, Recipe> {
  return Object.fromEntries(as.flatMap((a) => bs.map((b) => [`${a} ${b}`, make(a, b)]))) as Record<`${A} ${B}`, Recipe>
}

/** Heard often, so each is made in several takes. */
const VARIED = {
  ...crossed(['crouch', 'walk', 'run', 'jump', 'land'], ['stone', 'wood'], footstep),
  ...crossed(['stone', 'wood', 'metal'], ['soft', 'hard'], impact),
  'boot stone': guardStep('stone'),
  'boot wood': guardStep('wood'),
  growl: GROWL,
  query: QUERY,
  drip: DRIP,
  splash: SPLASH,
}

export const RECIPES = {
  ...VARIED,
  'gold key': hum(0, 4),
  'jade key': hum(7, 8),
  'silver key': hum(15, 12),
  ...crossed(['stone', 'wood', 'metal'], ['scrape'], scrape),
  breath: BREATH,
  roar: ROAR,
  creak: CREAK,
  latch: LATCH,
  lid: LID,
  gate: GATE,
  throw: THROW,
  collapse: COLLAPSE,
  fountain: FOUNTAIN,
  flame: FLAME,
  stream: STREAM,
  wind: WIND,
  bell: BELL,
  draught: DRAUGHT,
  drone: DRONE,
  pursuit: PURSUIT,
  taken: TAKEN,
  won: WON,
  lost: LOST,
}

export type SoundName = keyof typeof RECIPES

export const takesOf = (name: string): number[] => (name in VARIED ? [0, 1, 2] : [0])

/** Gives the id to play for each name. */
export async function loadSounds(audio: Audio): Promise<Record<SoundName, number>> {
  const loaded = Object.entries(RECIPES).map(async ([name, recipe]) => {
    const takes = takesOf(name)
    const ids = await Promise.all(takes.map((take) => loadSound(audio, soundSource(take ? `${name} ${take + 1}` : name, recipe, take))))
    return [name, ids.length > 1 ? soundSet(audio, ids) : ids[0]]
  })
  return Object.fromEntries(await Promise.all(loaded))
}
