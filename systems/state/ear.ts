import { Stand } from '../../src/geometry/stand.js'
import { newPoint, type Quaternion } from '../../src/point.js'
import type { Search } from '../tiers/search.js'

/** The tier's own search; the same with shut portals as walls; and the portal graph. Each is there only while it is of use. */
export type Searches = Record<'open' | 'shut' | 'portals', Search | null>

/** What systems keep about one listener. */
export class Ear {
  /** NaN until a good one has been read. */
  readonly position = newPoint()
  readonly rotation: Quaternion = [0, 0, 0, 1]
  readonly stand = new Stand()
  radius = NaN
  /** The `epoch` that `stand` was found in. */
  stoodIn = 0
  readonly searches: Searches = { open: null, shut: null, portals: null }
  /** The search for `shut`. It is kept, idle, while no portal is shut, since one soon will be. */
  avoiding: Search | null = null
  /** Its next move is not smoothed. */
  teleported = true

  constructor(readonly entity: number, readonly row: number) {}

  get placed(): boolean {
    return !Number.isNaN(this.position[0])
  }

  /** Frees the searches that belong to the tier. */
  dropTier(): void {
    const { searches } = this
    for (const search of [searches.open, this.avoiding]) search?.dispose()
    searches.open = searches.shut = this.avoiding = null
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
