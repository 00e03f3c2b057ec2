// The first triangle on a ray, and the nearest to a point, in a mesh's own frame. Both walk its tree nearer child first, and allocate
// nothing. They test all the triangles of a leaf that has yet to be split, and then tell the tree what that cost.
import type { Point } from '../../core/point.js'
import { TreeNode } from '../spatial/part-nodes.js'
import { MOST_DEPTH } from '../spatial/part-splitter.js'
import type { PartTree } from '../spatial/part-tree.js'
import { triangleCore, triangleGap } from '../voxels/raster/gaps.js'
import { readMeshTriangle, TRIANGLE_STRIDE } from '../voxels/raster/triangles.js'
import type { LocalHit } from './local-caster.js'
import { MAX } from './shape-bounds.js'
import type { Mesh } from './shape.js'

/** Triangles and boxes are grown by this share, so that rounding lets no ray through an edge that two triangles share. */
const OVERLAP = 1e-7

/** The nodes that wait their turn, and how far off each is. */
const waiting = new Int32Array(MOST_DEPTH), distances = new Float64Array(MOST_DEPTH)

/** The test of each triangle is Möller and Trumbore's (1997), from either side. */
export function castOnTriangles({ vertices, indices }: Mesh, tree: PartTree, origin: Point, direction: Point, hit: LocalHit): boolean {
  const { order, boxes, links } = tree
  const x = origin[0], y = origin[1], z = origin[2], dx = direction[0], dy = direction[1], dz = direction[2]
  const perX = 1 / (dx || 1e-30), perY = 1 / (dy || 1e-30), perZ = 1 / (dz || 1e-30)
  const nearX = perX < 0 ? 3 : 0, nearY = perY < 0 ? 4 : 1, nearZ = perZ < 0 ? 5 : 2
  const farX = 3 - nearX, farY = 5 - nearY, farZ = 7 - nearZ
  // Moving the origin has the effect of growing every box. It keeps a ray that runs along a box's face inside it.
  const slack = OVERLAP * (1 + Math.abs(x) + Math.abs(y) + Math.abs(z))
  const inX = perX < 0 ? x - slack : x + slack, inY = perY < 0 ? y - slack : y + slack, inZ = perZ < 0 ? z - slack : z + slack
  const outX = 2 * x - inX, outY = 2 * y - inY, outZ = 2 * z - inZ
  let nearest = hit.distance, found = false, unsplit = 0, tested = 0
  const nodes = waiting, entries = distances, overlap = OVERLAP
  // The masks change no index. They tell the engine that sums of them cannot overflow, which saves a check on each read.
  for (let node = 0, size = 0, going = true; going;) {
    let child = links[node + TreeNode.Link]
    while (child >= 0) {
      const next = child & 0x1fffffff, link = next + TreeNode.Stride
      const enterNext = Math.max(
        0, (boxes[next + nearX] - inX) * perX, (boxes[next + nearY] - inY) * perY, (boxes[next + nearZ] - inZ) * perZ)
      const enterLink = Math.max(
        0, (boxes[link + nearX] - inX) * perX, (boxes[link + nearY] - inY) * perY, (boxes[link + nearZ] - inZ) * perZ)
      const leaveNext = Math.min(
        nearest, (boxes[next + farX] - outX) * perX, (boxes[next + farY] - outY) * perY, (boxes[next + farZ] - outZ) * perZ)
      const leaveLink = Math.min(
        nearest, (boxes[link + farX] - outX) * perX, (boxes[link + farY] - outY) * perY, (boxes[link + farZ] - outZ) * perZ)
      if (enterNext <= leaveNext) {
        node = next
        if (enterLink <= leaveLink) {
          if (enterLink < enterNext) node = link
          nodes[size] = next + link - node
          entries[size++] = Math.max(enterNext, enterLink)
        }
      } else if (enterLink <= leaveLink) node = link
      else break
      child = links[node + TreeNode.Link]
    }
    const count = child < 0 ? links[node + TreeNode.Count] : 0
    if (count > TreeNode.MostInLeaf) {
      unsplit = node
      tested += count
    }
    for (let at = ~child & 0x1fffffff, end = at + count; at < end; at++) {
      const first = 3 * (order[at] & 0xfffffff)
      const a = 3 * (indices[first] & 0xfffffff), b = 3 * (indices[first + 1] & 0xfffffff), c = 3 * (indices[first + 2] & 0xfffffff)
      const ax = vertices[a], ay = vertices[a + 1], az = vertices[a + 2]
      const bx = vertices[b] - ax, by = vertices[b + 1] - ay, bz = vertices[b + 2] - az
      const cx = vertices[c] - ax, cy = vertices[c + 1] - ay, cz = vertices[c + 2] - az
      const nx = by * cz - bz * cy, ny = bz * cx - bx * cz, nz = bx * cy - by * cx
      const per = 1 / (dx * nx + dy * ny + dz * nz), sx = ax - x, sy = ay - y, sz = az - z
      const distance = (sx * nx + sy * ny + sz * nz) * per
      const qx = sy * dz - sz * dy, qy = sz * dx - sx * dz, qz = sx * dy - sy * dx
      const u = (cx * qx + cy * qy + cz * qz) * per, v = -(bx * qx + by * qy + bz * qz) * per
      // One branch is cheaper than five that the processor cannot predict. A ray that starts on a triangle does not meet it.
      if (!(Math.min(Math.min(u, v, 1 - u - v) + overlap, distance - 1e-30, nearest - distance) >= 0)) continue
      nearest = distance
      found = true
      hit.normal[0] = nx
      hit.normal[1] = ny
      hit.normal[2] = nz
    }
    while (size > 0 && entries[size - 1] > nearest) size--
    going = size > 0
    if (going) node = nodes[--size] & 0x1fffffff
  }
  hit.distance = nearest
  if (tested > 0) tree.noteTests(unsplit, tested)
  return found
}

/** Measuring to a triangle costs this many tests of a ray. */
const NEAREST_COST = 2

const corners = new Float64Array(TRIANGLE_STRIDE), gap = new Float64Array(3)

/** `point` and `out` are in the frame that `scale` takes the mesh to. False if the mesh has no triangles. */
export function nearestOnTriangles(mesh: Mesh, tree: PartTree, scale: Float64Array | null, point: Point, out: Point): boolean {
  const { order, boxes, links } = tree
  let least = Infinity, unsplit = 0, tested = 0
  distances[0] = waiting[0] = 0
  for (let size = 1; size > 0;) {
    if (distances[--size] >= least) continue
    const node = waiting[size], link = links[node + TreeNode.Link], count = links[node + TreeNode.Count]
    if (link >= 0) {
      queueByDistance(boxes, link + TreeNode.Stride, scale, point, size++)
      queueByDistance(boxes, link, scale, point, size++)
      const farther = distances[size - 1]
      if (farther <= distances[size - 2]) continue
      waiting[size - 1] = link + TreeNode.Stride
      distances[size - 1] = distances[size - 2]
      waiting[size - 2] = link
      distances[size - 2] = farther
      continue
    }
    if (count > TreeNode.MostInLeaf) {
      unsplit = node
      tested += count
    }
    for (let at = ~link; at < ~link + count; at++) {
      readMeshTriangle(mesh.vertices, mesh.indices, order[at], corners)
      for (let corner = 0; scale && corner < TRIANGLE_STRIDE; corner += 3) {
        const x = corners[corner], y = corners[corner + 1], z = corners[corner + 2]
        for (let i = 0; i < 3; i++) corners[corner + i] = scale[i] * x + scale[3 + i] * y + scale[6 + i] * z
      }
      let toBounds = 0
      for (let i = 0; i < 3; i++) {
        const a = corners[i] - point[i], b = corners[3 + i] - point[i], c = corners[6 + i] - point[i]
        toBounds += Math.max(0, Math.min(a, b, c), -Math.max(a, b, c)) ** 2
        gap[i] = point[i]
      }
      if (toBounds >= least) continue
      triangleGap(gap, triangleCore(corners))
      const squared = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]
      if (!(squared < least)) continue
      least = squared
      for (let i = 0; i < 3; i++) out[i] = point[i] - gap[i]
    }
  }
  if (tested > 0) tree.noteTests(unsplit, NEAREST_COST * tested)
  return least < Infinity
}

function queueByDistance(boxes: Float32Array, node: number, scale: Float64Array | null, point: Point, place: number): void {
  let squared = 0
  for (let axis = 0; axis < 3; axis++) {
    let low = scale ? 0 : boxes[node + axis], high = scale ? 0 : boxes[node + MAX + axis]
    for (let column = 0; scale && column < 3; column++) {
      const weight = scale[3 * column + axis]
      low += weight * boxes[node + column + (weight > 0 ? 0 : MAX)]
      high += weight * boxes[node + column + (weight > 0 ? MAX : 0)]
    }
    const outside = Math.max(0, low - point[axis], point[axis] - high)
    squared += outside * outside
  }
  waiting[place] = node
  distances[place] = squared
}
