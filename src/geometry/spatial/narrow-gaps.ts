// Where the scene may have an opening that is too narrow for a lattice. The tiers look more closely in those places only.
import { type Bounds, boundsOverlap, emptyBounds, newPoint, padBounds } from '../../core/point.js'
import { ShapeKind } from '../shapes/shape.js'
import type { Solid } from '../solid.js'

/** A lattice needs an opening this many times as wide when the opening is turned to its worst angle. */
const SLANT = Math.sqrt(3)

/** A gap between boxes that is narrower than this share of the width in question is a crack, or the thickness of a wall. */
const CRACK_SHARE = 0.5

/** A round shape is farther from its neighbour than its box is, so any gap between the boxes of such shapes counts. In metres. */
const TOUCHING = 0.02

/** One of these may hold a whole building. */
const MANY_PARTS: number[] = [ShapeKind.TriMesh, ShapeKind.Compound, ShapeKind.Voxels]

const here = newPoint(), there = newPoint(), near = emptyBounds()

const isSquare = ({ isBox, axes }: Solid): boolean => isBox && axes.every((value) => Math.abs(value - Math.round(value)) < 1e-6)

/** The widest gap between two solids' own boxes along the normal of a face of the first: half of the separating axis test. */
function gapFrom({ axes: own, half }: Solid, { axes, half: sides }: Solid): number {
  const x = sides[0], y = sides[1], z = sides[2]
  let gap = -Infinity
  for (let axis = 0; axis < 3; axis++) {
    const nx = own[3 * axis], ny = own[3 * axis + 1], nz = own[3 * axis + 2]
    const radius = x * Math.abs(axes[0] * nx + axes[1] * ny + axes[2] * nz) + y * Math.abs(axes[3] * nx + axes[4] * ny + axes[5] * nz)
      + z * Math.abs(axes[6] * nx + axes[7] * ny + axes[8] * nz)
    gap = Math.max(gap, Math.abs((here[0] - there[0]) * nx + (here[1] - there[1]) * ny + (here[2] - there[2]) * nz) - half[axis] - radius)
  }
  return gap
}

function gapBetween(one: Solid, other: Solid): number {
  one.middle(here)
  other.middle(there)
  return Math.max(gapFrom(one, other), gapFrom(other, one))
}

const common = (a: Bounds, b: Bounds): Bounds => a.map((value, i) => (i < 3 ? Math.max : Math.min)(value, b[i])) as Bounds

/**
 * The parts of `space` in which these solids may leave an opening that a lattice misses, if it passes any opening of `width`
 * metres that is square to it. They are the gaps between pairs of solids, and the whole of any solid that has many parts.
 */
export function narrowGaps(solids: Solid[], space: Bounds, width: number): Bounds[] {
  const widest = SLANT * width, sorted = [...solids].sort((a, b) => a.bounds[0] - b.bounds[0]), gaps: Bounds[] = []
  sorted.forEach((one, i) => {
    if (MANY_PARTS.includes(one.kind)) return void gaps.push(one.bounds)
    for (let side = 0; side < 6; side++) near[side] = one.bounds[side] + (side < 3 ? -widest : widest)
    for (let j = i + 1; j < sorted.length && sorted[j].bounds[0] <= near[3]; j++) {
      const other = sorted[j]
      if (!boundsOverlap(near, other.bounds)) continue
      const gap = gapBetween(one, other), least = one.isBox && other.isBox ? CRACK_SHARE * width : TOUCHING
      if (gap > least && gap < widest && (gap < width || !(isSquare(one) && isSquare(other))))
        gaps.push(common(near, padBounds(other.bounds, widest)))
    }
  })
  return gaps.filter((gap) => boundsOverlap(gap, space)).map((gap) => common(gap, space))
}
