// The groups' limits on their voices. A limit counts the voices in the group and in all those below it.
import { Priority } from '../../components/voice.js'
import { MinHeap } from '../../src/core/collections/min-heap.js'
import { SILENCE_DB } from '../../src/core/units.js'
import type { ReadonlyColumn } from '../context.js'
import { specialisedLoop } from '../specialise.js'
import type { PriorityContext } from './context.js'
import { AGE_DB_PER_SECOND, HOLD_DB, LOOP_ADVANTAGE_DB, RANK_DB } from './tuning.js'

/** The best voices so far of one limited group, and the nearest limited group above it. */
interface Limit { heap: MinHeap, most: number, above: Limit | undefined }

const limits: Limit[] = []

/** Marks the important voices that are past a `maxImportant`, and then the voices that are past a `maxVoices`. */
export function applyGroupLimits(context: PriorityContext): void {
  const { priority, components: { Group } } = context
  priority.round++
  markSurplus(context, Group.maxImportant, true, priority.demotedIn)
  markSurplus(context, Group.maxVoices, false, priority.barredIn)
}

/** Returns how many of `limits` are in use. Each comes after the one above it. */
function findLimits({ priority: { limitOf, limited }, playback: { voices }, world }: PriorityContext, most: ReadonlyColumn): number {
  const { order, inherited } = world.groupTree
  let count = 0
  while (limited.length > 0) limitOf[limited.pop()!] = 0
  for (let i = 0; i < order.length; i++) {
    const row = order[i], aboveIndex = limitOf[inherited.parent[row]], above = aboveIndex > 0 ? limits[aboveIndex - 1] : undefined
    if (most[row] < voices.count) {
      const limit = (limits[count++] ??= { heap: new MinHeap(), most: 0, above })
      limit.heap.size = 0
      limit.most = most[row]
      limit.above = above
      limitOf[row] = count
    } else limitOf[row] = aboveIndex
    if (limitOf[row] > 0) limited.push(row)
  }
  return count
}

function markSurplus(context: PriorityContext, most: ReadonlyColumn, importantOnly: boolean, marks: Uint32Array): void {
  const { round } = context.priority, count = findLimits(context, most)
  if (count > 0) offerVoices(context, context.playback.voices.count, importantOnly, marks)
  for (let i = count - 1; i >= 0; i--) {
    const { heap, above } = limits[i]
    if (above) for (let at = 0; at < heap.size; at++) offer(above, heap.items[at], heap.scores[at], marks, round)
  }
}

const offerVoices = specialisedLoop((context: PriorityContext) => (from, to, _, importantOnly: boolean, marks: Uint32Array): number => {
  const { priority: { round, demotedIn, limitOf }, playback: { voices, timing }, world: { idMask }, components } = context
  const { Voice, Arrival } = components
  for (let i = from; i < to; i++) {
    const row = voices.rows[i], index = limitOf[Voice.group[row] & idMask]
    if (!(index > 0) || !timing.live[row] || timing.early[row]) continue
    const rank = Math.min(Voice.priority[row], Priority.vital), level = Arrival.levelDb[row]
    if (importantOnly && (rank !== Priority.important || level <= SILENCE_DB)) continue
    // Of one-shots that are as loud, a new one takes the place of the oldest.
    const held = Arrival.real[row] || (!importantOnly && !Voice.loop[row] && timing.playhead[row] <= Voice.startSeconds[row])
    const lengthDb = Voice.loop[row] ? LOOP_ADVANTAGE_DB : importantOnly ? 0 : -AGE_DB_PER_SECOND * timing.playhead[row]
    const rankDb = level > SILENCE_DB ? RANK_DB * (rank - Number(demotedIn[row] === round)) : 0
    offer(limits[index - 1], row, level + rankDb + lengthDb + (held ? HOLD_DB : 0), marks, round)
  }
  return 0
})

function offer({ heap, most }: Limit, row: number, score: number, marks: Uint32Array, round: number): void {
  if (heap.size + 1 > most && heap.size > 0 && score < heap.scores[0]) return void (marks[row] = round)
  heap.push(row, score)
  if (heap.size > most) marks[heap.pop()] = round
}
