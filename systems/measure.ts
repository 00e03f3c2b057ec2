// The step that propagation and refine share: one voice's geometry, from rays and the tier to its Arrival.
import { vec3 } from 'gl-matrix'
import { MAX_SIZE } from '../components/voice.js'
import { type Bands, dbToEnergy, overallDb } from '../src/acoustics/bands.js'
import { sizeSpread } from '../src/acoustics/distance.js'
import { Heard, hear, Ways } from '../src/acoustics/model.js'
import { sumLoss } from '../src/geometry/opening.js'
import type { Solid } from '../src/geometry/solid.js'
import { Stand } from '../src/geometry/stand.js'
import { SILENCE_DB } from '../src/output/output.js'
import { newPoint, type Point } from '../src/point.js'
import { SPOKE_SHARE } from '../src/propagation/shadow.js'
import { findRoutes } from './find-routes.js'
import type { Audio } from './state/audio.js'
import type { Ear } from './state/ear.js'
import type { Measurement } from './state/measurement.js'
import type { Target } from './tiers/search.js'

const stand = new Stand()
const target: Target = { point: stand.point, radius: NaN, limit: NaN }
const position = newPoint()
const ways = new Ways()
const heard = new Heard()
const angles = ways.round.map(() => NaN)

export const hasWalls = ({ tier, physics }: Audio): boolean => tier !== 'off' && !physics.obstacles.isEmpty

/** Makes rays pass through the listener's own body, and finds where it stands. */
export function standEar(audio: Audio, ear: Ear): void {
  const { physics } = audio
  physics.rays.heedAll()
  physics.rays.ignore(physics.solidOf(ear.row))
  if (ear.stoodIn !== audio.epoch) ear.stand.find(physics.rays, ear.position, ear.radius / SPOKE_SHARE, ear.stand.point)
  ear.stoodIn = audio.epoch
  physics.rays.ignore(ear.stand.body)
}

/** A voice is never blocked by its own entity, or by the one that it follows. */
function passThroughEntity(audio: Audio, row: number): void {
  passThrough(audio, audio.physics.solidOf(row))
  audio.physics.rays.ignore(audio.portals.openingOf(row))
}

function passThrough({ physics }: Audio, solid: Solid | null | undefined): void {
  if (!solid) return
  physics.rays.ignore(solid)
  target.radius = Math.max(target.radius, vec3.length(solid.half))
}

/** One ray, which ignores nothing of the voice's own. */
export function isInView(audio: Audio, row: number): boolean {
  const ear = audio.ears[audio.voices.state.ear[row]]
  standEar(audio, ear)
  return !audio.physics.rays.blocked(ear.stand.point, audio.voices.position(row, position))
}

export const enum Detail {
  /** One ray, and the tier's estimate of the route. */
  Rough,
  /** If that ray is blocked, a soft shadow as well: a voice just behind an edge is far louder than one ray says. */
  Fair,
  /** A soft shadow and taut routes. */
  Exact,
}

/**
 * Measures a voice that has a listener. No route longer than `limit` is searched for.
 * While the tier is pending, `out` keeps its old routes.
 */
export function measure(audio: Audio, row: number, detail: Detail, limit: number, out: Measurement): void {
  const { voices, physics, components: { Voice } } = audio
  const { rays, shadow } = physics
  const ear = audio.ears[voices.state.ear[row]]
  voices.state.measured[row] = audio.epoch
  out.pending = out.blocked = false
  out.obstruction = out.material = 0
  if (out.portalsThrough.length + out.portalsInView.length) out.portalsThrough.length = out.portalsInView.length = 0
  if (!hasWalls(audio)) return void (out.count = 0)

  standEar(audio, ear)
  target.radius = 0
  target.limit = limit
  passThroughEntity(audio, row)
  const follow = Voice.follow[row] & audio.link.idMask
  if (follow && voices.state.followedLife[row] === audio.link.lives[follow]) passThroughEntity(audio, follow)
  const exact = detail === Detail.Exact
  const radius = detail !== Detail.Rough && Voice.size[row] > 0 ? Math.min(Voice.size[row], MAX_SIZE) / 2 : 0
  stand.find(rays, voices.position(row, position), radius / SPOKE_SHARE, ear.position)
  passThrough(audio, stand.body)
  shadow.portalsThrough = out.portalsThrough
  shadow.portalsInView = out.portalsInView
  if (exact || (detail === Detail.Fair && rays.blocked(ear.stand.point, stand.point)))
    shadow.measureSoft(ear.stand, ear.radius, stand, radius)
  else shadow.measureHard(ear.stand.point, stand.point)
  out.obstruction = shadow.obstruction
  out.blocked = shadow.blocked
  vec3.copy(out.wallLossDb, shadow.lossDb)
  const door = out.portalsInView.find(isShut)
  out.material = (shadow.material ?? door?.material)?.id ?? 0
  if (shadow.blocked || door) findRoutes(physics, ear, target, exact, out)
  else out.count = 0
}

const isShut = ({ shut }: { shut: boolean }): boolean => shut

/** The unit vector along the straight line of the voice last given to `listen`. */
export const straightDirection: Point = ways.directDirection

/** Runs the acoustic model on a measurement, with both ends where they are now, and writes all of Arrival that is never smoothed. */
export function listen(audio: Audio, row: number, measurement: Measurement): Heard {
  const { voices, components: { Voice, Arrival } } = audio
  const ear = audio.ears[voices.state.ear[row]].position
  voices.position(row, position)
  ways.directLength = vec3.distance(ear, position)
  if (ways.directLength > 0) vec3.scale(straightDirection, vec3.sub(straightDirection, position, ear), 1 / ways.directLength)
  else vec3.set(straightDirection, Arrival.directionX[row], Arrival.directionY[row], Arrival.directionZ[row])
  ways.obstruction = measurement.obstruction
  ways.lit = !measurement.blocked
  sumLoss(measurement.portalsThrough, ear, vec3.copy(ways.throughLossDb, measurement.wallLossDb) as Bands)
  sumLoss(measurement.portalsInView, ear, vec3.zero(ways.portalLossDb) as Bands)
  ways.minDistance = Voice.minDistance[row]
  ways.maxDistance = Voice.maxDistance[row]
  ways.rolloff = Voice.rolloff[row]
  ways.count = 0
  for (let i = 0; i < measurement.count; i++) {
    const route = measurement.routes[i], way = ways.round[ways.count]
    way.length = route.length(ear, position)
    // How far a search went depends on the other voices, so a route that cannot be heard is never reported.
    if (!(Math.max(way.length, ways.directLength) < ways.maxDistance && ways.minDistance > 0)) continue
    if (!route.direction(ear, way.direction)) vec3.copy(way.direction, straightDirection)
    route.lossDb(ear, way.portalLossDb)
    angles[ways.count++] = route.angle
  }
  hear(ways, audio.settings.diffractionLimitDb, heard)

  const length =
    heard.strongest >= 0
      ? Math.max(ways.directLength, ways.round[heard.strongest].length)
      : ways.lit
        ? ways.directLength
        : Infinity
  const inView = ways.portalLossDb[1] > 0 ? dbToEnergy(-ways.portalLossDb[1]) : 1
  voices.state.detour[row] = length - ways.directLength
  Arrival.pathLength[row] = length
  Arrival.obstruction[row] = 1 - (1 - measurement.obstruction) * inView
  Arrival.diffractionAngle[row] = heard.strongest >= 0 ? angles[heard.strongest] : 0
  Arrival.material[row] = measurement.material
  Arrival.secondX[row] = heard.secondDirection[0]
  Arrival.secondY[row] = heard.secondDirection[1]
  Arrival.secondZ[row] = heard.secondDirection[2]
  Arrival.secondShare[row] = heard.secondShare
  return heard
}

/** Writes the rest of Arrival, after `listen`. */
export function arrive(audio: Audio, row: number, db: Bands, direction: Point, spread: number): void {
  const { voices: { state }, components: { Voice, Arrival } } = audio
  Arrival.lowDb[row] = db[0]
  Arrival.midDb[row] = db[1]
  Arrival.highDb[row] = db[2]
  state.geometryDb[row] = db[2] === 0 ? 0 : overallDb(db)
  Arrival.levelDb[row] = Math.max(SILENCE_DB, state.openDb[row] + state.geometryDb[row])
  Arrival.directionX[row] = direction[0]
  Arrival.directionY[row] = direction[1]
  Arrival.directionZ[row] = direction[2]
  state.bent[row] = vec3.dot(direction, straightDirection) < 0.9999 ? 1 : 0
  const width = sizeSpread(Math.min(Voice.size[row], MAX_SIZE), ways.directLength)
  Arrival.spread[row] = 1 - (1 - spread) * (1 - width)
}
