// GeoJSON, checked and flattened.
import { checkChoice, checkCount, checkRange, refuse } from '../../../core/check.js'
import { EFFECT_COUNT } from '../../format/format.js'

/** What a shape stands for. A feature's `properties` of these names take the place of the bake's own. */
export interface ShapeStyle {
  /** The metres across each line and point. Default 0. A feature's `properties` may replace this, `effect`, `amount` and `fade`. */
  width?: number
  /** In a field of on/off effects: the one, from 0 to 7, that is on in each cell whose middle a shape holds. Default 0. */
  effect?: number
  /** In a graded effect field: the amount inside it, from 0 to 1. Default 1. */
  amount?: number
  /** In a graded effect field: the metres outside it over which the amount falls to 0. Default 0. */
  fade?: number
}

/** A GeoJSON geometry, feature or collection, with positions as `[x, z]`. */
export interface GeoJson {
  /** Such as `'LineString'`, `'Polygon'`, `'Feature'` or `'FeatureCollection'`. */
  type: string
  /** A geometry's positions. */
  coordinates?: unknown
  /** The members of a `GeometryCollection`. */
  geometries?: readonly GeoJson[]
  /** The geometry of a `Feature`. */
  geometry?: GeoJson | null
  /** The members of a `FeatureCollection`. */
  features?: readonly GeoJson[]
  /** A feature's own `width`, `effect`, `amount` and `fade`. */
  properties?: object | null
}

/** A polygon's rings, the outer one first; or lines, of which a point is one with a single position. Each is x, z, x, z, … */
export interface GeoFigure {
  closed: boolean
  style: Required<ShapeStyle>
  paths: Float64Array[]
}

/** Metres from the origin. It takes in the coordinates of any map projection. */
export const FARTHEST = 1e8
export const MOST_POSITIONS = 4_000_000
export const LONGEST_REACH = 100_000
const MOST_NESTED = 32

const NO_PATH = /* @__PURE__ */ new Float64Array(0)

const TYPES = [
  'Point', 'MultiPoint', 'LineString', 'MultiLineString', 'Polygon', 'MultiPolygon', 'GeometryCollection', 'Feature', 'FeatureCollection',
]

export const PLAIN: Required<ShapeStyle> = { width: 0, effect: 0, amount: 1, fade: 0 }

export type StyleName = keyof ShapeStyle

/**
 * Reads only `names`: the others may mean something else to the game. `what` ends in a space or a dot. Map editors write `null`
 * where a feature has no value, often give numbers as text, and keep a shapefile's capitals.
 */
export function styleOf(what: string, given: object, names: StyleName[], { ...style }: Required<ShapeStyle>): Required<ShapeStyle> {
  for (const name of names) {
    const key = name in given ? name : Object.keys(given).find((each) => each.toLowerCase() === name) ?? name
    const written = (given as Record<string, unknown>)[key] ?? ''
    if (written === '') continue
    const value = (typeof written === 'string' && /^\s*\d*\.?\d+\s*$/.test(written) ? Number(written) : written) as number
    style[name] = name === 'effect'
      ? checkCount(what + key, value, 0, EFFECT_COUNT - 1)
      : checkRange(what + key, value, 0, name === 'amount' ? 1 : LONGEST_REACH)
  }
  return style
}

/** A value that may be huge or may hold itself, cut down for a message. */
const brief = (value: unknown): unknown =>
  Array.isArray(value) ? value.slice(0, 4).map((each) => (Array.isArray(each) ? ['…'] : each)) : value

export function readFigures(call: string, shapes: GeoJson | readonly GeoJson[], names: StyleName[] = [], style = PLAIN): GeoFigure[] {
  const figures: GeoFigure[] = []
  // Each figure takes hundreds of bytes, so a first pass only checks and counts.
  let positions = 0, keeping = false

  function listOf(what: string, value: unknown, of: string): unknown[] {
    return Array.isArray(value) ? value : refuse(what, value, `must be an array of ${of}`)
  }

  function count(more: number): void {
    if ((positions += more) > MOST_POSITIONS) throw new Error(`${call}: shapes hold over ${MOST_POSITIONS} positions: simplify them`)
  }

  function pathOf(what: string, value: unknown, least: number, lone = false): Float64Array {
    const list = listOf(what, value, 'positions')
    count(list.length)
    const path = keeping ? new Float64Array(2 * list.length) : NO_PATH
    for (let i = 0; i < list.length; i++) {
      const x = (list[i] as number[])?.[0], z = (list[i] as number[])?.[1]
      if (typeof x !== 'number' || typeof z !== 'number' || !(Math.abs(x) <= FARTHEST && Math.abs(z) <= FARTHEST))
        refuse(lone ? what : `${what}[${i}]`, brief(list[i]), `must be [x, z]: two numbers within ${FARTHEST} of 0`)
      if (!keeping) continue
      path[2 * i] = x
      path[2 * i + 1] = z
    }
    if (list.length < least) refuse(what, brief(list), `must have at least ${least} positions`)
    return path
  }

  function read(what: string, shape: GeoJson, style: Required<ShapeStyle>, level: number): void {
    if (level > MOST_NESTED) throw new Error(`${call}: shapes are nested more than ${MOST_NESTED} deep: flatten them`)
    if (typeof shape !== 'object' || !shape || Array.isArray(shape))
      refuse(what, brief(shape), 'must be GeoJSON, such as { type: "LineString", coordinates: [[0, 0], [50, 20]] }')
    checkChoice(`${what}.type`, shape.type, TYPES)
    const { type, coordinates } = shape
    if (type === 'Feature') {
      const own = styleOf(`${what}.properties.`, Object(shape.properties), names, style)
      return shape.geometry === null ? undefined : read(`${what}.geometry`, shape.geometry!, own, level + 1)
    }
    if (type.endsWith('Collection')) {
      const key = type === 'FeatureCollection' ? 'features' : 'geometries', members = listOf(`${what}.${key}`, shape[key], key)
      count(1)
      return members.forEach((each, i) => read(`${what}.${key}[${i}]`, each as GeoJson, style, level + 1))
    }
    const name = `${what}.coordinates`, many = type.startsWith('Multi')
    const list = listOf(name, coordinates, 'coordinates')
    for (const [i, part] of (many ? list : [list]).entries()) {
      // GeoJSON writes an empty geometry, or an empty part of one, as no coordinates.
      if (Array.isArray(part) && part.length === 0) continue
      const at = many ? `${name}[${i}]` : name, closed = type.endsWith('Polygon')
      const paths = closed ? listOf(at, part, 'rings').map((ring, j) => pathOf(`${at}[${j}]`, ring, 3))
        : [type.endsWith('Point') ? pathOf(at, [part], 1, true) : pathOf(at, part, 2)]
      if (keeping) figures.push({ closed, style, paths })
    }
  }

  for (keeping of [false, true]) {
    positions = 0
    if (Array.isArray(shapes)) for (const [i, shape] of shapes.entries()) read(`${call}: shapes[${i}]`, shape, style, 0)
    else read(`${call}: shapes`, shapes as GeoJson, style, 0)
  }
  return figures
}
