// Rapier's shapes as Earshot's own, and an occluder's saved shape as Rapier's.
import { type Shape, type ShapeFields, ShapeKind, type Vector } from '../../shapes/shape.js'
import type { Rapier, RapierCollider, RapierColliderDesc, RapierShape } from './rapier-types.js'

/** Rapier's class for each of its 19 shape types. Earshot's kinds have the same numbers. */
const CLASSES = [
  'Ball', 'Cuboid', 'Capsule', 'Segment', 'Polyline', 'Triangle', 'TriMesh', 'Heightfield', 'Compound', 'ConvexPolyhedron', 'Cylinder',
  'Cone', 'RoundCuboid', 'RoundTriangle', 'RoundCylinder', 'RoundCone', 'RoundConvexPolyhedron', 'HalfSpace', 'Voxels',
]

/** A segment or a polyline has no area to block with. */
const hasArea = ({ type }: ShapeFields): boolean => CLASSES[type] !== 'Segment' && CLASSES[type] !== 'Polyline'

/** What was last read from a collider: Rapier's own object, which `setShape` replaces, and Earshot's copy. */
export interface LastShape { given: RapierShape | null, copy: Shape | null }

const VECTOR_FIELDS = ['halfExtents', 'scale', 'voxelSize', 'normal', 'a', 'b', 'c'] as const

const anyVector = { x: NaN, y: NaN, z: NaN }

/** Some of Rapier's vectors are views into its memory, and others are objects that the game may reuse. */
const copyOf = ({ x, y, z }: Vector): Vector => ({ x, y, z })

function ownShape(given: ShapeFields): Shape {
  if (!CLASSES[given.type]) throw new Error(`its shape type, ${given.type}, is newer than this Earshot`)
  if (given.type === ShapeKind.Cuboid) return { type: given.type, halfExtents: copyOf(given.halfExtents!) }
  const shape: ShapeFields = { ...given, type: given.type }
  for (const field of VECTOR_FIELDS) if (field in given) shape[field] &&= copyOf(shape[field])
  if ('radius' in given && !(given.radius! >= 0)) throw new Error(`this Rapier does not give the size of a ${CLASSES[given.type]}`)
  if (given.shapes) {
    const kept = (_: unknown, i: number): boolean => hasArea(given.shapes![i])
    shape.shapes = given.shapes.filter(kept).map(ownShape)
    shape.positions = given.positions!.filter(kept).map(copyOf)
    shape.rotations = given.rotations!.filter(kept).map(({ x, y, z, w }) => ({ x, y, z, w }))
  }
  return shape as Shape
}

/** Rapier keeps handing out the old shape after `setHalfExtents` and its kin. */
function isResized(collider: RapierCollider, { halfExtents, radius, halfHeight, borderRadius }: ShapeFields): boolean {
  if (halfExtents) {
    const { x, y, z } = collider.halfExtents(anyVector)!
    if (x !== halfExtents.x || y !== halfExtents.y || z !== halfExtents.z) return true
  }
  return (radius !== undefined && (collider.radius() ?? radius) !== radius)
    || (halfHeight !== undefined && (collider.halfHeight() ?? halfHeight) !== halfHeight)
    || (borderRadius !== undefined && collider.roundRadius() !== borderRadius)
}

/** `collider.shape` is at first the game's description, with no faces for a hull, and with arrays that the game may have reused. */
function readFields(collider: RapierCollider): ShapeFields {
  // A primitive's sizes are all asked for below. Before 0.20 Rapier cannot read a round cone back at all.
  if (!('radius' in collider.shape || 'halfExtents' in collider.shape)) collider.clearShapeCache?.()
  const fields: ShapeFields = { ...collider.shape }
  fields.halfExtents &&= collider.halfExtents()!
  fields.radius &&= collider.radius() ?? fields.radius
  fields.halfHeight &&= collider.halfHeight() ?? fields.halfHeight
  fields.borderRadius &&= collider.roundRadius()
  if (collider.clearShapeCache) return fields
  if (fields.vertices) Object.assign(fields, { vertices: collider.vertices(), indices: collider.indices() })
  fields.heights &&= collider.heightfieldHeights()
  return fields
}

/** A collider's shape: the same object until it changes, and null if it has no area. Throws if it cannot be read. */
export function readShape(collider: RapierCollider, last: LastShape): Shape | null {
  if (last.given === collider.shape && !(last.copy && isResized(collider, last.copy))) return last.copy
  // Most of a level is cuboids, so they take the short way.
  if (collider.shape.type === ShapeKind.Cuboid)
    last.copy = { type: ShapeKind.Cuboid, halfExtents: copyOf(collider.halfExtents(anyVector)!) }
  else last.copy = hasArea(collider.shape) ? ownShape(readFields(collider)) : null
  last.given = collider.shape
  return last.copy
}

export const isRapierShape = (given: object): given is RapierShape | RapierColliderDesc =>
  typeof (('shape' in given ? given.shape : given) as RapierShape)?.castRayAndGetNormal === 'function'

/** A shape, and where it sits on its entity. Once it has been saved, the shape has its fields but no class. */
export function mountedShape(given: RapierShape | RapierColliderDesc): RapierColliderDesc {
  if ('shape' in given) return { shape: given.shape, translation: given.translation, rotation: given.rotation }
  return { shape: given, translation: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } }
}

export function withClass(rapier: Rapier, fields: ShapeFields): RapierShape {
  const name = CLASSES[fields.type], Class = (rapier as unknown as Record<string, { prototype: object }>)[name]
  if (!Class) throw new Error(`physics.rapier has no class for shapes of type ${name ?? fields.type}: pass the whole module`)
  const shapes = fields.shapes && { shapes: fields.shapes.map((child) => withClass(rapier, child)) }
  return Object.assign(Object.create(Class.prototype), fields, shapes)
}
