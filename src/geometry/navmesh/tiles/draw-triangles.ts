// Draws triangles into a navcat heightfield. navcat clips each to the cells that it crosses, which most of a fine mesh's do not need.
import { addHeightfieldSpan, BuildContext, type Heightfield, rasterizeTriangles } from 'navcat'
import { CORNER_B, CORNER_C, TRIANGLE_STRIDE } from '../../voxels/raster/triangles.js'

/** navcat's area id. Sound needs no foothold, so every surface is a floor, however steep and whichever way it is wound. */
export const FLOOR = 1

/** A triangle that spans more cells than this on either axis is seldom hidden by others. */
const MOST_HIDDEN = 2

/** Whether a column is already solid between two levels. */
function isFilled({ spans, width }: Heightfield, x: number, z: number, bottom: number, top: number): boolean {
  let span = spans[x + z * width]
  while (span && span.max < top) span = span.next ?? null
  return span !== null && span.min <= bottom
}

/** Draws a triangle if it lies in one column. False if it does not, and may add to what has been drawn. */
function drawUnclipped(field: Heightfield, triangles: number[], a: number): boolean {
  const b = a + CORNER_B, c = a + CORNER_C, perCell = 1 / field.cellSize, perLevel = 1 / field.cellHeight, base = field.bounds[1]
  const firstX = Math.floor(Math.min(triangles[a], triangles[b], triangles[c]) * perCell)
  const lastX = Math.floor(Math.max(triangles[a], triangles[b], triangles[c]) * perCell)
  const firstZ = Math.floor(Math.min(triangles[a + 2], triangles[b + 2], triangles[c + 2]) * perCell)
  const lastZ = Math.floor(Math.max(triangles[a + 2], triangles[b + 2], triangles[c + 2]) * perCell)
  if (!(firstX >= 0 && firstZ >= 0 && lastX < Math.min(field.width, firstX + MOST_HIDDEN))) return false
  if (!(lastZ < Math.min(field.height, firstZ + MOST_HIDDEN))) return false
  const bottom = Math.floor((Math.min(triangles[a + 1], triangles[b + 1], triangles[c + 1]) - base) * perLevel) | 0
  const top = Math.max(bottom + 1, Math.ceil((Math.max(triangles[a + 1], triangles[b + 1], triangles[c + 1]) - base) * perLevel) | 0)
  for (let z = firstZ | 0; z <= lastZ; z++) {
    for (let x = firstX | 0; x <= lastX; x++) {
      if (isFilled(field, x, z, bottom, top)) continue
      return firstX === lastX && firstZ === lastZ && addHeightfieldSpan(field, x, z, bottom, top, FLOOR, 0)
    }
  }
  return true
}

/** The field's corner is at 0 in plan. Returns how many of the triangles had to be clipped. */
export function drawTriangles(field: Heightfield, triangles: number[]): number {
  const left: number[] = [], indices: number[] = []
  for (let at = 0; at < triangles.length; at += TRIANGLE_STRIDE) if (!drawUnclipped(field, triangles, at)) left.push(at)
  // Those that were drawn later may have hidden some of the rest.
  for (const at of left) if (!drawUnclipped(field, triangles, at)) indices.push(at / 3, at / 3 + 1, at / 3 + 2)
  const count = indices.length / 3
  if (count > 0) rasterizeTriangles(BuildContext.create(), field, triangles, indices, new Array<number>(count).fill(FLOOR))
  return count
}
