import { type Bounds, emptyBounds, growBounds, type Point } from '../point.js'
import { BoundsTree, type Visitor } from './bounds-tree.js'
import { ShapeKind } from './shape-type.js'
import type { Solid } from './solid.js'

/** Told of the space that a solid has just left, and of the space that it has just taken. */
export type OnChange = (solid: Solid) => void

/**
 * Everything that blocks sound, indexed by place. Solids that were added or moved lately sit in a small tree of their
 * own, so a swinging door does not rebuild the level's tree. They rejoin it once carrying them has cost as much as that would.
 */
export class Obstacles {
  readonly solids = new Set<Solid>()
  /** Holds every solid but half-spaces, and may be larger than it needs to be. */
  bounds: Bounds = emptyBounds()
  /** Goes up with each `commit` that found a change. */
  version = 0
  readonly watchers = new Set<OnChange>()
  private readonly settled = new BoundsTree<Solid>()
  private readonly recent = new BoundsTree<Solid>()
  private recentSolids: Solid[] = []
  private changes = 0
  private carried = 0

  /** Adds a solid whose bounds are up to date. To move one, remove it, move it and add it again. */
  add(solid: Solid): void {
    this.solids.add(solid)
    this.recentSolids.push(solid)
    if (solid.kind !== ShapeKind.HalfSpace) growBounds(this.bounds, solid.bounds)
    this.changed(solid)
  }

  remove(solid: Solid): void {
    if (!this.solids.delete(solid)) return
    solid.tree = null
    this.changed(solid)
  }

  private changed(solid: Solid): void {
    this.changes++
    for (const watcher of this.watchers) watcher(solid)
  }

  /** Makes the changes visible to searches. */
  commit(): void {
    if (this.changes === 0) return
    const { solids } = this
    this.recentSolids = [...new Set(this.recentSolids)].filter((solid) => solids.has(solid))
    this.carried += Math.max(1, this.recentSolids.length - this.changes)
    if (2 * this.recentSolids.length >= solids.size || this.carried > 4 * solids.size) {
      this.settled.build([...solids])
      this.recentSolids = []
      this.carried = 0
      this.bounds = emptyBounds()
      for (const solid of solids) if (solid.kind !== ShapeKind.HalfSpace) growBounds(this.bounds, solid.bounds)
    }
    this.recent.build(this.recentSolids)
    this.changes = 0
    this.version++
  }

  alongSegment(from: Point, to: Point, margin: number, visit: Visitor<Solid>): boolean {
    return this.settled.alongSegment(from, to, margin, visit)
      || (this.recentSolids.length > 0 && this.recent.alongSegment(from, to, margin, visit))
  }

  within(bounds: Bounds, visit: Visitor<Solid>): boolean {
    return this.settled.within(bounds, visit) || this.recent.within(bounds, visit)
  }

  listWithin(bounds: Bounds): Solid[] {
    const found: Solid[] = []
    this.within(bounds, (solid) => found.push(solid) < 0)
    return found
  }
}
