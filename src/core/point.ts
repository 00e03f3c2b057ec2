/** A point or a direction that Earshot gives: `[x, y, z]`. */
export type Point = [number, number, number]

/**
 * A point or a direction that a call takes: `[x, y, z]`, or any `{ x, y, z }`, such as a vector of three.js or Rapier. In 2D, z may be left
 * out.
 */
export type PointLike = ArrayLike<number> | { readonly x: number, readonly y: number, readonly z?: number }

/** A rotation: `[x, y, z, w]`. */
export type Quaternion = [number, number, number, number]

/**
 * Starts as NaN so that the JavaScript engine stores every point the same way, as doubles with no holes. The vector functions are shared,
 * so one array of another kind, such as a literal of integers or the result of `map`, slows them for every caller.
 */
export const newPoint = (): Point => [NaN, NaN, NaN]

export function pointAt(x: number, y: number, z: number): Point {
  const point = newPoint()
  point[0] = x
  point[1] = y
  point[2] = z
  return point
}

export const ZERO = /* @__PURE__ */ pointAt(0, 0, 0), UP = /* @__PURE__ */ pointAt(0, 1, 0), DOWN = /* @__PURE__ */ pointAt(0, -1, 0)

/** The half of space in which `normal · point <= offset`. */
export interface Plane {
  normal: Point
  offset: number
}

/** The least x, y and z, then the greatest. */
export type Bounds = [number, number, number, number, number, number]

/** Bounds that hold nothing, ready to grow. */
export const emptyBounds = (): Bounds => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]

export function boundsAround(centre: Point, radius: number, out: Bounds = emptyBounds()): Bounds {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = centre[axis] - radius
    out[axis + 3] = centre[axis] + radius
  }
  return out
}

export function growBounds(bounds: Bounds, other: Bounds): Bounds {
  for (let axis = 0; axis < 3; axis++) {
    bounds[axis] = Math.min(bounds[axis], other[axis])
    bounds[axis + 3] = Math.max(bounds[axis + 3], other[axis + 3])
  }
  return bounds
}

export const boundsOverlap = (a: Bounds, b: Bounds): boolean =>
  a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] && a[2] <= b[5] && b[2] <= a[5]

export const boundsContain = (bounds: Bounds, at: Point): boolean =>
  at[0] >= bounds[0] && at[1] >= bounds[1] && at[2] >= bounds[2] && at[0] <= bounds[3] && at[1] <= bounds[4] && at[2] <= bounds[5]

export const padBounds = (bounds: Bounds, by: number): Bounds => bounds.map((value, i) => (i < 3 ? value - by : value + by)) as Bounds
