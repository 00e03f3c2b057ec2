// Portals and rooms.
import { addComponent } from 'bitecs'
import { portalFields, type PortalOptions } from '../components/portal.js'
import { Blocks, type RoomOptions, roomSides } from '../components/room.js'
import { writeRow } from '../components/store.js'
import { checkTriple, refuse } from '../src/check.js'
import { hullPlanes, MOST_HULL_POINTS, type Plane } from '../src/geometry/convex.js'
import type { Audio } from '../systems/state/audio.js'
import { usable } from './usable.js'

const idOf = ({ materials }: Audio, what: string, name: string | undefined): number =>
  name === undefined ? 0 : materials.named(what, name).id

/** A door, a window or a hatch: a rectangle centred on the entity, in its x-y plane. */
export function addPortal(audio: Audio, eid: number, options: PortalOptions): void {
  const { link, portals, components: { Portal } } = usable('addPortal', audio)
  const row = link.rowOf('addPortal: entity', eid)
  const what = `addPortal (entity ${eid})`
  writeRow(Portal, row, { ...portalFields(what, options ?? {}), material: idOf(audio, `${what}: material`, options.material) })
  if (portals.has(row)) portals.begin(row, eid)
  addComponent(audio.world, eid, Portal)
}

function hullOf(what: string, points: ArrayLike<number>[]): Plane[] {
  if (!Array.isArray(points) || points.length > MOST_HULL_POINTS)
    refuse(what, `${points?.length} of them`, `must be an array of at most ${MOST_HULL_POINTS}`)
  const hull = hullPlanes(points.map((point, i) => checkTriple(`${what}[${i}]`, point)))
  return hull.length >= 4 ? hull : refuse(what, points, 'enclose no space: a room needs a size')
}

/** A box centred on the entity, or the convex hull of `points`. */
export function addRoom(audio: Audio, eid: number, options: RoomOptions): void {
  const { link, rooms, components: { Room } } = usable('addRoom', audio)
  const row = link.rowOf('addRoom: entity', eid)
  const what = `addRoom (entity ${eid})`
  const { points, floor, walls, ceiling, blocks } = options ?? {}
  const hull = points === undefined ? null : hullOf(`${what}: points`, points)
  writeRow(Room, row, {
    ...(hull ? { width: 0, height: 0, depth: 0 } : roomSides(what, options ?? {})),
    floor: idOf(audio, `${what}: floor`, floor),
    walls: idOf(audio, `${what}: walls`, walls),
    ceiling: idOf(audio, `${what}: ceiling`, ceiling),
    blocks: blocks === undefined ? Blocks.withoutPhysics : +Boolean(blocks),
  })
  addComponent(audio.world, eid, Room)
  if (rooms.has(row)) rooms.begin(row, eid, hull)
}
