// Checks of what callers pass in. `what` names the call and the option, as in "addVoice: rate".

/** An error shows this many items of a list or an object, this many levels deep. */
const MOST_SHOWN = 12
const DEEPEST_SHOWN = 2

/** A value as an error shows it. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'function') return 'a function'
  if (value instanceof Promise) return 'a promise, not awaited'
  if (typeof value !== 'object' || !value || value instanceof Error || value instanceof URL) return String(value)
  const list = (items: string[], count: number): string =>
    (depth < DEEPEST_SHOWN && count <= MOST_SHOWN ? items : [...items, '…']).join(', ')
  const shown = depth < DEEPEST_SHOWN ? MOST_SHOWN : 0
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    const items = value as unknown[]
    return `[${list(Array.from(items.slice(0, shown), (item) => show(item, depth + 1)), items.length)}]`
  }
  const kind = Object.getPrototypeOf(value)?.constructor?.name
  // A vector class, such as three.js's, is shown as the point that it is.
  if (kind && kind !== 'Object' && !('x' in value)) return `an instance of ${kind}`
  const keys = kind === 'Object' || !kind ? Object.keys(value) : ['x', 'y', 'z'].filter((axis) => axis in value)
  const entries = keys.slice(0, shown).map((key) => `${key}: ${show((value as Record<string, unknown>)[key], depth + 1)}`)
  return keys.length > 0 ? `{ ${list(entries, keys.length)} }` : '{}'
}

export function refuse(what: string, value: unknown, cure: string): never {
  throw new Error(`${what} (${show(value)}) ${cure}`)
}

export const messageOf = (error: unknown): string =>
  (typeof error === 'string' ? error : String((error as Error | null)?.message ?? show(error)))

export function checkRange(what: string, value: number, min: number, max: number): number {
  if (typeof value !== 'number' || !(value >= min && value <= max)) refuse(what, value, `must be a number from ${min} to ${max}`)
  return value
}

export function checkPositive(what: string, value: number): number {
  if (!Number.isFinite(value) || value <= 0) refuse(what, value, 'must be a finite number above 0')
  return value
}

export function checkCount(what: string, value: number, min: number, max: number): number {
  if (!Number.isInteger(value) || value < min || value > max) refuse(what, value, `must be a whole number from ${min} to ${max}`)
  return value
}

export function checkTriple(what: string, value: ArrayLike<number>, min = -Infinity, max = Infinity): [number, number, number] {
  const triple = value?.length === 3 ? Array.from(value) : [NaN]
  if (!triple.every((each) => Number.isFinite(each) && each >= min && each <= max)) {
    refuse(what, value, `must be an array of three finite numbers${min > -Infinity ? ` from ${min} to ${max}` : ''}`)
  }
  return triple as [number, number, number]
}

/** `[least, most]`, or one number for both. */
export function checkSpan(what: string, value: number | ArrayLike<number>, min: number, max: number): [number, number] {
  const [least, most] = typeof value === 'number' ? [value, value] : value?.length === 2 ? Array.from(value) : []
  if (typeof least !== 'number' || typeof most !== 'number' || !(min <= least && least <= most && most <= max))
    refuse(what, value, `must be [least, most], from ${min} to ${max}`)
  return [least, most]
}

export function checkName(what: string, value: string): string {
  return typeof value === 'string' && value ? value : refuse(what, value, 'must be a string that is not empty')
}

/** The place of `value` among `choices`. */
export function checkChoice(what: string, value: unknown, choices: readonly string[]): number {
  const index = choices.indexOf(value as string)
  if (index < 0) refuse(what, value, `is unknown: use one of ${choices.map((each) => show(each)).join(', ')}`)
  return index
}

/** A callback may be left out. */
export function checkCallback(what: string, value: unknown): void {
  if (value != null && typeof value !== 'function') refuse(what, value, 'must be a function')
}
