// Keeps the scene equal to a Rapier world, which reports no changes. Reading every collider in every frame would cost too much, so
// each frame reads those whose change would be heard, and gives the rest a turn.
import { vec3 } from 'gl-matrix'
import type { Axes } from '../../../core/axes.js'
import { ChangePoller, RoundRobin } from '../../../core/collections/change-poller.js'
import { boundsAround, emptyBounds, newPoint, type Point } from '../../../core/point.js'
import type { AcousticScene } from '../../acoustic-scene.js'
import type { Solid } from '../../solid.js'
import type { Earshot, GeometrySource } from '../source.js'
import { Backlog } from './backlog.js'
import { ColliderList } from './collider-list.js'
import { type ColliderRules, ColliderSolids, type ColliderRecord } from './collider-solids.js'
import { hasCollider, type Rapier, type RapierCollider as Collider, type RapierWorld } from './rapier-types.js'

/** How many colliders a frame reads of all; glances at of those that block; and glances at of those that a ray of Rapier's misses. */
const READS = 16
const GLANCES = 96
const ELUSIVE_GLANCES = 96

/** A change that can be heard is noticed within this many frames. */
const PROMPT_FRAMES = 3

/** Up to this many colliders that block, glancing at all of them promptly costs less than asking Rapier what is on the voices' routes. */
const MOST_GLANCED = 1500

/** How many of the solids that look largest from within earshot are read in each frame. */
const NEAR_READS = 48

/** They are chosen again after this many frames. None is chosen whose size is under this share of its distance. */
const NEAR_FRAMES = 30
const LEAST_ANGLE = 0.05

/** Rapier's `QueryFilterFlags` for leaving out dynamic bodies and sensors. A heap of crates would cost a call for each on a line. */
const NO_DYNAMIC_OR_SENSORS = 4 | 8

const start = newPoint(), way = newPoint(), around = emptyBounds()
const ray = { origin: { x: NaN, y: NaN, z: NaN }, dir: { x: NaN, y: NaN, z: NaN } }

export class RapierSource implements GeometrySource {
  private readonly solids: ColliderSolids
  private readonly list: ColliderList
  private readonly backlog: Backlog
  private readonly poller: ChangePoller<ColliderRecord>
  private readonly inTurn: RoundRobin<ColliderRecord>
  private readonly elusive: RoundRobin<ColliderRecord>
  private exact = false
  private frame = 0
  private earshot: Earshot = null!
  private near: ColliderRecord[] = []
  private nearAge = Infinity
  /** The colliders on this frame's lines. */
  private readonly onLines: Collider[] = []
  private onLinesCount = 0

  constructor(
    rapier: Rapier, readonly world: RapierWorld, private readonly scene: AcousticScene, private readonly axes: Axes, rules: ColliderRules,
  ) {
    const solids = (this.solids = new ColliderSolids(rapier, world, scene, axes, rules))
    this.backlog = new Backlog(world, axes, (collider) => {
      this.read(collider)
      return solids.entries.get(collider)?.shape ?? null
    })
    this.list = new ColliderList(world, (collider) => this.backlog.add(collider), (collider) => solids.forget(collider))
    this.elusive = new RoundRobin(solids.elusive)
    this.inTurn = new RoundRobin(solids.watched)
    this.poller = new ChangePoller({
      read: (entry) => solids.read(entry, this.exact),
      glance: (entry) => solids.glance(entry),
      toRead: new RoundRobin(solids.all),
      toGlanceAt: this.inTurn,
      reads: READS,
      glances: GLANCES,
    })
  }

  get freed(): boolean {
    return this.world.colliders === undefined
  }

  /** Whether some colliders, all of them out of earshot, have yet to be read. */
  get isBehind(): boolean {
    return this.backlog.size > 0
  }

  has(collider: Collider): boolean {
    return hasCollider(this.world, collider)
  }

  solidOf(collider: Collider): Solid | undefined {
    return this.solids.entries.get(collider)?.solid ?? undefined
  }

  /** Brings one collider's solid up to date. */
  read(collider: Collider): void {
    if (this.has(collider)) this.solids.read(this.solids.entryOf(collider))
    else this.solids.forget(collider)
  }

  /** The next update compares the world's whole list of colliders, though its length may be the same. */
  suspectList(): void {
    this.list.differs = true
  }

  update(everything: boolean, earshot: Earshot): void {
    const { solids, list, poller } = this
    this.exact = everything
    if (everything) list.differs = true
    list.update()
    this.earshot = earshot
    this.frame++
    poller.update(everything, this.readAudible)
    if (solids.listDiffers) list.compare()
    solids.listDiffers = false
    if (this.isBehind) this.backlog.update(everything, earshot, this.scene.solids.isCongested)
    solids.judgeBodies()
    if (everything) this.nearAge = Infinity
  }

  /** Call it after the scene's commit. True if the scene must be committed again. */
  findDoors(everything: boolean): boolean {
    return this.solids.findDoors(everything)
  }

  dispose(): void {
    this.solids.dispose()
  }

  private readonly readAudible = (): void => {
    const { entries, watched } = this.solids
    if (!this.earshot.wallsBlock) return
    if (entries.size > READS) this.readNear()
    if (watched.size <= (PROMPT_FRAMES - 1) * GLANCES) return
    const isLarge = watched.size > MOST_GLANCED
    this.readLines(isLarge)
    if (isLarge) this.elusive.visit(ELUSIVE_GLANCES, this.poller.glance)
    else this.inTurn.visit(Math.ceil(watched.size / (PROMPT_FRAMES - 1)) - GLANCES, this.poller.glance)
  }

  private readOnce(entry: ColliderRecord): void {
    if (entry.readIn !== this.frame) this.poller.read(entry)
    entry.readIn = this.frame
  }

  /** Any wall of a listener's or a voice's room may open a new route, though no sound passes it yet. */
  private readNear(): void {
    if (++this.nearAge >= NEAR_FRAMES) this.chooseNear()
    const { near } = this
    for (let i = this.frame % PROMPT_FRAMES; i < near.length; i += PROMPT_FRAMES) if (near[i].solid) this.readOnce(near[i])
  }

  private chooseNear(): void {
    const angles = new Map<ColliderRecord, number>()
    this.earshot.eachPlace((point, radius) => this.scene.solids.within(boundsAround(point, radius, around), ({ whole }) => {
      const angle = angleOf(whole, point), entry = angle >= LEAST_ANGLE && this.solids.entries.get(whole.source as Collider)
      if (entry && !(angles.get(entry)! > angle)) angles.set(entry, angle)
      return false
    }))
    this.near = [...angles.keys()]
    if (angles.size > PROMPT_FRAMES * NEAR_READS)
      this.near.sort((a, b) => angles.get(b)! - angles.get(a)!).length = PROMPT_FRAMES * NEAR_READS
    this.nearAge = angles.size > 0 ? 0 : NEAR_FRAMES - PROMPT_FRAMES
  }

  /** The scene says what was on the lines along which voices are heard, and if `thorough`, Rapier says what has come onto them. */
  private readLines(thorough: boolean): void {
    const { solids, onLines } = this
    this.onLinesCount = 0
    this.earshot.eachLine(thorough ? this.listLine : this.listKnown, thorough)
    for (let i = 0; i < this.onLinesCount; i++) {
      const entry = solids.entries.get(onLines[i])
      if (entry) this.readOnce(entry)
      else if (this.isBehind) this.read(onLines[i])
      else solids.listDiffers ||= this.has(onLines[i])
    }
  }

  private readonly listKnown = (from: Point, to: Point): void => void this.scene.solids.alongSegment(from, to, 0, this.listSolid)

  private readonly listLine = (from: Point, to: Point): void => {
    const { axes } = this, { origin, dir } = ray
    this.listKnown(from, to)
    axes.toGame(vec3.copy(start, from) as Point)
    axes.toGame(vec3.sub(way, to, from) as Point)
    origin.x = start[0]
    origin.y = start[1]
    origin.z = start[2]
    dir.x = way[0]
    dir.y = way[1]
    dir.z = way[2]
    if (vec3.squaredLength(way) > 0)
      this.world.castRay(ray, 1, true, NO_DYNAMIC_OR_SENSORS, undefined, undefined, undefined, this.listNear)
  }

  private readonly listSolid = ({ whole: { source } }: Solid): boolean => {
    if (this.solids.entries.has(source as Collider)) this.onLines[this.onLinesCount++] = source as Collider
    return false
  }

  /** A ray's filter is shown each collider whose bounds the ray crosses. Turning them all down saves casting on their shapes. */
  private readonly listNear = (collider: Collider | null): boolean => {
    if (collider) this.onLines[this.onLinesCount++] = collider
    return false
  }
}

/** About how many radians wide a solid looks from a point, going by its second longest side. */
function angleOf({ bounds, half }: Solid, point: Point): number {
  const x = half[0], y = half[1], z = half[2]
  let squared = 0
  for (let axis = 0; axis < 3; axis++) squared += Math.max(0, bounds[axis] - point[axis], point[axis] - bounds[axis + 3]) ** 2
  return (2 * Math.max(Math.min(x, y), Math.min(Math.max(x, y), z))) / Math.sqrt(squared + 1)
}
