// What a route loses for having more than one corner. Its whole detour is charged as one of Maekawa's screens, and every corner but
// the sharpest adds a loss of its own. Two corners that turn the same way never cost more than the one screen that would stand where
// their outer legs meet (Bullington's construction). So a block or a smooth hill is little more than one edge.
import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../core/point.js'
import { BAND_COUNT, type Bands } from './bands.js'
import { screenLossDb } from './diffraction.js'
import { FURTHER_CORNER_DB, ONE_EDGE, SHARP_CORNER } from './tuning.js'

/** A route is judged by this many of its points. What is left after so many true corners cannot be heard. */
const MOST_POINTS = 16

/** Two legs meet if they pass each other closer than this share of the leg between them. */
const MEETING_SHARE = 0.5

const points = Array.from({ length: MOST_POINTS }, newPoint)
const inward = newPoint(), outward = newPoint(), between = newPoint(), onInward = newPoint(), onOutward = newPoint()
const apex = newPoint()

/** From 0 for a corner that is only grazed, so that the level does not jump when a route first touches it, to 1 for a sharp one. */
function sharpnessAt(corner: number): number {
  const angle = vec3.angle(vec3.sub(inward, points[corner], points[corner - 1]), vec3.sub(outward, points[corner + 1], points[corner]))
  return Math.min(1, angle / SHARP_CORNER) ** 2
}

/**
 * Writes the decibels that a route loses over and above one screen of the same detour. `route` holds `count` points: its two ends,
 * and its corners between them.
 */
export function furtherCornersDb(route: readonly Point[], count: number, out: Bands): void {
  if (count <= 3) return void vec3.zero(out)
  let detour = -vec3.distance(route[0], route[count - 1])
  for (let i = 1; i < count; i++) detour += vec3.distance(route[i - 1], route[i])
  vec3.set(out, Infinity, Infinity, Infinity)
  for (let left = readEdges(route, count), added = 0; ; left--) {
    keepLeastLoss(left, Math.max(0, detour), added, out)
    const pair = nearestPair(left)
    if (pair === 0) return
    added += findApex(pair)
    vec3.copy(points[pair], apex)
    for (let i = pair + 1; i < left - 1; i++) vec3.copy(points[i], points[i + 1])
  }
}

/** Copies a route into `points`, with one point in the middle of each run of corners that are one edge. Returns their count. */
function readEdges(route: readonly Point[], count: number): number {
  let kept = 1, next = 1
  vec3.copy(points[0], route[0])
  while (next < count - 1 && kept < MOST_POINTS - 1) {
    const first = route[next]
    while (next < count - 1 && vec3.distance(route[next], first) <= ONE_EDGE) next++
    vec3.lerp(points[kept++], first, route[next - 1], 0.5)
  }
  vec3.copy(points[kept], route[next])
  return kept + 1
}

/** Lowers `out` to the loss of the route as it now stands, which merging corners has made `added` metres longer. */
function keepLeastLoss(count: number, detour: number, added: number, out: Bands): void {
  let sum = 0, sharpest = 0
  for (let corner = 1; corner < count - 1; corner++) {
    const sharpness = sharpnessAt(corner)
    sum += sharpness
    sharpest = Math.max(sharpest, sharpness)
  }
  for (let band = 0; band < BAND_COUNT; band++) {
    const longerDb = added > 0 ? screenLossDb(detour + added, band) - screenLossDb(detour, band) : 0
    out[band] = Math.min(out[band], longerDb + FURTHER_CORNER_DB * (sum - sharpest))
  }
}

/** The first of the two neighbouring corners that one screen covers best, or 0 if no screen covers any two. */
function nearestPair(count: number): number {
  let least = Infinity, first = 0
  for (let corner = 1; corner < count - 2; corner++) {
    const added = findApex(corner)
    if (added >= least) continue
    least = added
    first = corner
  }
  return first
}

/** Sets `apex` to where the legs before and after two corners meet, and returns how much longer the route is by that point. */
function findApex(corner: number): number {
  const near = points[corner], far = points[corner + 1], gap = vec3.length(vec3.sub(between, far, near))
  vec3.normalize(inward, vec3.sub(inward, near, points[corner - 1]))
  vec3.normalize(outward, vec3.sub(outward, far, points[corner + 2]))
  const cosine = vec3.dot(inward, outward), alongInward = vec3.dot(between, inward), alongOutward = vec3.dot(between, outward)
  const pastNear = (alongInward - cosine * alongOutward) / (1 - cosine * cosine)
  const pastFar = (cosine * alongInward - alongOutward) / (1 - cosine * cosine)
  if (!(pastNear >= 0 && pastFar >= 0 && pastNear + pastFar < Infinity)) return Infinity
  vec3.scaleAndAdd(onInward, near, inward, pastNear)
  vec3.scaleAndAdd(onOutward, far, outward, pastFar)
  if (vec3.distance(onInward, onOutward) > MEETING_SHARE * gap) return Infinity
  vec3.lerp(apex, onInward, onOutward, 0.5)
  return Math.max(0, vec3.distance(near, apex) + vec3.distance(apex, far) - gap)
}
