import { WIDEST_CRACK } from '../tuning.js'
import { eachOutsideHoles } from '../shapes/holes.js'
import { borderRadius, BOUNDS_STRIDE, coreBounds, widenBounds } from '../shapes/shape-bounds.js'
import { type Heightfield, type PlacedShape, type Shape, ShapeKind } from '../shapes/shape.js'
import { type Canvas, clearCanvas, createCanvas } from './raster/canvas.js'
import { drawBorderedTriangle, drawCurved } from './raster/curved.js'
import { drawCuboid, drawHalfSpace, drawTriangle } from './raster/flat.js'
import { createFrame, type Frame, placeFrame } from './raster/frame.js'
import { boxGap, coneGap, cylinderGap } from './raster/gaps.js'
import { countTrianglesUnder, eachTriangleNear } from './raster/heightfield.js'
import { countPartsNear, eachChildNear, eachPartNear } from './raster/part-tree.js'
import { treeOf } from './raster/shape-index.js'
import { readMeshTriangle, readTriangle, TRIANGLE_STRIDE } from './raster/triangles.js'
import type { CellBox, VoxelGrid } from './voxel-grid.js'

/**
 * Rewrites every cell of `box`, and no other, from `shapes` and the grid's outer faces. A link is cut if it comes within
 * `margin` metres of a surface, or at its edges up to √3 times that. Links reach the centres next to the box, so `shapes` must hold all
 * that comes within a cell, and that margin, of the box's outermost centres; any others are passed over cheaply.
 *
 * Links inside a mesh or a hull, or under a heightfield, stay open; those inside any other shape are cut.
 */
export function rasterise(grid: VoxelGrid, box: CellBox, shapes: Iterable<PlacedShape>, margin?: number): void {
  const canvas = createCanvas(grid, box, margin)
  if (canvas.first.some((first, axis) => first > canvas.last[axis])) return
  clearCanvas(canvas, grid.size)
  const frame = createFrame(grid.cellSize)
  for (const placed of shapes) {
    placeFrame(frame, grid, placed)
    drawShape(canvas, frame, placed.shape)
  }
}

/** The margin by which solids are drawn large, so that no row of cell centres lies open in a crack. */
export const crackMargin = (cellSize: number): number => Math.min(WIDEST_CRACK / 2, cellSize / 8)

/** About how many triangles and simple shapes `rasterise` would draw. */
export function countParts(grid: VoxelGrid, box: CellBox, shapes: Iterable<PlacedShape>): number {
  const canvas = createCanvas(grid, box), frame = createFrame(grid.cellSize)
  let count = 0
  for (const placed of shapes) {
    const { shape } = placed, tree = treeOf(shape), isField = shape.type === ShapeKind.HeightField
    if (tree || isField) placeFrame(frame, grid, placed)
    count += tree ? countPartsNear(canvas, frame, tree) : isField ? countTrianglesUnder(canvas, frame, shape as Heightfield) : 1
  }
  return count
}

const core = new Float64Array(BOUNDS_STRIDE)
const corners = new Float64Array(TRIANGLE_STRIDE)

function drawShape(canvas: Canvas, frame: Frame, shape: Shape): void {
  switch (shape.type) {
    case ShapeKind.Cuboid:
      coreBounds(shape, core)
      return drawCuboid(canvas, frame, core)
    case ShapeKind.RoundCuboid:
      coreBounds(shape, core)
      return drawCurved(canvas, frame, boxGap, core, borderRadius(shape))
    case ShapeKind.Ball:
    case ShapeKind.Capsule:
      coreBounds(shape, core)
      widenBounds(core, -shape.radius)
      return drawCurved(canvas, frame, boxGap, core, shape.radius)
    case ShapeKind.Cylinder:
    case ShapeKind.RoundCylinder:
      coreBounds(shape, core)
      return drawCurved(canvas, frame, cylinderGap, core, borderRadius(shape))
    case ShapeKind.Cone:
    case ShapeKind.RoundCone:
      coreBounds(shape, core)
      return drawCurved(canvas, frame, coneGap, core, borderRadius(shape))
    case ShapeKind.Triangle:
    case ShapeKind.RoundTriangle:
      readTriangle(shape, corners)
      return drawBorderedTriangle(canvas, frame, corners, borderRadius(shape))
    case ShapeKind.HalfSpace:
      return drawHalfSpace(canvas, frame, shape.normal)
    case ShapeKind.TriMesh:
    case ShapeKind.ConvexPolyhedron:
    case ShapeKind.RoundConvexPolyhedron: {
      const { vertices, indices } = shape, border = borderRadius(shape)
      const draw = (): void => drawBorderedTriangle(canvas, frame, corners, border)
      return eachPartNear(canvas, frame, treeOf(shape)!, (part) => {
        readMeshTriangle(vertices, indices, part, corners)
        eachOutsideHoles(frame.holes, corners, draw)
      })
    }
    case ShapeKind.HeightField:
      return eachTriangleNear(canvas, frame, shape, corners, () => drawTriangle(canvas, frame, corners))
    case ShapeKind.Voxels: {
      const tree = treeOf(shape)!
      return eachPartNear(canvas, frame, tree, (part) => {
        tree.parts.bounds(part, core)
        drawCuboid(canvas, frame, core)
      })
    }
    case ShapeKind.Compound:
      return eachChildNear(canvas, frame, shape, (childFrame, child) => drawShape(canvas, childFrame, child))
  }
}
