// Finds options that a call does not have. Plain JavaScript would otherwise drop a misspelt one without a word.
import { closest } from 'fastest-levenshtein'
import { refuse, show } from './check.js'

/** The names that an object of options may have, each with the names inside it if it is such an object too. */
export type OptionNames = Map<string, OptionNames | null>

/** In `inner`, this stands for every key of a table, such as each material's name. */
const ANY = '*'

type Words<List extends string> = List extends `${infer First} ${infer Rest}` ? First | Words<Rest> : List

type Mismatch<Options, List extends string> = Exclude<keyof Options, Words<List>> | Exclude<Words<List>, keyof Options>

/**
 * Lists the names of `Options`, parted by spaces. The compiler refuses a list that lacks one or has one too many, and says which.
 * `inner` gives the names inside the options that are objects, or lists of objects, themselves.
 */
export const namesOf = <Options>() => <List extends string>(
  lists: List[] & ([Mismatch<Options, List>] extends [never] ? unknown : { mismatch: Mismatch<Options, List> }),
  inner: Partial<Record<keyof Options, OptionNames>> = {},
): OptionNames => new Map(lists.join(' ').split(' ').map((name) => [name, inner[name as keyof Options] ?? null]))

/** The names inside a table whose keys are the game's own. */
export const tableOf = (entry: OptionNames): OptionNames => new Map([[ANY, entry]])

/** A name that holds the given one, as `volumeDb` holds `volume`, is nearer than any that only looks like it. */
export function nearest(given: string, names: string[]): string {
  const lower = given.toLowerCase().slice(0, 100)
  const related = names.filter((name) => name.toLowerCase().includes(lower) || lower.includes(name.toLowerCase()))
  const starting = related.filter((name) => name.toLowerCase().startsWith(lower))
  return closest(given.slice(0, 100), [starting, related, names].find((list) => list.length > 0)!)
}

/** A call that has no audio, and so no events, tells the console. */
const warn = (message: string): void => console.warn(`Earshot: ${message}`)

/**
 * Reports each option that is not among `names`, and refuses options that are no object, such as a bare volume or a promise.
 * Whether the values are good is for the call's own checks.
 */
export function reportUnknownOptions(call: string, options: unknown, names: OptionNames, report = warn, path = ''): void {
  // An inner object may be left out by any false value, and `true` may stand for its defaults, as in `reverb: true`.
  if (options === undefined || options === false || (path && (!options || options === true)) || ArrayBuffer.isView(options)) return
  if (typeof options !== 'object' || !options || options instanceof Promise) {
    if (!path) refuse(`${call}: options`, options, 'must be an object')
    return report(`${call}: ${path.slice(0, -1)} (${show(options)}) must be an object`)
  }
  // No option takes a longer list, and the call itself refuses one.
  if (Array.isArray(options))
    return path ? options.slice(0, 1000).forEach((each) => reportUnknownOptions(call, each, names, report, path)) : undefined
  for (const name of Object.keys(options)) {
    const inner = names.has(name) ? names.get(name) : names.get(ANY)
    // A getter may do real work, such as making a sound's file, so only the call reads the options that it knows.
    if (inner === null) continue
    const value = (options as Record<string, unknown>)[name]
    if (inner) reportUnknownOptions(call, value, inner, report, `${path}${name}.`)
    else if (value !== undefined)
      report(`${call}: there is no option "${path}${name}", so it is ignored. Did you mean "${path}${nearest(name, [...names.keys()])}"?`)
  }
}
