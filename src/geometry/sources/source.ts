// What the scene asks of a source of geometry. A source makes a `Solid` for each of its shapes, with a `Caster` that answers rays on
// it, and reports each one that comes, moves or goes to the scene's `add`, `move` and `remove`.
import type { Material } from '../../acoustics/materials.js'
import type { Point, Quaternion } from '../../core/point.js'
import type { Solid } from '../solid.js'

/** Where a change would be heard. A source that cannot read everything in every frame looks here first. */
export interface Earshot {
  /** False while the tier heeds no walls and there is no hearer, for whom they always count. A change can then wait for its turn. */
  readonly wallsBlock: boolean
  /** Visits the places round which walls matter most, such as listeners, each with a radius in metres. */
  eachPlace(visit: (point: Point, radius: number) => void): void
  /** Visits each listener and hearer, with the metres beyond which nothing can change what it hears, and whether it has just jumped. */
  eachRange(visit: (point: Point, radius: number, hasJumped: boolean) => void): void
  /** Visits this frame's share of the straight lines to the voices that are heard, and `withRoutes` the legs of their routes. */
  eachLine(visit: (from: Point, to: Point) => void, withRoutes: boolean): void
}

/** A source that finds its own changes, such as a physics world. */
export interface GeometrySource {
  /** Reports what has changed. With `everything` it misses nothing, however long that takes. */
  update(everything: boolean, earshot: Earshot): void
  /** Takes all its solids out of the scene. */
  dispose(): void
}

/** A source that one entity carries, such as an occluder's shape. It blocks nothing until its first `update`. */
export interface ShapeBody {
  /** The `source` of its solids. */
  readonly source: object
  /** Its one solid, or one that stands for its `parts`. */
  readonly solid: Solid | undefined
  /** Takes its entity's pose, in Earshot's axes and metres. With no material it lets sound through. */
  update(position: Point, rotation: Quaternion, material: Material | null): void
  dispose(): void
}
