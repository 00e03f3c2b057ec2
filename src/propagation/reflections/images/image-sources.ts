// A voice's early reflections and echoes, by the method of image sources, with one bounce or two. The voice is mirrored in the
// planes that its listener can see. The images that would stand out most are then checked with rays against the real surfaces.
import { vec3 } from 'gl-matrix'
import { BAND_COUNT, BAND_HZ, newBands, SPEED_OF_SOUND } from '../../../acoustics/bands.js'
import type { Material } from '../../../acoustics/materials.js'
import { newPoint, type Point, UP } from '../../../core/point.js'
import { dbToEnergy } from '../../../core/units.js'
import type { Rays } from '../../../geometry/rays.js'
import { LEVEL } from '../../../geometry/solid.js'
import { hitNormal } from '../../../geometry/surface.js'
import type { Reflector, Reflectors } from './reflectors.js'
import { APART_SECONDS, COVERAGE, FUSED_SECONDS, LATEST_ECHO_SECONDS, roughnessAt, SAME_SURFACE_COSINE, ZONE_SHARE } from './tuning.js'

/** The most images that one voice has. */
export const MOST_IMAGES = 5

/** How many images of one bounce, and of two, are checked with rays. */
const CHECKS = [7, 3]

/** Under this share of the energy, a surface is dead. */
const FAINTEST = 1e-3

const STAND_OFF = 0.01

/** From 0 for a copy that is heard as one with the sound before it, to 1 for a copy that is heard by itself. */
export const apartShare = (delaySeconds: number): number =>
  Math.max(0, Math.min(1, (delaySeconds - FUSED_SECONDS) / (APART_SECONDS - FUSED_SECONDS)))

/** The share of the energy that a surface sends back as a mirror does: what it does not absorb, scatter or let through. */
const mirrorShare = ({ absorption, scattering, lossDb }: Material, band: number): number =>
  (1 - absorption[band]) * (1 - scattering) * (1 - dbToEnergy(-lossDb[band]))

/** One mirrored path. A path's length changes least when its bounces stay put, so they serve while its two ends move a little. */
export class ImageSource {
  /** The bounce nearest the listener, and the one nearest the voice. With one bounce they are the same. */
  readonly first = newPoint()
  readonly last = newPoint()
  /** The share of the energy that the bounces leave. */
  readonly reflectance = newBands()

  length(receiver: Point, voice: Point): number {
    return vec3.distance(receiver, this.first) + vec3.distance(this.first, this.last) + vec3.distance(this.last, voice)
  }
}

/** An image that has yet to be checked. `far` is the plane that the sound meets first, if it meets two. */
interface Trial {
  near: Reflector | null
  far: Reflector | null
  salience: number
}

const newTrial = (): Trial => ({ near: null, far: null, salience: 0 })
const trials = CHECKS.map((count) => Array.from({ length: count }, newTrial))
const once = newPoint(), twice = newPoint(), tip = newPoint(), normal = newPoint(), along = newPoint(), spot = newPoint()
const nearBounce = newPoint(), farBounce = newPoint()

export class ImageSources {
  /** The first `count` are in use. */
  readonly list = Array.from({ length: MOST_IMAGES }, () => new ImageSource())
  count = 0

  /** `dryLength` is the length of the dry sound's path. The caller sets what the rays pass through. */
  find(rays: Rays, reflectors: Reflectors, receiver: Point, voice: Point, dryLength: number): void {
    listTrials(reflectors, receiver, voice, dryLength)
    const ground = groundOf(reflectors, receiver, voice)
    this.count = 0
    for (const ofOneOrder of trials) {
      for (let i = 0; i < ofOneOrder.length && ofOneOrder[i].salience > 0 && this.count < MOST_IMAGES; i++) {
        const image = this.list[this.count], { near, far } = ofOneOrder[i]
        if (!check(rays, near!, far, receiver, voice, image) || this.holds(image)) continue
        if (ground && Math.abs(near!.normal[1]) < LEVEL) addGroundBounce(ground, receiver, voice, image)
        this.count++
      }
    }
  }

  /** Two planes of one rough surface can lead to the same bounce. */
  private holds({ first, last }: ImageSource): boolean {
    for (let i = 0; i < this.count; i++)
      if (vec3.distance(first, this.list[i].first) + vec3.distance(last, this.list[i].last) < 1) return true
    return false
  }
}

const mirror = (plane: Reflector, point: Point, out: Point): Point =>
  vec3.scaleAndAdd(out, point, plane.normal, -2 * plane.heightOf(point)) as Point

/** Where the line from a point in front of a plane to an image behind it meets the plane. */
function crossing(plane: Reflector, from: Point, image: Point, out: Point): Point {
  const height = plane.heightOf(from)
  return vec3.lerp(out, from, image, height / (height - plane.heightOf(image))) as Point
}

/** Sets `nearBounce` and `farBounce`, and returns the path's length. It is NaN if the planes cannot mirror the voice in this order. */
function unfold(near: Reflector, far: Reflector | null, receiver: Point, voice: Point): number {
  if (far && !(far.heightOf(voice) > 0)) return NaN
  const source = far ? mirror(far, voice, once) : voice
  if (!(near.heightOf(source) > 0 && near.heightOf(receiver) > 0)) return NaN
  crossing(near, receiver, mirror(near, source, twice), nearBounce)
  if (far && !(far.heightOf(nearBounce) > 0)) return NaN
  if (far) crossing(far, nearBounce, source, farBounce)
  return vec3.distance(receiver, twice)
}

/** Two bounces are tried between walls only. `addGroundBounce` stands for those that also meet the ground. */
function listTrials({ list, count }: Reflectors, receiver: Point, voice: Point, dryLength: number): void {
  for (const ofOneOrder of trials) for (const trial of ofOneOrder) trial.salience = 0
  for (let i = 0; i < count; i++) {
    const near = list[i]
    offer(trials[0], near, null, unfold(near, null, receiver, voice), dryLength)
    if (Math.abs(near.normal[1]) >= LEVEL || near.hits < 2) continue
    for (let j = 0; j < count; j++) {
      const far = list[j]
      if (j !== i && far.hits > 1 && Math.abs(far.normal[1]) < LEVEL)
        offer(trials[1], near, far, unfold(near, far, receiver, voice), dryLength)
    }
  }
}

/**
 * Keeps the trials in order of salience. A late echo stands out though it is faint, since less is left to mask it. A plane that many
 * rays met is likelier to reach as far as the bounce.
 */
function offer(kept: Trial[], near: Reflector, far: Reflector | null, length: number, dryLength: number): void {
  const delay = (length - dryLength) / SPEED_OF_SOUND
  if (!(delay > FUSED_SECONDS && delay <= LATEST_ECHO_SECONDS)) return
  const salience = ((1 - near.material!.absorption[1]) * Math.min(near.hits, far?.hits ?? Infinity) * delay) / length
  let at = kept.length - 1
  const trial = kept[at]
  if (salience <= trial.salience) return
  for (; at > 0 && kept[at - 1].salience < salience; at--) kept[at] = kept[at - 1]
  kept[at] = trial
  trial.near = near
  trial.far = far
  trial.salience = salience
}

function check(rays: Rays, near: Reflector, far: Reflector | null, receiver: Point, voice: Point, out: ImageSource): boolean {
  const length = unfold(near, far, receiver, voice)
  out.reflectance.fill(1)
  if (!bounce(rays, near, receiver, nearBounce, out.first, out)) return false
  if (!far) vec3.copy(out.last, out.first)
  else if (!bounce(rays, far, out.first, farBounce, out.last, out)) return false
  if (rays.blocked(out.last, voice)) return false
  let share = coverage(rays, near, receiver, out.first, vec3.distance(receiver, out.first), length)
  if (far && share > 0) share *= coverage(rays, far, out.first, out.last, vec3.distance(out.last, voice), length)
  return vec3.scale(out.reflectance, out.reflectance, share)[0] > FAINTEST
}

/** Whether a ray meets a surface about where the plane says. If so, `met` is just in front of it, and the image pays for the bounce. */
function bounce(rays: Rays, plane: Reflector, from: Point, expected: Point, met: Point, image: ImageSource): boolean {
  const distance = vec3.distance(from, expected), tolerance = roughnessAt(distance)
  if (!rays.firstHit(from, vec3.lerp(tip, from, expected, 1 + tolerance / distance) as Point)) return false
  if (rays.hitDistance < distance - tolerance) return false
  const { material } = rays.hit!
  rays.segment.pointAt(rays.hitDistance, met)
  hitNormal(rays, normal)
  if (vec3.dot(normal, plane.normal) < SAME_SURFACE_COSINE) return false
  vec3.scaleAndAdd(met, met, normal, STAND_OFF)
  for (let band = 0; band < BAND_COUNT; band++) image.reflectance[band] *= mirrorShare(material, band)
  return true
}

/** The share that a surface mirrors for its size. A pole or a crate far off is much smaller than the Fresnel zone, and gives no echo. */
function coverage(rays: Rays, plane: Reflector, from: Point, met: Point, leg: number, length: number): number {
  const radius = ZONE_SHARE * Math.sqrt(((SPEED_OF_SOUND / BAND_HZ[1]) * leg * Math.max(0, length - leg)) / length)
  const distance = vec3.distance(from, met)
  let share = 1
  if (vec3.squaredLength(vec3.cross(along, plane.normal, UP)) < 1e-6) vec3.set(along, 1, 0, 0)
  for (let axis = 0; axis < 2 && share > 0; axis++, vec3.cross(along, plane.normal, along)) {
    let sides = 0
    vec3.normalize(along, along)
    for (let sign = -1; sign <= 1; sign += 2) {
      vec3.scaleAndAdd(spot, met, along, sign * radius)
      sides += +rays.blocked(from, vec3.lerp(tip, from, spot, 1 + roughnessAt(distance) / distance) as Point)
    }
    share *= COVERAGE[sides]
  }
  return share
}

/** The level plane under both ends that most rays met. */
function groundOf({ list, count }: Reflectors, receiver: Point, voice: Point): Reflector | null {
  let ground: Reflector | null = null
  for (let i = 0; i < count; i++) {
    const plane = list[i]
    if (plane.normal[1] > LEVEL && plane.hits > (ground?.hits ?? 0) && plane.heightOf(receiver) > 0 && plane.heightOf(voice) > -STAND_OFF)
      ground = plane
  }
  return ground
}

/** An echo from a far wall has a twin that also bounces on the ground. The two arrive together, so they are played as one. */
function addGroundBounce(ground: Reflector, receiver: Point, voice: Point, image: ImageSource): void {
  const length = image.length(receiver, voice)
  const longer = Math.sqrt(length * length + 4 * ground.heightOf(receiver) * Math.max(0, ground.heightOf(voice))) - length
  const share = 1 - apartShare(longer / SPEED_OF_SOUND)
  for (let band = 0; band < BAND_COUNT; band++) image.reflectance[band] *= 1 + share * mirrorShare(ground.material!, band)
}
