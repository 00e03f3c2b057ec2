import type { ConvexPolyhedron, Heightfield, TriMesh, Voxels } from '@dimforge/rapier3d-compat'
import { borderRadius, BOUNDS_STRIDE, emptyBounds, growBounds, MAX, readVoxels } from '../shape-bounds.js'
import { drawBorderedTriangle } from './curved.js'
import { drawCuboid, drawTriangle, triangleBounds } from './flat.js'
import type { Parts } from './part-tree.js'
import { readHeightfieldTriangle, readHeightfieldVertex, readMeshTriangle, TRIANGLE_STRIDE } from './triangles.js'

const corners = new Float64Array(TRIANGLE_STRIDE)
const vertex = new Float64Array(3)
const voxel = new Float64Array(BOUNDS_STRIDE)

/** A mesh, or the surface of a hull. A round hull's surface lies within those of its faces, each given the same border. */
export function meshParts(shape: TriMesh | ConvexPolyhedron): Parts {
  const { vertices, indices } = shape
  if (!indices) throw new Error('rasterise: a convex hull has no faces yet; call collider.clearShapeCache() before reading its shape')
  const border = borderRadius(shape)
  return {
    count: Math.floor(indices.length / 3),
    bounds(part, out) {
      readMeshTriangle(vertices, indices, part, corners)
      triangleBounds(corners, out)
      if (border > 0) growBounds(out, border)
    },
    draw(canvas, frame, part) {
      readMeshTriangle(vertices, indices, part, corners)
      drawBorderedTriangle(canvas, frame, corners, border)
    },
  }
}

/** A heightfield's parts are tiles of this many cells a side: it is in order already, so a coarse index will do. */
const TILE = 3

export function heightfieldParts(field: Heightfield): Parts {
  const { nrows, ncols } = field
  const tileRows = Math.ceil(nrows / TILE)
  const firstRow = (tile: number): number => TILE * (tile % tileRows)
  const firstColumn = (tile: number): number => TILE * Math.floor(tile / tileRows)
  return {
    count: tileRows * Math.ceil(ncols / TILE),
    bounds(tile, out) {
      emptyBounds(out)
      for (let column = firstColumn(tile), lastColumn = Math.min(column + TILE, ncols); column <= lastColumn; column++) {
        for (let row = firstRow(tile), lastRow = Math.min(row + TILE, nrows); row <= lastRow; row++) {
          readHeightfieldVertex(field, row, column, vertex, 0)
          for (let axis = 0; axis < 3; axis++) {
            if (vertex[axis] < out[axis]) out[axis] = vertex[axis]
            if (vertex[axis] > out[MAX + axis]) out[MAX + axis] = vertex[axis]
          }
        }
      }
    },
    draw(canvas, frame, tile) {
      for (let column = firstColumn(tile), endColumn = Math.min(column + TILE, ncols); column < endColumn; column++) {
        for (let row = firstRow(tile), endRow = Math.min(row + TILE, nrows); row < endRow; row++) {
          for (let half = 0; half < 2; half++) {
            readHeightfieldTriangle(field, row, column, half, corners)
            drawTriangle(canvas, frame, corners)
          }
        }
      }
    },
  }
}

export function voxelParts(shape: Voxels): Parts {
  const { indices, size } = readVoxels(shape)
  const bounds = (part: number, out: Float64Array): void => {
    for (let axis = 0; axis < 3; axis++) {
      out[axis] = indices[3 * part + axis] * size[axis]
      out[MAX + axis] = out[axis] + size[axis]
    }
  }
  return {
    count: Math.floor(indices.length / 3),
    bounds,
    draw(canvas, frame, part) {
      bounds(part, voxel)
      drawCuboid(canvas, frame, voxel)
    },
  }
}
