// A filter that meets three levels at the three band centres.
//
// A stage is two second-order Butterworth shelves: one midway between the low and mid bands, one between mid and high.
// One shelf cannot fall much over 14 dB between its bands without bulging beside them, so what is left of a steeper
// step goes to further stages, which run only while they have work. The shelves are trapezoidal state-variable filters,
// whose state keeps its meaning, and never grows, when the coefficients move.
import { BAND_HZ } from '../../acoustics/bands.js'
import { BLOCK, Control } from './controls.js'

const STAGES = 3
const STAGE_STEP = 10 ** (14 / 20)
const STEEPEST_STEP = STAGE_STEP ** STAGES
/** A step that has changed by less than 0.03 dB keeps its design. */
const SAME_STEP = 0.003
const DESIGN_ROUNDS = 3
const AT_REST = 1e-12

interface Shelf {
  /** The two integrators. */
  band: number
  low: number
  /** How the integrators feed each other. */
  keep: number
  cross: number
  drive: number
  /** The output's mix at the start of the block, and at its end. */
  inputMix: number
  bandMix: number
  nextInputMix: number
  nextBandMix: number
}

/** Where a shelf sits at this sample rate. The bands are given as fourth powers of warped frequency over `centre`. */
interface ShelfPlace {
  centre: number
  atLow: number
  atMid: number
  atHigh: number
}

export interface BandFilter {
  stages: { lower: Shelf; upper: Shelf }[]
  lowerPlace: ShelfPlace
  upperPlace: ShelfPlace
  /** Mid over low, and high over mid, as last designed. */
  lowerStep: number
  upperStep: number
  /** The shelves' own gain at the mid band. */
  midResponse: number
  /** Stages that the design needs, and stages that the last block ran. */
  needed: number
  running: number
  /** What the filtered signal must still be multiplied by. The sends do that for nothing. */
  gain: number
  /** Whether the state still holds sound. */
  ringing: boolean
}

const createShelf = (): Shelf => (
  { band: 0, low: 0, keep: 0, cross: 0, drive: 0, inputMix: 1, bandMix: 0, nextInputMix: 1, nextBandMix: 0 }
)

export function createBandFilter(sampleRate: number): BandFilter {
  const [low, mid, high] = BAND_HZ.map((hz) => Math.tan(Math.PI * Math.min(hz / sampleRate, 0.45)))
  const place = (centre: number): ShelfPlace => (
    { centre, atLow: (low / centre) ** 4, atMid: (mid / centre) ** 4, atHigh: (high / centre) ** 4 }
  )
  return {
    stages: Array.from({ length: STAGES }, () => ({ lower: createShelf(), upper: createShelf() })),
    lowerPlace: place(Math.sqrt(low * mid)),
    upperPlace: place(Math.sqrt(mid * high)),
    lowerStep: 0,
    upperStep: 0,
    midResponse: 1,
    needed: 0,
    running: 0,
    gain: 0,
    ringing: false,
  }
}

/** The power response of a shelf that ends at amplitude `depth`. */
const shelfPower = (depth: number, at: number): number => (depth * (1 + depth * at)) / (depth + at)

/** The inverse of `shelfPower`: the depth that gives the amplitude ratio `step` between the shelf's own two bands. */
const shelfDepth = (step: number, atUpperBand: number): number => (step * atUpperBand - 1) / (atUpperBand - step)

function tuneShelf(shelf: Shelf, depth: number, centre: number): void {
  const root = Math.sqrt(depth)
  const pole = centre * Math.sqrt(root)
  const scale = 1 / (1 + pole * (pole + Math.SQRT2))
  const bandShare = Math.SQRT2 * (root - depth) + (1 - depth) * pole
  shelf.keep = 2 * scale - 1
  shelf.cross = 2 * pole * scale
  shelf.drive = pole * shelf.cross
  shelf.nextInputMix = depth + bandShare * pole * scale
  shelf.nextBandMix = bandShare * scale
}

const withinStage = (step: number): number => Math.min(STAGE_STEP, Math.max(1 / STAGE_STEP, step))

function design(filter: BandFilter): void {
  const { lowerPlace, upperPlace } = filter
  let lowerLeft = filter.lowerStep
  let upperLeft = filter.upperStep
  let midPower = 1
  filter.needed = 0
  for (let stage = 0; stage < STAGES; stage++) {
    const lowerStep = withinStage(lowerLeft)
    const upperStep = withinStage(upperLeft)
    lowerLeft /= lowerStep
    upperLeft /= upperStep
    let lower = 1
    let upper = 1
    if (lowerStep !== 1 || upperStep !== 1) {
      filter.needed = stage + 1
      // Each shelf leans a little on the other's step, so each is solved in turn for what the other leaves.
      for (let round = 0; round < DESIGN_ROUNDS; round++) {
        const upperLean = Math.sqrt(shelfPower(upper, upperPlace.atMid) / shelfPower(upper, upperPlace.atLow))
        lower = shelfDepth(lowerStep / upperLean, lowerPlace.atMid)
        const lowerLean = Math.sqrt(shelfPower(lower, lowerPlace.atHigh) / shelfPower(lower, lowerPlace.atMid))
        upper = shelfDepth(upperStep / lowerLean, upperPlace.atHigh)
      }
      midPower *= shelfPower(lower, lowerPlace.atMid) * shelfPower(upper, upperPlace.atMid)
    }
    tuneShelf(filter.stages[stage].lower, lower, lowerPlace.centre)
    tuneShelf(filter.stages[stage].upper, upper, upperPlace.centre)
  }
  filter.midResponse = Math.sqrt(midPower)
}

/** Aims at the linear gains in `controls` for the end of the next block. Past the steepest step, the louder band is the exact one. */
export function setBandGains(filter: BandFilter, controls: Float64Array): void {
  const low = controls[Control.low]
  const high = controls[Control.high]
  const mid = Math.max(controls[Control.mid], Math.max(low, high) / STEEPEST_STEP)
  if (mid > 0) {
    const lowerStep = mid / Math.max(low, mid / STEEPEST_STEP)
    const upperStep = Math.max(high / mid, 1 / STEEPEST_STEP)
    if (Math.abs(filter.lowerStep / lowerStep - 1) > SAME_STEP || Math.abs(filter.upperStep / upperStep - 1) > SAME_STEP) {
      filter.lowerStep = lowerStep
      filter.upperStep = upperStep
      design(filter)
    }
  }
  filter.gain = mid / filter.midResponse
}

function restShelf(shelf: Shelf): void {
  shelf.band = shelf.low = 0
  shelf.inputMix = shelf.nextInputMix
  shelf.bandMix = shelf.nextBandMix
}

/** Forgets the past, so that the next block starts at the latest gains. */
export function restBandFilter(filter: BandFilter, fromStage = 0): void {
  for (let stage = fromStage; stage < STAGES; stage++) {
    restShelf(filter.stages[stage].lower)
    restShelf(filter.stages[stage].upper)
  }
  if (fromStage === 0) filter.ringing = false
}

/** Both shelves share one loop, so that the processor overlaps their chains of dependent sums. */
function runStage(a: Shelf, b: Shelf, input: Float32Array, output: Float32Array): void {
  const { keep: keepA, cross: crossA, drive: driveA } = a
  const { keep: keepB, cross: crossB, drive: driveB } = b
  let { band: bandA, low: lowA, inputMix: inputMixA, bandMix: bandMixA } = a
  let { band: bandB, low: lowB, inputMix: inputMixB, bandMix: bandMixB } = b
  const inputSlopeA = (a.nextInputMix - inputMixA) / BLOCK
  const bandSlopeA = (a.nextBandMix - bandMixA) / BLOCK
  const inputSlopeB = (b.nextInputMix - inputMixB) / BLOCK
  const bandSlopeB = (b.nextBandMix - bandMixB) / BLOCK
  for (let i = 0; i < BLOCK; i++) {
    const restA = input[i] - lowA
    const restB = lowA + (inputMixA += inputSlopeA) * restA + (bandMixA += bandSlopeA) * bandA - lowB
    output[i] = lowB + (inputMixB += inputSlopeB) * restB + (bandMixB += bandSlopeB) * bandB
    lowA = lowA + crossA * bandA + driveA * restA
    bandA = keepA * bandA + crossA * restA
    lowB = lowB + crossB * bandB + driveB * restB
    bandB = keepB * bandB + crossB * restB
  }
  restShelf(a)
  restShelf(b)
  a.band = bandA
  a.low = lowA
  b.band = bandB
  b.low = lowB
}

/** Filters one block, leaving out `filter.gain`. Returns false if the input held something other than finite numbers. */
export function runBandFilter(filter: BandFilter, input: Float32Array, output: Float32Array): boolean {
  // A stage that is no longer needed runs once more, to glide to flat.
  const count = Math.max(1, filter.needed, filter.running)
  let held = 0
  for (let stage = 0; stage < count; stage++) {
    const { lower, upper } = filter.stages[stage]
    runStage(lower, upper, stage === 0 ? input : output, output)
    held += Math.abs(lower.low) + Math.abs(lower.band) + Math.abs(upper.low) + Math.abs(upper.band)
  }
  filter.running = filter.needed
  filter.ringing = held > AT_REST && held < Infinity
  if (!filter.ringing) restBandFilter(filter)
  else if (filter.needed < count) restBandFilter(filter, Math.max(1, filter.needed))
  return held < Infinity
}
