// Asks the tier in use what a listener would hear of one source, at any number of places, with one search from the source.
import { vec3 } from 'gl-matrix'
import { Reflected } from '../../src/acoustics/reverberation/reflected.js'
import type { PropagationResult } from '../../src/acoustics/summary.js'
import { boundsAround, type Point } from '../../src/core/point.js'
import { isLate } from '../../src/core/tasks/timeout.js'
import { Measurement, Subject } from '../../src/propagation/measurement.js'
import { Detail, type PathingTier } from '../../src/propagation/path-finder.js'
import { NeighbourRoutes } from '../../src/propagation/pathing/neighbour-routes.js'
import { Effort } from '../../src/propagation/pathing/solver.js'
import { PropagatedSound } from '../../src/propagation/propagated-sound.js'
import { Receiver } from '../../src/propagation/receiver.js'
import { ReflectionTracer } from '../../src/propagation/reflections/energy/reflection-tracer.js'
import type { Engine } from '../../systems/engine.js'
import { readWholeScene } from '../../systems/frame.js'
import type { TierName } from '../../systems/propagation/tiers/registry.js'

/** If the game runs on meanwhile, the world may never stand still. A search that has been overtaken so often is taken as it is. */
const MOST_CHANGES = 4

/** A tier that is disposed of never wakes those that wait for it, so they look again after this. */
const LOOK_AGAIN_MS = 100

/** Reads the whole scene, and waits for the tier that it calls for. */
export async function catchUp(engine: Engine): Promise<void> {
  const { tiers } = engine.propagation
  readWholeScene(engine)
  while (tiers.changing) await tiers.changing
}

/** Settling lets a solver do all its work in one call. These do a frame's worth, so that the bake can give way between. */
function inSlices(tier: PathingTier): PathingTier {
  if (!tier.createSolver) return tier
  return {
    createCorrection: tier.createCorrection?.bind(tier),
    createSolver(signals, shutPortals, role) {
      const solver = tier.createSolver!(signals, shutPortals, role), prepare = solver.prepare.bind(solver)
      const advance = solver.advance.bind(solver)
      solver.prepare = (origin, reach, asked) => prepare(origin, reach, asked, Effort.Urgent)
      solver.advance = () => advance(Effort.Urgent)
      return solver
    },
  }
}

/** A bake can afford a less noisy field of reflected energy than a game can. */
const REFLECTION_RUNS = 24

export class Surveyor {
  /** Of the place last heard. */
  readonly reflected = new Reflected()
  /** It has its own, so that a game that goes on meanwhile loses none of its budget. */
  private readonly tracer: ReflectionTracer
  private readonly tier: PathingTier
  private readonly receiver: Receiver
  private readonly head = new Subject()
  private readonly measurement = new Measurement()
  private readonly sound = new PropagatedSound()
  private readonly tierName: TierName
  private sceneVersion = NaN

  constructor(private readonly engine: Engine, private readonly source: Subject) {
    this.tier = engine.propagation.tiers.runnable
    this.tierName = engine.audio.tier
    this.receiver = new Receiver({ position: source.position, radius: source.size / 2, row: source.row })
    this.receiver.follow = source.follow
    this.receiver.neighbours = new NeighbourRoutes(engine.propagation.finder.stringPuller)
    const { geometry, world, settings, queue } = engine, fault = (message: string): void => queue.faultOnce(message)
    this.tracer = new ReflectionTracer(
      geometry.physics.scene, { flat: world.poses.axes.flat, workerUrl: settings.reflectionsWorkerUrl, fault },
    )
  }

  /** The tier has changed or the audio has gone, so nothing more can be asked. */
  get outdated(): boolean {
    const { disposed, audio, propagation } = this.engine
    return disposed || audio.tier !== this.tierName || propagation.tiers.runnable !== this.tier
  }

  /** Null if the search must first go further, or again. The result holds until the next call. */
  hear(at: Point, hurry: boolean): PropagationResult | null {
    const { engine: { propagation, geometry, world, settings }, receiver, head, measurement, source } = this
    measurement.clear().count = 0
    this.reflected.clear()
    if (propagation.hasWalls) {
      if (!hurry && this.sceneVersion !== geometry.sceneVersion) return null
      vec3.copy(head.position, at)
      // A listener who stands in the level is not part of it.
      head.row = world.listeners[0]?.row ?? 0
      propagation.finder.measure(receiver, head, Detail.Exact, source.maxDistance, measurement)
      if ((measurement.pending || receiver.correction?.working()) && !hurry) return null
      for (let i = 0; i < measurement.count; i++) measurement.routes[i].reverse()
      if (receiver.origin) propagation.reflections.read(receiver.origin.field, propagation.finder.farPoint, true, this.reflected)
    }
    if (this.tierName !== 'off') propagation.reflections.useMarkedRoom(at, source.position, measurement.blocked, this.reflected)
    return this.sound.update(at, source, measurement, settings.diffractionLimitDb)
  }

  /** Runs the searches until they are final. `rest` is awaited between their steps. */
  async search(rest: () => Promise<void>): Promise<void> {
    const { engine: { geometry, propagation, world }, receiver, source } = this
    for (let changes = 0; !this.outdated; await rest()) {
      const near = geometry.physics.scene.portalsWithin(boundsAround(source.position, source.maxDistance))
      const portals = { anyNear: near.length > 0, anyShut: near.some(({ shut }) => shut), swung: false }
      if (this.sceneVersion !== geometry.sceneVersion) changes++
      this.sceneVersion = geometry.sceneVersion
      receiver.moved = true
      propagation.finder.search(receiver, inSlices(this.tier), { portals, settling: true, listeners: world.listeners.length }, 0)
      const tracing = this.traceReflections(), work = [...receiver.working(), ...(tracing ? [tracing] : [])]
      if (work.length === 0 || (changes > MOST_CHANGES && !(tracing && !receiver.origin?.field)
        && Object.values(receiver.searches).every((each) => !each || each.field))) return
      await isLate(Promise.all(work), LOOK_AGAIN_MS)
    }
  }

  /** Does a slice of work on the source's reflections. Returns what to wait for, or null when they are final. */
  private traceReflections(): Promise<unknown> | null {
    const { engine: { propagation: { finder, reflections } }, receiver, tracer, source } = this, point = finder.lookFrom(receiver)
    receiver.origin ??= tracer.open(() => {}, REFLECTION_RUNS)
    reflections.place(receiver.origin, point)
    if (!receiver.origin.field) receiver.origin.awaitRun()
    tracer.notice(this.engine.geometry.version)
    // It is given a second's budget for each slice, so only the size of a slice limits it.
    tracer.advance(Infinity, source.maxDistance, false, 1)
    return tracer.working()
  }

  dispose(): void {
    this.tracer.dispose()
    this.receiver.dispose()
  }
}
