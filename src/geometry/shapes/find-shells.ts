// Joins the triangles of a mesh that share a vertex into pieces, and tells which pieces are closed. In a closed piece every edge is used
// an even number of times, so the hashes of its edges cancel under exclusive or; if its faces also agree, each edge is walked once each
// way, and the hashes cancel under a signed sum. Neither needs a table of edges. Each pass is a function of its own, since the engine
// compiles a long loop while it runs, and would otherwise do so again for every loop that follows.
import { emptyBounds } from '../../core/point.js'
import type { Bounded } from '../spatial/bounds-tree.js'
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
  /** Its number in `Pieces.ofVertex`. */
  piece: number
}

interface Pieces {
  shells: Shell[]
  ofVertex: Int32Array
}

/** What is summed for each piece. */
const enum Sum { Unpaired, Unopposed, Used, Stride }

/** The bits of 1e-9 as a 32-bit float. Where a round shape's seam closes, the sine of a full turn is only nearly 0. */
const NEARLY_ZERO = 0x3089705f

const snapped = (bits: number): number => ((bits & 0x7fffffff) < NEARLY_ZERO ? 0 : bits)

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x45d9f3b)
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b)
  return twice ^ (twice >>> 16)
}

/** For each vertex, the first one in the same place: exporters repeat a vertex for each normal or texture seam. */
function weld(vertices: Float32Array): Int32Array {
  const count = Math.floor(vertices.length / 3), first = new Int32Array(count)
  const bits = new Int32Array(vertices.buffer, vertices.byteOffset, vertices.length)
  // A slot holds a vertex's number plus 1, under the top bits of its hash. Those spare most collisions a look at the vertex itself.
  const mask = 2 ** Math.ceil(Math.log2(1.5 * count + 2)) - 1, table = new Int32Array(mask + 1)
  for (let vertex = 0; vertex < count; vertex++) {
    const x = snapped(bits[3 * vertex]), y = snapped(bits[3 * vertex + 1]), z = snapped(bits[3 * vertex + 2])
    const hash = scramble(scramble(scramble(x) ^ y) ^ z)
    let found = vertex
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const held = table[slot], other = (held & mask) - 1
      if (held === 0) table[slot] = (hash & ~mask) | (vertex + 1)
      else if ((held ^ hash) & ~mask) continue
      else if (snapped(bits[3 * other]) !== x || snapped(bits[3 * other + 1]) !== y || snapped(bits[3 * other + 2]) !== z) continue
      else found = other
      break
    }
    first[vertex] = found
  }
  return first
}

function rootOf(parents: Int32Array, from: number): number {
  let vertex = from
  while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]]
  return vertex
}

/** A piece's root is its first vertex, so each vertex's parent comes before it. */
function joinCorners(parents: Int32Array, indices: Uint32Array): void {
  for (let i = 0; i < indices.length; i += 3) {
    const a = rootOf(parents, parents[indices[i]]), b = rootOf(parents, parents[indices[i + 1]])
    const c = rootOf(parents, parents[indices[i + 2]])
    parents[a] = parents[b] = parents[c] = Math.min(a, b, c)
  }
}

/** Replaces each vertex's parent by the number of its piece, and returns how many there are. */
function numberPieces(parents: Int32Array): number {
  let count = 0
  for (let vertex = 0; vertex < parents.length; vertex++) parents[vertex] = parents[vertex] === vertex ? count++ : parents[parents[vertex]]
  return count
}

/** It is the same from either end. */
const edgeHash = (from: number, to: number): number => (from === to ? 0 : scramble(Math.imul(from, to) + (from ^ to)))

function sumEdges(indices: Uint32Array, welded: Int32Array, ofVertex: Int32Array, sums: Int32Array): void {
  for (let i = 0; i < indices.length; i += 3) {
    const a = scramble(welded[indices[i]] + 1), b = scramble(welded[indices[i + 1]] + 1), c = scramble(welded[indices[i + 2]] + 1)
    const ab = edgeHash(a, b), bc = edgeHash(b, c), ca = edgeHash(c, a), at = Sum.Stride * ofVertex[indices[i]]
    sums[at + Sum.Unpaired] ^= ab ^ bc ^ ca
    // Each edge's hash is multiplied by a difference that changes sign with its direction, which takes no branch.
    sums[at + Sum.Unopposed] += (Math.imul(ab | 1, a - b) + Math.imul(bc | 1, b - c) + Math.imul(ca | 1, c - a)) | 0
    sums[at + Sum.Used] = 1
  }
}

/** Six times the volume of each piece, which is negative if it faces inwards. */
function sumVolumes({ vertices, indices }: Mesh, ofVertex: Int32Array, volumes: Float64Array): void {
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i], b = 3 * indices[i + 1], c = 3 * indices[i + 2]
    const bx = vertices[b], by = vertices[b + 1], bz = vertices[b + 2], cx = vertices[c], cy = vertices[c + 1], cz = vertices[c + 2]
    volumes[ofVertex[indices[i]]]
      += vertices[a] * (by * cz - bz * cy) + vertices[a + 1] * (bz * cx - bx * cz) + vertices[a + 2] * (bx * cy - by * cx)
  }
}

function boundPieces(vertices: Float32Array, ofVertex: Int32Array, bounds: Float32Array): void {
  for (let vertex = 0, pieces = 0; vertex < ofVertex.length; vertex++) {
    const at = 6 * ofVertex[vertex], isFirst = ofVertex[vertex] === pieces
    if (isFirst) pieces++
    for (let axis = 0; axis < 3; axis++) {
      const value = vertices[3 * vertex + axis]
      if (isFirst || value < bounds[at + axis]) bounds[at + axis] = value
      if (isFirst || value > bounds[at + axis + 3]) bounds[at + axis + 3] = value
    }
  }
}

export function findShells(mesh: Mesh): Pieces {
  const { vertices, indices } = mesh, welded = weld(vertices), ofVertex = welded.slice(), shells: Shell[] = []
  joinCorners(ofVertex, indices)
  const count = numberPieces(ofVertex), sums = new Int32Array(Sum.Stride * count), bounds = new Float32Array(6 * count)
  sumEdges(indices, welded, ofVertex, sums)
  boundPieces(vertices, ofVertex, bounds)
  let volumes: Float64Array | null = null
  for (let piece = 0, at = 0; piece < count; piece++, at += Sum.Stride) {
    if (!sums[at + Sum.Used]) continue
    const shell: Shell = { kind: sums[at + Sum.Unpaired] ? ShellKind.Open : ShellKind.Closed, piece, bounds: emptyBounds(), tree: null }
    if (shell.kind === ShellKind.Closed && sums[at + Sum.Unopposed] === 0) {
      if (!volumes) sumVolumes(mesh, ofVertex, (volumes = new Float64Array(count)))
      if (volumes[piece] > 0) shell.kind = ShellKind.Outward
    }
    for (let side = 0; side < 6; side++) shell.bounds[side] = bounds[6 * piece + side]
    shells.push(shell)
  }
  return { shells, ofVertex }
}
