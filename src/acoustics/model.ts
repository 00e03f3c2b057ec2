import { vec3 } from 'gl-matrix'
import { SILENCE_DB } from '../output/output.js'
import { newPoint } from '../point.js'
import { BAND_COUNT, type Bands, dbToEnergy, energyToDb, newBands } from './bands.js'
import { screenLossDb } from './diffraction.js'
import { AIR_DB_PER_METRE, distanceDb } from './distance.js'

/** What is known of the ways from a voice to a listener. */
export class Ways {
  directLength = NaN
  /** Unit vector from the listener to the voice. */
  directDirection = newPoint()
  /** The obstructed share of the rays. */
  obstruction = NaN
  /** What the walls on the straight line take off. */
  wallLossDb = newBands()
  /** The air route: `directLength` on the lit side of an edge, `Infinity` when there is none. */
  routeLength = NaN
  /** Unit vector from the listener to the route's first corner. */
  routeDirection = newPoint()
  minDistance = NaN
  maxDistance = NaN
  rolloff = NaN
}

/** What the listener hears of them, against open air at the same straight distance. */
export class Heard {
  db = newBands()
  direction = newPoint()
  /** 0 when the sound comes one way; more as two ways of like strength point apart. */
  spread = NaN
  secondDirection = newPoint()
  secondShare = NaN
}

/**
 * The acoustic model, for every tier. A band's energy is `(1 − f) + f · max(through, round)`: the share of the voice
 * that is in view, plus the stronger of the two ways for the rest.
 */
export function hear(ways: Ways, limitDb: Readonly<Bands>, out: Heard): void {
  const { obstruction, directLength, routeLength, minDistance, maxDistance, rolloff } = ways
  if (obstruction === 0) {
    vec3.zero(out.db)
    return blendDirections(ways, 0, out)
  }
  const hasRoute = minDistance > 0 && routeLength < maxDistance
  const detour = hasRoute ? Math.max(0, routeLength - directLength) : 0
  const longerWayDb = distanceDb(directLength + detour, minDistance, maxDistance, rolloff)
    - distanceDb(directLength, minDistance, maxDistance, rolloff)

  let straightEnergy = 0
  let roundEnergy = 0
  let ceiling = 0
  for (let band = 0; band < BAND_COUNT; band++) {
    const through = dbToEnergy(-ways.wallLossDb[band])
    const round = hasRoute
      ? dbToEnergy(longerWayDb - AIR_DB_PER_METRE[band] * detour - Math.min(screenLossDb(detour, band), limitDb[band]))
      : 0
    const db = energyToDb(1 - obstruction + obstruction * Math.max(through, round))
    // Each band is the ceiling of the next: treble is never louder than bass.
    out.db[band] = ceiling = Math.max(SILENCE_DB, Math.min(db, ceiling))
    straightEnergy += 1 - obstruction + obstruction * through
    roundEnergy += obstruction * round
  }
  blendDirections(ways, roundEnergy > 0 ? roundEnergy / (roundEnergy + straightEnergy) : 0, out)
}

/** Weights are squared shares, so that a way pulls the direction only when it is close in level to the strongest. */
function blendDirections({ directDirection, routeDirection }: Ways, roundShare: number, out: Heard): void {
  const { direction } = out
  const roundLeads = roundShare > 0.5
  const first = roundLeads ? routeDirection : directDirection
  const second = roundLeads || roundShare === 0 ? directDirection : routeDirection
  const share = Math.min(roundShare, 1 - roundShare)
  vec3.lerp(direction, first, second, share ** 2 / (share ** 2 + (1 - share) ** 2))
  const agreement = vec3.length(direction)
  if (agreement > 1e-6) vec3.scale(direction, direction, 1 / agreement)
  else vec3.copy(direction, first)
  out.spread = Math.max(0, 1 - agreement)
  vec3.copy(out.secondDirection, second)
  out.secondShare = share
}
