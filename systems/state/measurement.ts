import { vec3 } from 'gl-matrix'
import { newBands } from '../../src/acoustics/bands.js'
import { newPoint, type Point } from '../../src/point.js'
import type { Path } from '../../src/propagation/path.js'

const before = newPoint(), after = newPoint()

/** What rays and a tier found between a listener and a voice. It stays of use while the two ends move a little. */
export class Measurement {
  obstruction = NaN
  /** Whether the straight line is blocked. */
  blocked = false
  readonly wallLossDb = newBands()
  material = 0
  /** The tier has yet to answer. Any route below is from before. */
  pending = false
  /** Whether the route has corners. If not, `inner` is its detour. */
  bends = false
  /** The route's corner nearest the listener, and the one nearest the voice. */
  readonly first = newPoint()
  readonly last = newPoint()
  /** Metres between those two along the route; `Infinity` when there is no route. */
  inner = Infinity
  angle = NaN

  /** A route of which only the detour is known, or with `Infinity`, none. */
  setDetour(detour: number): void {
    this.bends = false
    this.inner = detour
    this.angle = 0
  }

  setRoute({ points, count }: Path): void {
    this.setDetour(0)
    if (count < 3) return
    this.bends = true
    vec3.copy(this.first, points[1])
    vec3.copy(this.last, points[count - 2])
    for (let i = 1; i < count - 1; i++) {
      vec3.sub(before, points[i], points[i - 1])
      vec3.sub(after, points[i + 1], points[i])
      this.angle += vec3.angle(before, after)
      if (i > 1) this.inner += vec3.length(before)
    }
  }

  /** The route's length with its ends where they are now. */
  length(ear: Point, voice: Point): number {
    return this.inner + (this.bends ? vec3.distance(ear, this.first) + vec3.distance(this.last, voice) : vec3.distance(ear, voice))
  }
}
