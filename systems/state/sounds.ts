export interface Sound {
  name: string
  /** Seconds; NaN until it has loaded. */
  duration: number
  /** Settles with the load, and rejects if it fails. */
  loaded: Promise<unknown>
}

/** The sounds that are loaded or loading, by id. */
export type Sounds = Map<number, Sound>
