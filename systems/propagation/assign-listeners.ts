// Gives each voice a listener, and a straight line to it.
import { vec3 } from 'gl-matrix'
import { FARTHEST } from '../../src/core/axes.js'
import { newPoint } from '../../src/core/point.js'
import { MOST_EARSHOT } from '../../src/propagation/pathing/tuning.js'
import { specialisedLoop } from '../specialise.js'
import { Placement } from '../world/state.js'
import type { PropagationContext } from './context.js'
import { UNHEARD, UNPLACED } from './state.js'

const point = newPoint()

/** A voice gets the listener that its group is bound to, or else keeps the one that it has, or else takes the nearest. */
export function assignListeners(context: PropagationContext): void {
  const { propagation, world, playback: { voices } } = context
  const { receivers, receiversChanged, voicePaths: { receiver } } = propagation, { placement } = world.voicePoses
  const everyVoice = receiversChanged || propagation.anyUnheard
  const rows = everyVoice ? voices.rows : world.reread, count = everyVoice ? voices.count : world.rereadCount
  propagation.receiversChanged = propagation.anyUnheard = false
  for (let i = 0; i < count; i++) {
    const row = rows[i]
    if (placement[row] === Placement.InWorld && receiver[row] >= UNPLACED) assignListener(context, row)
    else if (placement[row] === Placement.Nowhere && receiver[row] !== UNPLACED) changeListener(context, row, UNPLACED)
  }
  // With one listener, a voice that has it keeps it. With more, a group may have been bound to another.
  if ((receivers.length > 1 && world.groupTree.anyBound) || receiversChanged)
    for (let i = 0; i < voices.count; i++) if (receiver[voices.rows[i]] < UNPLACED) assignListener(context, voices.rows[i])
}

function assignListener(context: PropagationContext, row: number): void {
  const { propagation, world, components: { Arrival } } = context, { listeners } = world
  const bound = world.boundListenerOf(row), had = Arrival.listener[row]
  let chosen = UNHEARD, least = Infinity
  world.readPosition(row, point)
  for (let i = 0; i < listeners.length; i++) {
    const distance = vec3.distance(point, listeners[i].position)
    const rank = i === bound ? -2 : listeners[i].entity === had ? -1 : distance
    if (!(distance >= 0 && rank < least)) continue
    least = rank
    chosen = i
  }
  propagation.anyUnheard ||= chosen === UNHEARD && listeners.length > 0
  if (chosen !== propagation.voicePaths.receiver[row] || (chosen !== UNHEARD && had !== listeners[chosen].entity))
    changeListener(context, row, chosen)
}

/** Forgets what was measured, since that says nothing of another listener. */
export function changeListener(context: PropagationContext, row: number, index: number): void {
  const { propagation, world, priority, bakedFields, components: { Arrival } } = context
  const { voicePaths } = propagation, candidate = priority.candidateOf(row), listener = index < UNPLACED ? world.listeners[index] : null
  if (candidate) propagation.candidates[candidate.slot].snap = true
  if (listener) propagation.unmeasured.push(row)
  else voicePaths.unanswered[row] = 0
  voicePaths.receiver[row] = index
  propagation.lines.listenerVersion = NaN
  voicePaths.measuredAt[row] = voicePaths.known[row] = voicePaths.geometryDb[row] = voicePaths.bent[row] = 0
  voicePaths.detour[row] = index === UNPLACED ? 0 : Infinity
  Arrival.listener[row] = listener?.entity ?? 0
  Arrival.directLength[row] = listener && !bakedFields.isAmbient(row) ? vec3.distance(world.readPosition(row, point), listener.position) : 0
  Arrival.pathLength[row] = Arrival.obstruction[row] = Arrival.lowDb[row] = Arrival.midDb[row] = Arrival.highDb[row] = 0
}

/**
 * Writes every voice's distance, and its direction unless it is heard by a route. Its last detour is carried along. While the
 * listeners stand still, only the lines of voices that have moved are drawn again.
 */
export function drawStraightLines(context: PropagationContext): void {
  const { propagation, world, playback: { voices } } = context, { lines } = propagation
  const drawnAt = lines.listenerVersion === world.listenerVersion ? lines.moveCount : -1
  let earshot = 0
  lines.listenerVersion = world.listenerVersion
  lines.moveCount = world.moveCount
  for (let index = 0; index < world.listeners.length; index++) earshot = Math.max(earshot, drawLines(context, voices.count, index, drawnAt))
  propagation.earshot = Math.min(earshot, FARTHEST)
  propagation.standingEarshot = Math.max(propagation.standingEarshot, Math.min(earshot, MOST_EARSHOT))
}

/** Draws one listener's lines to the voices whose version is over `drawnAt`, and returns the greatest `maxDistance` among its own. */
const drawLines = specialisedLoop((context: PropagationContext) => (from, to, farthest, index: number, drawnAt: number): number => {
  const { propagation, world, playback: { voices: { rows } }, layers, components: { Voice, Arrival } } = context
  const { listeners, voicePoses: { x, y, z, version } } = world
  const { lines, direction, voicePaths: { receiver, detour, bent } } = propagation
  const { maxDistance } = Voice, { directLength, pathLength } = Arrival
  const directionX = direction[0], directionY = direction[1], directionZ = direction[2]
  const { ofRow: turn, now } = layers.turns, { position } = listeners[index]
  const fromX = position[0], fromY = position[1], fromZ = position[2]
  let earshot = farthest
  for (let i = from; i < to; i++) {
    const row = rows[i]
    if (receiver[row] !== index) continue
    const max = maxDistance[row]
    if (max > earshot) earshot = max
    if (drawnAt >= 0 && version[row] <= drawnAt) continue
    if (now !== 0 && turn[row] !== 0 && turn[row] !== now) {
      lines.listenerVersion = NaN
      continue
    }
    const dx = x[row] - fromX, dy = y[row] - fromY, dz = z[row] - fromZ
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz)
    directLength[row] = distance
    pathLength[row] = distance + detour[row]
    if (bent[row] !== 0 || distance === 0) continue
    const per = 1 / distance
    directionX[row] = dx * per
    directionY[row] = dy * per
    directionZ[row] = dz * per
  }
  return earshot
})
