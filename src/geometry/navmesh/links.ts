import { vec3 } from 'gl-matrix'
import { newPoint, type Point } from '../../core/point.js'
import type { PortalShape } from '../portal-shape.js'
import type { Rays } from '../rays.js'
import { GATE_HEADROOM, GATE_LEFT, GATE_STRIDE, type Gates } from './gates.js'
import { isVoid } from './piece.js'
import type { Link, Sheet } from './sheet.js'
import { type Fit, type Snapper, type Spot, STAND_OFF } from './snap.js'
import { PORTAL_STEPS } from './tuning.js'

/** Links along one rim are about this far apart. Routes are pulled taut afterwards, so they need only be near the best place. */
export const RIM_SPACING = 1.5

/** The longest way from a portal to the mesh, in plan. */
export const PORTAL_RANGE = 4

/** Links whose heights differ by less than this may stand for one another. */
const SAME_HEIGHT = 0.1

/** The points of the links so far, by the heights of their ends. */
type Rims = Map<number, Point[][]>

/** A polygon, and where one of its gates starts in `Gates.ends`. */
interface Side {
  polygon: number
  at: number
}

const rimKey = (from: number, to: number): number => Math.floor(from / SAME_HEIGHT) * 2 ** 20 + Math.floor(to / SAME_HEIGHT)
const NEXT_KEYS = [-1, 0, 1].flatMap((from) => [-1, 0, 1].map((to) => from * 2 ** 20 + to))

type End = Pick<Spot<Sheet>, 'tile' | 'polygon'>

/** A link and its reverse. */
export function bothWays(one: End, other: End, points: Point[], throughPortal: boolean): Link[] {
  const length = points.reduce((sum, point, i) => sum + (i ? vec3.distance(points[i - 1], point) : 0), 0)
  const link = (from: End, to: End, way: Point[]): Link => (
    { fromSheet: from.tile, from: from.polygon, toSheet: to.tile, to: to.polygon, throughPortal, points: way, length })
  return [link(one, other, points), link(other, one, [...points].reverse())]
}

/**
 * Where two gates, one over the other, open on the same polygon, there is a rim between them: the edge of a balcony, a
 * stairwell or a shelf. Sound can go out by one and back by the other, which in plan is a turn on the spot. Each stretch of a gate is
 * linked only to the next gate below it, and a route down a tower takes one link for each storey.
 */
export function rimLinks(sheet: Sheet, gates: Gates): Link[] {
  const { starts, ends, targets, tiles } = gates
  const links: Link[] = [], rims: Rims = new Map(), byTarget = new Map<number, Side[]>()
  for (let polygon = 0; polygon < sheet.patch.count; polygon++) {
    if (isVoid(sheet.patch.someFloor(polygon))) continue
    for (let gate = starts[polygon]; gate < starts[polygon + 1]; gate++) {
      const key = (targets[gate] << 3) | tiles[gate], side = { polygon, at: GATE_STRIDE * gate }
      if (!byTarget.get(key)?.push(side)) byTarget.set(key, [side])
    }
  }
  for (const sides of byTarget.values()) {
    sides.sort((a, b) => ends[b.at + 1] - ends[a.at + 1])
    for (let i = 0; i < sides.length - 1; i++) if (isOverAny(ends, sides, i)) linkDownwards(links, rims, sheet, ends, sides, i)
  }
  return links
}

/** Whether the air of any later gate ends under this one's floor. On rough ground, few gates have such a one. */
function isOverAny(ends: Float64Array, sides: Side[], index: number): boolean {
  const high = ends[sides[index].at + 1] + STAND_OFF
  for (let next = index + 1; next < sides.length; next++) {
    const { at } = sides[next]
    if (ends[at + 1] + ends[at + GATE_HEADROOM] - STAND_OFF <= high) return true
  }
  return false
}

/** Links one of the gates that open on a polygon, which are in order from the highest, to those below it. */
function linkDownwards(links: Link[], rims: Rims, sheet: Sheet, ends: Float64Array, sides: Side[], index: number): void {
  const { polygon: upper, at: top } = sides[index], x = ends[top], z = ends[top + 2], high = ends[top + 1] + STAND_OFF
  const width = Math.hypot(ends[top + GATE_LEFT] - x, ends[top + GATE_LEFT + 2] - z)
  const alongX = (ends[top + GATE_LEFT] - x) / width, alongZ = (ends[top + GATE_LEFT + 2] - z) / width
  const along = (at: number): number => (ends[at] - x) * alongX + (ends[at + 2] - z) * alongZ
  const point = (at: number, out: number, y: number): Point => [x + at * alongX + out * alongZ, y, z + at * alongZ - out * alongX]
  let unlinked = [[0, width]]
  for (let next = index + 1; next < sides.length && unlinked.length > 0; next++) {
    const { polygon: lower, at: bottom } = sides[next], low = ends[bottom + 1] + ends[bottom + GATE_HEADROOM] - STAND_OFF
    if (low > high || Math.abs((ends[bottom + 2] - z) * alongX - (ends[bottom] - x) * alongZ) > STAND_OFF) continue
    const first = along(bottom), last = along(bottom + GATE_LEFT)
    if (last - first < 2 * STAND_OFF) continue
    for (const [start, end] of unlinked) {
      const from = Math.max(start, first), length = Math.min(end, last) - from
      for (let i = 0, count = length < 2 * STAND_OFF ? 0 : Math.ceil(length / RIM_SPACING); i < count; i++) {
        const at = from + ((i + 0.5) * length) / count
        const points = [point(at, -STAND_OFF, high), point(at, STAND_OFF, high), point(at, STAND_OFF, low), point(at, -STAND_OFF, low)]
        if (isNewRim(rims, points)) links.push(...bothWays({ tile: sheet, polygon: upper }, { tile: sheet, polygon: lower }, points, false))
      }
    }
    unlinked = unlinked.flatMap(([start, end]) => [[start, Math.min(end, first)], [Math.max(start, last), end]])
      .filter(([start, end]) => end - start >= 2 * STAND_OFF)
  }
}

/** A slanting rim is a flight of small gates, and one link serves several. This notes a link, unless another stands for it. */
function isNewRim(rims: Rims, points: Point[]): boolean {
  const [top, , , bottom] = points, key = rimKey(top[1], bottom[1])
  const isNear = (other: Point[]): boolean =>
    Math.abs(other[0][1] - top[1]) + Math.abs(other[3][1] - bottom[1]) < SAME_HEIGHT && vec3.distance(other[0], top) < RIM_SPACING / 2
  if (NEXT_KEYS.some((next) => rims.get(key + next)?.some(isNear))) return false
  if (!rims.get(key)?.push(points)) rims.set(key, [points])
  return true
}

/** The links through a portal's middle, from the nearest place in view on one side to that on the other. */
export function portalLinks(opening: PortalShape, snapper: Snapper<Sheet>, fit: Fit, rays: Rays): Link[] {
  const [front, back] = [1, -1].map((sign) => {
    const normal = vec3.scale(newPoint(), opening.axis(2, newPoint()), sign)
    const isAhead = (_tile: Sheet, _polygon: number, at: Point): boolean => vec3.dot(at, normal) > vec3.dot(opening.position, normal)
    for (const step of PORTAL_STEPS) {
      const mouth = vec3.scaleAndAdd(newPoint(), opening.position, normal, step) as Point
      if (rays.blocked(opening.position, mouth)) break
      if (!snapper.holds(rays, mouth)) snapper.around(mouth, Math.min(fit.beside, PORTAL_RANGE), isAhead)
      snapper.further(mouth)
      const spot = snapper.spots.slice(0, snapper.count).find((each) => snapper.sees(rays, mouth, each))
      if (spot) return { ...spot, point: [...spot.point] as Point, mouth }
    }
    return null
  })
  if (!front || !back || (front.tile === back.tile && front.polygon === back.polygon)) return []
  return bothWays(front, back, [front.point, front.mouth, back.mouth, back.point], true)
}
