import { type Bounds, boundsAround, boundsOverlap, emptyBounds, type Point } from '../../core/point.js'
import { BoundsTree, type Visitor } from '../spatial/bounds-tree.js'
import { triangleCore, triangleGap } from '../voxels/raster/gaps.js'
import { treeOf } from '../voxels/raster/shape-index.js'
import { readMeshTriangle, TRIANGLE_STRIDE } from '../voxels/raster/triangles.js'
import { findShells, type Shell, ShellKind } from './find-shells.js'
import type { Mesh } from './shape.js'

export { type Shell, ShellKind }

/** A hit is this near its surface at worst, in 32-bit floats some kilometres out. */
const ROUNDING = 0.005

/** A hit is on another piece's triangle if it is this near. Any more, and the foot of a prop would count as the floor. */
const ON_TRIANGLE = 0.001

const EVERYWHERE = boundsAround([0, 0, 0], Infinity)

const spot = emptyBounds()
const holdsSpot = (bounds: Float64Array): boolean => boundsOverlap(bounds as unknown as Bounds, spot)
const isClosed = ({ kind }: Shell): boolean => kind !== ShellKind.Open
const girth = (bounds: Bounds): number => bounds[3] - bounds[0] + bounds[4] - bounds[1] + bounds[5] - bounds[2]

/** Whether a hit, in the mesh's own frame, is within the bounds of a piece. */
export const isOnShell = ({ bounds }: Shell, local: Point, unitsPerMetre: number): boolean =>
  boundsOverlap(bounds, boundsAround(local, ROUNDING * unitsPerMetre, spot))

/** Says which piece of a mesh a ray has met. A caster does not name the triangle, so it is the smallest piece round the spot. */
export class Shells {
  readonly count: number
  private readonly anyClosed: boolean
  private readonly tree = new BoundsTree<Shell>()
  private readonly ofVertex: Int32Array
  /** Where no piece needs telling from another, one stands for them all. */
  private readonly only: Shell | null
  private found: Shell
  private least = Infinity
  private listed: Shell[] = []
  private listedCount = 0
  private longest = NaN
  private widest = NaN
  private flatToo = false

  constructor(private readonly mesh: Mesh) {
    const { shells, ofVertex } = findShells(mesh)
    const [first = { kind: ShellKind.Open, piece: 0, bounds: emptyBounds(), tree: null }] = shells
    const alike = shells.length <= 1 || (first.kind !== ShellKind.Closed && shells.every(({ kind }) => kind === first.kind))
    this.count = shells.length
    this.anyClosed = shells.some(isClosed)
    this.ofVertex = ofVertex
    this.only = alike ? first : null
    this.found = first
    this.tree.build(shells)
  }

  at(local: Point, unitsPerMetre: number): Shell {
    if (this.only) return this.only
    this.least = Infinity
    this.tree.within(boundsAround(local, ROUNDING * unitsPerMetre, spot), this.keepSmallest)
    return this.found
  }

  anyClosedAt(local: Point, unitsPerMetre: number): boolean {
    return this.anyClosed && this.tree.within(boundsAround(local, ROUNDING * unitsPerMetre, spot), isClosed)
  }

  /** Writes the pieces that touch some bounds, and whose two larger sides are within these. Returns how many. */
  smallestFirst(bounds: Bounds, longest: number, widest: number, flatToo: boolean, out: Shell[]): number {
    this.flatToo = flatToo
    this.listed = out
    this.listedCount = 0
    this.longest = longest
    this.widest = widest
    this.tree.within(bounds, this.insertBySize)
    return this.listedCount
  }

  /** Visits the pieces whose bounds hold a point. True if the visitor ended the search. */
  eachAround(local: Point, visit: Visitor<Shell>): boolean {
    return this.tree.within(boundsAround(local, 0, spot), visit)
  }

  /** Whether any piece passes a test. */
  some(test: Visitor<Shell>): boolean {
    return this.tree.within(EVERYWHERE, test)
  }

  /** The triangles of one piece as a mesh of their own, or with `others` those of all the rest. Null if they are more than `most`. */
  meshOf({ piece }: Shell, others: boolean, most = Infinity): Mesh | null {
    const { mesh: { type, vertices, indices }, ofVertex } = this, kept: number[] = [], points: number[] = []
    const renumbered = new Int32Array(ofVertex.length)
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[i], at = 3 * vertex
      if ((ofVertex[vertex] === piece) === others) continue
      renumbered[vertex] ||= points.push(vertices[at], vertices[at + 1], vertices[at + 2]) / 3
      if (kept.push(renumbered[vertex] - 1) > 3 * most) return null
    }
    return { type, vertices: new Float32Array(points), indices: new Uint32Array(kept) }
  }

  /** Whether a hit is on one of these pieces and on no other. Where a crate stands on a floor, it is on the floor too. */
  isOnlyOn(shells: Shell[], local: Point, unitsPerMetre: number): boolean {
    if (!shells.some((shell) => isOnShell(shell, local, unitsPerMetre))) return false
    const { mesh, ofVertex } = this
    let isOnOther = false
    boundsAround(local, ON_TRIANGLE * unitsPerMetre, spot)
    treeOf(mesh)!.eachPart(holdsSpot, (triangle) => {
      isOnOther ||= !shells.some(({ piece }) => piece === ofVertex[mesh.indices[3 * triangle]])
        && distanceToTriangle(mesh, triangle, local) <= ON_TRIANGLE * unitsPerMetre
    })
    return !isOnOther
  }

  private readonly keepSmallest = (shell: Shell): boolean => {
    if (girth(shell.bounds) < this.least) this.least = girth((this.found = shell).bounds)
    return false
  }

  private readonly insertBySize = (shell: Shell): boolean => {
    const { listed, longest, widest } = this, { bounds } = shell
    const x = bounds[3] - bounds[0], y = bounds[4] - bounds[1], z = bounds[5] - bounds[2], least = Math.min(x, y, z)
    const most = Math.max(x, y, z)
    if (!((least > 0 || this.flatToo) && most <= longest && x + y + z - least - most <= widest)) return false
    let at = this.listedCount++
    for (; at > 0 && girth(listed[at - 1].bounds) > girth(bounds); at--) listed[at] = listed[at - 1]
    listed[at] = shell
    return false
  }
}

const corners = new Float64Array(TRIANGLE_STRIDE), gap = new Float64Array(3)

function distanceToTriangle({ vertices, indices }: Mesh, triangle: number, point: Point): number {
  readMeshTriangle(vertices, indices, triangle, corners)
  gap.set(point)
  triangleGap(gap, triangleCore(corners))
  return Math.hypot(gap[0], gap[1], gap[2])
}
