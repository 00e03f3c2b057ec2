import { MinHeap } from '../../../core/collections/min-heap.js'
import type { Bounds, Point } from '../../../core/point.js'
import { NavPatch, TILE, tileKey, tileOf } from '../patch.js'
import type { Piece } from '../piece.js'

/** Where the polygons come from: the colliders, or the game's own mesh. */
export interface TileSource {
  /** True for a game's mesh, which is a floor alone: the air above it is a guess, to be checked with rays. */
  readonly guessed: boolean
  /** Of all that there is to make tiles from. */
  readonly bounds: Bounds
  /** True while it can take no more work. */
  readonly full: boolean
  /** True if its builds end without `resume`, in a worker. */
  readonly isRemote?: boolean
  /** For a game's mesh: whether a floor of it lies under this point, within the air that is guessed. */
  isUnder?(point: Point): boolean
  /** Does what must come before `make`, and returns its cost. If that is less than `budget`, it is finished. */
  prepare?(x: number, z: number, budget: number): number
  /** Calls `done` now or later, with null if the work was lost. Returns what it cost this thread, in cells. */
  make(x: number, z: number, done: (pieces: Piece[] | null) => void): number
  /** Goes on with a build that `make` has left unfinished on this thread, and returns the cost. */
  resume?(budget: number): number
  dispose(): void
}

/** The space that one solver needs: all of `world` that is within `reach` of `origin`, in plan. */
export interface Want {
  origin: Point
  reach: number
  world: Bounds
}

interface Tile {
  x: number
  z: number
  patch: NavPatch | null
  /** When it first changed since its last build was begun, and since the build that it has now. `Infinity` if it has not. */
  dirtySince: number
  staleSince: number
  building: boolean
}

/** How far a tile is from a point, in plan. */
export function tileDistance(x: number, z: number, point: Point): number {
  const alongX = Math.max(0, x * TILE - point[0], point[0] - (x + 1) * TILE)
  const alongZ = Math.max(0, z * TILE - point[2], point[2] - (z + 1) * TILE)
  return Math.sqrt(alongX * alongX + alongZ * alongZ)
}

/** Visits the entries of a map of tiles that come within `margin` of some bounds, by whichever walk is shorter. */
export function eachTileWithin<Entry extends { x: number, z: number }>(
  tiles: Map<number, Entry>, bounds: Bounds, margin: number, visit: (entry: Entry) => void,
): void {
  const firstX = tileOf(bounds[0] - margin), lastX = tileOf(bounds[3] + margin)
  const firstZ = tileOf(bounds[2] - margin), lastZ = tileOf(bounds[5] + margin)
  if ((lastX - firstX + 1) * (lastZ - firstZ + 1) > tiles.size) {
    for (const tile of tiles.values()) if (tile.x >= firstX && tile.x <= lastX && tile.z >= firstZ && tile.z <= lastZ) visit(tile)
    return
  }
  for (let z = firstZ; z <= lastZ; z++) {
    for (let x = firstX; x <= lastX; x++) {
      const tile = tiles.get(tileKey(x, z))
      if (tile) visit(tile)
    }
  }
}

/** The tiles that have been asked for, shared by every solver of a tier. An old tile serves until its new one is ready. */
export class TileStore {
  readonly tiles = new Map<number, Tile>()
  /** Counts changes, to tell those before some moment from those after. */
  clock = 0
  /** Builds that are under way. */
  building = 0
  /** Left by `build`: how far off the nearest tile is that has never been built, and whether any is out of date at all. */
  nearestMissing = Infinity
  anyStale = false
  /** And what it took of its budget. */
  spent = 0
  private readonly turns = new MinHeap()

  constructor(readonly source: TileSource, private readonly replaced: (x: number, z: number) => void) {}

  patchAt(x: number, z: number): NavPatch | null {
    return this.tiles.get(tileKey(x, z))?.patch ?? null
  }

  /** Something within these bounds has changed. */
  touch(bounds: Bounds): void {
    this.clock++
    eachTileWithin(this.tiles, bounds, 0, this.markDirty)
  }

  private readonly markDirty = (tile: Tile): void => {
    tile.dirtySince = Math.min(tile.dirtySince, this.clock)
    tile.staleSince = Math.min(tile.staleSince, this.clock)
  }

  /**
   * Builds wanted tiles, nearest first, until `budget` is spent. True once they all show every change up to the moment
   * `asOf`. Later changes do not count, or a door that moves in every frame would keep the answer false for ever.
   */
  build({ origin, reach, world }: Want, asOf: number, budget: number): boolean {
    const { tiles, turns, source } = this
    const firstX = tileOf(Math.max(world[0], origin[0] - reach)), lastX = tileOf(Math.min(world[3], origin[0] + reach))
    const firstZ = tileOf(Math.max(world[2], origin[2] - reach)), lastZ = tileOf(Math.min(world[5], origin[2] + reach))
    const wide = lastX - firstX + 1
    this.spent = source.resume?.(budget) ?? 0
    turns.size = 0
    this.nearestMissing = Infinity
    this.anyStale = false
    for (let z = firstZ; z <= lastZ; z++) {
      for (let x = firstX; x <= lastX; x++) {
        const distance = tileDistance(x, z, origin)
        if (distance > reach) continue
        const staleSince = tiles.get(tileKey(x, z))?.staleSince ?? 0
        if (staleSince <= asOf) turns.push((z - firstZ) * wide + x - firstX, distance)
        else if (staleSince < Infinity) this.anyStale = true
      }
    }
    let ready = true
    const mayBegin = (): boolean => this.spent < budget && !source.full
    while (turns.size > 0 && (this.nearestMissing === Infinity || mayBegin())) {
      const distance = turns.scores[0], place = turns.pop()
      const tile = this.tileAt(firstX + (place % wide), firstZ + Math.floor(place / wide))
      if (!tile.building && mayBegin()) this.spent += source.prepare?.(tile.x, tile.z, budget - this.spent) ?? 0
      if (!tile.building && mayBegin()) this.spent += this.begin(tile)
      this.spent += source.resume?.(budget - this.spent) ?? 0
      if (tile.staleSince <= asOf) ready = false
      if (!tile.patch) this.nearestMissing = Math.min(this.nearestMissing, distance)
    }
    this.anyStale ||= !ready
    return ready
  }

  /** Forgets the tiles that `needed` refuses. */
  drop(needed: (x: number, z: number) => boolean): void {
    for (const [key, { x, z, building }] of this.tiles) {
      if (building || needed(x, z)) continue
      this.tiles.delete(key)
      this.replaced(x, z)
    }
  }

  private tileAt(x: number, z: number): Tile {
    let tile = this.tiles.get(tileKey(x, z))
    if (!tile) this.tiles.set(tileKey(x, z), (tile = { x, z, patch: null, dirtySince: 0, staleSince: 0, building: false }))
    return tile
  }

  private begin(tile: Tile): number {
    tile.dirtySince = Infinity
    tile.building = true
    this.building++
    return this.source.make(tile.x, tile.z, (pieces) => {
      tile.building = false
      this.building--
      if (pieces) {
        tile.patch = new NavPatch(tile.x, tile.z, pieces)
        tile.staleSince = tile.dirtySince
      }
      this.replaced(tile.x, tile.z)
    })
  }
}
