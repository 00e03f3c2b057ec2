// The CPU twin of gpu/wave.wgsl. Pressure lives in cells and velocity on the links between them, and the two leapfrog:
// a link speeds up down the pressure's slope, and then a cell's pressure falls by what flows out of it.
import type { Air, Run } from './air.js'
import * as scheme from './scheme.js'

// A loader that does not bundle would read an import through a getter at every use.
const { admittanceOf, LAYER_LEAK, SHARPEN } = scheme

const LOW_X = 1, HIGH_X = 2, LOW_Y = 4, HIGH_Y = 8, LOW_Z = 16, HIGH_Z = 32

/** The links that every cell of a slice has cut. They are no walls. */
export const FLAT = LOW_Y | HIGH_Y

const ADMITTANCES = Float64Array.from({ length: 256 }, (_, code) => admittanceOf(code))
const FACES = Uint8Array.from({ length: 64 }, (_, walls) => [...walls.toString(2)].filter((bit) => bit === '1').length)

export function stepVelocities(air: Air, { x0, x1, y0, y1, z0, z1, courant }: Run): void {
  const { pressure, velocityX, velocityY, velocityZ, width, area, grid: { walls } } = air
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const first = (x0 + width * y + area * z) | 0, end = (first + x1 - x0) | 0
      let before = x0 > 0 ? pressure[first - 1] : 0
      for (let cell = first; cell < end; cell = (cell + 1) | 0) {
        const cut = walls[cell], here = pressure[cell]
        if (!(cut & LOW_X)) velocityX[cell] -= courant * (here - before)
        if (!(cut & LOW_Y)) velocityY[cell] -= courant * (here - pressure[(cell - width) | 0])
        if (!(cut & LOW_Z)) velocityZ[cell] -= courant * (here - pressure[(cell - area) | 0])
        before = here
      }
    }
  }
}

/**
 * The same in the perfectly matched layer. A velocity is damped by the layer across its own axis, and pushed by the summed
 * pressure for the layers across the others. That stretches space without changing its impedance, at any angle.
 */
export function stepLayerVelocities(air: Air, { x0, x1, y0, y1, z0, z1, courant }: Run): void {
  const { pressure, sums, velocityX, velocityY, velocityZ, width, area, profiles, easesX, grid: { walls } } = air
  const alongX = profiles[0], alongY = profiles[1], alongZ = profiles[2]
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const dampY = alongY[2 * y + 1], dampZ = alongZ[2 * z + 1], easeY = ease(alongY[2 * y]), easeZ = ease(alongZ[2 * z])
      const first = (x0 + width * y + area * z) | 0
      let before = x0 > 0 ? pressure[first - 1] : 0, sumBefore = x0 > 0 ? sums[first - 1] : 0
      for (let x = x0, cell = first; x < x1; x = (x + 1) | 0, cell = (cell + 1) | 0) {
        const cut = walls[cell], here = pressure[cell], sum = sums[cell], dampX = alongX[(x << 1) | 1]
        if (!(cut & LOW_X)) velocityX[cell] = damped(velocityX[cell], easesX[x << 1], courant, dampY + dampZ, here - before, sum - sumBefore)
        if (!(cut & LOW_Y)) {
          const below = (cell - width) | 0
          velocityY[cell] = damped(velocityY[cell], easeY, courant, dampX + dampZ, here - pressure[below], sum - sums[below])
        }
        if (!(cut & LOW_Z)) {
          const below = (cell - area) | 0
          velocityZ[cell] = damped(velocityZ[cell], easeZ, courant, dampX + dampY, here - pressure[below], sum - sums[below])
        }
        before = here
        sumBefore = sum
      }
    }
  }
}

/** Damping acts on the mean of the old value and the new, which is stable however strong it is. This solves for the new. */
export const ease = (damping: number): number => 1 / (1 + damping / 2)

const damped = (velocity: number, eased: number, courant: number, others: number, slope: number, summedSlope: number): number =>
  eased * (2 * velocity - courant * (slope + others * (summedSlope - slope / 2))) - velocity

/** The sharpened flow through a link. A wall mirrors the velocity, which is what its own link's 0 amounts to. */
const sharpened = (before: number, link: number, after: number): number => (1 + 2 * SHARPEN) * link - SHARPEN * (before + after)

/**
 * For tiles with walls, or in the layer. Each wall lets out its admittance times the pressure. Returns how many cells it has put
 * in `air.loud`.
 */
export function stepPressures(air: Air, { x0, x1, y0, y1, z0, z1, courant, threshold, oldest }: Run): number {
  const { pressure, velocityX, velocityY, velocityZ, sums, arrivals, loud, flat, width, area, profiles, grid: { walls, admittance } } = air
  const alongX = profiles[0], open = flat ? FLAT : 0
  let count = 0
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const dampY = profiles[1][2 * y + 1], dampZ = profiles[2][2 * z + 1], dampRow = dampY + dampZ, stiffRow = dampY * dampZ
      const first = (x0 + width * y + area * z) | 0
      let high = velocityX[first + 1], low = velocityX[first]
      let inflow = walls[first] & LOW_X ? 0 : sharpened(velocityX[first - 1], low, high)
      for (let x = x0, cell = first; x < x1; x = (x + 1) | 0, cell = (cell + 1) | 0) {
        const cut = walls[cell], after = velocityX[(cell + 2) | 0], outflow = cut & HIGH_X ? 0 : sharpened(low, high, after)
        let flow = outflow - inflow
        inflow = outflow
        low = high
        high = after
        const lowZ = velocityZ[cell], highZ = velocityZ[(cell + area) | 0]
        if (!(cut & HIGH_Z)) flow += sharpened(lowZ, highZ, velocityZ[(cell + area + area) | 0])
        if (!(cut & LOW_Z)) flow -= sharpened(velocityZ[(cell - area) | 0], lowZ, highZ)
        if (open === 0) {
          const lowY = velocityY[cell], highY = velocityY[(cell + width) | 0]
          if (!(cut & HIGH_Y)) flow += sharpened(lowY, highY, velocityY[(cell + width + width) | 0])
          if (!(cut & LOW_Y)) flow -= sharpened(velocityY[(cell - width) | 0], lowY, highY)
        }
        const dampX = alongX[(x << 1) | 1], layer = dampX + dampRow, here = pressure[cell], arrival = arrivals[cell]
        const damping = cut === open ? layer : layer + courant * ADMITTANCES[admittance[cell]] * FACES[cut ^ open]
        let next
        if (layer > 0) {
          // Where two layers cross, the summed pressure pushes back as well.
          const stiffness = dampX * dampRow + stiffRow, sum = sums[cell]
          next = here - (damping * here + courant * flow + stiffness * sum) / (1 + damping / 2 + stiffness / 4)
          sums[cell] = (1 - LAYER_LEAK) * sum + next
        } else {
          next = damping > 0 ? here - (damping * here + courant * flow) * ease(damping) : here - courant * flow
          if (arrival >= oldest) sums[cell] += next * next
        }
        pressure[cell] = next
        if (arrival === 0 && next * next > threshold) loud[count++] = cell
      }
    }
  }
  return count
}
