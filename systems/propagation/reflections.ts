// Reflected energy: the step that keeps each listener's field up to date, and each voice's reading of it.
import { BAND_COUNT, type Bands, newBands, overallDb } from '../../src/acoustics/bands.js'
import { smoothDb } from '../../src/acoustics/smoothing.js'
import { SILENCE_DB } from '../../src/core/units.js'
import type { Measurement, Subject } from '../../src/propagation/measurement.js'
import type { Receiver } from '../../src/propagation/receiver.js'
import type { Origin } from '../../src/propagation/reflections/energy/origin.js'
import type { Ride } from '../../src/propagation/riding/ride.js'
import type { PropagationContext } from './context.js'
import { UNPLACED } from './state.js'
import { TIERS } from './tiers/registry.js'
import { REFLECTED_SECONDS } from './tuning.js'

const db = newBands()

/** Does one frame's work on the listeners' fields of reflected energy. */
export function traceReflections(context: PropagationContext, dt: number): void {
  const { audio, geometry, propagation, settings, settling } = context
  const { tracer, reflections, finder, rides, receivers, earshot } = propagation
  if (!settings.reverb) return
  for (const receiver of receivers) {
    const { pose } = receiver, passenger = rides.passengerOf(receiver)
    if (passenger) {
      const { ride, receiver: aboard } = passenger, point = ride.finder.lookFrom(aboard)
      aboard.origin ??= ride.tracer.open(propagation.invalidate)
      ride.reflections.place(aboard.origin, point)
      if (!aboard.origin.field) aboard.origin.awaitRun()
    }
    if (!propagation.hasWalls || !pose.placed || (passenger?.receiver.origin?.field && !passenger.needsWorld)) {
      propagation.closeOrigin(receiver)
      continue
    }
    const origin = (receiver.origin ??= tracer.open(propagation.invalidate))
    if (origin.placedAt !== propagation.receiversPlacedAt) {
      const point = finder.lookFrom(receiver)
      origin.placedAt = propagation.receiversPlacedAt
      reflections.place(origin, point, pose.teleported)
    }
    if (!origin.field) origin.awaitFirstRun(!!receiver.searches.open?.near.working && !startsOneShot(context))
  }
  const { reflectionWork } = TIERS[audio.tier]
  for (const each of rides.tracers()) {
    each.notice(geometry.version)
    each.advance(reflectionWork, earshot, settling, dt)
  }
}

/** A one-shot in view never waits for a field, and one long frame uses up a hidden one's wait. */
const startsOneShot = ({ playback: { starting }, components: { Voice } }: PropagationContext): boolean =>
  starting.list().some((row) => !Voice.loop[row] && Voice.spatial[row] !== 0)

/** Adds reflected sound to a measurement. If there are walls, the finder must have measured this subject last. */
export function measureReflections(
  context: PropagationContext, receiver: Receiver, subject: Subject, exact: boolean, out: Measurement,
): void {
  const { audio, propagation, settings } = context, { reflections, finder } = propagation, { origin } = receiver, { reflected } = out
  if (!settings.reverb || audio.tier === 'off') return
  const passenger = propagation.rides.passengerOf(receiver), isAboard = passenger?.measured === subject
  if (passenger) passenger.measured = null
  if (isAboard && passenger.receiver.origin?.field) {
    const { ride } = passenger
    readOrigin(context, ride, passenger.receiver.origin, subject, exact, out)
    ride.vehicle.turnToWorld(reflected.toward)
  } else if (origin) {
    if (isAboard) finder.placeEnds(receiver, subject, 0)
    readOrigin(context, propagation, origin, subject, exact, out)
  }
  reflections.useMarkedRoom(receiver.position, subject.position, out.blocked, reflected)
}

/** A hidden voice that is about to start waits for a field that knows of a door which has just moved. Others follow it when it comes. */
function readOrigin(
  { playback, settling }: PropagationContext, { tracer, reflections, finder }: Pick<Ride, 'tracer' | 'reflections' | 'finder'>,
  origin: Origin, subject: Subject, exact: boolean, out: Measurement,
): void {
  const waits = origin.isStale && !settling && out.isHidden && playback.starting.has(subject.row)
  if (waits) {
    origin.awaitChange()
    tracer.hurry(false)
  }
  reflections.read(origin.field, finder.farPoint, exact, out.reflected)
  out.reflected.pending = (!origin.field || (waits && origin.isStale)) && tracer.isAnswering
}

export function writeReflections({ propagation, components: { Arrival } }: PropagationContext, row: number, levels: Bands): void {
  Arrival.reflectedLowDb[row] = levels[0]
  Arrival.reflectedMidDb[row] = levels[1]
  Arrival.reflectedHighDb[row] = levels[2]
  propagation.voicePaths.reflectedDb[row] = levels[0] + levels[1] > 2 * SILENCE_DB ? overallDb(levels) : SILENCE_DB
}

/** Writes what was measured, with no smoothing. */
export function writeMeasuredReflections(context: PropagationContext, row: number, { reflected }: Measurement): void {
  for (let band = 0; band < BAND_COUNT; band++) db[band] = reflected.dbOf(band)
  writeReflections(context, row, db)
}

/**
 * A field of reflected energy changes in steps, a few times a second, so each candidate's levels follow it smoothly. This must run before
 * `smoothCandidates`, which clears `snap`.
 */
export function smoothReflections(context: PropagationContext, dt: number): void {
  const { propagation, priority, settings } = context, share = 1 - Math.exp(-dt / REFLECTED_SECONDS)
  if (!settings.reverb) return
  for (const { row, slot } of priority.candidates) {
    const paths = propagation.candidates[slot], { reflectedDb, measurement: { reflected } } = paths
    if (propagation.voicePaths.receiver[row] >= UNPLACED || paths.row !== row) continue
    // A voice that began before its listener's first field jumps to it.
    const snap = paths.snap || paths.awaitsReflections
    let changed = snap
    paths.awaitsReflections = reflected.pending
    if (!snap && reflected.isSilent && reflectedDb[0] + reflectedDb[1] + reflectedDb[2] === BAND_COUNT * SILENCE_DB) continue
    for (let band = 0; band < BAND_COUNT; band++) {
      const before = reflectedDb[band], target = reflected.dbOf(band)
      changed = (reflectedDb[band] = snap ? target : smoothDb(before, target, share, dt)) !== before || changed
    }
    if (changed) writeReflections(context, row, reflectedDb)
  }
}
