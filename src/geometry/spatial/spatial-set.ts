import type { Bounds, Point } from '../../core/point.js'
import { type Bounded, BoundsTree, type Visitor } from './bounds-tree.js'

interface Level<Item extends Bounded> {
  tree: BoundsTree<Item>
  /** Some may have left since. */
  items: Item[]
  /** The work that rebuilding it has cost, beyond the changes themselves, since it last joined the next. */
  carried: number
}

/** A level's next tree, which is built over several commits while its items stay where they are. */
interface Merge<Item extends Bounded> {
  into: Level<Item>
  tree: BoundsTree<Item>
  items: Item[]
  /** Those that have left or moved since it began. */
  gone: Set<Item>
}

/** A commit builds a tree of up to this many items that are indexed already. A larger one gets this budget in each commit. */
const MOST_AT_ONCE = 1000
const MERGE_BUDGET = 60_000

const newLevel = <Item extends Bounded>(): Level<Item> => ({ tree: new BoundsTree(), items: [], carried: 0 })

/**
 * Things indexed by place, in three trees. What was added or moved lately is in the smallest, so a swinging door rebuilds
 * only that. A tree's items join the next once carrying them has cost as much as that would. So the streets that a game
 * streams in gather in the middle tree, and the whole world is rebuilt only when much of it is new, and then a little in each commit.
 */
export class SpatialSet<Item extends Bounded> {
  readonly items = new Set<Item>()
  private readonly recent = newLevel<Item>()
  private readonly middle = newLevel<Item>()
  private readonly settled = newLevel<Item>()
  private changes = 0
  private merge: Merge<Item> | null = null

  get size(): number {
    return this.items.size
  }

  /** Many items wait for a merge to end, and each commit with a change indexes them all again. */
  get isCongested(): boolean {
    return this.merge !== null && this.recent.items.length > MOST_AT_ONCE
  }

  /** Its bounds must be up to date. To move an item, remove it, move it and add it again. */
  add(item: Item): void {
    this.items.add(item)
    item.tree = null
    this.merge?.gone.add(item)
    this.recent.items.push(item)
    this.changes++
  }

  remove(item: Item): boolean {
    if (!this.items.delete(item)) return false
    item.tree = null
    this.merge?.gone.add(item)
    this.changes++
    return true
  }

  /** Makes additions visible to searches. True if that rebuilt the whole index. */
  commit(): boolean {
    const { items, recent, middle, settled, changes } = this
    if (changes === 0 && !this.merge) return false
    const merged = this.merge?.tree.advance(MERGE_BUDGET) ? this.endMerge(this.merge) : null
    if (changes === 0 && !merged) return false
    recent.items = [...new Set(recent.items)].filter((item) => items.has(item) && (item.tree === null || item.tree === recent.tree))
    const joins = !this.merge && (outgrows(recent, changes, recent.items.length + middle.items.length)
      || recent.items.length - changes > MOST_AT_ONCE / 2)
    const joined = joins ? middle.items.filter((item) => item.tree === middle.tree).concat(recent.items) : middle.items
    const whole = !this.merge
      && ((joins && outgrows(middle, changes, items.size, joined.length)) || settled.items.length > 2 * items.size)
    const atOnce = (whole ? items.size : joined.length) - changes <= MOST_AT_ONCE
    // Only the first build can run out of memory, and then all is as it was for the next attempt.
    if (!atOnce && (whole || joins)) this.beginMerge(whole ? settled : middle, whole ? [...items] : joined)
    else if (whole) refill(settled, [...items])
    if (atOnce && (whole || joins)) refill(middle, whole ? [] : joined)
    refill(recent, atOnce && (whole || joins) ? [] : recent.items)
    if (whole || joins) recent.carried = 0
    if (whole) middle.carried = 0
    this.changes = 0
    return (whole && atOnce) || merged === settled
  }

  private beginMerge(into: Level<Item>, items: Item[]): void {
    const tree = new BoundsTree<Item>()
    tree.begin(items)
    this.merge = { into, tree, items, gone: new Set() }
  }

  private endMerge({ into, tree, items, gone }: Merge<Item>): Level<Item> {
    for (const item of items) if (gone.size === 0 || !gone.has(item)) item.tree = tree
    Object.assign(into, { tree, items })
    if (into === this.settled) refill(this.middle, [])
    this.merge = null
    return into
  }

  alongSegment(from: Point, to: Point, margin: number, visit: Visitor<Item>): boolean {
    const { recent, middle, settled } = this
    return settled.tree.alongSegment(from, to, margin, visit)
      || (middle.items.length > 0 && middle.tree.alongSegment(from, to, margin, visit))
      || (recent.items.length > 0 && recent.tree.alongSegment(from, to, margin, visit))
  }

  within(bounds: Bounds, visit: Visitor<Item>): boolean {
    return this.settled.tree.within(bounds, visit) || this.middle.tree.within(bounds, visit) || this.recent.tree.within(bounds, visit)
  }

  listWithin(bounds: Bounds): Item[] {
    const found: Item[] = []
    this.within(bounds, (item) => found.push(item) < 0)
    return found
  }
}

/** Charges a level for being rebuilt with `size` items, and says whether it should join the next, which would make `together`. */
function outgrows<Item extends Bounded>(level: Level<Item>, changes: number, together: number, size = level.items.length): boolean {
  level.carried += Math.max(1, size - changes)
  return 2 * size >= together || level.carried > 4 * together
}

function refill<Item extends Bounded>(level: Level<Item>, items: Item[]): void {
  level.tree.build(items)
  level.items = items
}
