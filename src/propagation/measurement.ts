import { vec3 } from 'gl-matrix'
import { type Bands, newBands } from '../acoustics/bands.js'
import type { PathSet } from '../acoustics/paths.js'
import { Reflected } from '../acoustics/reverberation/reflected.js'
import { newPoint, type Point } from '../core/point.js'
import type { PortalShape } from '../geometry/portal-shape.js'
import { VehiclePose } from '../geometry/riding/vehicle-pose.js'
import { Fence } from './direct/fence.js'
import { MAX_ROUTES } from './pathing/path-field.js'
import { Route } from './pathing/route.js'

/** The far end of a measurement: a voice, or for a search from a noise, the head of a hearer. */
export class Subject {
  readonly position = newPoint()
  size = 1
  /** The bodies that do not block it, or 0: its own, and that of what it follows. */
  row = 0
  follow = 0
  minDistance = NaN
  maxDistance = NaN
  rolloff = NaN
  /** The voice's own, without its groups'. */
  occlusionScale = 1
}

/** Changes a voice's paths after the model has found them, as the wave tier does with the low band that it has simulated. */
export interface PathCorrection {
  apply(paths: PathSet, limitDb: Readonly<Bands>): void
}

export const isShut = ({ shut }: PortalShape): boolean => shut

/** What rays and a tier found between a listener and a voice. It stays of use while the two move a little, and while doors swing. */
export class Measurement {
  /** The share of the rays that are blocked. */
  obstruction = NaN
  /** Whether the straight line is blocked. */
  blocked = false
  /** Whether the obstacle is a fence, and what the last scan for one found. */
  fenced = false
  readonly fence = new Fence()
  readonly wallLossDb = newBands()
  material = 0
  /** The portals that the obstructed rays pass, and those that the others pass. */
  readonly portalsThrough: PortalShape[] = []
  readonly portalsInView: PortalShape[] = []
  /** The tier has yet to answer in full, so some routes may be from an earlier measurement. */
  pending = false
  /** It is pending, and has no route yet that is clear of shut portals, so the voice may be far louder than it seems. */
  unanswered = false
  /** Its routes include those that pass the fewest shut portals. */
  pastDoors = false
  /** The first `count` are in use. One more is there to try a route out in. */
  readonly routes = Array.from({ length: MAX_ROUTES + 1 }, () => new Route())
  count = 0
  /** Its owner lets the next measurement refit the routes that it holds. */
  mayRefit = false
  /** The tier has been slow to answer, so a route that something has cut no longer stands in. */
  isOverdue = false
  /**
   * The vehicle in whose scene its routes were found, if any, and where that was in the world then. The vehicle is known by its own pose,
   * since its scene would be kept here long after the ride.
   */
  vehicle: VehiclePose | null = null
  readonly vehiclePose = new VehiclePose()
  /** Where the voice was in that scene, and the sum of the scene's version and the receiver's moves in it. */
  readonly aboardAt = newPoint()
  aboardVersion = 0
  /** How many times its routes have been refitted since they were traced, and how far their two ends have moved in all, in metres. */
  refits = 0
  drift = 0
  /** Metres by which the near field's way was longer than its shortest route, when that was traced. */
  fieldExcess = NaN
  /** It applies while `corrected` is set. It is kept between measurements, since its last values may have to stand in. */
  correction: PathCorrection | null = null
  corrected = false
  /** What reflections bring, which is measured apart from the dry paths. */
  readonly reflected = new Reflected()

  /** Nothing is in the way. */
  get isClear(): boolean {
    return !this.blocked && !this.corrected && this.obstruction + this.count + this.portalsInView.length === 0
  }

  /** A wall or a shut portal is across the straight line. */
  get isHidden(): boolean {
    return this.blocked || this.portalsInView.some(isShut)
  }

  /** Whether any route passes no shut portal. */
  get hasOpenRoute(): boolean {
    for (let i = 0; i < this.count; i++) if (!this.routes[i].portals.some(isShut)) return true
    return false
  }

  /** The length of its shortest way through air that passes no shut portal, between ends that may have moved. */
  openLength(receiver: Point, voice: Point): number {
    let least = this.isHidden ? Infinity : vec3.distance(receiver, voice)
    for (let i = 0; i < this.count; i++)
      if (!this.routes[i].portals.some(isShut)) least = Math.min(least, this.routes[i].length(receiver, voice))
    return least
  }

  /** A route that is out of use would keep the solid that it turned at, with its mesh, long after the game has removed that. */
  unpinSpareRoutes(): void {
    for (let i = this.count; i <= MAX_ROUTES; i++) this.routes[i].firstPin.solid = this.routes[i].lastPin.solid = null
  }

  /** The routes stay, since they may have to stand in for new ones. */
  clear(): this {
    this.pending = this.unanswered = this.blocked = this.fenced = this.corrected = false
    this.obstruction = this.material = 0
    if (this.portalsThrough.length + this.portalsInView.length) this.portalsThrough.length = this.portalsInView.length = 0
    this.reflected.clear()
    return this
  }
}
