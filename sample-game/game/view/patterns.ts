// One tiling texture, with a pattern in each channel: wall blocks, flagstones, planks and hammered metal.
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping } from 'three'
import { seededRandom } from '../../common/random.js'

/** It repeats with the labyrinth's cells. */
export const PATTERN_METRES = 3

const PIXELS = 512

const random = seededRandom(5)
const DICE = Float32Array.from({ length: 256 * 256 }, random)
const die = (i: number, j: number): number => DICE[(i & 255) + 256 * (j & 255)]

/** Smooth noise with so many lumps across and up. */
function lumps(u: number, v: number, across: number, up = across): number {
  const i = Math.floor(u * across), j = Math.floor(v * up), s = u * across - i, t = v * up - j
  const row = (at: number): number => MathUtils.lerp(die(i, at % up), die((i + 1) % across, at % up), s)
  return MathUtils.lerp(row(j), row(j + 1), t)
}

/** Courses of blocks, each with its own shade, worn edges, and a top edge that catches the light. */
function blocks(u: number, v: number, across: number, courses: number, wear: number): number {
  const course = Math.floor(v * courses), along = u * across + (course % 2) / 2 + 0.3 * die(course, 9)
  const s = along % 1, t = v * courses - course
  const inset = PATTERN_METRES * Math.min(Math.min(s, 1 - s) / across, Math.min(t, 1 - t) / courses) - wear
  const bevel = (1 - MathUtils.smoothstep(inset, 0.01, 0.05)) * (0.5 * t - 0.3)
  return (0.62 + 0.33 * die(Math.floor(along) % across, 20 + course) + bevel) * (0.3 + 0.7 * MathUtils.smoothstep(inset, 0, 0.012))
}

export function createPatterns(): DataTexture {
  const bytes = new Uint8ClampedArray(4 * PIXELS * PIXELS)
  for (let pixel = 0; pixel < PIXELS * PIXELS; pixel++) {
    const u = (pixel % PIXELS) / PIXELS, v = Math.floor(pixel / PIXELS) / PIXELS
    const rough = 0.45 * lumps(u, v, 9) + 0.33 * lumps(u, v, 41) + 0.22 * lumps(u, v, 170), wear = 0.035 * (rough - 0.4)
    const mottle = 255 * (0.55 + 0.7 * rough)
    bytes[4 * pixel] = mottle * blocks(u, v, 4, 8, wear)
    bytes[4 * pixel + 1] = mottle * blocks(u, v, 3, 4, 1.5 * wear)
    bytes[4 * pixel + 2] = 255 * (0.6 + 0.5 * lumps(u, v, 200, 6)) * blocks(v, u, 1, 16, -0.002)
    bytes[4 * pixel + 3] = 0.85 * mottle
  }
  return Object.assign(new DataTexture(new Uint8Array(bytes.buffer), PIXELS, PIXELS), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  })
}
