// The navmesh is made of pieces of air: convex in plan, with a floor and a constant headroom above it.

/** A vertex is x, the floor's height, and z. */
export const VERTEX_STRIDE = 3

/** The height of the ceiling under open sky; and, negated, of the floor over a bottomless drop. Finite, so that it interpolates. */
export const SKY = 1e6

export const isSky = (ceiling: number): boolean => ceiling > SKY / 2
export const isVoid = (floor: number): boolean => floor < -SKY / 2

/** Its vertices turn from +x towards +z. Throughout the navmesh that turn is called "left". */
export interface Piece {
  vertices: number[]
  headroom: number
}

/** A vertex this near a cutting line is on it, so that rounding leaves no slivers. */
const ON_LINE = 4e-4

export function boxPiece(minX: number, minZ: number, maxX: number, maxZ: number, floor: number, ceiling: number): Piece {
  return { vertices: [minX, floor, minZ, maxX, floor, minZ, maxX, floor, maxZ, minX, floor, maxZ], headroom: ceiling - floor }
}

/** The part of a piece where `normalX · x + normalZ · z ≤ limit`, for a unit normal. Null if there is none. */
export function clipPiece(piece: Piece, normalX: number, normalZ: number, limit: number): Piece | null {
  const { vertices, headroom } = piece
  const beyond = (at: number): number => {
    const distance = normalX * vertices[at] + normalZ * vertices[at + 2] - limit
    return Math.abs(distance) < ON_LINE ? 0 : distance
  }
  const kept: number[] = []
  let inside = false, outside = false
  for (let at = 0; at < vertices.length; at += VERTEX_STRIDE) {
    const next = (at + VERTEX_STRIDE) % vertices.length
    const here = beyond(at), there = beyond(next)
    inside ||= here < 0
    outside ||= here > 0
    if (here <= 0) kept.push(vertices[at], vertices[at + 1], vertices[at + 2])
    if (here * there >= 0) continue
    for (let axis = 0; axis < 3; axis++) {
      kept.push(vertices[at + axis] + ((vertices[next + axis] - vertices[at + axis]) * here) / (here - there))
    }
  }
  return !inside ? null : outside ? { vertices: kept, headroom } : piece
}

/** The least and greatest of one coordinate. */
export function pieceRange({ vertices }: Piece, axis: number): [number, number] {
  let least = Infinity, most = -Infinity
  for (let at = axis; at < vertices.length; at += VERTEX_STRIDE) {
    least = Math.min(least, vertices[at])
    most = Math.max(most, vertices[at])
  }
  return [least, most]
}
