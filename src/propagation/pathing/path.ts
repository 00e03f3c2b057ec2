import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'

/** A line of points whose memory is kept from one use to the next. */
export class Path {
  count = 0
  readonly points: Point[] = []
  /** For a point that rests on an edge, the edge's direction: the point may slide along it. Otherwise zero. */
  readonly edges: Point[] = []

  get last(): Point {
    return this.points[this.count - 1]
  }

  /** Appends a point, and returns it to be filled in. */
  add(): Point {
    if (this.count === this.points.length) {
      this.points.push(newPoint())
      this.edges.push(newPoint())
    }
    vec3.zero(this.edges[this.count])
    return this.points[this.count++]
  }

  push(point: Point, edge?: Point): void {
    vec3.copy(this.add(), point)
    if (edge) vec3.copy(this.edges[this.count - 1], edge)
  }

  insert(at: number, point: Point, edge: Point): void {
    this.push(point, edge)
    for (const list of [this.points, this.edges]) list.splice(at, 0, list.splice(this.count - 1, 1)[0])
  }

  copy(other: Path, count = other.count): void {
    this.count = 0
    for (let i = 0; i < count; i++) this.push(other.points[i], other.edges[i])
  }

  /** The index of its point that is nearest to this one. */
  nearestTo(point: Point): number {
    const { points, count } = this
    let nearest = 0
    for (let i = 1; i < count; i++) if (vec3.squaredDistance(points[i], point) < vec3.squaredDistance(points[nearest], point)) nearest = i
    return nearest
  }

  reverse(): void {
    const { points, edges } = this
    for (let i = 0, j = this.count - 1; i < j; i++, j--) {
      const point = points[i], edge = edges[i]
      points[i] = points[j]
      edges[i] = edges[j]
      points[j] = point
      edges[j] = edge
    }
  }

  length(): number {
    let sum = 0
    for (let i = 1; i < this.count; i++) sum += vec3.distance(this.points[i - 1], this.points[i])
    return sum
  }
}
