import type { Bounds, Point } from '../point.js'
import { type Bounded, BoundsTree, type Visitor } from './bounds-tree.js'

/**
 * Things indexed by place. Those that were added or moved lately sit in a small tree of their own, so a swinging door
 * does not rebuild the level's tree. They rejoin it once carrying them has cost as much as that would.
 */
export class SpatialSet<Item extends Bounded> {
  readonly items = new Set<Item>()
  private readonly settled = new BoundsTree<Item>()
  private readonly recent = new BoundsTree<Item>()
  private recentItems: Item[] = []
  private changes = 0
  private carried = 0

  get size(): number {
    return this.items.size
  }

  /** Its bounds must be up to date. To move an item, remove it, move it and add it again. */
  add(item: Item): void {
    this.items.add(item)
    this.recentItems.push(item)
    this.changes++
  }

  remove(item: Item): boolean {
    if (!this.items.delete(item)) return false
    item.tree = null
    this.changes++
    return true
  }

  /** Makes additions visible to searches. True if that rebuilt the whole index. */
  commit(): boolean {
    if (this.changes === 0) return false
    const { items } = this
    this.recentItems = [...new Set(this.recentItems)].filter((item) => items.has(item))
    this.carried += Math.max(1, this.recentItems.length - this.changes)
    const whole = 2 * this.recentItems.length >= items.size || this.carried > 4 * items.size
    if (whole) {
      this.settled.build([...items])
      this.recentItems = []
      this.carried = 0
    }
    this.recent.build(this.recentItems)
    this.changes = 0
    return whole
  }

  alongSegment(from: Point, to: Point, margin: number, visit: Visitor<Item>): boolean {
    return this.settled.alongSegment(from, to, margin, visit)
      || (this.recentItems.length > 0 && this.recent.alongSegment(from, to, margin, visit))
  }

  within(bounds: Bounds, visit: Visitor<Item>): boolean {
    return this.settled.within(bounds, visit) || this.recent.within(bounds, visit)
  }

  listWithin(bounds: Bounds): Item[] {
    const found: Item[] = []
    this.within(bounds, (item) => found.push(item) < 0)
    return found
  }
}
