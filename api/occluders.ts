// Occluders and their materials.
import { addComponent } from 'bitecs'
import type { OccluderOptions } from '../components/occluder.js'
import { writeRow } from '../components/store.js'
import type { Audio } from '../systems/state/audio.js'
import { usable } from './usable.js'

/** Makes a moving body block sound, gives a collider a material, or with `'none'` lets sound through it. */
export function addOccluder(audio: Audio, eid: number, options: OccluderOptions): void {
  const { link, physics, materials, components: { Occluder } } = usable('addOccluder', audio)
  const row = link.rowOf('addOccluder: entity', eid)
  const { collider, shape, material } = options ?? {}
  const id = material === undefined ? 0 : materials.named('addOccluder: material', material).id
  physics.check(collider, shape)
  const own = shape && physics.createShape(shape)
  writeRow(Occluder, row, { collider: collider?.handle ?? NaN, material: id })
  addComponent(audio.world, eid, Occluder)
  if (own) physics.bindShape(row, eid, own)
  else physics.bindCollider(row, eid, collider!)
}

/** The id of a material, as `Occluder.material` and `Arrival.material` hold it. */
export const materialId = (audio: Audio, name: string): number => audio.materials.named('materialId: material', name).id

/** The name of the material with this id. */
export const materialName = (audio: Audio, id: number): string | undefined => audio.materials.get(id)?.name
