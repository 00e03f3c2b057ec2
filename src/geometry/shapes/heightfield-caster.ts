// Rays on a heightfield. A ray's height over the ground is linear between the places where it crosses a side or a diagonal of a cell, so
// it has met the ground where that height changes sign. High over the ground it strides on as far as the steepest slope allows.
import type { Point } from '../../core/point.js'
import { type LocalHit, RayCaster } from './local-caster.js'
import type { Heightfield } from './shape.js'

/** In cells. A ray this near a line of the grid has crossed it. */
const CROSSED = 1e-9

/** The slopes of the triangle that was last looked at, in metres for each column and for each row. */
const slope = { column: NaN, row: NaN }

/** The ground's height at a place that is counted in columns and rows. Cells are split along the diagonal that Rapier uses. */
function groundAt({ nrows, ncols, heights, scale }: Heightfield, u: number, v: number): number {
  const column = Math.max(0, Math.min(ncols - 1, u | 0)), row = Math.max(0, Math.min(nrows - 1, v | 0)), at = row + column * (nrows + 1)
  const along = u - column, across = v - row, half = along + across > 1 ? 1 : 0, sign = half ? -scale.y : scale.y
  const corner = heights[at + half * (nrows + 2)], nextRow = heights[at + 1], nextColumn = heights[at + nrows + 1]
  slope.column = sign * ((half ? nextRow : nextColumn) - corner)
  slope.row = sign * ((half ? nextColumn : nextRow) - corner)
  return scale.y * corner + slope.column * (along - half) + slope.row * (across - half)
}

/** The first distance past `distance` at which a value that starts at `start`, and changes at `rate`, is whole. */
const nextWhole = (start: number, rate: number, distance: number): number =>
  (Math.floor((rate < 0 ? -start : start) + Math.abs(rate) * distance + CROSSED) + 1 - (rate < 0 ? -start : start)) / Math.abs(rate)

/** The greatest difference between any of some heights and the one that is `stride` before it. */
function greatestStep(heights: Float32Array, from: number, to: number, stride: number): number {
  let most = 0
  for (let at = from; at < to; at++) most = Math.max(most, Math.abs(heights[at] - heights[at - stride]))
  return most
}

/** The most that the ground rises from one corner of a cell to the next. */
function steepestStep({ nrows, heights, scale }: Heightfield): number {
  let most = 0
  for (let from = 0, to = nrows + 1; to <= heights.length; from = to, to += nrows + 1)
    most = Math.max(most, greatestStep(heights, from + 1, to, 1), from > 0 ? greatestStep(heights, from, to, nrows + 1) : 0)
  return most * Math.abs(scale.y)
}

export class HeightfieldCaster extends RayCaster<Heightfield> {
  private readonly steepest = steepestStep(this.shape)
  /** False if a height is not a finite number. The ground then has a hole, beside which this caster would miss it. */
  readonly isWhole = Number.isFinite(this.steepest)

  protected meets(origin: Point, direction: Point, hit: LocalHit): boolean {
    const field = this.shape, { nrows, ncols, scale } = field, perColumn = ncols / scale.x, perRow = nrows / scale.z
    const u = origin[0] * perColumn + ncols / 2, v = origin[2] * perRow + nrows / 2, y = origin[1]
    const du = direction[0] * perColumn || 1e-30, dv = direction[2] * perRow || 1e-30, dy = direction[1]
    const firstColumn = (-CROSSED - u) / du, lastColumn = (ncols + CROSSED - u) / du
    const firstRow = (-CROSSED - v) / dv, lastRow = (nrows + CROSSED - v) / dv
    const end = Math.min(hit.distance, Math.max(firstColumn, lastColumn), Math.max(firstRow, lastRow))
    const closing = Math.abs(dy) + this.steepest * (Math.abs(du) + Math.abs(dv))
    let at = Math.max(0, Math.min(firstColumn, lastColumn), Math.min(firstRow, lastRow))
    for (let over = y + at * dy - groundAt(field, u + at * du, v + at * dv); at < end;) {
      const crossing = Math.min(nextWhole(u, du, at), nextWhole(v, dv, at), nextWhole(u + v, du + dv, at))
      const stride = at + Math.abs(over) / closing, next = Math.min(end, stride > crossing ? stride : crossing)
      const then = y + next * dy - groundAt(field, u + next * du, v + next * dv)
      // A ray that starts on the ground does not meet it there.
      if (over !== 0 && over * then <= 0) {
        hit.distance = at + ((next - at) * over) / (over - then)
        const before = Math.max((at + next) / 2, stride > crossing ? next - 1e-6 : 0)
        groundAt(field, u + before * du, v + before * dv)
        hit.normal[0] = -slope.column * perColumn
        hit.normal[1] = 1
        hit.normal[2] = -slope.row * perRow
        return true
      }
      if (!(next > at)) break
      at = next
      over = then
    }
    return false
  }
}
