import { capacityOf } from '../components/index.js'
import { ChangePoller, RoundRobin } from '../src/core/collections/change-poller.js'
import { SparseSet } from '../src/core/collections/sparse-set.js'
import type { Components } from './context.js'
import type { EventQueue } from './events.js'
import type { Physics } from './geometry/physics.js'
import type { Poses } from './world/poses.js'

/** What they are read with. */
export interface PlacingHost {
  readonly components: Components
  readonly poses: Poses
  readonly queue: EventQueue
  readonly physics: Physics
}

/** Entities that put something in the level: portals, rooms and zones. Each is read when it comes, and from then on in its turn. */
export abstract class PlacedEntities<Entry, Host extends PlacingHost = PlacingHost> extends SparseSet {
  /** By row: what it was last read as. */
  protected readonly entries = new Map<number, Entry>()
  protected readonly poller: ChangePoller<number>
  private readonly polled = new Set<number>()
  private readonly fresh = new Set<number>()

  constructor(protected readonly host: Host, perFrame: { reads: number, glances: number }) {
    super(capacityOf(host.components) + 1)
    const [toRead, toGlanceAt] = [0, 1].map(() => new RoundRobin(this.polled))
    this.poller = new ChangePoller({ read: (row) => this.read(row), glance: (row) => this.glance(row), toRead, toGlanceAt, ...perFrame })
  }

  protected abstract createEntry(row: number): Entry
  /** Takes what an entry put in the level out again. */
  protected abstract takeDown(entry: Entry): void
  /** Reads it in full. True if it has changed. */
  protected abstract read(row: number): boolean
  /** A cheap check. True if it should be read in full. */
  protected abstract glance(row: number): boolean

  begin(row: number, entity: number): void {
    this.end(row)
    this.add(row, entity)
    this.entries.set(row, this.createEntry(row))
    this.polled.add(row)
    this.fresh.add(row)
  }

  end(row: number): void {
    const entry = this.entries.get(row)
    if (!entry) return
    this.takeDown(entry)
    this.entries.delete(row)
    this.polled.delete(row)
    this.fresh.delete(row)
    this.poller.forget(row)
    this.remove(row)
  }

  update(everything: boolean): void {
    if (this.count === 0) return
    for (const row of this.fresh) this.read(row)
    this.fresh.clear()
    this.poller.update(everything)
  }
}
