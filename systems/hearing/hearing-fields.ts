// The fields of reflected energy that hearers read. A field from near either end of a pair serves, so a guard's serves for every noise
// round it, a gunshot's for every guard, and the player's own for the player's footsteps. With a worker, each hearer's field stands
// ready before any noise asks for it.
import { vec3 } from 'gl-matrix'
import type { Point } from '../../src/core/point.js'
import type { Receiver } from '../../src/propagation/receiver.js'
import { Need, type Origin } from '../../src/propagation/reflections/energy/origin.js'
import type { ProbeField } from '../../src/propagation/reflections/energy/probe-field.js'
import type { Ride } from '../../src/propagation/riding/ride.js'
import type { HearingContext } from './context.js'
import type { Hearer } from './state.js'
import {
  FIELD_IN_USE_SECONDS, FIELD_KEPT_SECONDS, FIELD_STRIDE, MOST_FIELDS, MOST_STANDING_FIELDS, VEHICLE_LOOK_FRAMES, WORKER_WORK_PER_SECOND,
} from './tuning.js'

/** What measures reflections in one scene: the world, or a vehicle's own. */
export type HearerTools = Pick<Ride, 'tracer' | 'reflections' | 'finder'>

/** Does one frame's work on the hearers' fields. */
export function traceHearersReflections(context: HearingContext, dt: number): void {
  const { hearing, geometry, settings, settling } = context
  if (hearing.byRow.size === 0 || !settings.reverb) return
  const tracers = hearing.rides.tracers()
  for (const { origins } of tracers) for (const origin of origins) rank(context, origin)
  if (hearing.tracer.inWorker && !geometry.physics.scene.isEmpty && !settling) {
    const count = Math.min(hearing.list.length, MOST_STANDING_FIELDS)
    for (let place = 0; place < count; place++) keepStanding(context, hearing.list[place])
  }
  for (const tracer of tracers) {
    tracer.notice(geometry.version)
    tracer.advance(WORKER_WORK_PER_SECOND, hearing.earshot, settling, dt)
  }
}

/** A field that nobody reads has no runs, and in time is dropped. `keepStanding` then makes its exceptions. */
function rank({ audio: { time } }: HearingContext, origin: Origin): void {
  origin.need = origin.isAwaited || time - origin.readAt < FIELD_IN_USE_SECONDS ? Need.InUse : Need.None
  if (origin.need === Need.None && time - origin.keptAt > FIELD_KEPT_SECONDS) origin.close()
}

function keepStanding({ hearing, audio: { time } }: HearingContext, hearer: Hearer | undefined): void {
  if (!hearer || Number.isNaN(hearer.position[0])) return
  if (!hearer.standing || hearer.standing.isClosed || vec3.distance(hearer.position, hearer.stoodAt) > FIELD_STRIDE) {
    hearer.moved = true
    const passenger = hearing.rides.board(hearer, VEHICLE_LOOK_FRAMES), tools = passenger?.ride ?? hearing
    const receiver = passenger?.receiver ?? hearer
    hearer.standing = placeOwnOrigin(tools, receiver, tools.finder.lookFrom(receiver))
    vec3.copy(hearer.stoodAt, hearer.position)
  }
  hearer.standing.need ||= Need.Standby
  hearer.standing.keptAt = time
}

/** A hearer's origin goes along with it, and so keeps what it has found of far places. Rays must be passing through its body. */
export function placeOwnOrigin(tools: HearerTools, receiver: Receiver, point: Point): Origin {
  if (!receiver.origin || receiver.origin.isClosed) receiver.origin = openOrigin(tools)
  tools.reflections.place(receiver.origin, point)
  return receiver.origin
}

/** It makes room by closing the field that has gone longest unused, unless a noise waits for that. */
export function openOrigin({ tracer }: HearerTools): Origin {
  const spare = tracer.origins.filter(({ isClosed, isAwaited }) => !isClosed && !isAwaited)
  if (spare.length >= MOST_FIELDS) spare.reduce((one, other) => (other.keptAt < one.keptAt ? other : one)).close()
  return tracer.open()
}

/** The nearest origin that is within some metres of a point and in view of it, going by `placeOf`. */
export function originNear(
  { tracer, reflections }: HearerTools, point: Point, within: number, placeOf: (origin: Origin) => Point | undefined,
): Origin | null {
  let best: Origin | null = null, least = within
  for (const origin of tracer.origins) {
    const place = origin.isClosed ? undefined : placeOf(origin), metres = place ? vec3.distance(place, point) : Infinity
    if (!(metres < least) || (metres > 0 && !reflections.inView(point, place!))) continue
    least = metres
    best = origin
  }
  return best
}

/** The field of a listener that is within some metres of a point in the world, and in view of it. */
export function listenersFieldNear({ hearing, propagation }: HearingContext, point: Point, within: number): ProbeField | null {
  for (const { origin } of propagation.receivers) {
    const field = origin && !origin.isStale && origin.field
    if (field && vec3.distance(field.origin, point) < within && hearing.reflections.inView(point, field.origin)) return field
  }
  return null
}
