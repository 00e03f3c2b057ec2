import { BAND_COUNT, type Bands } from '../acoustics/bands.js'
import type { Material } from '../acoustics/materials.js'
import { newPoint, type Point } from '../core/point.js'
import { isInsideMesh } from './placement/containment.js'
import { CAST_COST, type Rays } from './rays.js'
import { type Shell, ShellKind } from './shapes/mesh-shells.js'
import { ShapeKind } from './shapes/shape.js'
import type { Solid } from './solid.js'
import { HILLSIDE, ONE_WALL_GAP } from './tuning.js'

/** How far past a surface the next cast starts. */
const STEP_PAST = 0.002

/** No line takes more casts than this on one collider. What lies beyond so many surfaces is silent anyway. */
const MOST_CASTS = 128

interface Stretch {
  enter: number
  leave: number
  material: Material
}

const origin = newPoint()

/**
 * Counts the walls on a line. Each solid gives the stretches of the line that lie in it (for a sheet, a point), and
 * stretches of one material that overlap or nearly touch merge into one wall.
 */
export class WallCounter {
  /** The material of the wall nearest the start of the last line. */
  nearest: Material | null = null
  private readonly stretches: Stretch[] = []
  private count = 0

  constructor(private readonly rays: Rays) {}

  /** Writes the summed loss, and returns the number of walls. */
  measure(from: Point, to: Point, lossDb: Bands): number {
    this.count = 0
    this.rays.segment.set(from, to)
    this.rays.eachNear(this.addSolid)
    const { stretches, count } = this
    let walls = 0
    lossDb[0] = lossDb[1] = lossDb[2] = 0
    for (let i = 0; i < count; i++) {
      const { enter, material } = stretches[i]
      let earlier = i - 1
      while (earlier >= 0 && (stretches[earlier].material !== material || enter - stretches[earlier].leave >= ONE_WALL_GAP)) earlier--
      if (earlier >= 0) continue
      walls++
      for (let band = 0; band < BAND_COUNT; band++) lossDb[band] += material.lossDb[band]
    }
    this.nearest = count ? stretches[0].material : null
    return walls
  }

  /** Keeps the stretches in order of entry. */
  private add(enter: number, leave: number, { material }: Solid): Stretch {
    const { stretches } = this
    const stretch = (stretches[this.count] ??= { enter: NaN, leave: NaN, material })
    stretch.enter = enter
    stretch.leave = leave
    stretch.material = material
    let at = this.count++
    for (; at > 0 && stretches[at - 1].enter > enter; at--) stretches[at] = stretches[at - 1]
    return (stretches[at] = stretch)
  }

  private readonly addSolid = (solid: Solid): boolean => {
    const { segment } = this.rays
    if (!this.rays.heeds(solid) || !segment.crossesBox(solid, 0)) return false
    if (solid.isBox) this.add(segment.enter, segment.leave, solid)
    else if (solid.shells || solid.kind === ShapeKind.HeightField) this.addSurfaces(solid)
    else this.addVolumes(solid)
    return false
  }

  /** The distance along the whole line of the next hit after `start`, or −1. */
  private castFrom(start: number, solid: Solid, want: 'volume' | 'surface'): number {
    const { segment } = this.rays
    if (start >= segment.length) return -1
    this.rays.spent += CAST_COST
    segment.pointAt(start, origin)
    const caster = this.rays.casterOf(solid), left = segment.length - start
    const distance = want === 'volume'
      ? caster.cast(origin, segment.direction, left, true) : caster.castForSurface(origin, segment.direction, left)
    return distance < 0 ? -1 : start + distance
  }

  private addVolumes(solid: Solid): void {
    const hasParts = solid.kind === ShapeKind.Compound || solid.kind === ShapeKind.Voxels
    for (let start = 0, casts = 0; casts < MOST_CASTS; casts += 2) {
      const enter = this.castFrom(start, solid, 'volume')
      if (enter < 0) return
      const leave = this.castFrom(enter + STEP_PAST, solid, 'surface')
      // With no surface ahead, the line either ends inside or has crossed something flat.
      const endsInside = leave < 0 && solid.caster.contains(this.rays.segment.to)
      this.add(enter, endsInside ? this.rays.segment.length : Math.max(enter, leave), solid)
      if (!hasParts || endsInside) return
      start = Math.max(enter, leave) + STEP_PAST
    }
  }

  /** The surfaces of a closed piece, from the way in to the way out, are one stretch. A sheet's surface is one by itself. */
  private addSurfaces(solid: Solid): void {
    let stretch: Stretch | null = null
    let hill: Stretch | null = null
    let lastShell: Shell | null = null
    // How many pieces the line is inside of. Where two touch, a cast shows only one of the two faces, so it may be off.
    let depth = 0
    for (let at = this.castFrom(0, solid, 'surface'), casts = 1; at >= 0 && casts < MOST_CASTS; casts++) {
      const shell = solid.shellAt(this.rays.segment.pointAt(at, origin))
      const kind = shell?.kind ?? ShellKind.Closed
      if (kind === ShellKind.Open) {
        // Down into ground that faces up, and out of it again, is one hill, as on a heightfield. Off a navmesh and on again is one wall.
        const { normal, backFace } = solid.caster
        const facesUp = (backFace ? -normal[1] : normal[1]) > HILLSIDE || solid.whole === this.rays.scene.borders
        if (hill && backFace && facesUp) hill.leave = at
        const sheet: Stretch | null = hill && backFace && facesUp ? null : this.add(at, at, solid)
        hill = facesUp && !backFace ? sheet : null
      } else {
        const outward = kind === ShellKind.Outward
        const leaving: boolean = outward ? solid.caster.backFace : depth > 0 && shell === lastShell
        if (stretch && (leaving || (outward && depth > 0
          && isInsideMesh(this.rays, solid, this.rays.segment.pointAt((stretch.leave + at) / 2, origin))))) stretch.leave = at
        else {
          stretch = this.add(at, at, solid)
          depth = 0
        }
        depth = Math.max(0, depth + (leaving ? -1 : 1))
        lastShell = shell
      }
      at = this.castFrom(at + STEP_PAST, solid, 'surface')
    }
  }
}
