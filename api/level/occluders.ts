// Occluders, their shapes and their materials.
import { addComponent } from 'bitecs'
import type { MaterialNamer, OccluderOptions, OccluderShape } from '../../components/occluder.js'
import { writeRow } from '../../components/store.js'
import { NO_MATERIAL } from '../../src/acoustics/materials.js'
import { messageOf, refuse } from '../../src/core/check.js'
import { decodeShape, encodeShape, meshId } from '../../src/geometry/shapes/shape-library.js'
import type { Mesh } from '../../src/geometry/shapes/shape.js'
import { checkedMesh, type OccluderMesh, readModel } from '../../src/geometry/sources/meshes/read-model.js'
import type { ThreeObject } from '../../src/geometry/sources/meshes/three-types.js'
import { isRapierShape, mountedShape } from '../../src/geometry/sources/rapier/rapier-shape.js'
import { isOutline, partsOf } from '../../src/geometry/sources/shapes-2d/outline.js'
import type { Audio } from '../../systems/audio.js'
import type { GeometryState } from '../../systems/geometry/state.js'
import type { Poses } from '../../systems/world/poses.js'
import { usable } from '../usable.js'

/** The shape, checked, as the library keeps it. */
function textOf(what: string, { axes }: Poses, shape: OccluderShape): string {
  if (typeof shape === 'object' && shape && isRapierShape(shape)) return encodeShape(mountedShape(shape))
  if (typeof shape !== 'object' || !shape || !isOutline(shape)) {
    refuse(what, shape, axes.flat
      ? 'must be { rectangle: [width, height] }, { circle: radius }, { polygon }, { segment }, { polyline } or a Rapier shape'
      : 'must be a Rapier shape, such as new RAPIER.Cuboid(1, 1, 1); triangles and three.js objects go in the option mesh')
  }
  partsOf(what, shape, axes)
  return encodeShape(shape)
}

/** The id of a mesh, or of a three.js object with the materials that `nameOf` gives its meshes. */
function modelId(what: string, { physics: { shapes }, materials }: GeometryState, mesh: OccluderMesh, nameOf?: MaterialNamer): number {
  const { model, meshes } = readModel(what, mesh, shapes, (part) => {
    const name = nameOf?.(part), id = name == null ? 0 : materials.named(`addOccluder: the material of mesh "${part.name}"`, name).id
    return id === NO_MATERIAL ? -1 : id
  })
  for (const [id, fresh] of meshes) shapes.addMesh(id, fresh)
  return shapes.add(encodeShape(model))
}

/**
 * Gives an entity a mesh or a shape that blocks sound, and that moves and turns with it. Or it says how one Rapier collider treats sound,
 * which overrules `physics.groups` and `physics.materialOf`. A voice is never blocked by the occluder or portal of its own entity, or of
 * the entity that it follows.
 *
 * A mesh is copied and indexed in the call, so make it while the level loads, and again if the model changes. Entities and instances with
 * the same triangles share one index, and a mesh that moves is not indexed again. The index of a mesh that no entity holds is freed when
 * the next new mesh is added.
 */
export function addOccluder(audio: Audio, eid: number, options: OccluderOptions): void {
  const { world: { link, poses }, geometry, components: { Occluder } } = usable('addOccluder', audio, options)
  const { physics, materials } = geometry
  const row = link.rowOf('addOccluder: entity', eid)
  const { collider, shape, mesh, material } = options ?? {}
  if ([collider, shape, mesh].filter(Boolean).length !== 1) throw new Error('addOccluder: give one of a collider, a shape and a mesh')
  const nameOf = typeof material === 'function' && (mesh as ThreeObject)?.isObject3D ? material : undefined
  if (typeof material === 'function' && !nameOf)
    throw new Error('addOccluder: material may be a function only if mesh is a three.js Object3D')
  const id = material === undefined || nameOf ? 0 : materials.named('addOccluder: material', material as string).id
  if (collider) physics.checkCollider(collider)
  const what = `addOccluder: ${mesh ? 'mesh' : 'shape'}`
  const shapeKey = mesh ? modelId(what, geometry, mesh, nameOf) : shape ? physics.shapes.add(textOf(what, poses, shape)) : 0
  const body = collider ? null : physics.createBody(what, shapeKey)
  writeRow(Occluder, row, { collider: collider?.handle ?? NaN, shape: shapeKey, material: id })
  addComponent(audio.world, eid, Occluder)
  // A prefab is in no query, and blocks nothing itself.
  if (physics.occluders.has(row)) physics.occluders.bind(row, eid, collider, shapeKey, body)
  else body?.dispose()
}

/**
 * Gives the id of a shape, to write into `Occluder.shape`. The id depends only on the shape, which is kept until the audio is disposed. A
 * game with a fixed set of shapes can call this for each at the start, and then needs no {@link saveShapes}.
 */
export function shapeId(audio: Audio, shape: OccluderShape): number {
  const { geometry, world } = usable('shapeId', audio)
  return geometry.physics.shapes.add(textOf('shapeId: shape', world.poses, shape), true)
}

const isObjectText = (text: string): boolean => typeof text === 'string' && typeof decodeShape(text) === 'object'

/** Version 2 adds `meshes` and `options`. A text with neither is of version 1. */
const SHAPES_VERSION = 2

/**
 * Gives text that holds the shapes, meshes and points that occluders, rooms and zones now use, and the effects, ducks and cue
 * options of voices, groups and cues. Save it beside a bitecs snapshot, which holds only their ids.
 * An occluder given as a `collider` is saved as its Rapier handle, and needs a world with the same handles.
 *
 * Within one audio the ids are enough, across `resetWorld` too: of the shapes that no entity holds, at least the newest 4 MB are kept.
 */
export function saveShapes(audio: Audio): string {
  const { geometry: { physics: { shapes: library } }, stored } = usable('saveShapes', audio)
  const shapes = library.listUsed(), options = stored.library.listUsed()
  const meshes = library.listMeshes(shapes).map(({ vertices, indices }) => encodeShape({ positions: vertices, indices }))
  return JSON.stringify(meshes.length + options.length > 0 ? { version: SHAPES_VERSION, shapes, meshes, options } : { version: 1, shapes })
}

/**
 * Takes the text from {@link saveShapes}, before the snapshot is restored or after. Until then an unknown id gives a fault: its shape
 * blocks nothing, its effects and ducks are left out, and its cue waits. What is loaded is kept until the audio is disposed.
 */
export function loadShapes(audio: Audio, saved: string): void {
  const { geometry: { physics: { shapes } }, stored } = usable('loadShapes', audio)
  let texts: string[], meshes: Mesh[], options: string[]
  try {
    const { version, shapes: listed, meshes: listedMeshes = [], options: listedOptions = [] } = JSON.parse(saved.trim())
    if (version > SHAPES_VERSION) throw new Error(`it is of version ${version}, from a later Earshot`)
    texts = listed
    options = listedOptions
    if (![1, SHAPES_VERSION].includes(version) || ![texts, options].every((list) => list.every(isObjectText)))
      throw new Error('it lists something other than shapes')
    meshes = listedMeshes.map((text: string) => checkedMesh('a mesh', decodeShape(text)))
  } catch (error) {
    refuse('loadShapes: saved', typeof saved === 'string'
      ? saved.slice(0, 40) : saved, `must be the text that saveShapes gave: ${messageOf(error)}`)
  }
  for (const text of texts) shapes.add(text, true)
  for (const text of options) stored.library.add(text, true)
  for (const mesh of meshes) shapes.addMesh(meshId(mesh.vertices, mesh.indices), mesh)
}

/** Gives the id of a material, as the stores hold it. It is the same in every run. */
export const materialId = (audio: Audio, name: string): number =>
  usable('materialId', audio).geometry.materials.named('materialId: material', name).id

/** Gives the name of the material with this id, such as the id in `Arrival.material`. */
export const materialName = (audio: Audio, id: number): string | undefined => usable('materialName', audio).geometry.materials.get(id)?.name
