import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../../core/point.js'
import { borderRadius } from '../../shapes/shape-bounds.js'
import { type Mesh, type Shape, type ShapeFields, ShapeKind } from '../../shapes/shape.js'

/** A mesh stands about this far outside the curve that it wraps, within these counts of sides. */
const MOST_BULGE = 0.04
const LEAST_SIDES = 8
const MOST_SIDES = 128

/**
 * A closed mesh round a curved convex shape. Such a shape is a core and a border, and its farthest point in any direction
 * is the core's farthest plus the border. The mesh joins those points over a globe of directions, so one method serves all.
 */
export function roundedMesh(shape: Shape): Mesh {
  const kind = shape.type
  const { radius = 0, halfHeight = 0 } = shape as ShapeFields
  const allBorder = kind === ShapeKind.Ball || kind === ShapeKind.Capsule
  const border = allBorder ? radius : borderRadius(shape)
  const wanted = Math.PI * Math.sqrt(Math.max(radius, border) / MOST_BULGE)
  const sides = 4 * Math.ceil(Math.min(MOST_SIDES, Math.max(LEAST_SIDES, wanted)) / 4)
  const outside = 1 / Math.cos(Math.PI / sides)
  const corners = cornersOf(shape), disc = allBorder ? 0 : radius * outside
  const pointed = kind === ShapeKind.Cone || kind === ShapeKind.RoundCone

  const vertices: number[] = [], indices: number[] = []
  const way = newPoint(), farthest = newPoint()
  // Directions miss the axes by half a step, so that none is square to a flat face. The first and last rings are the poles.
  const rings = sides / 2 + 2
  for (let ring = 0; ring < rings; ring++) {
    const tilt = Math.max(0, Math.min(Math.PI, (2 * Math.PI * (ring - 0.5)) / sides))
    for (let side = 0; side < sides; side++) {
      const pole = ring === 0 || ring === rings - 1
      const turn = pole ? 0 : (2 * Math.PI * (side + 0.5)) / sides
      vec3.set(way, Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn))
      if (corners) farthestCorner(corners, way, farthest)
      else if (pointed && 2 * halfHeight * way[1] > disc * Math.sin(tilt)) vec3.set(farthest, 0, halfHeight, 0)
      else vec3.set(farthest, disc * Math.cos(turn), way[1] > 0 && !pointed ? halfHeight : -halfHeight, disc * Math.sin(turn))
      vec3.scaleAndAdd(farthest, farthest, way, border * outside * outside)
      vertices.push(farthest[0], farthest[1], farthest[2])
    }
  }
  // Many directions share a farthest point, as on a cylinder's rim, and a triangle with two corners there has no area.
  const differ = (a: number, b: number): boolean =>
    vertices[3 * a] !== vertices[3 * b] || vertices[3 * a + 1] !== vertices[3 * b + 1] || vertices[3 * a + 2] !== vertices[3 * b + 2]
  const join = (a: number, b: number, c: number): void => void (differ(a, b) && differ(b, c) && differ(c, a) && indices.push(a, b, c))
  for (let here = sides; here < rings * sides; here++) {
    const beside = (here + 1) % sides ? here + 1 : here + 1 - sides
    join(here, beside, here - sides)
    join(beside, beside - sides, here - sides)
  }
  return { type: ShapeKind.TriMesh, vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) }
}

function cornersOf(shape: Shape): ArrayLike<number> | null {
  const { halfExtents: half, a, b, c, vertices } = shape as ShapeFields
  if (half) return [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].flatMap((z) => [x * half.x, y * half.y, z * half.z])))
  return a ? [a, b!, c!].flatMap(({ x, y, z }) => [x, y, z]) : vertices ?? null
}

function farthestCorner(corners: ArrayLike<number>, way: Point, out: Point): void {
  let most = -Infinity
  for (let at = 0; at < corners.length; at += 3) {
    const along = corners[at] * way[0] + corners[at + 1] * way[1] + corners[at + 2] * way[2]
    if (along <= most) continue
    most = along
    vec3.set(out, corners[at], corners[at + 1], corners[at + 2])
  }
}
