import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'
import type { PortalShape } from '../../geometry/portal-shape.js'
import { STRAY } from '../../geometry/riding/tuning.js'
import type { VehiclePose } from '../../geometry/riding/vehicle-pose.js'
import { VehicleScene } from '../../geometry/riding/vehicle-scene.js'
import type { Solid } from '../../geometry/solid.js'
import { Measurement, Subject } from '../measurement.js'
import { Detail, PathFinder } from '../path-finder.js'
import type { Route } from '../pathing/route.js'
import { Receiver } from '../receiver.js'
import { ReflectionReader } from '../reflections/energy/reflection-reader.js'
import type { ReflectionTracer } from '../reflections/energy/reflection-tracer.js'

/** The world's searches run for a passenger until nothing ashore has been in the way of a voice for this many frames. */
const APART_FRAMES = 120

const subjectAboard = new Subject(), trial = new Measurement()
const place = newPoint()

/** One vehicle under way, and what finds paths and reflections in its own scene. */
export class Ride {
  readonly vehicle: VehicleScene
  readonly finder: PathFinder
  readonly tracer: ReflectionTracer
  readonly reflections: ReflectionReader
  /** By the receiver in the world that each stands for. */
  readonly passengers = new Map<Receiver, Passenger>()
  /** Frames since the vehicle last moved. */
  stillFor = 0

  constructor(world: PathFinder, anchor: Solid, tracer: ReflectionTracer) {
    const vehicle = (this.vehicle = new VehicleScene(world.rays.scene, anchor)), { bodies } = world
    this.finder = new PathFinder(vehicle.rays, {
      solidOf: (row) => vehicle.twinOf(bodies.solidOf(row)),
      portalOf: (row) => vehicle.twinOf(bodies.portalOf(row)),
    }, world.onOutOfMemory, world.workBudget)
    this.tracer = tracer.copyFor(vehicle.scene)
    // Marked rooms are looked up in the world.
    this.reflections = new ReflectionReader(vehicle.rays, { at: () => undefined })
  }

  /** What a `PathFinder` reads of a subject, in the vehicle's scene. It holds until the next call. */
  subjectOf({ position, size, row, follow }: Subject): Subject {
    this.vehicle.fromWorld(position, subjectAboard.position)
    subjectAboard.size = size
    subjectAboard.row = row
    subjectAboard.follow = follow
    return subjectAboard
  }
}

/** A receiver as it stands in a vehicle's scene. */
export class Passenger {
  readonly receiver: Receiver
  /** Frames since it was last placed, and since something ashore last stood in the way of a voice that may have a route to it. */
  idleFor = 0
  apartFor = Infinity
  /** The subject of its last measurement, if that was made in the vehicle's scene and has not been read for reflections. */
  measured: Subject | null = null
  private moves = 0
  private readonly pose = { position: newPoint(), radius: NaN, row: 0 }

  constructor(readonly ride: Ride, private readonly inWorld: Receiver) {
    this.receiver = new Receiver(this.pose, inWorld.onField, inWorld.maxRoutes)
  }

  /** Whether the world's searches must run for it as well as its own. */
  get needsWorld(): boolean {
    return this.ride.stillFor > 0 || this.apartFor < APART_FRAMES
  }

  /** A rider who stands still must stay at just the same point, or its searches would begin again for every rounding error. */
  place(): void {
    const { pose, receiver, inWorld } = this
    if (!(vec3.distance(this.ride.vehicle.fromWorld(inWorld.position, place), pose.position) < STRAY)) {
      vec3.copy(pose.position, place)
      this.moves++
    }
    pose.radius = inWorld.pose.radius
    pose.row = inWorld.pose.row
    receiver.follow = inWorld.follow
    receiver.moved = true
    this.idleFor = 0
  }

  /** Whether a voice, this receiver and all of the vehicle have kept their places in it since a measurement. */
  isAsMeasured(voice: Point, { vehicle: pose, aboardAt, aboardVersion, pending }: Measurement): boolean {
    const { vehicle } = this.ride
    return pose === vehicle.pose && !pending && aboardVersion === vehicle.scene.version + this.moves && vehicle.holds(voice)
      && vec3.distance(vehicle.fromWorld(voice, place), aboardAt) < STRAY
  }

  /** Moves the receiver in the world along with the vehicle, if nothing else does. */
  carry(): void {
    this.ride.vehicle.toWorld(this.pose.position, this.inWorld.position)
  }

  /** `subject` and the routes of `out` are in the world. False if something ashore is in the way, and the world must be asked. */
  measure(subject: Subject, detail: Detail, limit: number, out: Measurement): boolean {
    const { ride, ride: { vehicle, finder }, receiver } = this, { routes } = out
    if (vehicle.outside.blocked(this.inWorld.position, subject.position)) {
      trial.count = 0
      finder.measure(receiver, ride.subjectOf(subject), Detail.Rough, limit, trial)
      if (!trial.blocked || trial.count > 0) this.apartFor = 0
      return false
    }
    out.mayRefit &&= out.vehicle === vehicle.pose
    for (let i = 0; i < out.count; i++) this.bringAboard(routes[i], out.vehicle === vehicle.pose ? out.vehiclePose : vehicle.pose)
    out.vehicle = vehicle.pose
    out.vehiclePose.copy(vehicle.pose)
    out.aboardVersion = vehicle.scene.version + this.moves
    vehicle.fromWorld(subject.position, out.aboardAt)
    finder.measure(receiver, ride.subjectOf(subject), detail, limit, out)
    this.useOriginals(out.portalsThrough)
    this.useOriginals(out.portalsInView)
    let isClear = true
    for (let i = 0; i < out.count; i++) isClear = this.bringAshore(routes[i], out.pending) && isClear
    if (!isClear) this.apartFor = out.count = 0
    return isClear
  }

  private readonly toWorld = (point: Point): Point => this.ride.vehicle.toWorld(point, point)

  private useOriginals(portals: PortalShape[]): void {
    for (let i = 0; i < portals.length; i++) portals[i] = this.ride.vehicle.originalOf(portals[i])
  }

  /** A route's end corners have ridden on, and the rest of its path is where the vehicle was `then`. */
  private bringAboard(route: Route, then: VehiclePose): void {
    const { vehicle } = this.ride, { first, last, path } = route
    if (!route.bends) return
    route.followCorners()
    vehicle.fromWorld(first, first)
    vehicle.fromWorld(last, last)
    for (let i = 0; i < path.count; i++) then.fromWorld(path.points[i], path.points[i])
  }

  /** Takes a route to the world, where its corners ride on until it is next measured. False if something there cuts it. */
  private bringAshore(route: Route, mayBeOld: boolean): boolean {
    const { vehicle } = this.ride, { firstPin, lastPin, path } = route
    if (!route.bends) return true
    route.transform(this.toWorld)
    this.useOriginals(route.portals)
    firstPin.tie(vehicle.originalOf(firstPin.solid ?? vehicle.anchor), route.first)
    lastPin.tie(vehicle.originalOf(lastPin.solid ?? vehicle.anchor), route.last)
    for (let i = 1; i < path.count && !mayBeOld; i++) if (vehicle.outside.blocked(path.points[i - 1], path.points[i])) return false
    return true
  }
}
