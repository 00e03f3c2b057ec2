// The Doppler shift. Each end's speed counts along its own leg of the route, against the corner that the leg turns at. So those who
// ride together hear none, and since no length is differenced, a change of route shifts nothing.
import { vec3 } from 'gl-matrix'
import { dopplerRatio } from '../../src/acoustics/doppler.js'
import { smoothingShare } from '../../src/acoustics/smoothing.js'
import type { CarriedMotion } from '../../src/core/carried-motion.js'
import type { Mover } from '../../src/core/motion.js'
import { newPoint, type Point } from '../../src/core/point.js'
import type { CornerPin } from '../../src/propagation/pathing/corner-pin.js'
import type { CandidateVoice } from '../priority/state.js'
import { type CandidatePaths, UNPLACED } from '../propagation/state.js'
import type { LoudnessContext } from './context.js'
import type { CandidateGain, MovingCorner } from './state.js'
import { NO_SHIFT, STRAIGHT_COSINE } from './tuning.js'

const point = newPoint(), arrival = newPoint(), middle = newPoint()

/** Gives each candidate its Doppler shift. */
export function shiftPitches(context: LoudnessContext, dt: number): void {
  const share = smoothingShare(dt)
  const { priority, propagation, components: { Voice } } = context
  for (const candidate of priority.candidates) {
    const { row, slot } = candidate, leader = propagation.candidates[slot].row
    if (leader === row || Voice.doppler[leader] !== Voice.doppler[row]) shiftPitch(context, candidate, share, dt)
  }
  for (const candidate of priority.candidates) if (propagation.sharing[candidate.row] !== 0) shareShift(context, candidate)
}

/** Voices that share a propagation result take one shift, the virtual ones too. Otherwise a cue's layers would drift apart. */
function shareShift(
  { loudness, propagation, priority, playback: { voices }, components: { Voice, Arrival } }: LoudnessContext, { row, slot }: CandidateVoice,
): void {
  const { sharing } = propagation, { doppler } = loudness.candidates[slot]
  if (propagation.candidates[slot].row !== row) return
  for (let other = sharing[row]; other !== row; other = sharing[other]) {
    if (Voice.doppler[other] !== Voice.doppler[row] || Arrival.listener[other] !== Arrival.listener[row]) continue
    const candidate = priority.candidateOf(other)
    if (candidate) followShift(loudness.candidates[candidate.slot], loudness.candidates[slot], voices.names[other])
    // One that has only just ceased to be a candidate still has the last frame's shift in its rate.
    else if (doppler !== 1 && !priority.wasCandidate(other)) Arrival.rate[other] *= doppler
  }
}

/** Copies the leader's shift. Its motion is copied too, so that this voice can carry on if the leader ends first. */
function followShift(kept: CandidateGain, leader: CandidateGain, voice: number): void {
  kept.voice = voice
  kept.doppler = leader.doppler
  kept.motion.copy(leader.motion)
}

function shiftPitch(context: LoudnessContext, { row, slot }: CandidateVoice, share: number, dt: number): void {
  const { loudness, world, propagation, bakedFields, playback: { voices }, components: { Voice } } = context
  const kept = loudness.candidates[slot], { motion } = kept
  const scale = bakedFields.isAmbient(row) ? 0 : Voice.doppler[row], index = propagation.voicePaths.receiver[row]
  const isNew = kept.voice !== voices.names[row], shifts = index < UNPLACED && scale > 0
  kept.voice = voices.names[row]
  if (isNew || !shifts) kept.forgetMotion()
  if (!shifts) return

  const listener = world.listeners[index], parent = world.livingParentOf(row), paths = propagation.candidates[slot]
  if (parent && isNew) guessMotion(context, row, parent, listener.motion, motion)
  const wasSure = motion.sure
  motion.track(world.readPosition(row, point), dt, listener.motion)
  if (parent && world.poses.readVelocity(parent, point)) motion.believe(point)

  propagation.readDirection(row, arrival)
  let listenerSpeed = vec3.dot(listener.motion.velocity, arrival), voiceSpeed = vec3.dot(motion.velocity, paths.departure)
  if (trackCorners(kept, paths, listener.motion, dt)) {
    const [first, last] = kept.corners
    vec3.normalize(middle, vec3.sub(middle, last.position, first.position))
    listenerSpeed -= vec3.dot(first.motion.velocity, arrival)
    voiceSpeed += vec3.dot(vec3.sub(point, first.motion.velocity, last.motion.velocity), middle)
      - vec3.dot(last.motion.velocity, paths.departure)
  }
  const ratio = dopplerRatio(scale * listenerSpeed, scale * voiceSpeed) || 1
  const target = Math.abs(ratio - 1) > NO_SHIFT ? ratio : 1
  // A voice that has proved not to ride with its listener takes its true pitch at once.
  const arrived = isNew || (kept.guessed && motion.sure && !wasSure) || context.settling || listener.teleported
  kept.doppler = arrived || Math.abs(target - kept.doppler) < NO_SHIFT ? target : kept.doppler + (target - kept.doppler) * share
  kept.guessed = !motion.sure && (isNew ? vec3.squaredLength(motion.velocity) > 0 : kept.guessed)
}

/** A new voice has no velocity yet. It takes that of another voice on the same entity, or else its listener's. */
function guessMotion(
  { loudness, world, priority, playback: { voices } }: LoudnessContext, own: number, parent: number, listener: Mover, out: CarriedMotion,
): void {
  for (const { row, slot } of priority.candidates) {
    const { voice, motion } = loudness.candidates[slot]
    if (row !== own && voice === voices.names[row] && world.parentEntityOf(row) === parent && motion.sure) return out.copy(motion)
  }
  out.reset(listener)
}

/** Follows the first and the last corner of a voice's route. False if its sound comes straight, or turns only at what never moves. */
function trackCorners(kept: CandidateGain, { measurement, sound, clear, departure }: CandidatePaths, listener: Mover, dt: number): boolean {
  const route = clear || measurement.count === 0 ? null : sound.route ?? measurement.routes[0]
  const bends = route !== null && route.bends, hadCorners = kept.hasCorners
  if (!hadCorners && !(bends && (route.firstPin.mayMove || route.lastPin.mayMove))) return false
  // When a route ends, the sound takes a moment to swing back to the straight line, and its old corners count until it has.
  kept.hasCorners = bends || (hadCorners && vec3.dot(arrival, departure) > -STRAIGHT_COSINE)
  if (!kept.hasCorners) {
    kept.dropCorners()
    return false
  }
  // Two ends that move alike are most likely in one vehicle, whose corners move with them.
  const together = vec3.distance(listener.velocity, kept.motion.velocity) < vec3.length(listener.velocity) / 2
  for (let end = 0; end < 2; end++) {
    const corner = kept.corners[end]
    if (hadCorners) corner.motion.track(corner.pin.follow(corner.position), dt, listener, kept.motion)
    else corner.motion.reset(together ? listener : null)
    if (bends) repin(corner, end === 0 ? route.firstPin : route.lastPin, end === 0 ? route.first : route.last)
  }
  return true
}

function repin(corner: MovingCorner, pin: CornerPin, position: Point): void {
  corner.motion.changePoint(pin.follow(vec3.copy(corner.position, position) as Point), pin.solid === corner.pin.solid)
  corner.pin.copy(pin)
}
