import { AROUND, type Gates } from '../../../geometry/navmesh/gates.js'
import type { MeshView } from '../../../geometry/navmesh/mesh-view.js'
import { type NavPatch, tileKey, tileOf } from '../../../geometry/navmesh/patch.js'
import type { Joints, Link, Sheet } from '../../../geometry/navmesh/sheet.js'
import type { Bounds } from '../../../core/point.js'

export const NONE = -1

/** Each corner is held by the best root to reach it, and by a runner-up. */
export const HOLDERS = 2

/** Each polygon remembers this many of the first fans to be expanded in it, which are its nearest. */
export const LEADERS = 6

const filled = (old: Int32Array, length: number): Int32Array => (old.length < length ? new Int32Array(length) : old).fill(NONE)

/** What one search knows of one tile. It keeps the tile as it was on entry, so the mesh may change while the field is read. */
export class Visit {
  stamp = 0
  index = 0
  sheet: Sheet = null!
  patch: NavPatch = null!
  joints: Joints = null!
  gates: Gates = null!
  links: Link[] = null!
  /** For each polygon, the last fan to enter it, its first link, and its leaders. */
  heads: Int32Array = new Int32Array(0)
  firstLinks: Int32Array = new Int32Array(0)
  leaders: Int32Array = new Int32Array(0)
  /** The roots that hold each corner, and each link. */
  cornerHolders: Int32Array = new Int32Array(0)
  linkHolders: Int32Array = new Int32Array(0)
  readonly neighbours: (Visit | null)[] = AROUND.map(() => null)

  begin(view: MeshView, sheet: Sheet): void {
    this.sheet = sheet
    this.patch = sheet.patch
    this.joints = sheet.joints ?? view.joinUp(sheet)
    this.gates = this.joints.gates
    this.links = sheet.links ?? view.link(sheet)
    this.heads = filled(this.heads, this.patch.count)
    this.leaders = filled(this.leaders, LEADERS * this.patch.count)
    this.firstLinks = filled(this.firstLinks, this.patch.count)
    for (let link = this.links.length - 1; link >= 0; link--) this.firstLinks[this.links[link].from] = link
    // A gate has two ends, and every corner is the end of at least one.
    this.cornerHolders = filled(this.cornerHolders, 2 * HOLDERS * this.gates.targets.length)
    this.linkHolders = filled(this.linkHolders, this.links.length)
    this.neighbours.fill(null)[0] = this
  }
}

/** The tiles that one search has entered. Their memory serves the next search, and goes when that one does not come their way. */
export class Visits {
  readonly list: Visit[] = []
  count = 0
  private stamp = 0
  private readonly byTile = new Map<number, Visit>()

  constructor(readonly view: MeshView) {}

  clear(): void {
    this.stamp++
    this.count = 0
  }

  readonly at = (x: number, z: number): Visit | undefined => {
    const visit = this.byTile.get(tileKey(x, z))
    return visit?.stamp === this.stamp ? visit : undefined
  }

  enter(sheet: Sheet): Visit {
    const key = tileKey(sheet.x, sheet.z), visit = this.byTile.get(key) ?? new Visit()
    if (visit.stamp === this.stamp) return visit
    visit.begin(this.view, sheet)
    visit.stamp = this.stamp
    visit.index = this.count
    this.byTile.set(key, visit)
    return (this.list[this.count++] = visit)
  }

  /** The tile that a gate leads into. */
  beyond(visit: Visit, gate: number): Visit {
    const tile = visit.gates.tiles[gate]
    return (visit.neighbours[tile] ??= this.enter(visit.joints.sheets[tile]!))
  }

  /** Whether the search came to a tile of the world that has not been built. */
  meetUnbuilt(world: Bounds): boolean {
    for (let i = 0; i < this.count; i++) {
      const { sheet, joints } = this.list[i]
      for (let tile = 0; tile < AROUND.length; tile++) {
        const x = sheet.x + AROUND[tile][0], z = sheet.z + AROUND[tile][1]
        if (joints.sheets[tile]) continue
        if (x >= tileOf(world[0]) && x <= tileOf(world[3]) && z >= tileOf(world[2]) && z <= tileOf(world[5])) return true
      }
    }
    return false
  }

  trim(): void {
    this.list.length = this.count
    if (this.byTile.size <= this.count) return
    for (const [key, visit] of this.byTile) {
      if (visit.stamp === this.stamp) continue
      this.byTile.delete(key)
      // Some scratch may still name it, and would hold every tile since through its neighbours and theirs.
      visit.neighbours.fill(null)
    }
  }
}
