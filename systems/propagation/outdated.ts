// Candidates take turns to be measured, and a round of them takes many frames. That is often enough for a route whose ends only
// move. These steps find the routes that cannot wait for their turn: after a jump, and when a new field contradicts them.
import { vec3 } from 'gl-matrix'
import { newPoint } from '../../src/core/point.js'
import { Subject } from '../../src/propagation/measurement.js'
import type { Receiver } from '../../src/propagation/receiver.js'
import type { ReceiverPose } from '../world/state.js'
import type { PropagationContext } from './context.js'
import { type CandidatePaths, UNPLACED } from './state.js'
import { OTHER_ROUTE_METRES, OTHER_ROUTE_SHARE, VOICE_JUMP } from './tuning.js'

const subject = new Subject(), position = newPoint()

/** Hurries the searches of a listener who has jumped, whether or not the game called `teleport`. */
export function followJumps({ propagation: { receivers, rides } }: PropagationContext): void {
  for (const receiver of receivers) {
    if (!receiver.pose.jumped) continue
    receiver.jump()
    rides.passengerOf(receiver)?.receiver.jump()
  }
}

export function findOutdatedRoutes(context: PropagationContext): void {
  const { propagation: { receivers, rides, hasWalls, candidates, voicePaths }, priority, world, settling } = context
  if (!hasWalls || settling) return
  for (const { row, slot } of priority.candidates) {
    const paths = candidates[slot]
    if (voicePaths.receiver[row] >= UNPLACED || paths.row !== row) continue
    const { pose } = receivers[voicePaths.receiver[row]], step = vec3.distance(world.readPosition(row, position), paths.lastPosition)
    paths.outdated ||= pose.jumped || step > VOICE_JUMP
    paths.drift += Math.max(step, pose.step)
    vec3.copy(paths.lastPosition, position)
  }
  for (let index = 0; index < receivers.length; index++) {
    const receiver = receivers[index], isRevisedAboard = rides.passengerOf(receiver)?.receiver.takeRevision()
    if (receiver.takeRevision() || isRevisedAboard) reviseCandidates(context, receiver, index)
    if (receiver.takeLanding()) queueVirtualVoices(context, index)
  }
}

function reviseCandidates(context: PropagationContext, receiver: Receiver<ReceiverPose>, index: number): void {
  const { propagation: { candidates, voicePaths }, priority } = context
  for (const { row, slot } of priority.candidates) {
    const paths = candidates[slot]
    if (voicePaths.receiver[row] !== index || paths.row !== row || paths.snap) continue
    if (isContradicted(context, receiver, paths) || paths.measurement.pending) paths.outdated = true
  }
}

const differ = (one: number, other: number): boolean =>
  one !== other && !(Math.abs(one - other) < OTHER_ROUTE_METRES + OTHER_ROUTE_SHARE * Math.min(one, other))

/** A field that disagrees with a route for good, as a game's own navmesh may, counts only when its own answer changes. */
function isContradicted(
  { propagation, world, components: { Voice } }: PropagationContext, receiver: Receiver, paths: CandidatePaths,
): boolean {
  const { row, measurement, fieldLength: before } = paths
  if (Voice.field[row] !== 0) return false
  const length = (paths.fieldLength = propagation.rides.openLength(receiver, world.readSubject(row, subject)))
  return differ(length, before) && differ(length, measurement.openLength(receiver.position, subject.position))
}

/** What was known of the virtual voices is from the old place. Those that could be real are measured again, the loudest first. */
function queueVirtualVoices(context: PropagationContext, index: number): void {
  const { propagation: { unmeasured, voicePaths }, playback: { voices }, loudness: { levels: { openDb } }, priority } = context
  const rows: number[] = []
  for (let i = 0; i < voices.count; i++) {
    const row = voices.rows[i]
    if (voicePaths.receiver[row] !== index) continue
    voicePaths.known[row] = 0
    if (voicePaths.measuredAt[row] > 0 && openDb[row] > priority.cutDb) rows.push(row)
  }
  for (const row of rows.sort((a, b) => openDb[a] - openDb[b])) unmeasured.push(row)
}
