type Column = Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array

/** A component: a typed array for each field, indexed by entity. */
export type Store = Record<string, Column>

const defaults = new WeakMap<Column, number>()

function column<Kind extends Column>(array: Kind, initial: number): Kind {
  if (initial !== 0) defaults.set(array.fill(initial) as Column, initial)
  return array
}

export const floats = (rows: number, initial = 0): Float32Array => column(new Float32Array(rows), initial)
export const doubles = (rows: number, initial = 0): Float64Array => column(new Float64Array(rows), initial)
export const bytes = (rows: number, initial = 0): Uint8Array => column(new Uint8Array(rows), initial)
export const ints = (rows: number, initial = 0): Int32Array => column(new Int32Array(rows), initial)
export const ids = (rows: number): Uint32Array => new Uint32Array(rows)

/** Entity ids, 0 for none. Marked so that bitecs's deserialisers map them to the ids of the new world. */
export const entities = (rows: number): Int32Array => Object.assign(new Int32Array(rows), { [Symbol.for('bitecs-ref')]: true })

const plans = new WeakMap<Store, { columns: Column[], initials: number[] }>()

/**
 * A row holds its defaults whenever no entity has it. So a reused id inherits nothing, and a game may write to the
 * arrays before or after a plain `addComponent`.
 */
export function resetRow(store: Store, row: number): void {
  let plan = plans.get(store)
  if (!plan) {
    const columns = Object.values(store)
    plans.set(store, (plan = { columns, initials: columns.map((each) => defaults.get(each) ?? 0) }))
  }
  for (let i = 0; i < plan.columns.length; i++) plan.columns[i][row] = plan.initials[i]
}

export function readRow(store: Store, row: number): Record<string, number> {
  return Object.fromEntries(Object.keys(store).map((field) => [field, store[field][row]]))
}

/** Fields that are left out keep their values. */
export function writeRow<Kind extends Store>(store: Kind, row: number, values: Partial<Record<keyof Kind, number>> | undefined): void {
  for (const field in values) {
    const value = values[field as keyof Kind]
    if (value !== undefined && field in store) store[field][row] = value
  }
}
