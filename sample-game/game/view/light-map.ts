// The fixed lights, baked with their shadows into a 3D texture. One look-up then lights a wall, a crate or the guard alike.
import { Color, Data3DTexture, LinearFilter, Vector3 } from 'three'
import { above } from '../../common/rays.js'
import { BOUNDS, COURTYARD, EXIT, FOUNTAIN, HALL, ROCK, SHAFT, TORCHES } from '../level/layout.js'

const CELL = 0.5, BOUNCES = 7

/** The light that a full byte stands for. Bytes hold square roots, which keeps the dark free of bands. */
export const BRIGHTEST = 4

const FIRE = new Color(1, 0.48, 0.17), MOON = new Color(0.3, 0.52, 1), GLOOM = new Color(0.012, 0.019, 0.036)

type Light = [at: Vector3, colour: Color, power: number]

const LIGHTS: Light[] = [
  ...TORCHES.map(({ at }): Light => [above(at, 0.2), FIRE, 1.7]),
  [above(SHAFT, 2.6), MOON, 2],
  [above(SHAFT, -2.4), MOON, 1.7],
  [above(EXIT, 1.8), MOON, 3.5],
  [above(HALL, 5), MOON, 2.2],
  ...[2, 6, 10, 14].map((east): Light => [new Vector3(east, 6.5, 3.5).add(new Vector3(...COURTYARD.min)), MOON, 7]),
  [above(FOUNTAIN.at, 1.4).setZ(FOUNTAIN.at.z - 0.9), new Color(0.15, 0.8, 0.9), 1.3],
]

export const LIGHT_ORIGIN = new Vector3(...BOUNDS.min)
export const LIGHT_SIZE = new Vector3(...BOUNDS.max).sub(LIGHT_ORIGIN)

const [width, height, depth] = LIGHT_SIZE.clone().divideScalar(CELL).toArray()

function cellAt({ x, y, z }: Vector3): number {
  const [i, j, k] = [x - LIGHT_ORIGIN.x, y - LIGHT_ORIGIN.y, z - LIGHT_ORIGIN.z]
  return Math.floor(i / CELL) + width * (Math.floor(j / CELL) + height * Math.floor(k / CELL))
}

function middleOf(cell: number): Vector3 {
  const row = Math.floor(cell / width)
  return new Vector3(cell % width, row % height, Math.floor(row / height)).addScalar(0.5).multiplyScalar(CELL).add(LIGHT_ORIGIN)
}

function directLight(air: boolean[], cells: number[]): Float32Array {
  const light = new Float32Array(3 * air.length), probe = new Vector3()
  for (const cell of cells) {
    const middle = middleOf(cell)
    for (const [at, colour, power] of LIGHTS) {
      const metres = at.distanceTo(middle)
      let along = 0
      while (metres < 10 && along < metres && air[cellAt(probe.lerpVectors(middle, at, along / metres))]) along += CELL / 2
      if (along < metres) continue
      const share = (power * (1 - metres / 10)) / (0.6 + 0.6 * metres * metres)
      colour.toArray().forEach((channel, i) => (light[3 * cell + i] += share * channel))
    }
  }
  return light
}

/** Light that seeps through the air stands in for what bounces round corners. */
function spread(light: Float32Array, air: boolean[], cells: number[]): Float32Array {
  const next = new Float32Array(light.length), steps = [0, 1, -1, width, -width, width * height, -width * height]
  for (const cell of cells) {
    for (const step of steps) {
      const from = air[cell + step] ? cell + step : cell
      for (let i = 0; i < 3; i++) next[3 * cell + i] += light[3 * from + i] / steps.length
    }
  }
  return next
}

/** Rock is left black, so that filtering darkens every nook. */
export function bakeLight(): Data3DTexture {
  const air = Array.from({ length: width * height * depth }, (_, cell) => ROCK.isAirAt(middleOf(cell).toArray()))
  const cells = [...air.keys()].filter((cell) => air[cell])
  const direct = directLight(air, cells), gloom = GLOOM.toArray()
  let bounced = direct
  for (let bounce = 0; bounce < BOUNCES; bounce++) bounced = spread(bounced, air, cells)
  const bytes = new Uint8ClampedArray(4 * air.length)
  for (const cell of cells) {
    for (let i = 0; i < 3; i++) {
      bytes[4 * cell + i] = 255 * Math.sqrt((gloom[i] + 0.6 * direct[3 * cell + i] + 0.5 * bounced[3 * cell + i]) / BRIGHTEST)
    }
  }
  const texture = new Data3DTexture(new Uint8Array(bytes.buffer), width, height, depth)
  return Object.assign(texture, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true })
}
