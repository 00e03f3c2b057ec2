// The fast path of a voice behind a wall: two shelves that are not gliding, then one group of sends. In one pass the
// sends fill the time in which the shelves wait for their own results, and the filtered block is never stored.
import { BLOCK } from './controls.js'
import { type Buses, type Sends, takeBus } from './sends.js'
import type { Shelf } from './shelf.js'

/** The same as `runShelf` on each shelf and then `mixSends`, for up to `GROUP` sends. */
export function mixSteadyPair(a: Shelf, b: Shelf, input: Float32Array, sends: Sends, buses: Buses): void {
  const { keep: keepA, pull: pullA, restMix: restMixA, slopeMix: slopeMixA } = a
  const { keep: keepB, pull: pullB, restMix: restMixB, slopeMix: slopeMixB } = b
  let { low: lowA, slope: slopeA } = a
  let { low: lowB, slope: slopeB } = b
  const { from, to } = sends
  const bus0 = takeBus(sends, 0, buses), bus1 = takeBus(sends, 1, buses), bus2 = takeBus(sends, 2, buses)
  let gain0 = from[0], gain1 = from[1], gain2 = from[2]
  const step0 = (to[0] - gain0) / BLOCK, step1 = (to[1] - gain1) / BLOCK, step2 = (to[2] - gain2) / BLOCK
  for (let i = 0; i < BLOCK; i++) {
    const restA = input[i] - lowA
    const restB = lowA - lowB + slopeMixA * slopeA + restMixA * restA
    const sample = lowB + slopeMixB * slopeB + restMixB * restB
    lowA += slopeA
    lowB += slopeB
    slopeA = keepA * slopeA + pullA * restA
    slopeB = keepB * slopeB + pullB * restB
    bus0[i] += sample * (gain0 += step0)
    bus1[i] += sample * (gain1 += step1)
    bus2[i] += sample * (gain2 += step2)
  }
  a.low = lowA
  a.slope = slopeA
  b.low = lowB
  b.slope = slopeB
}
