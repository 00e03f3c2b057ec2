import { vec3 } from 'gl-matrix'
import { newBands } from '../../acoustics/bands.js'
import type { Material } from '../../acoustics/materials.js'
import { newPoint, type Point, UP } from '../../core/point.js'
import { WIDEST_CRACK } from '../../geometry/tuning.js'
import type { Depenetration } from '../../geometry/placement/depenetration.js'
import type { PortalShape } from '../../geometry/portal-shape.js'
import type { Rays } from '../../geometry/rays.js'
import { WallCounter } from '../../geometry/wall-count.js'

const SPOKES = 8

/** The outer rays lie on spokes round the centre ray. They are turned by half a step, so that none lies along an upright or level edge. */
const SPOKE_ANGLES = Array.from({ length: SPOKES }, (_, i) => ((i + 0.5) * 2 * Math.PI) / SPOKES)
const SPOKE_ACROSS = SPOKE_ANGLES.map(Math.cos)
const SPOKE_UP = SPOKE_ANGLES.map(Math.sin)

const HALVINGS = 6

/** Over this last share of a spoke, what lies beyond the edge tapers to nothing, as the sliver of a disc does. */
const TAPER = 0.3

/** A spoke goes only this share of the way to a wall beside it. So a wall shortens it from as far as its radius divided by this. */
export const SPOKE_SHARE = 0.88

const across = newPoint(), up = newPoint(), spoke = newPoint(), tip = newPoint()
const receiverTip = newPoint(), voiceTip = newPoint(), from = newPoint(), to = newPoint()

/** What stands on the straight line from a listener to a voice. */
export class Occlusion {
  /** The obstructed share of the voice, from 0 to 1. */
  obstruction = NaN
  /** Whether the line between the two centres is blocked. If not, the listener is on the lit side of every edge. */
  blocked = false
  readonly lossDb = newBands()
  material: Material | null = null
  /** The portals that the obstructed rays pass, and those that the others pass. The caller sets the two empty lists. */
  portalsThrough: PortalShape[] = []
  portalsInView: PortalShape[] = []
  /** The walls that `lossDb` is the sum of, and the ends of the ray that they were counted on. */
  wallCount = 0
  readonly blockedFrom = newPoint()
  readonly blockedTo = newPoint()
  private readonly walls: WallCounter

  constructor(private readonly rays: Rays) {
    this.walls = new WallCounter(rays)
  }

  /** One line: enough to rank a voice that is not playing. */
  measureHard(receiver: Point, voice: Point): void {
    this.measureCentre(receiver, voice, this.rays.narrow(receiver, voice, WIDEST_CRACK))
    this.rays.widen()
  }

  /** A line through a crack has the walls of a line just beside it. */
  private measureCentre(receiver: Point, voice: Point, anyNear: boolean): void {
    const { cracks } = this.rays
    this.material = null
    vec3.zero(this.lossDb)
    this.blocked = anyNear && (this.countWalls(receiver, voice)
      || (cracks.find(receiver, voice, true)
        && this.countWalls(vec3.add(from, receiver, cracks.offset) as Point, vec3.add(to, voice, cracks.offset) as Point)))
    this.obstruction = this.blocked ? 1 : 0
    this.rays.listPortals(receiver, voice, this.blocked ? this.portalsThrough : this.portalsInView)
  }

  /**
   * Partial occlusion. The receiver and the voice are two discs that face each other. One ray joins their centres, and one joins the
   * tips of each pair of spokes. If just one of an outer ray and the centre ray is blocked, a binary search between them finds the
   * obstacle's edge, so the obstructed share changes smoothly.
   */
  measureSoft(receiver: Depenetration, receiverRadius: number, voice: Depenetration, voiceRadius: number): void {
    const { rays } = this
    const anyNear = rays.narrow(receiver.point, voice.point, Math.max(receiverRadius, voiceRadius) / SPOKE_SHARE + WIDEST_CRACK)
    this.measureCentre(receiver.point, voice.point, anyNear)
    if (anyNear && receiverRadius + voiceRadius > 0) {
      vec3.sub(spoke, voice.point, receiver.point)
      if (vec3.squaredLength(vec3.cross(across, spoke, UP)) < 1e-12) vec3.set(across, 1, 0, 0)
      vec3.normalize(across, across)
      vec3.normalize(up, vec3.cross(up, across, spoke))
      let unlikeCentre = 0, anyUnlike = false
      for (let i = 0; i < SPOKES; i++) {
        vec3.scaleAndAdd(spoke, vec3.scale(spoke, across, SPOKE_ACROSS[i]), up, SPOKE_UP[i])
        this.reachOut(receiver, receiverRadius, receiverTip)
        this.reachOut(voice, voiceRadius, voiceTip)
        if (rays.blocked(receiverTip, voiceTip) === this.blocked || (this.blocked && rays.cracks.find(receiverTip, voiceTip))) continue
        // On the lit side the straight line has no wall, so the first blocked ray says what the obstacle is made of.
        if (!this.material) this.countWalls(receiverTip, voiceTip)
        if (!anyUnlike) this.listPortals(receiver.point, voice.point, this.blocked ? this.portalsInView : this.portalsThrough)
        anyUnlike = true
        const edge = this.edgeOnSpoke(receiver.point, voice.point)
        unlikeCentre += ((1 - edge * edge) * Math.min(1, (1 - edge) / TAPER)) / SPOKES
      }
      this.obstruction = this.blocked ? 1 - unlikeCentre : unlikeCentre
    }
    rays.widen()
  }

  /** Lists the portals from centre to centre by way of the current spoke's two tips, since a tip may itself lie beyond a portal. */
  private listPortals(receiver: Point, voice: Point, out: PortalShape[]): void {
    this.rays.listPortals(receiver, receiverTip, out)
    this.rays.listPortals(receiverTip, voiceTip, out)
    this.rays.listPortals(voiceTip, voice, out)
    // A portal that is crossed twice has been entered and left on the same side, so it does not count.
    for (let i = out.length - 1; i > 0; i--) if (out.indexOf(out[i]) < i) out.splice(out.indexOf(out.splice(i--, 1)[0]), 1)
  }

  private countWalls(start: Point, end: Point): boolean {
    this.wallCount = this.walls.measure(start, end, this.lossDb)
    this.material = this.walls.nearest
    vec3.copy(this.blockedFrom, start)
    vec3.copy(this.blockedTo, end)
    return this.wallCount > 0
  }

  /** The tip of the current spoke, cut short at any wall, so that a ray never starts on the wall's far side. */
  private reachOut(depenetration: Depenetration, radius: number, out: Point): void {
    const reach = radius / SPOKE_SHARE
    const cut = depenetration.clearance < reach
      && this.rays.firstHit(depenetration.point, vec3.scaleAndAdd(tip, depenetration.point, spoke, reach) as Point)
    vec3.scaleAndAdd(out, depenetration.point, spoke, cut ? SPOKE_SHARE * this.rays.hitDistance : radius)
  }

  /** Where the obstacle's edge crosses the current spoke, from 0 at the centre to 1 at the tip. */
  private edgeOnSpoke(receiver: Point, voice: Point): number {
    let share = 0.5
    for (let i = 0, step = 0.25; i < HALVINGS; i++, step /= 2) {
      vec3.lerp(from, receiver, receiverTip, share)
      vec3.lerp(to, voice, voiceTip, share)
      share += this.rays.blocked(from, to) === this.blocked ? step : -step
    }
    return share
  }
}
