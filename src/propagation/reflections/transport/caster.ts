// Casts rays through the octree, from leaf to leaf, looking each up afresh.
import { type Bounds, newPoint, type Point } from '../../../core/point.js'
import type { Body } from './bodies.js'
import { isInCrack } from './cracks.js'
import { Face, OVERHANG } from './faces.js'
import { type Cube, CUBE_UNITS, type Octree, UNITS_PER_METRE } from './octree.js'

/** Offsets in `Caster.ray`. Numbers are passed in an array because the engine would allocate for each that is an argument. */
export const enum Ray { X, Y, Z, DirectionX, DirectionY, DirectionZ, Length, Stride }

/** Metres by which a ray goes past a leaf's side, to be sure of being in the next. It is less than a face's `TOUCHING`. */
const NUDGE = 1e-4

const crossing = newPoint()

export class FaceCaster {
  /** The direction is a unit vector, and none of its parts is −0. */
  readonly ray = new Float64Array(Ray.Stride)
  /** Where the last ray ended: its cube, and the face that it met or −1. */
  cube: Cube = null!
  face = -1
  /** Rays pass through the faces that lie wholly within these bounds. */
  private own: Bounds | null = null

  constructor(private readonly tree: Octree) {}

  begin(origin: Point, own: Bounds | null): void {
    this.cube = this.tree.cubeHolding(origin)
    this.own = own
  }

  get body(): Body {
    return this.cube.faces.bodies[this.face]
  }

  /** If the ray meets a face within its length, shortens it to there and returns true. */
  cast(): boolean {
    const { ray, tree, own } = this, length = ray[Ray.Length]
    const dx = ray[Ray.DirectionX], dy = ray[Ray.DirectionY], dz = ray[Ray.DirectionZ], perX = 1 / dx, perY = 1 / dy, perZ = 1 / dz
    // The processor cannot foresee a branch on a random ray, so choices are made by arithmetic where they can be.
    const aheadX = +(dx >= 0), aheadY = +(dy >= 0), aheadZ = +(dz >= 0)
    let { cube } = this, nearest = -1, to = 0, work = 0
    while (nearest < 0 && to < length) {
      const { faces } = cube, x = ray[Ray.X] - faces.x, y = ray[Ray.Y] - faces.y, z = ray[Ray.Z] - faces.z, from = to
      const unitX = Math.floor((x + from * dx) * UNITS_PER_METRE) | 0, unitY = Math.floor((y + from * dy) * UNITS_PER_METRE) | 0
      const unitZ = Math.floor((z + from * dz) * UNITS_PER_METRE) | 0
      if ((unitX | unitY | unitZ) & -CUBE_UNITS) {
        cube = tree.cubeBeside(cube, unitX, unitY, unitZ)
        // Rounding could put a point on the side between two cubes in neither.
        to += 1e-7
        continue
      }
      const node = tree.leafAt(cube, unitX, unitY, unitZ), { size, faces: listed } = node, { rows } = faces
      const toX = ((node.x + aheadX * size) / UNITS_PER_METRE - x) * perX, toY = ((node.y + aheadY * size) / UNITS_PER_METRE - y) * perY
      const toZ = ((node.z + aheadZ * size) / UNITS_PER_METRE - z) * perZ
      to = Math.max(from, Math.min(length, toX, toY, toZ)) + NUDGE
      for (let i = 0; i < listed.length; i++) {
        const at = listed[i] * Face.Stride, nx = rows[at], ny = rows[at + 1], nz = rows[at + 2]
        const height = nx * x + ny * y + nz * z + rows[at + 3], rise = nx * dx + ny * dy + nz * dz
        if (height * (height + to * rise) >= 0) continue
        const t = -height / rise, hitX = x + t * dx, hitY = y + t * dy, hitZ = z + t * dz
        const u = rows[at + Face.U] * hitX + rows[at + Face.U + 1] * hitY + rows[at + Face.U + 2] * hitZ + rows[at + Face.U + 3]
        const v = rows[at + Face.V] * hitX + rows[at + Face.V + 1] * hitY + rows[at + Face.V + 2] * hitZ + rows[at + Face.V + 3]
        const offU = Math.abs(u - 0.5) - 0.5, offV = Math.abs(v - 0.5) - 0.5, offSum = u + v - rows[at + Face.MostSum]
        const off = Math.max(offU, offV, offSum + OVERHANG)
        if (off > rows[at + Face.Slack] + OVERHANG) continue
        if (off > OVERHANG) {
          crossing[0] = hitX
          crossing[1] = hitY
          crossing[2] = hitZ
          if (!isInCrack(faces, listed[i], listed, crossing)) continue
        }
        if (own !== null && faces.isWithin(listed[i], own)) continue
        to = t
        nearest = listed[i]
      }
      work += 1 + (listed.length >> 3)
    }
    tree.traced += work
    this.cube = cube
    this.face = nearest
    if (nearest >= 0) ray[Ray.Length] = to
    return nearest >= 0
  }
}
