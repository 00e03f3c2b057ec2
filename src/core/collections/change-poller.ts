/** Something that has changed is read in every frame until it has been still for this many. */
const RESTLESS_FRAMES = 120

/** If this many things that had been still are found changed in one frame, all may have, as when the game shifts its origin. */
const MANY_CHANGES = 6

/** Goes round a set, which may change meanwhile. It takes no `Map`, since a second kind of iterator would make garbage at each step. */
export class RoundRobin<Item> {
  private iterator: Iterator<Item>

  constructor(readonly items: ReadonlySet<Item>) {
    this.iterator = items.values()
  }

  /** Visits the next `most`, or each once if there are fewer. */
  visit(most: number, visit: (item: Item) => void): void {
    for (let left = Math.min(most, this.items.size); left > 0 && this.items.size > 0;) {
      const { done, value } = this.iterator.next()
      if (done) this.iterator = this.items.values()
      else {
        visit(value)
        left--
      }
    }
  }
}

export interface ChangePollerOptions<Item> {
  /** Brings an item up to date. True if it had changed. */
  read(item: Item): boolean
  /** A far cheaper look, for the change that matters most. True if the item needs reading. */
  glance(item: Item): boolean
  /** Those to read in turn, and those to glance at. */
  toRead: RoundRobin<Item>
  toGlanceAt: RoundRobin<Item>
  /** How many of each a frame may do. */
  reads: number
  glances: number
}

/** Watches many things that report no changes, at a bounded cost: each in turn, and those that have lately changed in every frame. */
export class ChangePoller<Item> {
  private readonly restless = new Map<Item, number>()
  private surprises = 0

  constructor(private readonly options: ChangePollerOptions<Item>) {}

  /** With `everything`, all are read. `more` may call `read` on whichever others should not wait their turn. */
  update(everything: boolean, more?: () => void): void {
    const { toRead, toGlanceAt, reads, glances, read, glance } = this.options
    if (this.restless.size) this.restless.forEach(this.readRestless)
    toRead.visit(everything ? Infinity : reads, this.read)
    if (!everything) {
      toGlanceAt.visit(glances, this.glance)
      more?.()
      // These are not kept on as lately changed, or one shift of the origin would have everything read for seconds.
      if (this.surprises >= MANY_CHANGES) for (const item of toGlanceAt.items) if (glance(item)) read(item)
    }
    this.surprises = 0
  }

  readonly read = (item: Item): void => {
    if (!this.options.read(item)) return
    if (!this.restless.has(item)) this.surprises++
    this.restless.set(item, RESTLESS_FRAMES)
  }

  readonly glance = (item: Item): void => {
    if (this.options.glance(item)) this.read(item)
  }

  forget(item: Item): void {
    this.restless.delete(item)
  }

  private readonly readRestless = (frames: number, item: Item): void => {
    if (this.options.read(item)) this.restless.set(item, RESTLESS_FRAMES)
    else if (frames > 1) this.restless.set(item, frames - 1)
    else this.restless.delete(item)
  }
}
