import { type Bounds, boundsAround, boundsOverlap, emptyBounds, padBounds, type Point } from '../../core/point.js'
import { type Bounded, BoundsTree, type Visitor } from '../spatial/bounds-tree.js'
import { buildPartTree, eachPart, finish, type PartTree } from '../spatial/part-tree.js'
import { triangleCore, triangleGap } from '../voxels/raster/gaps.js'
import { readMeshTriangle, triangleBounds, TRIANGLE_STRIDE } from '../voxels/raster/triangles.js'
import type { Mesh } from './shape.js'

export const ShellKind = {
  /** A sheet with a rim: each of its surfaces is a wall. */
  Open: 0,
  /** Closed, with every face turned outwards: a wall runs from a front face to a back face. */
  Outward: 1,
  /** Closed, with faces that say nothing reliable: its surfaces pair off in order. */
  Closed: 2,
} as const

/** A connected piece of a triangle mesh, in the mesh's own frame. */
export interface Shell extends Bounded {
  kind: number
  /** The vertex that stands for the piece in `Pieces.ofVertex`. */
  root: number
}

interface Pieces {
  shells: Shell[]
  ofVertex: Int32Array
}

/** The triangles of other pieces that reach into one's bounds. The tree's parts are places in that list. */
interface Neighbours {
  triangles: number[]
  tree: PartTree
}

/** A hit is this near its surface at worst, in 32-bit floats some kilometres out. */
const ROUNDING = 0.005

/** A hit is on another piece's triangle if it is this near. Any more, and the foot of a prop would count as the floor. */
const ON_TRIANGLE = 0.001

/** Triangles that follow one another usually lie together, so a search passes over them in runs of this many. */
const RUN = 128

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
  /** For each piece that has been asked about. */
  private readonly neighbours = new Map<Shell, Neighbours>()
  private runs: Bounds[] | null = null
  private found: Shell
  private least = Infinity
  private listed: Shell[] = []
  private listedCount = 0
  private longest = NaN
  private widest = NaN
  private flatToo = false

  constructor(private readonly mesh: Mesh) {
    const { shells, ofVertex } = findShells(mesh)
    const [first = { kind: ShellKind.Open, root: 0, bounds: emptyBounds(), tree: null }] = shells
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
  meshOf({ root }: Shell, others: boolean, most = Infinity): Mesh | null {
    const { mesh: { type, vertices, indices }, ofVertex } = this, kept: number[] = [], points: number[] = []
    const renumbered = new Int32Array(ofVertex.length).fill(-1)
    for (const vertex of indices) {
      if ((ofVertex[vertex] === root) === others) continue
      if (renumbered[vertex] < 0) renumbered[vertex] = points.push(...vertices.subarray(3 * vertex, 3 * vertex + 3)) / 3 - 1
      if (kept.push(renumbered[vertex]) > 3 * most) return null
    }
    return { type, vertices: Float32Array.from(points), indices: Uint32Array.from(kept) }
  }

  /** Whether a hit is on one of these pieces and on no other. Where a crate stands on a floor, it is on the floor too. */
  isOnlyOn(shells: Shell[], local: Point, unitsPerMetre: number): boolean {
    let place = 0
    while (place < shells.length && !isOnShell(shells[place], local, unitsPerMetre)) place++
    if (place === shells.length) return false
    const { mesh, ofVertex } = this, { triangles, tree } = this.neighboursOf(shells[place], unitsPerMetre)
    let isOnOther = false
    boundsAround(local, ON_TRIANGLE * unitsPerMetre, spot)
    eachPart(tree, holdsSpot, (part) => {
      const triangle = triangles[part]
      isOnOther ||= distanceToTriangle(mesh, triangle, local) <= ON_TRIANGLE * unitsPerMetre
        && !shells.some(({ root }) => root === ofVertex[mesh.indices[3 * triangle]])
    })
    return !isOnOther
  }

  private neighboursOf(shell: Shell, unitsPerMetre: number): Neighbours {
    const known = this.neighbours.get(shell)
    if (known) return known
    const { vertices, indices } = this.mesh, bounds = padBounds(shell.bounds, ROUNDING * unitsPerMetre), triangles: number[] = []
    for (const [run, runBounds] of (this.runs ??= boundRuns(this.mesh)).entries()) {
      if (!boundsOverlap(runBounds, bounds)) continue
      for (let i = 3 * RUN * run, end = Math.min(indices.length, i + 3 * RUN); i < end; i += 3) {
        let touches = this.ofVertex[indices[i]] !== shell.root
        for (let axis = 0; axis < 3 && touches; axis++) {
          const a = vertices[3 * indices[i] + axis], b = vertices[3 * indices[i + 1] + axis], c = vertices[3 * indices[i + 2] + axis]
          touches = Math.min(a, b, c) <= bounds[axis + 3] && Math.max(a, b, c) >= bounds[axis]
        }
        if (touches) triangles.push(i / 3)
      }
    }
    const tree = finish(buildPartTree({
      count: triangles.length,
      bounds(part, out) {
        readMeshTriangle(vertices, indices, triangles[part], corners)
        triangleBounds(corners, out)
      },
    }))
    return this.neighbours.set(shell, { triangles, tree }).get(shell)!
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

function boundRuns({ vertices, indices }: Mesh): Bounds[] {
  return Array.from({ length: Math.ceil(indices.length / (3 * RUN)) }, (_, run) => {
    const bounds = emptyBounds(), end = Math.min(indices.length, 3 * RUN * (run + 1))
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity, most = -Infinity
      for (let i = 3 * RUN * run; i < end; i++) {
        const value = vertices[3 * indices[i] + axis]
        if (value < least) least = value
        if (value > most) most = value
      }
      bounds[axis] = least
      bounds[axis + 3] = most
    }
    return bounds
  })
}

/** For each vertex, the first one in the same place: exporters repeat a vertex for each normal or texture seam. */
function weld(vertices: Float32Array): Int32Array {
  const count = vertices.length / 3
  const first = new Int32Array(count)
  const mask = 2 ** Math.ceil(Math.log2(2 * count + 1)) - 1
  const table = new Int32Array(mask + 1).fill(-1)
  // Where a round shape's seam closes, the sine of a full turn is only nearly 0.
  const bits = new Int32Array(vertices.map((value) => (Math.abs(value) < 1e-9 ? 0 : value)).buffer)
  for (let vertex = 0; vertex < count; vertex++) {
    const x = bits[3 * vertex], y = bits[3 * vertex + 1], z = bits[3 * vertex + 2]
    for (let slot = scramble(scramble(scramble(x) ^ y) ^ z) & mask; ; slot = (slot + 1) & mask) {
      if (table[slot] < 0) table[slot] = vertex
      const other = table[slot]
      if (bits[3 * other] !== x || bits[3 * other + 1] !== y || bits[3 * other + 2] !== z) continue
      first[vertex] = other
      break
    }
  }
  return first
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x45d9f3b)
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b)
  return twice ^ (twice >>> 16)
}

/**
 * Joins triangles that share a vertex into pieces, and tells which pieces are closed. In a closed piece every edge is
 * used an even number of times, so the hashes of its edges cancel under exclusive or; if its faces also agree, each
 * edge is walked once each way, and the hashes cancel under a signed sum. Neither needs a table of edges.
 */
function findShells({ vertices, indices }: Mesh): Pieces {
  const welded = weld(vertices)
  const ofVertex = welded.slice()
  const root = (from: number): number => {
    let vertex = from
    while (ofVertex[vertex] !== vertex) vertex = ofVertex[vertex] = ofVertex[ofVertex[vertex]]
    return vertex
  }
  for (let i = 0; i < indices.length; i += 3) {
    const piece = root(indices[i])
    ofVertex[root(indices[i + 1])] = piece
    ofVertex[root(indices[i + 2])] = piece
  }
  for (let vertex = 0; vertex < ofVertex.length; vertex++) ofVertex[vertex] = root(vertex)

  const used = new Uint8Array(ofVertex.length)
  const unpaired = new Int32Array(ofVertex.length)
  const unopposed = new Int32Array(ofVertex.length)
  const volume = new Float64Array(ofVertex.length)
  for (let i = 0; i < indices.length; i += 3) {
    const piece = ofVertex[indices[i]]
    used[piece] = 1
    for (let side = 0; side < 3; side++) {
      const from = welded[indices[i + side]], to = welded[indices[i + (side + 1) % 3]]
      const hash = from === to ? 0 : scramble(scramble(Math.min(from, to) + 1) ^ Math.max(from, to))
      unpaired[piece] ^= hash
      unopposed[piece] += from < to ? hash : -hash
    }
    const a = 3 * indices[i], b = 3 * indices[i + 1], c = 3 * indices[i + 2]
    for (let x = 0; x < 3; x++) {
      const y = (x + 1) % 3, z = (x + 2) % 3
      volume[piece] += vertices[a + x] * (vertices[b + y] * vertices[c + z] - vertices[b + z] * vertices[c + y])
    }
  }
  const shells = new Map<number, Shell>()
  for (let vertex = 0, last = -1, bounds = spot; vertex < ofVertex.length; vertex++) {
    const piece = ofVertex[vertex]
    if (!used[piece]) continue
    if (piece !== last && !shells.has(piece)) {
      const closed = unopposed[piece] === 0 && volume[piece] > 0 ? ShellKind.Outward : ShellKind.Closed
      shells.set(piece, { kind: unpaired[piece] === 0 ? closed : ShellKind.Open, root: piece, bounds: emptyBounds(), tree: null })
    }
    if (piece !== last) bounds = shells.get((last = piece))!.bounds
    for (let axis = 0; axis < 3; axis++) {
      bounds[axis] = Math.min(bounds[axis], vertices[3 * vertex + axis])
      bounds[axis + 3] = Math.max(bounds[axis + 3], vertices[3 * vertex + axis])
    }
  }
  return { shells: [...shells.values()], ofVertex }
}
