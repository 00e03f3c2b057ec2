// The shapes that are made of many parts: what a part is, and its bounds.
import { borderRadius, childBounds, widenBounds, MAX } from '../../shapes/shape-bounds.js'
import { type Mesh, type Shape, ShapeKind, type Voxels } from '../../shapes/shape.js'
import type { Parts } from '../../spatial/part-nodes.js'
import { meshTriangleBounds } from './triangles.js'

/** Null for a shape that is all one. A heightfield is in order already, so its cells are found with no index. */
export function partsOf(shape: Shape): Parts | null {
  switch (shape.type) {
    case ShapeKind.TriMesh:
    case ShapeKind.ConvexPolyhedron:
    case ShapeKind.RoundConvexPolyhedron:
      return meshParts(shape)
    case ShapeKind.Voxels:
      return voxelParts(shape)
    case ShapeKind.Compound:
      return { count: shape.shapes.length, bounds: (part, out) => childBounds(shape, part, out) }
    default:
      return null
  }
}

/** A mesh, or the surface of a hull. A round hull's surface lies within those of its faces, each given the same border. */
function meshParts(shape: Mesh): Parts {
  const { vertices, indices } = shape
  const border = borderRadius(shape)
  return {
    count: Math.floor(indices.length / 3),
    bounds(part, out) {
      meshTriangleBounds(vertices, indices, part, out)
      if (border > 0) widenBounds(out, border)
    },
  }
}

function voxelParts({ data: indices, voxelSize }: Voxels): Parts {
  const size = [voxelSize.x, voxelSize.y, voxelSize.z]
  return {
    count: Math.floor(indices.length / 3),
    bounds(part, out) {
      for (let axis = 0; axis < 3; axis++) {
        out[axis] = indices[3 * part + axis] * size[axis]
        out[MAX + axis] = out[axis] + size[axis]
      }
    },
  }
}
