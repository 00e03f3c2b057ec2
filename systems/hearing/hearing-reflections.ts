// What reflections bring from a noise to a hearer: which field is read for the pair, and when the noise must wait for one.
import { vec3 } from 'gl-matrix'
import { exaggeratedDb, liftedDb, Reflected } from '../../src/acoustics/reverberation/reflected.js'
import { newPoint, type Point } from '../../src/core/point.js'
import { energyToDb, SILENCE_DB } from '../../src/core/units.js'
import { Need, type Origin } from '../../src/propagation/reflections/energy/origin.js'
import { STILL_METRES } from '../../src/propagation/reflections/energy/tuning.js'
import type { Receiver } from '../../src/propagation/receiver.js'
import type { HearingContext } from './context.js'
import { listenersFieldNear, openOrigin, originNear, placeOwnOrigin, type HearerTools } from './hearing-fields.js'
import type { Hearer, Noise, Reception } from './state.js'
import {
  FEW_HEARERS, LIVEST_DB, LOOSELY_SHARED_METRES, REFLECTED_DRIFT, REFLECTED_SECONDS, SHARED_METRES, VEHICLE_LOOK_FRAMES,
} from './tuning.js'

const reflected = new Reflected()

/** The pair's two points in air, in the scene that it is measured in. */
const hearerAt = newPoint(), noiseAt = newPoint()

const fieldPlaceOf = ({ field }: Origin): Point | undefined => field?.origin
const placeOf = ({ point }: Origin): Point => point

const reflects = ({ settings, geometry }: HearingContext): boolean =>
  settings.reverb && (!geometry.physics.scene.isEmpty || geometry.rooms.count > 0)

/** The most that reflections could add to a noise's level in open air. */
export function mostReflectedDb(context: HearingContext, noise: Noise, distance: number): number {
  if (!reflects(context)) return -Infinity
  return context.settings.reverbLevelDb + noise.reverbDb + liftedDb(LIVEST_DB - energyToDb(Math.max(1, distance)), distance, noise)
}

/** What they do add: the last reading, against the noise in open air at this distance. */
export function reflectedDbOf({ settings }: HearingContext, noise: Noise, reception: Reception, distance: number): number {
  if (reception.reflectedDb <= SILENCE_DB) return -Infinity
  const db = settings.reverbLevelDb + liftedDb(reception.reflectedDb, distance, noise), scale = noise.occlusionScale
  return db + noise.reverbDb + (scale > 1 && reception.known ? exaggeratedDb(reception.geometryDb, db, scale) : 0)
}

/** Brings a pair's reading up to date, if it is due. While a better field is on its way, `awaited` is set. */
export function readReflections(context: HearingContext, noise: Noise, hearer: Hearer, reception: Reception): void {
  const { hearing, geometry, audio: { time }, settling } = context, { awaited } = reception
  if (!reflects(context)) {
    reception.reflectedDb = SILENCE_DB
    reception.awaited = null
    return
  }
  if (awaited && isComing(awaited, reception) && hearing.tracer.isAnswering) return
  if (!settling && !awaited && reception.reflectedAt > -Infinity) {
    const drift = vec3.distance(reception.reflectedFrom, noise.position) + vec3.distance(reception.reflectedTo, hearer.position)
    if ((drift < REFLECTED_DRIFT && time - reception.reflectedAt < REFLECTED_SECONDS) || hearing.rereads-- <= 0) return
  }
  let blocked = false, isRead = true
  reflected.clear()
  if (geometry.physics.scene.isEmpty) reception.awaited = null
  else {
    hearer.moved = true
    const aboard = settling ? undefined : hearing.rides.board(hearer, VEHICLE_LOOK_FRAMES)
    const passenger = aboard?.ride.vehicle.outside.blocked(hearer.position, noise.position) ? undefined : aboard
    const tools = passenger?.ride ?? hearing, receiver = passenger?.receiver ?? hearer
    vec3.copy(hearerAt, tools.finder.placeEnds(receiver, passenger?.ride.subjectOf(noise) ?? noise, 0))
    vec3.copy(noiseAt, tools.finder.farPoint)
    hearing.earshot = Math.max(hearing.earshot, vec3.distance(hearerAt, noiseAt))
    blocked = geometry.rooms.count > 0 && !tools.reflections.inView(hearerAt, noiseAt)
    isRead = readPair(context, tools, receiver, noise, reception)
  }
  // With no field to be had, a noise that goes on keeps what it had.
  if (isRead || reception.reflectedAt === -Infinity) {
    hearing.reflections.useMarkedRoom(hearer.position, noise.position, blocked, reflected)
    reception.reflectedDb = reflected.overallDb
  }
  reception.reflectedAt = time
  vec3.copy(reception.reflectedFrom, noise.position)
  vec3.copy(reception.reflectedTo, hearer.position)
}

const isComing = ({ ended, isClosed }: Origin, { awaitedRun }: Reception): boolean => ended < awaitedRun && !isClosed

/** Reads the best field that there is, and asks for a better one if that is from too far off or out of date. False if there is none. */
function readPair(context: HearingContext, tools: HearerTools, receiver: Receiver, noise: Noise, reception: Reception): boolean {
  const { settling } = context, { tracer } = tools, { awaited } = reception, within = settling ? STILL_METRES : SHARED_METRES
  reception.awaited = null
  // A hearer may have moved on since it asked, but that field is of the time of the noise.
  if (awaited?.field && !settling && tracer.origins.includes(awaited))
    return readOrigin(context, tools, awaited, reception.awaitsAtHearer ? noiseAt : hearerAt)
  const near = readNearest(context, tools, within)
  if (near === 'current' || !tracer.isAnswering) return near !== null
  const isRead = near !== null || (!settling && readNearest(context, tools, LOOSELY_SHARED_METRES) !== null)
  // A one-shot has one chance to be heard, so if it has no field that it can trust it gets one whatever the budget.
  const isNew = awaited !== null || reception.reflectedAt === -Infinity
  if (!(settling || tracer.hasWorkInHand || (isNew && !noise.loop && (!isRead || near === 'stale')))) return isRead
  // If the hearer leapt away from the field that it had asked for, the next begins at the noise.
  const origin = askForField(context, tools, awaited ? null : receiver, reception, within)
  if (!isNew && !settling) return isRead
  // Settling waits for every field in use. If each pair asked for one more run meanwhile, two fields would keep each other going for ever.
  reception.awaitedRun = settling && origin.field && !origin.isOutdated ? origin.begun : origin.awaitRun()
  tracer.hurry(settling)
  if (isComing(origin, reception) || (settling && tracer.working())) reception.awaited = origin
  return origin.field && !reception.awaited ? readOrigin(context, tools, origin, reception.awaitsAtHearer ? noiseAt : hearerAt) : isRead
}

/** An origin that is at either end already, or else a new one at whichever end there are fewer of. */
function askForField(context: HearingContext, tools: HearerTools, receiver: Receiver | null, reception: Reception, within: number): Origin {
  const { hearing: { byRow, noises } } = context
  const atHearer = receiver && originNear(tools, hearerAt, within, placeOf)
  let origin = atHearer ?? originNear(tools, noiseAt, within, placeOf)
  reception.awaitsAtHearer = atHearer !== null || (!origin && receiver !== null && byRow.size <= Math.max(FEW_HEARERS, noises.length))
  if (!origin && reception.awaitsAtHearer) origin = placeOwnOrigin(tools, receiver!, hearerAt)
  else if (!origin) tools.reflections.place((origin = openOrigin(tools)), noiseAt)
  use(context, origin)
  return origin
}

/** Reads a field from within some metres of either end, the hearer's first. Says whether it is stale. */
function readNearest(context: HearingContext, tools: HearerTools, within: number): 'current' | 'stale' | null {
  const { hearing, settling } = context
  for (let end = 0; end < 2; end++) {
    const near = end ? noiseAt : hearerAt, far = end ? hearerAt : noiseAt
    const field = tools === hearing && !settling && listenersFieldNear(context, near, within)
    if (field) {
      tools.reflections.read(field, far, true, reflected)
      return 'current'
    }
    const origin = originNear(tools, near, within, fieldPlaceOf)
    if (!origin) continue
    readOrigin(context, tools, origin, far)
    return origin.isStale || (settling && tools.tracer.working()) ? 'stale' : 'current'
  }
  return null
}

function readOrigin(context: HearingContext, { reflections }: HearerTools, origin: Origin, point: Point): true {
  use(context, origin)
  reflections.read(origin.field, point, true, reflected)
  return true
}

function use({ audio: { time } }: HearingContext, origin: Origin): void {
  origin.readAt = origin.keptAt = time
  origin.need = Need.InUse
}
