export type Random = () => number

/** Numbers from 0 to 1 that are the same in every run, so that a level always starts, and a sound always sounds, alike. */
export function seededRandom(seed: number): Random {
  let state = seed
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}
