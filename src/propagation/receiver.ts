import type { Point } from '../core/point.js'
import { Depenetration } from '../geometry/placement/depenetration.js'
import type { Solid } from '../geometry/solid.js'
import type { Measurement } from './measurement.js'
import type { FewestDoors } from './pathing/search/fewest-doors.js'
import type { NeighbourRoutes } from './pathing/neighbour-routes.js'
import { MAX_ROUTES } from './pathing/path-field.js'
import type { Target } from './pathing/search/route-reader.js'
import type { Search } from './pathing/search/search.js'
import type { SolverFactory } from './pathing/solver.js'
import { RUSH } from './pathing/work-budget.js'
import type { Origin } from './reflections/energy/origin.js'
import type { Reflectors } from './reflections/images/reflectors.js'

export interface ReceiverPlace {
  readonly position: Point
  readonly radius: number
  /** The body that it is in, which does not block it, or 0. */
  readonly row: number
}

/** What a receiver's searches need to know of the frame that they work in. */
export interface SearchConditions {
  /** Whether any portal is within earshot, whether any of those is shut, and whether any has just opened or closed a little. */
  readonly portals: { readonly anyNear: boolean, readonly anyShut: boolean, readonly swung: boolean }
  /** Budgets are set aside. */
  readonly settling: boolean
  /** How many listeners share the frame's work. */
  readonly listeners: number
}

/** Measures the low band for one receiver, where other tiers leave it to the model's formula. */
export interface WaveCorrection {
  /** Called once a frame, after the receiver's searches. */
  update(conditions: SearchConditions, dt: number): void
  /** Adds to what rays and routes have found. `isNew` says that the voice had no route before. */
  read(target: Target, exact: boolean, isNew: boolean, out: Measurement): void
  /** Null when all that was asked for is final. Otherwise it resolves when another `update` is worth calling. */
  working(): Promise<unknown> | null
  dispose(): void
}

export const SECTORS = 64

/** A point that sound is measured from, with its searches. It is a listener, a hearer, or a source that is searched from. */
export class Receiver<Place extends ReceiverPlace = ReceiverPlace> {
  readonly position: Point
  /** The nearest point in air, which is where rays start. It must be found again while `moved` is set. */
  readonly depenetration = new Depenetration()
  moved = true
  /** A second body that does not block it, or 0. */
  follow = 0
  /** The tier's own search; the same with shut portals as walls; and the portal graph. Each is there only while it is of use. */
  readonly searches: Record<'open' | 'shut' | 'portals', Search | null> = { open: null, shut: null, portals: null }
  /** The search for `shut`. It is kept, idle, while no portal is shut, since one soon will be. */
  avoiding: Search | null = null
  /** The search for routes that must pass some shut portals, and the tier that it is made with. */
  fewestDoors: FewestDoors | null = null
  tier: SolverFactory | null = null
  correction: WaveCorrection | null = null
  /** Metres within which it keeps routes ready for voices that have yet to start. */
  earshot = 0
  /** Where the particles for its field of reflected energy leave from, while it has one. */
  origin: Origin | null = null
  /** The surfaces that it can see, if its voices have echoes. */
  reflectors: Reflectors | null = null
  /** Routes that it keeps from one measurement to the next, if it measures many places side by side. */
  neighbours: NeighbourRoutes | null = null
  /** For each sector round it: the box that last hid a voice there, which is likely to hide the next. */
  readonly blockers = new Array<Solid | null>(SECTORS + 1).fill(null)
  /** The sum of its searches' revisions, as last taken. */
  private revision = 0
  /** It has jumped, and `takeLanding` has yet to say so. */
  private landing = false

  /**
   * `onField` is called when one of its searches has a new result. `maxRoutes` is how many routes to one place it takes from each
   * search. With 1, it takes no wave correction either.
   */
  constructor(readonly pose: Place, readonly onField = (): void => {}, readonly maxRoutes = MAX_ROUTES) {
    this.position = pose.position
  }

  /** What its searches still wait for. It is empty when their results are final. */
  working(): Promise<unknown>[] {
    return [...Object.values(this.searches), this.searches.shut && this.fewestDoors, this.correction].flatMap((search) =>
      search?.working() ?? [])
  }

  /** Hurries its searches, since a sound is held back until they answer. */
  rush(effort = RUSH): void {
    const { open, shut, portals } = this.searches
    for (const search of [open, shut, portals, this.fewestDoors?.search]) search?.rush(effort)
  }

  /** It has come here at a leap, so its fields are from the wrong place. */
  jump(): void {
    const { open, shut, portals } = this.searches
    for (const search of [open, shut, portals]) search?.near.jump()
    this.landing = true
  }

  /** True once after a jump, when its searches have caught up. */
  takeLanding(): boolean {
    if (!this.landing || Object.values(this.searches).some((search) => search?.near.jumped)) return false
    this.landing = false
    return true
  }

  /** Whether any of its searches has had a field since the last call that may have other routes than the one before. */
  takeRevision(): boolean {
    const { searches: { open, shut, portals }, revision } = this
    this.revision = (open?.revision ?? 0) + (shut?.revision ?? 0) + (portals?.revision ?? 0) + (this.fewestDoors?.search.revision ?? 0)
    return this.revision !== revision
  }

  /** Frees the searches that belong to the tier. */
  dropTier(): void {
    const { searches } = this
    for (const search of [searches.open, this.avoiding, this.fewestDoors, this.correction]) search?.dispose()
    searches.open = searches.shut = this.avoiding = this.fewestDoors = this.tier = this.correction = null
  }

  dropPortals(): void {
    this.searches.portals?.dispose()
    this.searches.portals = null
  }

  dispose(): void {
    this.dropTier()
    this.dropPortals()
  }
}
