// Watches the scene, and lists what the transport has yet to be told of the part of it that is round the origins.
import { vec3 } from 'gl-matrix'
import type { Bands } from '../../../acoustics/bands.js'
import type { Material } from '../../../acoustics/materials.js'
import { type Bounds, boundsOverlap, emptyBounds, padBounds } from '../../../core/point.js'
import { dbToEnergy } from '../../../core/units.js'
import type { AcousticScene } from '../../../geometry/acoustic-scene.js'
import type { PortalShape } from '../../../geometry/portal-shape.js'
import { type Mesh, ShapeKind } from '../../../geometry/shapes/shape.js'
import type { Solid } from '../../../geometry/solid.js'
import type { BodyData, SceneChanges, Surface } from '../transport/bodies.js'
import { SMALL_BODY } from './tuning.js'

/** A body whose thinnest side is under this share of the next is a panel, such as a door or a lid. */
const PANEL_SHARE = 0.35

/** A portal's loss must change by this many decibels to count. */
const SAME_LOSS_DB = 0.25

/** How many solids that no origin needs yet are listed at a time. */
const MOST_UNNEEDED = 100

/** Metres beyond the origins' reach within which solids are listed ahead of need: at least, and when the feed has just looked. */
const LEAST_MARGIN = 16
const MARGIN = 48

function isSmallMover({ moves, half }: Solid): boolean {
  if (!moves) return false
  const least = Math.min(half[0], half[1], half[2]), middle = half[0] + half[1] + half[2] - least - Math.max(half[0], half[1], half[2])
  return 2 * middle < SMALL_BODY && least > PANEL_SHARE * middle
}

function surfaceOf(solid: Solid): Surface {
  const { absorption, scattering } = solid.material
  const passed = (solid.isPortal ? (solid as PortalShape).lossDb.map((db) => dbToEnergy(-db)) : [0, 0, 0]) as Bands
  return { passed, reflected: passed.map((share, band) => (1 - share) * (1 - absorption[band])) as Bands, scattering }
}

/** A portal is one sheet here, so that a particle pays its loss once. */
function sheetOf({ half: [x, y] }: Solid): Mesh {
  return {
    type: ShapeKind.TriMesh, vertices: Float32Array.of(-x, -y, 0, x, -y, 0, x, y, 0, -x, y, 0), indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  }
}

export class SceneFeed {
  /** By whole solid: what the transport was told of each of its pieces. */
  private readonly sent = new Map<Solid, BodyData[]>()
  /** For each portal that was sent: its loss when it last swung, and the scene's version when it was put in its place. */
  private readonly portals = new Map<Solid, { lossDb: Bands, changedAt: number }>()
  private readonly unsent = new Set<Solid>()
  /** The portals whose loss has changed since the transport was told it. */
  private readonly swung = new Set<PortalShape>()
  /** Every solid that touches this space has been sent, or is unsent. */
  private covered = emptyBounds()
  private lastId = 0
  /** By material, for one list of changes. A message to a worker then holds each surface once. */
  private readonly surfaces = new Map<Material, Surface>()
  /** `take` has left some for later that are needed. */
  isBehind = false

  constructor(private readonly scene: AcousticScene) {
    scene.watchers.add(this.onChange)
  }

  /** Call before `take`, with the space that particles can reach. */
  cover(space: Bounds): void {
    const { scene, sent } = this
    if (space.every((value, i) => (i < 3 ? value - this.covered[i] : this.covered[i] - value) >= LEAST_MARGIN)) return
    this.covered = padBounds(space, MARGIN)
    for (const solid of [...scene.overlap(this.covered), ...scene.portals.items]) if (!sent.has(solid.whole)) this.onChange(solid)
  }

  /**
   * Call when anything may have changed. `touched` is told of each body that `take` has yet to list; and once of each swing of a portal,
   * with the decibels by which its loss has changed.
   */
  notice(touched: (bounds: Bounds, swungDb?: number) => void): void {
    this.portals.forEach(({ lossDb }, solid) => {
      const portal = solid as PortalShape
      const db = Math.max(Math.abs(lossDb[1] - portal.lossDb[1]), Math.abs(lossDb[0] - portal.lossDb[0]))
      if (!(db >= SAME_LOSS_DB)) return
      vec3.copy(lossDb, portal.lossDb)
      this.swung.add(portal)
      touched(portal.bounds, db)
    })
    for (const { bounds } of this.unsent) touched(bounds)
  }

  /**
   * Lists up to `most` solids that are needed, and a few of the rest, so that no run waits for those that are out of reach.
   * Null if nothing has changed. `touched` is told of each space that a body has left or taken.
   */
  take(touched: (bounds: Bounds) => void, isNeeded: (bounds: Bounds) => boolean, most: number): SceneChanges | null {
    const { unsent, sent, swung, portals } = this
    this.isBehind = false
    if (unsent.size + swung.size === 0) return null
    this.surfaces.clear()
    let changes: SceneChanges | null = null, left = most, unneeded = MOST_UNNEEDED
    for (const solid of unsent) {
      if (!sent.has(solid) && !isNeeded(solid.bounds) && unneeded-- <= 0) continue
      if ((this.isBehind = left-- === 0)) break
      changes ??= { removed: [], added: [], resurfaced: [] }
      unsent.delete(solid)
      swung.delete(solid as PortalShape)
      const before = sent.get(solid), now = isSmallMover(solid) ? [] : this.scene.piecesOf(solid).map((piece) => this.describe(piece))
      for (let i = 0; before && i < before.length; i++) {
        changes.removed.push(before[i].id)
        touched(before[i].bounds)
      }
      for (let i = 0; i < now.length; i++) {
        changes.added.push(now[i])
        touched(now[i].bounds)
      }
      if (now.length > 0) sent.set(solid, now)
      else {
        sent.delete(solid)
        portals.delete(solid)
      }
    }
    for (const portal of swung) {
      swung.delete(portal)
      changes ??= { removed: [], added: [], resurfaced: [] }
      changes.resurfaced.push({ id: sent.get(portal)![0].id, surface: surfaceOf(portal) })
    }
    return changes
  }

  dispose(): void {
    this.scene.watchers.delete(this.onChange)
  }

  private describe(solid: Solid): BodyData {
    const id = ++this.lastId, bounds = solid.bounds.slice() as Bounds, { surfaces } = this, { material } = solid
    if (!solid.isPortal && !surfaces.has(material)) surfaces.set(material, surfaceOf(solid))
    if (solid.isPortal) this.portals.set(solid, { lossDb: [...(solid as PortalShape).lossDb], changedAt: solid.changedAt })
    return {
      id, bounds, surface: solid.isPortal ? surfaceOf(solid) : surfaces.get(material)!, scale: solid.scale, holes: solid.holes,
      shape: solid.isPortal ? sheetOf(solid) : solid.shape, position: [...solid.position], rotation: [...solid.rotation],
    }
  }

  /** A solid that has come and gone unsent is not kept, so a level that streams with no listener holds on to nothing. */
  private readonly onChange = (solid: Solid): void => {
    const { whole } = solid, isGone = solid === whole && this.scene.piecesOf(whole).length === 0
    // A portal that has only opened or shut is left to `notice`.
    if (!isGone && this.portals.get(solid)?.changedAt === solid.changedAt) return
    if (this.sent.has(whole) || (!isGone && !isSmallMover(whole) && boundsOverlap(whole.bounds, this.covered))) this.unsent.add(whole)
    else this.unsent.delete(whole)
  }
}
