import type { Bounds } from '../../../core/point.js'
import { eachOutsideHoles } from '../../shapes/holes.js'
import { BOUNDS_STRIDE, coreBounds, MAX, transformBounds } from '../../shapes/shape-bounds.js'
import { type HalfSpace, type Heightfield, type Mesh, type PlacedShape, type Shape, ShapeKind } from '../../shapes/shape.js'
import type { Canvas } from '../../voxels/raster/canvas.js'
import { createFrame, type Frame, placeFrame, toGrid } from '../../voxels/raster/frame.js'
import { eachTriangleNear } from '../../voxels/raster/heightfield.js'
import { eachChildNear, eachPartNear, nodesNear } from '../../voxels/raster/part-tree.js'
import { treeOf } from '../../voxels/raster/shape-index.js'
import { readMeshTriangle, readTriangle, TRIANGLE_STRIDE } from '../../voxels/raster/triangles.js'
import type { VoxelGrid } from '../../voxels/voxel-grid.js'
import { TILE } from '../patch.js'
import { SKY } from '../piece.js'
import { roundedMesh } from './rounded.js'

/** What stands on one tile, in metres from its corner. */
export interface TileGeometry {
  /** The bounds of cuboids that are square to the axes. */
  boxes: number[]
  /** The surface of everything else. */
  triangles: number[]
}

/** A cuboid whose bounds exceed it by less than this is square to the axes. */
const SQUARE = 5e-4

/** A tilted half-space is drawn this far up and down its slope. */
const HALF_SPACE_DEPTH = 200

/** About how many triangles of a mesh `gatherTile` gives at once. */
const MOST_IN_PART = 256

/** A curved shape with no more triangles than this is smaller than a tile, and not worth a tree. */
const MOST_UNINDEXED = 2000

const BOX_FACES = [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6]

/** All the space over a tile, as a tree of parts is asked for it. The tree looks two cells further, and here a cell is a metre. */
const OVER_TILE = { first: Int32Array.of(2, -SKY, 2), last: Int32Array.of(TILE - 2, SKY, TILE - 2) } as Canvas

const local = new Float64Array(BOUNDS_STRIDE), placed = new Float64Array(BOUNDS_STRIDE)
const corners = new Float64Array(TRIANGLE_STRIDE)
const roundedMeshes = new WeakMap<Shape, Mesh>()
const fieldBounds = new WeakMap<Shape, Float64Array>()

const onTile = (bounds: Float64Array): boolean => bounds[0] <= TILE && bounds[MAX] >= 0 && bounds[2] <= TILE && bounds[MAX + 2] >= 0

/** At least all that some shapes have in a box that is as wide as a tile. A large mesh comes in several parts, and the rest last. */
export function* gatherTile(box: Bounds, shapes: PlacedShape[]): Generator<TileGeometry> {
  const rest: TileGeometry = { boxes: [], triangles: [] }
  const frame = createFrame(1), grid = { origin: [box[0], 0, box[2]], cellSize: 1 } as VoxelGrid
  for (const placed of shapes) {
    const { shape } = placed
    placeFrame(frame, grid, placed)
    if (shape.type !== ShapeKind.TriMesh || shape.indices.length <= 3 * MOST_IN_PART) {
      addShape(rest, frame, shape)
      continue
    }
    const tree = treeOf(shape)!, within = between(Math.max(-SKY, box[1] + 2), Math.min(SKY, box[MAX + 1] - 2))
    for (const node of nodesNear(within, frame, tree, MOST_IN_PART)) {
      const part: TileGeometry = { boxes: [], triangles: [] }
      tree.eachPartOf(node, faceAdder(part, frame, shape))
      yield part
    }
  }
  yield rest
}

function between(bottom: number, top: number): Canvas {
  const over = { first: OVER_TILE.first.slice(), last: OVER_TILE.last.slice() } as Canvas
  over.first[1] = Math.floor(bottom)
  over.last[1] = Math.ceil(top)
  return over
}

function faceAdder(out: TileGeometry, frame: Frame, { vertices, indices }: Mesh): (part: number) => void {
  const addCorners = (): void => addTriangle(out, frame)
  return (part) => {
    readMeshTriangle(vertices, indices, part, corners)
    eachOutsideHoles(frame.holes, corners, addCorners)
  }
}

function addRounded(out: TileGeometry, frame: Frame, shape: Shape): void {
  const mesh = roundedMeshes.get(shape) ?? roundedMeshes.set(shape, roundedMesh(shape)).get(shape)!, add = faceAdder(out, frame, mesh)
  if (mesh.indices.length > 3 * MOST_UNINDEXED) return eachPartNear(OVER_TILE, frame, treeOf(mesh)!, add)
  for (let part = 0; part < mesh.indices.length / 3; part++) add(part)
}

function addShape(out: TileGeometry, frame: Frame, shape: Shape): void {
  const eachPart = (add: (part: number) => void): void => eachPartNear(OVER_TILE, frame, treeOf(shape)!, add)
  switch (shape.type) {
    case ShapeKind.Cuboid:
      coreBounds(shape, local)
      return addCuboid(out, frame)
    case ShapeKind.Triangle:
      readTriangle(shape, corners)
      return addTriangle(out, frame)
    case ShapeKind.TriMesh:
    case ShapeKind.ConvexPolyhedron:
      return eachPart(faceAdder(out, frame, shape))
    case ShapeKind.RoundConvexPolyhedron:
      // A globe of directions can miss some corners of a hull that has many.
      eachPart(faceAdder(out, frame, shape))
      return addRounded(out, frame, shape)
    case ShapeKind.Ball:
    case ShapeKind.Capsule:
    case ShapeKind.Cylinder:
    case ShapeKind.Cone:
    case ShapeKind.RoundCuboid:
    case ShapeKind.RoundTriangle:
    case ShapeKind.RoundCylinder:
    case ShapeKind.RoundCone:
      return addRounded(out, frame, shape)
    case ShapeKind.HalfSpace:
      return addHalfSpace(out, frame, shape)
    case ShapeKind.HeightField:
      return addHeightfield(out, frame, shape)
    case ShapeKind.Voxels: {
      const { parts } = treeOf(shape)!
      return eachPart((part) => {
        parts.bounds(part, local)
        addCuboid(out, frame)
      })
    }
    case ShapeKind.Compound:
      return eachChildNear(OVER_TILE, frame, shape, (childFrame, child) => addShape(out, childFrame, child))
  }
}

/** Adds `corners`, which are in the shape's frame. */
function addTriangle({ triangles }: TileGeometry, frame: Frame): void {
  toGrid(frame, corners, corners)
  const own = corners, ax = own[0], az = own[2], bx = own[3], bz = own[5], cx = own[6], cz = own[8]
  if (Math.max(Math.min(ax, bx, cx), Math.min(az, bz, cz)) <= TILE && Math.min(Math.max(ax, bx, cx), Math.max(az, bz, cz)) >= 0)
    triangles.push(ax, own[1], az, bx, own[4], bz, cx, own[7], cz)
}

/** Adds the cuboid that `local` bounds. */
function addCuboid(out: TileGeometry, frame: Frame): void {
  const { basis, offset } = frame
  transformBounds(local, 0, basis, offset, placed)
  if (!onTile(placed)) return
  let skew = 0
  for (let axis = 0; axis < 3; axis++) {
    const x = Math.abs(basis[3 * axis]), y = Math.abs(basis[3 * axis + 1]), z = Math.abs(basis[3 * axis + 2])
    skew += (x + y + z - Math.max(x, y, z)) * (local[MAX + axis] - local[axis])
  }
  if (skew < SQUARE) return void out.boxes.push(placed[0], placed[1], placed[2], placed[MAX], placed[MAX + 1], placed[MAX + 2])
  BOX_FACES.forEach((corner, i) => {
    for (let axis = 0; axis < 3; axis++) corners[3 * (i % 3) + axis] = local[((corner >> axis) & 1) * MAX + axis]
    if (i % 3 === 2) addTriangle(out, frame)
  })
}

/** A level one is a slab. Any other is a square of its plane, so large that it crosses the whole tile. */
function addHalfSpace(out: TileGeometry, { basis, offset }: Frame, { normal: { x, y, z } }: HalfSpace): void {
  const normal = [0, 1, 2].map((axis) => (basis[axis] * x + basis[3 + axis] * y + basis[6 + axis] * z) / Math.hypot(x, y, z))
  const tilt = Math.hypot(normal[0], normal[2])
  const ahead = normal[0] * (TILE / 2 - offset[0]) + normal[2] * (TILE / 2 - offset[2])
  // The point of the plane over the tile's middle; or, of a steep plane, the nearest at the height of its collider.
  const centre = Math.abs(normal[1]) > tilt ? [TILE / 2, offset[1] - ahead / normal[1], TILE / 2]
    : [TILE / 2 - (ahead * normal[0]) / tilt ** 2, offset[1], TILE / 2 - (ahead * normal[2]) / tilt ** 2]
  if (tilt * TILE < SQUARE) {
    const under = centre[1] - Math.sign(normal[1])
    return void out.boxes.push(0, Math.min(centre[1], under), 0, TILE, Math.max(centre[1], under), TILE)
  }
  const level = [normal[2] / tilt, 0, -normal[0] / tilt]
  const steepest = [(normal[0] * normal[1]) / tilt, -tilt, (normal[2] * normal[1]) / tilt]
  for (const [along, down] of [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]]) {
    out.triangles.push(...centre.map((value, axis) => value + along * TILE * level[axis] + down * HALF_SPACE_DEPTH * steepest[axis]))
  }
}

/** The tile is cut to the heights that the field has, or all of a tilted field would lie under it. */
function addHeightfield(out: TileGeometry, frame: Frame, field: Heightfield): void {
  if (!fieldBounds.has(field)) coreBounds(field, fieldBounds.set(field, new Float64Array(BOUNDS_STRIDE)).get(field)!)
  transformBounds(fieldBounds.get(field)!, 0, frame.basis, frame.offset, placed)
  eachTriangleNear(between(placed[1], placed[MAX + 1]), frame, field, corners, () => addTriangle(out, frame))
}
