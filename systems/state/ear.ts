import { Stand } from '../../src/geometry/stand.js'
import { Motion } from '../../src/motion.js'
import { newPoint, type Quaternion } from '../../src/point.js'
import { MAX_ROUTES } from '../../src/propagation/field.js'
import type { Search } from '../tiers/search.js'
import type { Gauge } from '../tiers/tier.js'
import type { Place } from './place.js'

/** The tier's own search; the same with shut portals as walls; and the portal graph. Each is there only while it is of use. */
export type Searches = Record<'open' | 'shut' | 'portals', Search | null>

/** A point that sound is measured from: a listener, a hearer, or the source that hearers' routes are searched from. */
export class Ear {
  /** NaN until a good one has been read. */
  readonly position = newPoint()
  /** Where it pans from, which is its camera's place if it has one, and the turn from the world into that frame. */
  readonly viewpoint = newPoint()
  readonly unturn: Quaternion = [0, 0, 0, 1]
  /** The `Listener.camera` that has been taken up, and how many times that id had been removed by then. */
  camera = 0
  cameraLife = 0
  /** Of a listener: what surrounds it. */
  place: Place | null = null
  readonly motion = new Motion()
  readonly stand = new Stand()
  radius = NaN
  /** The row of a second entity that does not block it, or 0. */
  follow = 0
  /** The `epoch` that `stand` was found in. */
  stoodIn = 0
  readonly searches: Searches = { open: null, shut: null, portals: null }
  /** The search for `shut`. It is kept, idle, while no portal is shut, since one soon will be. */
  avoiding: Search | null = null
  gauge: Gauge | null = null
  /** Its next move is not smoothed. */
  teleported = true

  /** `mostWays` is how many routes to one place it takes from each search. */
  constructor(public entity: number, public row: number, readonly mostWays = MAX_ROUTES) {}

  get placed(): boolean {
    return !Number.isNaN(this.position[0])
  }

  /** Frees the searches that belong to the tier. */
  dropTier(): void {
    const { searches } = this
    for (const search of [searches.open, this.avoiding, this.gauge]) search?.dispose()
    searches.open = searches.shut = this.avoiding = this.gauge = null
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
