// The steps that bring the scene up to date. What lies within earshot is looked at first.
import { FARTHEST } from '../../src/core/axes.js'
import { type Bounds, boundsAround, newPoint, type Point } from '../../src/core/point.js'
import type { Earshot } from '../../src/geometry/sources/source.js'
import type { Shared, View } from '../context.js'
import type { HearingState } from '../hearing/state.js'
import type { PlaybackState } from '../playback/state.js'
import type { PriorityState } from '../priority/state.js'
import type { PropagationState } from '../propagation/state.js'
import type { WorldState } from '../world/state.js'
import type { GeometryState } from './state.js'
import { CLOSE, CLOSE_TO_VOICE, PORTAL_MARGIN, REAL_LINE_FRAMES, VIRTUAL_LINE_FRAMES } from './tuning.js'

interface GeometryContext extends Shared {
  readonly geometry: GeometryState
  readonly world: View<WorldState>
  readonly playback: View<PlaybackState>
  readonly priority: View<PriorityState>
  readonly propagation: View<PropagationState>
  readonly hearing: View<HearingState>
}

const voice = newPoint()

const around = (receivers: Iterable<{ position: Point }>, radius: number): Bounds[] =>
  [...receivers].filter(({ position }) => !Number.isNaN(position[0])).map(({ position }) => boundsAround(position, radius))

/** Notices colliders, occluders, rooms and portals that were added, changed or removed. */
export function readScene(context: GeometryContext): void {
  const { geometry: { physics, portals, rooms }, playback, settling } = context
  rooms.update(settling)
  portals.update(settling)
  physics.noteStarts(playback.lastStart)
  physics.update(settling, {
    wallsBlock: context.audio.tier !== 'off' || context.hearing.byRow.size > 0,
    eachPlace: (visit) => eachPlace(context, visit),
    eachRange: (visit) => eachRange(context, visit),
    eachLine: (visit, withRoutes) => eachLine(context, visit, withRoutes),
  })
}

function eachPlace({ world, hearing, priority }: GeometryContext, visit: (point: Point, radius: number) => void): void {
  for (const { position } of [...world.listeners, ...hearing.byRow.values()]) if (!Number.isNaN(position[0])) visit(position, CLOSE)
  for (const { row } of priority.candidates) if (priority.real[row]) visit(world.readPosition(row, voice), CLOSE_TO_VOICE)
}

function eachRange(
  { world, hearing, propagation, playback: { voices }, components: { Voice } }: GeometryContext, visit: Parameters<Earshot['eachRange']>[0],
): void {
  let radius = Math.max(propagation.earshot, propagation.standingEarshot)
  for (let i = 0; hearing.byRow.size > 0 && i < voices.count; i++) radius = Math.max(radius, Voice.maxDistance[voices.rows[i]] || 0)
  for (const { position, placed, teleported } of world.listeners) if (placed) visit(position, radius, teleported)
  for (const { entity } of hearing.byRow.values()) if (world.poses.readPosition(entity, voice)) visit(voice, radius, false)
}

function eachLine(
  { geometry, world, priority, propagation }: GeometryContext, visit: (from: Point, to: Point) => void, withRoutes: boolean,
): void {
  for (const { row, slot } of priority.candidates) {
    const listener = world.listeners[propagation.voicePaths.receiver[row]]
    if (!listener?.placed || (geometry.updates + slot) % (priority.real[row] ? REAL_LINE_FRAMES : VIRTUAL_LINE_FRAMES) !== 0) continue
    visit(listener.position, world.readPosition(row, voice))
    const { routes, count } = propagation.candidates[slot].measurement
    for (let i = 0; withRoutes && i < count; i++) {
      const { bends, path } = routes[i]
      for (let leg = 1; bends && leg < path.count; leg++) visit(path.points[leg - 1], path.points[leg])
    }
  }
}

/** Makes the borders of the game's navmesh its walls, for as long as it has no others. */
export function placeBorders({ geometry: { borders, physics } }: GeometryContext): void {
  if (borders.update(physics.hasWorld)) physics.scene.commit()
}

/** Leaves out any solid that encloses a listener and its level, such as a trigger volume. With no listener, a hearer is used. */
export function leaveOutVolumes({ geometry, world: { listeners }, hearing }: GeometryContext): void {
  const hearer = listeners.length === 0 && hearing.byRow.values().next().value
  geometry.volumes.update(hearer ? [hearer] : listeners)
}

/** Lists the portals within earshot, whose openness is read in every frame. */
export function listNearPortals(context: GeometryContext): void {
  const { geometry, world, hearing, settling } = context
  const jumped = world.listeners.some((listener) => listener.teleported) || hearing.portalsListedIn === geometry.updates
  geometry.portals.survey(() => earshotOf(context), settling || jumped)
  geometry.updates++
}

function earshotOf({ world, propagation, hearing: { byRow, noises, job, scout } }: GeometryContext): Bounds[] {
  return [
    ...around(world.listeners, Math.max(propagation.earshot, propagation.standingEarshot) + PORTAL_MARGIN),
    ...around(byRow.values(), CLOSE + PORTAL_MARGIN),
    ...around(job ? [scout] : [], Math.min(job?.limit ?? 0, FARTHEST)),
    ...noises.flatMap((noise) => (noise.wanted && noise.portalsListedIn >= 0
      ? around([noise], Math.min(noise.maxDistance, FARTHEST)) : [])),
  ]
}

/** A new version puts every measurement out of date. */
export function commitVersion({ geometry }: GeometryContext): void {
  const { version } = geometry.physics.scene
  if (version !== geometry.sceneVersion || geometry.portals.swung) geometry.version++
  geometry.sceneVersion = version
}
