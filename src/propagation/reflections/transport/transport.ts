// Reflected energy by particle tracing from the listener. By reciprocity, the energy that particles from the listener leave at a place
// is what a voice there would bring to the listener, so one run serves any number of voices. The weight window and the track-length
// estimator are those of Monte Carlo radiation transport. This file schedules a run and folds it into its origin's history.
import { type Bounds, boundsAround, growBounds, padBounds, type Point } from '../../../core/point.js'
import type { ProbeField } from '../energy/probe-field.js'
import { blend } from './blend.js'
import { Blocks } from './blocks.js'
import type { SceneChanges } from './bodies.js'
import { FaceCaster } from './caster.js'
import { History, midEnergyOf, WORK } from './history.js'
import { Octree, UNBUILT } from './octree.js'
import { Particles } from './particles.js'
import type { Patch } from './patch.js'
import type { RunRequest } from './run-request.js'
import { Guide, Tallies, Tally } from './tallies.js'
import { LATEST_DEVIATIONS, POOLED_SAMPLES, SCENE_MARGIN, USUAL_BLOCK } from './tuning.js'

/** What the passes over the patches count for each, in the same units. */
const PATCH_COST = 7
const RECALL_COST = 2

/** A part of the octree that no particle has entered is kept for this many runs, and that many more for each origin. */
const KEPT_RUNS = 25, KEPT_RUNS_EACH = 15

export class Transport {
  private readonly tree = new Octree()
  private readonly tallies = new Tallies()
  private readonly caster = new FaceCaster(this.tree)
  private readonly blocks: Blocks
  private readonly particles: Particles
  private readonly histories = new Map<number, History>()
  private folding = 0
  /** The run under way pauses when `spent` reaches `pause`, and then has another `slice`. */
  private slice = Infinity
  private pause = Infinity

  constructor(private readonly flat: boolean) {
    this.blocks = new Blocks(this.tree, flat)
    this.particles = new Particles(this.tree, this.caster, this.blocks, this.tallies, flat)
  }

  /** All the work so far, building included. */
  get spent(): number {
    return this.tree.built + this.tree.traced + this.folding
  }

  /** Only between runs. */
  apply(changes: SceneChanges): void {
    for (const { swings } of this.histories.values()) {
      for (const id of changes.removed) swings.before.delete(this.tree.bodyOf(id))
      for (const { id } of changes.resurfaced) swings.add(this.tree.bodyOf(id))
    }
    this.tree.apply(changes)
  }

  forget(id: number): void {
    this.histories.delete(id)
  }

  /** Pauses after about every `slice` of work. */
  *run(request: RunRequest, slice: number): Generator<void, ProbeField, void> {
    const { id, origin, own, reach, work, seed, memory, sceneChanged } = request
    const { tree, tallies, particles, histories } = this
    const history = histories.get(id) ?? histories.set(id, new History()).get(id)!
    tallies.begin(tree.nextRun(KEPT_RUNS + KEPT_RUNS_EACH * histories.size))
    this.pause = this.spent + (this.slice = slice)
    yield* this.each(1, () => this.caster.begin(origin, own))
    this.blocks.begin(origin)
    const slotOf = new Int32Array(memory > 0 ? history.patches.length : 0)
    yield* this.each(slotOf.length, (i) => (slotOf[i] = this.recall(history, i, request)))
    if (memory === 0) history.swings.before.clear()
    history.swings.watchFrom(origin)
    particles.begin(origin, this.boundsFor(origin, reach), seed, tallies.patches.length > 0, history.swings)
    const end = tree.traced + work
    yield* this.repeat(() => particles.advance(this.pause - this.folding, end))
    yield* this.each(tallies.patches.length, (slot) => this.addNeighbours(slot))
    const means = new Float32Array(tallies.patches.length * Tally.Stride), earlier = new Int32Array(tallies.patches.length).fill(-1)
    yield* this.each(tallies.patches.length, (slot) => this.pool(slot, means, work))
    for (let i = 0; i < slotOf.length; i++) if (slotOf[i] >= 0) earlier[slotOf[i]] = i
    if (slotOf.length > 0 && !sceneChanged) yield* this.each(earlier.length, (slot) => this.borrowPast(slot, earlier))
    const { links, noiseDb } = blend(means, tallies, history, { earlier, slotOf }, request)
    Object.assign(history, { patches: tallies.patches, means, links })
    history.swings.before.clear()
    return history.toField(origin, noiseDb)
  }

  /** Calls `advance` until it returns true, and pauses as the slices end. Where the octree interrupts it, it is called again. */
  private *repeat(advance: () => boolean): Generator<void> {
    for (;;) {
      try {
        if (advance()) return
      } catch (thrown) {
        if (thrown !== UNBUILT) throw thrown
        while (!this.tree.unfinished!.next().done) yield* this.rest()
      }
      yield* this.rest()
    }
  }

  private *rest(): Generator<void> {
    if (this.spent < this.pause) return
    yield
    this.pause = this.spent + this.slice
  }

  private each(count: number, visit: (index: number) => void): Generator<void> {
    let next = 0
    return this.repeat(() => {
      for (; next < count && this.spent < this.pause; next++) visit(next)
      return next === count
    })
  }

  private boundsFor(origin: Point, reach: number): Bounds {
    const scene = padBounds(growBounds(boundsAround(origin, 0), this.tree.bounds), SCENE_MARGIN), range = boundsAround(origin, reach)
    return scene.map((value, i) => (i < 3 ? Math.max : Math.min)(value, range[i])) as Bounds
  }

  /**
   * Gives a row of the tallies to one of the history's patches, and returns its slot, or −1. One whose block has changed its size hands
   * its past to the patch that is now in its place.
   */
  private recall({ patches, means }: History, index: number, { origin, reach, sceneChanged }: RunRequest): number {
    const { tallies, blocks } = this, at = index * Tally.Stride, energy = midEnergyOf(means, at), { x, z, blockSize } = patches[index]
    const isInReach = Math.max(Math.abs(x - origin[0]), Math.abs(z - origin[2])) < reach + blockSize
    const patch = isInReach && energy > 1e-12 ? blocks.successorOf(patches[index]) : null
    this.folding += RECALL_COST
    if (!patch || (sceneChanged && patch !== patches[index])) return -1
    const slot = patch.talliedIn === tallies.run ? patch.slot : tallies.add(patch), guide = slot * Guide.Stride
    tallies.guides[guide + Guide.Energy] = energy
    const later = means[at + Tally.Later + 1], mean = means[at + Tally.Path + 1] / later
    tallies.guides[guide + Guide.Path] = mean || 0
    const deviation = Math.sqrt(means[at + Tally.Square] / later - mean * mean)
    if (deviation > 0) tallies.guides[guide + Guide.Longest] = Math.max(2 * mean, mean + LATEST_DEVIATIONS * deviation)
    return slot
  }

  /** A patch that has no past takes a neighbour's, which is nearer the truth than one run's noise. */
  private borrowPast(slot: number, earlier: Int32Array): void {
    const { patches, run } = this.tallies
    if (earlier[slot] >= 0) return
    for (const other of this.neighboursOf(patches[slot]))
      if (other.talliedIn === run && earlier[slot] < 0) earlier[slot] = earlier[other.slot]
  }

  /** A faint room may have had samples in only a part of it. The patches beside those get rows too, so that the room has no holes. */
  private addNeighbours(slot: number): void {
    const { tallies, blocks } = this, { patches, run } = tallies
    if (patches[slot].blockSize > 2 * USUAL_BLOCK || tallies.sums[slot * Tally.Stride + Tally.Later + 1] === 0) return
    for (const other of this.neighboursOf(patches[slot])) if (other.talliedIn !== run && blocks.uses(other)) tallies.add(other)
  }

  /** Turns a patch's tallies into energies. The fewer samples it has, the more it leans on its neighbours'. */
  private pool(slot: number, out: Float32Array, work: number): void {
    const { sums, patches, run } = this.tallies, patch = patches[slot], at = slot * Tally.Stride
    const neighbours = this.neighboursOf(patch), share = 1 / (1 + sums[at + Tally.Samples] / POOLED_SAMPLES)
    let volume = patch.volume
    for (let i = 0; i < WORK; i++) pooled[i] = sums[at + i]
    for (const other of neighbours) {
      // A larger neighbour counts only for as much of it as is this patch's size.
      const scale = Math.min(1, patch.blockSize / other.blockSize), weight = share * scale * scale * scale, from = other.slot * Tally.Stride
      if (other.talliedIn === run) {
        if (sums[from + Tally.Samples] > 0) for (let i = 0; i < WORK; i++) pooled[i] += weight * sums[from + i]
      } else if (!this.blocks.uses(other)) {
        patch.neighbours = null
        continue
      }
      volume += weight * other.volume
    }
    const scale = this.particles.allDirections / (volume * this.particles.rays)
    for (let i = 0; i < WORK; i++) out[at + i] = scale * pooled[i]
    out[at + WORK] = work
    this.folding += PATCH_COST
  }

  private neighboursOf(patch: Patch): Patch[] {
    if (patch.neighbours) return patch.neighbours
    const neighbours: Patch[] = []
    for (let side = 0; side < 6; side++) {
      const other = this.flat && side >> 1 === 1 ? null : this.blocks.patchBeside(this.caster, patch, side >> 1, side & 1 ? 1 : -1)
      if (other && other !== patch) neighbours.push(other)
    }
    return (patch.neighbours = neighbours)
  }
}

const pooled = new Float64Array(Tally.Stride)
