// Tells a fence, a railing or a grille from a wall. Its bars are far narrower than a wavelength, so sound meets it as one sheet that is
// partly open, and it does not matter whether one ray happens to strike a bar. Rays scan across it for its open share and its pitch.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point, UP } from '../../core/point.js'
import { scramble } from '../../core/random.js'
import type { Rays } from '../../geometry/rays.js'
import { hitNormal } from '../../geometry/surface.js'
import { DEEPEST_BAR, FENCE_HALF_SPAN, LEAST_OPEN_SHARE, WIDEST_BOARD } from './tuning.js'

const SAMPLES = 40
const STEP = (2 * FENCE_HALF_SPAN) / SAMPLES

/** The samples that are tried first. If none of them is open, the rest are not. They are spaced unevenly, so no pitch can fool them. */
const FIRST_SAMPLES = [18, 23, 11, 31]

/** The fewest changes between open and shut that make a fence: two bars and two gaps. */
const FEWEST_CHANGES = 4

/** Radians. The scan slopes, so that it crosses level slats as well as upright bars. */
const SLOPE = 0.5
const LEVEL_STEP = STEP * Math.cos(SLOPE)

/** A fence that is this open from where it is seen takes so little off that no other view of it is tried. */
const PLAINLY_OPEN = 0.4

/** A face that the line meets more squarely than this cosine is scanned only along the line. */
const SQUARE_ON = 0.9

const centre = newPoint(), line = newPoint(), face = newPoint(), across = newPoint(), rise = newPoint()
const front = newPoint(), back = newPoint()
const open = new Uint8Array(SAMPLES)

/** What a scan found. */
export class Fence {
  /** From 0 to 1. It is 0 where there is no fence. */
  openShare = 0
  /** Metres from one bar to the next. */
  pitch = 0
  /** Where the straight line crosses it. */
  readonly centre = newPoint()
}

const earlier = new Fence()

/**
 * Scans the obstacle that `rays.firstHit` has just met, on or beside the line from the receiver to the voice. `out` holds what the
 * last scan found, which makes one of the same place more thorough. False if it is no fence.
 */
export function scanFence(rays: Rays, receiver: Point, voice: Point, out: Fence): boolean {
  const { isBox, half } = rays.hit!
  earlier.openShare = out.openShare
  earlier.pitch = out.pitch
  out.openShare = 0
  if (isBox && +(2 * half[0] > WIDEST_BOARD) + +(2 * half[1] > WIDEST_BOARD) + +(2 * half[2] > WIDEST_BOARD) > 1) return false
  vec3.normalize(line, vec3.sub(line, voice, receiver))
  const depth = vec3.dot(vec3.sub(centre, rays.segment.pointAt(rays.hitDistance, centre), receiver), line)
  vec3.scaleAndAdd(centre, receiver, line, depth)
  if (!(vec3.distance(centre, out.centre) < FENCE_HALF_SPAN)) earlier.openShare = 0
  vec3.copy(out.centre, centre)
  hitNormal(rays, face)
  scan(rays, receiver, voice, line, out)
  // From a slant the bars hide the gaps, which sound passes all the same. So the scan then crosses the fence squarely as well. The
  // face that was met is either the front of a bar or its side, unless it has proved too wide for a side.
  if (out.openShare < PLAINLY_OPEN && Math.abs(vec3.dot(face, line)) < SQUARE_ON && Math.abs(face[1]) < SQUARE_ON) {
    if (scan(rays, receiver, voice, face, out) && out.openShare < PLAINLY_OPEN)
      scan(rays, receiver, voice, vec3.normalize(face, vec3.cross(face, face, UP)) as Point, out)
  }
  return out.openShare > 0
}

/**
 * Each sample crosses the fence along `normal`, and is joined to the two ends. `out` keeps the most open result. False if none of
 * the first samples got across.
 */
function scan(rays: Rays, receiver: Point, voice: Point, normal: Point, out: Fence): boolean {
  if (vec3.dot(normal, line) < 0) vec3.negate(normal, normal)
  if (vec3.squaredLength(vec3.cross(across, normal, UP)) < 1e-6) vec3.set(across, 1, 0, 0)
  vec3.cross(rise, vec3.normalize(across, across), normal)
  vec3.scaleAndAdd(across, vec3.scale(across, across, Math.cos(SLOPE)), rise, Math.sin(SLOPE))
  let worthwhile = earlier.openShare > 0, anyAcross = worthwhile
  for (let i = 0; i < FIRST_SAMPLES.length && !worthwhile; i++) {
    if (!getsAcross(rays, normal, FIRST_SAMPLES[i])) continue
    anyAcross = true
    worthwhile = joinsEnds(rays, receiver, voice)
  }
  if (worthwhile && takeSamples(rays, receiver, voice, normal)) readScan(out)
  return anyAcross
}

/** Fills `open` from the middle outwards. It gives up if the middle is on a wall or in a doorway, which is wider than any board. */
function takeSamples(rays: Rays, receiver: Point, voice: Point, normal: Point): boolean {
  const take = (sample: number): number => (open[sample] = Number(getsAcross(rays, normal, sample) && joinsEnds(rays, receiver, voice)))
  const middle = take(SAMPLES / 2), widest = earlier.openShare > 0 ? SAMPLES : WIDEST_BOARD / LEVEL_STEP
  let low = SAMPLES / 2 - 1, high = SAMPLES / 2 + 1
  while (high < SAMPLES && high - low - 1 <= widest && take(high) === middle) high++
  while (low >= 0 && high - low - 1 <= widest && take(low) === middle) low--
  if (high - low - 1 > widest) return false
  while (--low >= 0) take(low)
  while (++high < SAMPLES) take(high)
  return true
}

/** Sets `front` and `back` to a sample's two ends. */
function getsAcross(rays: Rays, normal: Point, sample: number): boolean {
  vec3.scaleAndAdd(front, centre, across, (sample + 0.25 + scramble(sample) / 2) * STEP - FENCE_HALF_SPAN)
  vec3.scaleAndAdd(back, front, normal, DEEPEST_BAR)
  vec3.scaleAndAdd(front, front, normal, -DEEPEST_BAR)
  return !rays.blocked(front, back)
}

const joinsEnds = (rays: Rays, receiver: Point, voice: Point): boolean => !rays.blocked(receiver, front) && !rays.blocked(back, voice)

/** Only whole bars and gaps count. What lies beyond them may be the ground, or the end of the fence. */
function readScan(out: Fence): void {
  let changes = 0, first = 0, last = 0, before = 0, after = SAMPLES, inAll = 0, clear = 0
  for (let sample = 1; sample < SAMPLES; sample++) {
    inAll += open[sample]
    if (open[sample] === open[sample - 1]) continue
    if (changes === 0) first = sample
    if (changes++ % 2 === 0) last = sample
    if (sample <= SAMPLES / 2) before = sample
    else after = Math.min(after, sample)
  }
  if (inAll < SAMPLES * (earlier.openShare > 0 ? LEAST_OPEN_SHARE / 2 : LEAST_OPEN_SHARE)) return
  if (changes >= FEWEST_CHANGES && (after - before) * LEVEL_STEP <= WIDEST_BOARD) {
    for (let sample = first; sample < last; sample++) clear += open[sample]
    keepMoreOpen(clear / (last - first), ((last - first) * LEVEL_STEP) / ((changes - 1) >> 1), out)
  } else if (changes > 1 && inAll < SAMPLES * LEAST_OPEN_SHARE) {
    // The gaps of a close fence are narrower than a step, so a scan may miss most of them. It is still the same fence.
    keepMoreOpen(earlier.openShare, earlier.pitch, out)
  }
}

function keepMoreOpen(openShare: number, pitch: number, out: Fence): void {
  if (openShare <= out.openShare) return
  out.openShare = openShare
  out.pitch = pitch
}
