import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../point.js'
import type { Rays } from '../rays.js'
import { GATE_LEFT, GATE_STRIDE, type Gates } from './gates.js'
import { bothWays, RIM_SPACING } from './links.js'
import { tileOf } from './patch.js'
import { VERTEX_STRIDE } from './piece.js'
import type { Link, Sheet } from './sheet.js'
import { type Fit, STAND_OFF } from './snap.js'

/** The widest gap in a game's mesh that sound is carried across, in metres, and the steps in which its far side is looked for. */
export const WIDEST_CROSSING = 8
const STEP = 0.5

/** The height over the floor at which a rim is looked across: over a table or a railing, and under a lintel. */
const EYE = 1.5

type SheetAt = (x: number, z: number) => Sheet | undefined

const nearby: number[] = []
const from = newPoint(), way = newPoint(), over = newPoint(), floor = newPoint(), landing = newPoint()

/**
 * A game's mesh ends at walls, and also at pits, tables and ledges, which stop only walking. Rays tell them apart: from
 * places along each rim, a look straight out that passes over more of the mesh makes a link to it. Both ways are returned.
 */
export function findCrossings(sheet: Sheet, gates: Gates, sheetAt: SheetAt, fit: Fit, rays: Rays): Link[] {
  const { patch } = sheet, { vertices } = patch
  const links: Link[] = []
  for (let polygon = 0; polygon < patch.count; polygon++) {
    for (let a = patch.starts[polygon]; a < patch.starts[polygon + 1]; a += VERTEX_STRIDE) {
      const b = patch.after(polygon, a), length = Math.hypot(vertices[b] - vertices[a], vertices[b + 2] - vertices[a + 2])
      vec3.set(way, (vertices[b + 2] - vertices[a + 2]) / length, 0, (vertices[a] - vertices[b]) / length)
      for (let i = 0, count = length < STEP / 2 ? 0 : Math.ceil(length / RIM_SPACING); i < count; i++) {
        const share = (i + 0.5) / count
        for (let axis = 0; axis < 3; axis++) from[axis] = vertices[a + axis] + share * (vertices[b + axis] - vertices[a + axis])
        if (isInGate(gates, polygon)) continue
        patch.inset(polygon, from, STAND_OFF)
        vec3.set(floor, from[0], from[1] + fit.overFloor, from[2])
        from[1] += Math.min(EYE, patch.headrooms[polygon] - fit.underCeiling)
        vec3.scaleAndAdd(over, from, way, WIDEST_CROSSING)
        const open = rays.firstHit(from, over) ? rays.hitDistance : WIDEST_CROSSING
        if (open > STEP && !rays.blocked(from, floor)) links.push(...cross(sheet, polygon, open, sheetAt, fit, rays))
      }
    }
  }
  return links
}

function isInGate({ starts, ends }: Gates, polygon: number): boolean {
  for (let at = GATE_STRIDE * starts[polygon]; at < GATE_STRIDE * starts[polygon + 1]; at += GATE_STRIDE) {
    const aX = ends[at] - from[0], aZ = ends[at + 2] - from[2]
    const bX = ends[at + GATE_LEFT] - from[0], bZ = ends[at + GATE_LEFT + 2] - from[2]
    if (aX * bX + aZ * bZ <= 0 && Math.abs(aX * way[0] + aZ * way[2]) + Math.abs(bX * way[0] + bZ * way[2]) < STAND_OFF) return true
  }
  return false
}

/** Links to each floor that comes into view below the line from `from` along `way`, until one is level with the start. */
function cross(sheet: Sheet, polygon: number, open: number, sheetAt: SheetAt, fit: Fit, rays: Rays): Link[] {
  const links: Link[] = []
  for (let along = STEP, reached = -Infinity; along < open - STAND_OFF && reached < from[1] - EYE - STEP; along += STEP) {
    vec3.scaleAndAdd(over, from, way, along)
    const tile = sheetAt(tileOf(over[0]), tileOf(over[2]))
    let below = -1, highest = reached + STEP
    for (let i = 0, count = tile?.patch.near(over[0], over[2], over[0], over[2], nearby) ?? 0; i < count; i++) {
      if (tile!.patch.nearest(nearby[i], over, floor) > 0 || floor[1] <= highest || floor[1] + fit.overFloor > over[1]) continue
      below = nearby[i]
      highest = floor[1]
    }
    if (!tile || below < 0 || rays.blocked(over, vec3.set(landing, over[0], highest + fit.overFloor, over[2]) as Point)) continue
    reached = highest
    landing[1] = Math.min(over[1], highest + tile.patch.headrooms[below] - fit.underCeiling)
    links.push(...bothWays({ tile: sheet, polygon }, { tile, polygon: below }, [[...from], [...over], [...landing]], false))
  }
  return links
}
