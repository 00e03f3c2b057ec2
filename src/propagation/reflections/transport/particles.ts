// Particles of energy leave an origin, bounce among the scene's faces, and are counted by a track-length estimator in the patches
// that they cross. At each face, the weight window says how many go on.
import { AIR_DB_PER_METRE } from '../../../acoustics/distance.js'
import { evenDirection } from '../../../core/directions.js'
import { type Bounds, newPoint, type Point } from '../../../core/point.js'
import { scramble } from '../../../core/random.js'
import type { Blocks } from './blocks.js'
import { type FaceCaster, Ray } from './caster.js'
import { Face } from './faces.js'
import { type Octree, UNITS_PER_METRE } from './octree.js'
import { CELLS_ACROSS } from './patches.js'
import type { Swings } from './swings.js'
import { Guide, type Tallies, Tally } from './tallies.js'
import {
  FAN, FANNED_FLIGHT, FANNED_RISE, FANNED_WORTH, LONGEST_PATH, MARK_RATIO, MOST_COPIES, NARROWEST_GAP_CELLS, SMALLEST_BLOCK, UNCOUNTED_PATH,
  USUAL_BLOCK,
} from './tuning.js'
import { WeightWindow } from './weight-window.js'

/**
 * Offsets in a waiting particle's row. `Normal` is of the face that it is leaving, and its direction is still the one that it came
 * by. `Mark` is the slot of the patch where it came into surroundings of their present level, and `Source` the mark before, if that
 * was louder; either may be −1. `Copies` is how many particles the row still stands for. `Was` is the mid band's energy, had the portals
 * stayed as in the last run. `Uncounted` is how far it has gone since it last crossed a patch.
 */
const enum Particle {
  X, Y, Z, Direction, Energy = 6, Was = 9, Path, Normal, Bounces = 14, Uncounted, Mark, MarkEnergy, Source, Leaving, Copies, Stride,
}

const enum Leaving { Straight, Mirrored, Fanned, Scattered }

/** How far a flight has got. The octree may interrupt its cast or any of its samples, and it then goes on from there. */
const enum Stage { Waiting, Aimed, Cast }

/**
 * Offsets in `flight`. `Along` is the distance to the point being counted, and `Track` the metres that this stands for. `From` and
 * `Stretch` are the start and the length of the next stretch. `Slot` is of the last patch that was crossed, or −1.
 */
const enum Flight { Along, Track, From, Stretch, Slot, Stride }

const MOST_WAITING = 1024

/** Metres by which a particle stops short of a face that it bounces from, or goes past one that lets it through. */
const CLEARANCE = 2e-4

/** Two faces whose normals' product is under this face each other. */
const FACING = -0.8

/** The weight of a particle that crossed no patch, and so knows nothing of how faint its place is, is left alone above this. */
const LEAST_UNGUIDED = 1e-7

/** What a flight counts for beside its steps and its samples, in the units of a ray's step through a node. */
const FLIGHT_COST = 2

/** A flight is sampled once in this many block sizes. Closer samples would say little more of the same particle. */
const STRETCH_BLOCKS = 1.25

const TABLE_BITS = 12
const AIR_PER_METRE = AIR_DB_PER_METRE.map((db) => (db * Math.LN10) / 10)

/** The share of each band that air leaves after each whole metre. */
const AIR_LEFT = Float64Array.from({ length: 3 * LONGEST_PATH }, (_, i) => Math.exp(-AIR_PER_METRE[i % 3] * (Math.floor(i / 3) + 0.5)))

/** Points spread over the unit sphere. One of them plus a face's normal is a direction drawn by Lambert's law. */
const SPHERE = new Float64Array(3 << TABLE_BITS)
for (let i = 0, point = newPoint(); i < 1 << TABLE_BITS; i++) SPHERE.set(evenDirection(i, false, point), 3 * i)

/** The low band outlasts the others in most materials, and must not be left to a few heavy particles. */
const weightOf = (particle: Float64Array): number =>
  Math.max(particle[Particle.Energy + 1], particle[Particle.Was], 0.1 * particle[Particle.Energy], 0.1 * particle[Particle.Energy + 2])

const RANDOM_MASK = 2 ** 30 - 1

function xorshift(bits: number): number {
  bits ^= bits << 13
  bits ^= bits >>> 17
  return bits ^ (bits << 5)
}

export class Particles {
  /** Rays sent in this run. */
  rays = 0
  private readonly waiting = new Float64Array(MOST_WAITING * Particle.Stride)
  private top = 0
  /** What leaves the face that was last met. */
  private readonly next = new Float64Array(Particle.Stride)
  /** The state of a xorshift generator. An array keeps all its 32 bits unboxed. */
  private readonly random = new Int32Array(1)
  private readonly flight = new Float64Array(Flight.Stride)
  private stage = Stage.Waiting
  private readonly launched = newPoint()
  private readonly bounds = new Float64Array(6)
  private origin = newPoint()
  private swings: Swings = null!
  private firstRay = 0
  private readonly window: WeightWindow
  private splitting = true

  constructor(
    private readonly tree: Octree, private readonly caster: FaceCaster, private readonly blocks: Blocks, private readonly tallies: Tallies,
    private readonly flat: boolean,
  ) {
    this.window = new WeightWindow(tallies, this.allDirections)
  }

  /** The solid angle, or in a flat world the angle, that all the rays share. */
  get allDirections(): number {
    return this.flat ? 2 * Math.PI : 4 * Math.PI
  }

  /** Particles that leave `bounds` are lost. `guided` says that the tallies' guides hold what earlier runs found. */
  begin(origin: Point, bounds: Bounds, seed: number, guided: boolean, swings: Swings): void {
    this.swings = swings
    this.origin = origin
    this.bounds.set(bounds)
    this.rays = this.top = 0
    this.stage = Stage.Waiting
    this.random[0] = (scramble(seed) * 2 ** 32) | 1
    this.firstRay = Math.floor(scramble(seed + 1) * 2 ** 20)
    this.window.begin(guided)
  }

  /**
   * Flies particles until the octree's work reaches `pause`. No ray is begun once its `traced` has reached `end`, and true is returned when
   * the last is over. A ray is always followed to its end, since cutting one short would lose the faint places.
   */
  advance(pause: number, end: number): boolean {
    const { tree } = this
    while (tree.traced + tree.built < pause) {
      this.splitting = tree.traced < end
      if (this.top === 0) {
        if (!this.splitting) return true
        this.launch()
      }
      this.fly()
    }
    return false
  }

  private launch(): void {
    const { waiting, launched, origin } = this
    evenDirection(this.firstRay + this.rays++, this.flat, launched)
    for (let i = 0; i < 3; i++) {
      waiting[Particle.X + i] = origin[i]
      waiting[Particle.Direction + i] = launched[i] + 0
      waiting[Particle.Energy + i] = 1
      waiting[Particle.Normal + i] = 0
    }
    waiting[Particle.Path] = waiting[Particle.Bounces] = waiting[Particle.Uncounted] = waiting[Particle.MarkEnergy] = 0
    waiting[Particle.Mark] = waiting[Particle.Source] = -1
    waiting[Particle.Leaving] = Leaving.Straight
    waiting[Particle.Was] = waiting[Particle.Copies] = 1
    this.top = Particle.Stride
  }

  private nextBits(): number {
    return (this.random[0] = xorshift(this.random[0])) & RANDOM_MASK
  }

  /** Starts the caster's ray from the waiting particle at `at`, in a mirror's direction or a scattered one. */
  private aim(at: number): void {
    const { waiting, bounds, caster: { ray } } = this, leaving = waiting[at + Particle.Leaving]
    const nx = waiting[at + Particle.Normal], ny = waiting[at + Particle.Normal + 1], nz = waiting[at + Particle.Normal + 2]
    let dx = waiting[at + Particle.Direction], dy = waiting[at + Particle.Direction + 1], dz = waiting[at + Particle.Direction + 2]
    if (leaving === Leaving.Scattered) {
      const entry = 3 * (this.nextBits() >> (30 - TABLE_BITS))
      if (this.flat) {
        // On a plan, Lambert's law draws the sine evenly, as the height of a point on a sphere is drawn.
        const sine = SPHERE[entry + 1], cosine = Math.sqrt(1 - sine * sine)
        dx = nx * cosine - nz * sine
        dz = nx * sine + nz * cosine
      } else {
        dx = 1.001 * nx + SPHERE[entry]
        dy = 1.001 * ny + SPHERE[entry + 1]
        dz = 1.001 * nz + SPHERE[entry + 2]
      }
      const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz)
      dx *= scale
      dy *= scale
      dz *= scale
    } else if (leaving !== Leaving.Straight) {
      const twice = 2 * (dx * nx + dy * ny + dz * nz)
      dx -= twice * nx
      dy -= twice * ny
      dz -= twice * nz
    }
    if (leaving === Leaving.Fanned) {
      const entry = 3 * (this.nextBits() >> (30 - TABLE_BITS))
      dx += FAN * SPHERE[entry]
      dy += this.flat ? 0 : FAN * SPHERE[entry + 1]
      dz += FAN * SPHERE[entry + 2]
      const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz)
      dx *= scale
      dy *= scale
      dz *= scale
    }
    ray[Ray.X] = waiting[at + Particle.X]
    ray[Ray.Y] = waiting[at + Particle.Y]
    ray[Ray.Z] = waiting[at + Particle.Z]
    // Adding 0 turns −0 into 0, so that the caster never divides a positive distance by −0.
    ray[Ray.DirectionX] = dx + 0
    ray[Ray.DirectionY] = dy + 0
    ray[Ray.DirectionZ] = dz + 0
    let reach = LONGEST_PATH - 1 - waiting[at + Particle.Path]
    for (let axis = 0; axis < 3; axis++) {
      const way = ray[Ray.DirectionX + axis]
      reach = Math.min(reach, (bounds[axis + 3 * +(way >= 0)] - ray[Ray.X + axis]) / way)
    }
    ray[Ray.Length] = reach
    this.stage = Stage.Aimed
  }

  /** Flies one copy of the topmost particle to its next face. */
  private fly(): void {
    const { waiting, caster, flight } = this, at = this.top - Particle.Stride
    if (this.stage === Stage.Waiting) this.aim(at)
    if (this.stage === Stage.Aimed) {
      caster.cast()
      this.stage = Stage.Cast
      flight[Flight.From] = 0
      flight[Flight.Stretch] = STRETCH_BLOCKS * USUAL_BLOCK
      flight[Flight.Slot] = -1
    }
    if (waiting[at + Particle.Bounces] > 0) this.sampleFlight(at)
    this.stage = Stage.Waiting
    if (--waiting[at + Particle.Copies] === 0) this.top = at
    this.tree.traced += FLIGHT_COST
    if (caster.face >= 0) this.meetFace(at, flight[Flight.Slot] | 0)
  }

  /** Cuts the flight into stretches, and counts each at one random point. */
  private sampleFlight(at: number): void {
    const { blocks, tallies, flight, random, caster: { ray } } = this, { point } = blocks, length = ray[Ray.Length]
    while (flight[Flight.From] < length) {
      const from = flight[Flight.From], stretch = flight[Flight.Stretch], bits = xorshift(random[0])
      const track = length - from < 1.5 * stretch ? length - from : stretch, t = from + (track * (bits & RANDOM_MASK)) / 2 ** 30
      point[0] = ray[Ray.X] + t * ray[Ray.DirectionX]
      point[1] = ray[Ray.Y] + t * ray[Ray.DirectionY]
      point[2] = ray[Ray.Z] + t * ray[Ray.DirectionZ]
      // The look-up may be interrupted, so nothing is changed before it.
      const patch = blocks.patchAtPoint()
      random[0] = bits
      flight[Flight.From] += track + 1e-9
      flight[Flight.Stretch] = (STRETCH_BLOCKS * blocks.block.size) / UNITS_PER_METRE
      this.tree.traced++
      if (patch === null) continue
      const slot = patch.talliedIn === tallies.run ? patch.slot : tallies.add(patch)
      flight[Flight.Along] = t
      flight[Flight.Track] = track
      flight[Flight.Slot] = slot
      this.count(at, slot)
    }
  }

  private count(at: number, slot: number): void {
    const { waiting, launched, flight, tallies: { sums, guides } } = this, row = slot * Tally.Stride
    const path = waiting[at + Particle.Path] + flight[Flight.Along], air = 3 * (path | 0)
    // On a plan rays spread in two dimensions only. Dividing by the path makes them fall off as between very tall walls.
    const track = this.flat ? flight[Flight.Track] / Math.max(1, path) : flight[Flight.Track]
    const low = track * waiting[at + Particle.Energy] * AIR_LEFT[air], mid = track * waiting[at + Particle.Energy + 1] * AIR_LEFT[air + 1]
    const high = track * waiting[at + Particle.Energy + 2] * AIR_LEFT[air + 2], square = path * path, soon = mid / (1 + square * square)
    if (waiting[at + Particle.Bounces] === 1) {
      sums[row + Tally.First] += low
      sums[row + Tally.First + 1] += mid
      sums[row + Tally.First + 2] += high
    } else {
      sums[row + Tally.Later] += low
      sums[row + Tally.Later + 1] += mid
      sums[row + Tally.Later + 2] += high
      const longest = guides[slot * Guide.Stride + Guide.Longest], held = Math.min(path, longest)
      sums[row + Tally.Path] += low * held
      sums[row + Tally.Path + 1] += mid * held
      sums[row + Tally.Path + 2] += high * held
      sums[row + Tally.Square] += mid * held * held
      sums[row + Tally.Cube] += mid * held * held * held
    }
    sums[row + Tally.Toward] += soon * launched[0]
    sums[row + Tally.Toward + 1] += soon * launched[1]
    sums[row + Tally.Toward + 2] += soon * launched[2]
    sums[row + Tally.Soon] += soon
    sums[row + Tally.Was] += track * waiting[at + Particle.Was] * AIR_LEFT[air + 1]
    sums[row + Tally.Samples]++
    const guide = slot * Guide.Stride
    const isFainter = waiting[at + Particle.MarkEnergy] > MARK_RATIO * (guides[guide + Guide.Energy] || Infinity)
    guides[guide + Guide.Source] = waiting[at + Particle.Source + (Particle.Mark - Particle.Source) * +isFainter]
  }

  /** The flight of the particle at `at` has ended on a face. `slot` is the last patch that it crossed, or −1. */
  private meetFace(at: number, slot: number): void {
    const { waiting, caster, blocks } = this, { ray, body } = caster, { rows } = caster.cube.faces, { block } = blocks
    const face = caster.face * Face.Stride, metres = ray[Ray.Length], bounces = waiting[at + Particle.Bounces]
    const dx = ray[Ray.DirectionX], dy = ray[Ray.DirectionY], dz = ray[Ray.DirectionZ]
    let nx = rows[face], ny = this.flat ? 0 : rows[face + 1], nz = rows[face + 2]
    const closing = dx * nx + dy * ny + dz * nz, scale = (1 - 2 * +(closing > 0)) / (this.flat ? Math.hypot(nx, nz) : 1)
    nx *= scale
    ny *= scale
    nz *= scale
    const uncounted = slot < 0 && bounces > 0 ? waiting[at + Particle.Uncounted] + metres : 0, isLost = uncounted > UNCOUNTED_PATH
    if (bounces > 0 && block.size > (isLost ? SMALLEST_BLOCK : USUAL_BLOCK) * UNITS_PER_METRE) {
      const facing = nx * waiting[at + Particle.Normal] + ny * waiting[at + Particle.Normal + 1] + nz * waiting[at + Particle.Normal + 2]
      const cells = (metres * Math.abs(closing) * UNITS_PER_METRE * CELLS_ACROSS) / block.size
      // A gap that would hold no clear cell of the smallest block either is left alone.
      const isWorthIt = cells > 0.5 || block.size > USUAL_BLOCK * UNITS_PER_METRE
      if (Math.max(facing - FACING, cells - NARROWEST_GAP_CELLS) < 0 && isWorthIt) blocks.narrow()
    }
    const { next, swings } = this, { surface } = body, { reflected, passed, scattering } = surface
    const before = swings.before.size > 0 ? swings.before.get(body) ?? surface : surface, was = waiting[at + Particle.Was]
    const path = waiting[at + Particle.Path] + metres
    const low = waiting[at + Particle.Energy], mid = waiting[at + Particle.Energy + 1], high = waiting[at + Particle.Energy + 2]
    next[Particle.Uncounted] = uncounted
    next[Particle.Direction] = dx
    next[Particle.Direction + 1] = dy
    next[Particle.Direction + 2] = dz
    next[Particle.Normal] = nx
    next[Particle.Normal + 1] = ny
    next[Particle.Normal + 2] = nz
    // A particle that is caught in a crack still comes to its end.
    next[Particle.Path] = path + (metres < 0.05 ? 1 : 0)
    const energy = slot < 0 ? NaN : this.window.energyIn(slot, this.rays)
    this.mark(at, slot, energy)
    if (passed[0] > 0) {
      for (let axis = 0; axis < 3; axis++) next[axis] = ray[axis] + (metres + CLEARANCE) * ray[Ray.DirectionX + axis]
      next[Particle.Energy] = low * passed[0]
      next[Particle.Energy + 1] = mid * passed[1]
      next[Particle.Energy + 2] = high * passed[2]
      next[Particle.Was] = was * before.passed[1]
      next[Particle.Bounces] = bounces
      // Nothing is known yet of how faint it is beyond the door.
      const survives = Math.min(1, weightOf(next) / LEAST_UNGUIDED)
      if (this.nextBits() / 2 ** 30 < survives) this.keep(Leaving.Straight, 1, survives)
    }
    const along = Math.max(0, metres - CLEARANCE)
    next[Particle.X] = ray[Ray.X] + along * dx
    next[Particle.Y] = ray[Ray.Y] + along * dy
    next[Particle.Z] = ray[Ray.Z] + along * dz
    next[Particle.Energy] = low * reflected[0]
    next[Particle.Energy + 1] = mid * reflected[1]
    next[Particle.Energy + 2] = high * reflected[2]
    next[Particle.Was] = was * before.reflected[1]
    next[Particle.Bounces] = bounces + 1
    const timeliness = slot < 0 ? 1 : this.window.timeliness(slot, path)
    const wanted = slot < 0 ? LEAST_UNGUIDED : this.window.weightFor(energy, timeliness) / AIR_LEFT[3 * (path | 0) + 1]
    let worth = (weightOf(next) * swings.worthAt(next)) / wanted
    if (worth > 1 && (slot < 0 || !this.splitting)) worth = 1
    // Exact copies of a mirror's reflection would all fly alike, so they are fanned out. That would blur the long flights along
    // a corridor, which make its level far off and the tail of its decay, so those stay exact.
    const mirrorWorth = (1 - scattering) * worth, isFanned = mirrorWorth > FANNED_WORTH && bounces > 0 && timeliness === 1
      && Math.abs(closing) > FANNED_RISE && metres < FANNED_FLIGHT
    const mirrored = Math.min(isFanned ? MOST_COPIES : 1, mirrorWorth), scattered = Math.min(MOST_COPIES, scattering * worth)
    const chance = this.nextBits() / 2 ** 30, copies = Math.floor(scattered + chance), images = Math.ceil(mirrored - chance)
    if (images > 0) this.keep(isFanned ? Leaving.Fanned : Leaving.Mirrored, images, mirrored / (1 - scattering))
    if (copies > 0) this.keep(Leaving.Scattered, copies, scattered / scattering)
  }

  /** Puts `next` on the stack, as so many copies, with its energy divided by `among`. */
  private keep(leaving: Leaving, copies: number, among: number): void {
    const { waiting, next, top } = this
    if (top === waiting.length) return
    for (let i = 0; i < Particle.Leaving; i++) waiting[top + i] = next[i]
    for (let i = Particle.Energy; i <= Particle.Was; i++) waiting[top + i] /= among
    waiting[top + Particle.Leaving] = leaving
    waiting[top + Particle.Copies] = copies
    this.top = top + Particle.Stride
  }

  /** Gives `next` the marks of the particle at `at`, moved on if it has come to a patch that is much fainter or louder. */
  private mark(at: number, slot: number, energy: number): void {
    const { waiting, next } = this, markEnergy = waiting[at + Particle.MarkEnergy]
    const isFainter = markEnergy > MARK_RATIO * energy, moves = isFainter || energy > MARK_RATIO * markEnergy
    next[Particle.Source] = waiting[at + (isFainter ? Particle.Mark : Particle.Source)]
    next[Particle.Mark] = moves ? slot : waiting[at + Particle.Mark]
    next[Particle.MarkEnergy] = moves ? energy : markEnergy
  }
}
