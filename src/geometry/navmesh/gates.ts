import { BOUNDS_STRIDE, MAX } from '../shapes/shape-bounds.js'
import { type NavPatch, TILE } from './patch.js'
import { VERTEX_STRIDE } from './piece.js'

/** The two ends of a gate, for someone leaving its polygon through it. */
export const RIGHT = 0
export const LEFT = 1

/** A gate is its right end and its left end, each a vertex, and then its headroom. */
export const GATE_LEFT = LEFT * VERTEX_STRIDE
export const GATE_HEADROOM = 2 * VERTEX_STRIDE
export const GATE_STRIDE = GATE_HEADROOM + 1

/** A tile's own place and then its neighbours', as steps along x and z. */
export const AROUND = [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]

/** Edges this close together are one. */
export const WELD = 1e-3

const LEAST_WIDTH = 1e-6
const PARALLEL_COSINE = 0.9995

const nearby: number[] = []

/**
 * The openings between the polygons of one tile and the polygons next to them, each listed from the side that it leaves.
 * A gate is wherever two edges lie along each other and the air over them overlaps. Going by place alone means that a
 * mesh needs no shared vertices and no links of its own, that a T-junction is simply two gates, and that one edge can
 * open on several storeys.
 */
export class Gates {
  /** Where each polygon's gates start, and where the last one's end. */
  readonly starts: Int32Array
  readonly ends: Float64Array
  /** For each gate, the polygon beyond it, and which tile of `AROUND` that is in. */
  readonly targets: Int32Array
  readonly tiles: Uint8Array

  /** `patches` are those of `AROUND`, where they exist. */
  constructor(patches: (NavPatch | undefined)[], leastGap: number) {
    const own = patches[0]!
    const ends: number[] = [], targets: number[] = [], tiles: number[] = []
    this.starts = new Int32Array(own.count + 1)
    for (let polygon = 0; polygon < own.count; polygon++) {
      const { bounds } = own, at = BOUNDS_STRIDE * polygon
      const minX = bounds[at] - WELD, minZ = bounds[at + 2] - WELD
      const maxX = bounds[at + MAX] + WELD, maxZ = bounds[at + MAX + 2] + WELD
      for (let tile = 0; tile < patches.length; tile++) {
        const other = patches[tile]
        if (!other) continue
        if (maxX < other.x * TILE || minX > (other.x + 1) * TILE || maxZ < other.z * TILE || minZ > (other.z + 1) * TILE) continue
        for (let i = 0, count = other.near(minX, minZ, maxX, maxZ, nearby); i < count; i++) {
          const target = nearby[i],
            floor = other.bounds[BOUNDS_STRIDE * target + 1],
            top = other.bounds[BOUNDS_STRIDE * target + MAX + 1]
          if (floor > bounds[at + MAX + 1] + own.headrooms[polygon] || top + other.headrooms[target] < bounds[at + 1]) continue
          if (tile > 0 || target !== polygon) addGates(ends, own, polygon, other, target, leastGap)
          while (GATE_STRIDE * targets.length < ends.length) {
            targets.push(target)
            tiles.push(tile)
          }
        }
      }
      this.starts[polygon + 1] = targets.length
    }
    this.ends = new Float64Array(ends)
    this.targets = new Int32Array(targets)
    this.tiles = new Uint8Array(tiles)
  }

  /** The height of a gate's floor, `share` of the way from its right end to its left. */
  floorAt(gate: number, share: number): number {
    const at = GATE_STRIDE * gate + 1
    return this.ends[at] + share * (this.ends[at + GATE_LEFT] - this.ends[at])
  }
}

function addGates(out: number[], own: NavPatch, polygon: number, other: NavPatch, target: number, leastGap: number): void {
  const here = own.vertices, there = other.vertices, at = BOUNDS_STRIDE * target, { bounds } = other
  const minX = bounds[at] - 2 * WELD, minZ = bounds[at + 2] - 2 * WELD
  const maxX = bounds[at + MAX] + 2 * WELD, maxZ = bounds[at + MAX + 2] + 2 * WELD
  for (let a = own.starts[polygon]; a < own.starts[polygon + 1]; a += VERTEX_STRIDE) {
    const b = own.after(polygon, a), x = here[a], z = here[a + 2]
    if (Math.min(x, here[b]) > maxX || Math.max(x, here[b]) < minX) continue
    if (Math.min(z, here[b + 2]) > maxZ || Math.max(z, here[b + 2]) < minZ) continue
    const length = Math.sqrt((here[b] - x) ** 2 + (here[b + 2] - z) ** 2)
    const alongX = (here[b] - x) / length, alongZ = (here[b + 2] - z) / length
    for (let d = other.starts[target]; d < other.starts[target + 1]; d += VERTEX_STRIDE) {
      // The other edge runs the opposite way, from d to c. Its ends are measured along this edge, and off it.
      const c = other.after(target, d)
      const atC = (there[c] - x) * alongX + (there[c + 2] - z) * alongZ, atD = (there[d] - x) * alongX + (there[d + 2] - z) * alongZ
      const from = Math.max(0, atC), to = Math.min(length, atD)
      if (!(to - from > LEAST_WIDTH)) continue
      const offC = (there[c + 2] - z) * alongX - (there[c] - x) * alongZ, offD = (there[d + 2] - z) * alongX - (there[d] - x) * alongZ
      const span = atD - atC, slant = (offD - offC) / span
      if (Math.abs(offC + slant * (from - atC)) > WELD || Math.abs(offC + slant * (to - atC)) > WELD) continue
      if (1 + slant * slant > PARALLEL_COSINE ** -2) continue
      const first = out.length
      let headroom = Infinity
      for (let end = RIGHT; end <= LEFT; end++) {
        const along = end === RIGHT ? from : to
        const ownFloor = here[a + 1] + ((here[b + 1] - here[a + 1]) * along) / length
        const otherFloor = there[c + 1] + ((there[d + 1] - there[c + 1]) * (along - atC)) / span
        const floor = Math.max(ownFloor, otherFloor)
        headroom = Math.min(headroom, ownFloor + own.headrooms[polygon] - floor, otherFloor + other.headrooms[target] - floor)
        out.push(x + along * alongX, floor, z + along * alongZ)
      }
      if (headroom > leastGap) out.push(headroom)
      else out.length = first
    }
  }
}
