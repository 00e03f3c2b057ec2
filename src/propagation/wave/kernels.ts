// The CPU twin of gpu/wave.wgsl. Pressure lives in cells and velocity on the links between them, and the two leapfrog:
// a link speeds up down the pressure's slope, and then a cell's pressure falls by what flows out of it.
// A bundler makes variables of constants and arrow functions, so the loops use only locals, enums and declared functions.
import type { Air, Run } from './air.js'
import { admittanceOf, LAYER_LEAK, SHARPEN } from './scheme.js'

const enum Wall { LowX = 1, HighX = 2, LowY = 4, HighY = 8, LowZ = 16, HighZ = 32 }

/** The links that every cell of a slice has cut. They are no walls. */
export const FLAT = Wall.LowY | Wall.HighY

const ADMITTANCES = Float64Array.from({ length: 256 }, (_, code) => admittanceOf(code))
const FACES = Uint8Array.from({ length: 64 }, (_, walls) => [...walls.toString(2)].filter((bit) => bit === '1').length)

export function stepVelocities(air: Air, { x0, x1, y0, y1, z0, z1, courant }: Run): void {
  const { pressure, velocityX, velocityY, velocityZ, grid: { walls } } = air
  const width = air.width | 0, area = air.area | 0
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const first = (x0 + width * y + area * z) | 0, end = (first + x1 - x0) | 0, downZ = z > 0 ? area : 0
      let before = x0 > 0 ? pressure[first - 1] : 0
      for (let cell = first; cell < end; cell = (cell + 1) | 0) {
        const cut = walls[cell], here = pressure[cell]
        const nextX = velocityX[cell] - courant * (here - before), nextZ = velocityZ[cell] - courant * (here - pressure[(cell - downZ) | 0])
        if (!(cut & Wall.LowX)) velocityX[cell] = nextX
        if (!(cut & Wall.LowZ)) velocityZ[cell] = nextZ
        if (!(cut & Wall.LowY)) velocityY[cell] -= courant * (here - pressure[(cell - width) | 0])
        before = here
      }
    }
  }
}

/** Damping acts on the mean of the old value and the new, which is stable however strong it is. This solves for the new. */
export function ease(damping: number): number {
  return 1 / (1 + damping / 2)
}

/**
 * The same in the perfectly matched layer. A velocity is damped by the layer across its own axis, and pushed by the summed
 * pressure for the layers across the others. That stretches space without changing its impedance, at any angle.
 */
export function stepLayerVelocities(air: Air, { x0, x1, y0, y1, z0, z1, courant }: Run): void {
  const { pressure, sums, velocityX, velocityY, velocityZ, profiles, easesX, grid: { walls } } = air
  const width = air.width | 0, area = air.area | 0, alongX = profiles[0], alongY = profiles[1], alongZ = profiles[2]
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const dampY = alongY[2 * y + 1], dampZ = alongZ[2 * z + 1], easeY = ease(alongY[2 * y]), easeZ = ease(alongZ[2 * z])
      const first = (x0 + width * y + area * z) | 0, downZ = z > 0 ? area : 0
      // The summed pressure as it stood half a step ago.
      let before = x0 > 0 ? pressure[first - 1] : 0, sumBefore = x0 > 0 ? sums[first - 1] - 0.5 * before : 0
      for (let x = x0 | 0, cell = first; x < x1; x = (x + 1) | 0, cell = (cell + 1) | 0) {
        const cut = walls[cell], here = pressure[cell], sum = sums[cell] - 0.5 * here, dampX = alongX[(x << 1) | 1]
        const lastX = velocityX[cell], lastZ = velocityZ[cell], underZ = pressure[(cell - downZ) | 0]
        const pushX = here - before + (dampY + dampZ) * (sum - sumBefore)
        const pushZ = here - underZ + (dampX + dampY) * (sum - sums[(cell - downZ) | 0] + 0.5 * underZ)
        const nextX = easesX[x << 1] * (lastX + lastX - courant * pushX) - lastX
        if (!(cut & Wall.LowX)) velocityX[cell] = nextX
        if (!(cut & Wall.LowZ)) velocityZ[cell] = easeZ * (lastZ + lastZ - courant * pushZ) - lastZ
        if (!(cut & Wall.LowY)) {
          const lastY = velocityY[cell], underY = pressure[(cell - width) | 0]
          const pushY = here - underY + (dampX + dampZ) * (sum - sums[(cell - width) | 0] + 0.5 * underY)
          velocityY[cell] = easeY * (lastY + lastY - courant * pushY) - lastY
        }
        before = here
        sumBefore = sum
      }
    }
  }
}

/** The sharpened flow through a link. A wall mirrors the velocity, which is what its own link's 0 amounts to. */
function sharpened(sharpen: number, before: number, link: number, after: number): number {
  return link + sharpen * (link + link - before - after)
}

/**
 * For tiles with walls, or in the layer. Each wall lets out its admittance times the pressure. Returns how many cells it has put
 * in `air.loud`.
 */
export function stepPressures(air: Air, { x0, x1, y0, y1, z0, z1, courant, threshold, oldest }: Run): number {
  const { pressure, velocityX, velocityY, velocityZ, sums, arrivals, loud, profiles, grid: { walls, admittance } } = air
  const width = air.width | 0, area = air.area | 0, open = air.flat ? FLAT | 0 : 0, alongX = profiles[0]
  const sharpen = +SHARPEN, kept = 1 - LAYER_LEAK, admittances = ADMITTANCES, faces = FACES
  let count = 0
  for (let z = z0; z < z1; z++) {
    for (let y = y0; y < y1; y++) {
      const dampY = profiles[1][2 * y + 1], dampZ = profiles[2][2 * z + 1], dampRow = dampY + dampZ, stiffRow = dampY * dampZ
      const first = (x0 + width * y + area * z) | 0, downZ = z > 0 ? area : 0
      let high = velocityX[first + 1], low = velocityX[first]
      let inflow = walls[first] & Wall.LowX ? 0 : sharpened(sharpen, velocityX[first - 1], low, high)
      for (let x = x0 | 0, cell = first; x < x1; x = (x + 1) | 0, cell = (cell + 1) | 0) {
        const cut = walls[cell], after = velocityX[(cell + 2) | 0], lowZ = velocityZ[cell], highZ = velocityZ[(cell + area) | 0]
        const inZ = sharpened(sharpen, velocityZ[(cell - downZ) | 0], lowZ, highZ)
        const outZ = sharpened(sharpen, lowZ, highZ, velocityZ[(cell + area + area) | 0])
        const dampX = alongX[(x << 1) | 1], layer = dampX + dampRow, here = pressure[cell], sum = sums[cell], arrival = arrivals[cell]
        let outflow = sharpened(sharpen, low, high, after), flow = outZ - inZ, damping = layer
        if (cut !== open) {
          if (cut & Wall.HighX) outflow = 0
          flow = (cut & Wall.HighZ ? 0 : outZ) - (cut & Wall.LowZ ? 0 : inZ)
          damping += courant * admittances[admittance[cell]] * faces[cut ^ open]
        }
        if (open === 0) {
          const lowY = velocityY[cell], highY = velocityY[(cell + width) | 0]
          if (!(cut & Wall.HighY)) flow += sharpened(sharpen, lowY, highY, velocityY[(cell + width + width) | 0])
          if (!(cut & Wall.LowY)) flow -= sharpened(sharpen, velocityY[(cell - width) | 0], lowY, highY)
        }
        let fall = courant * (flow + outflow - inflow)
        if (damping > 0) {
          // Where two layers cross, the summed pressure pushes back as well.
          const stiffness = dampX * dampRow + stiffRow
          fall = (fall + damping * here + stiffness * sum) / (1 + 0.5 * damping + 0.25 * stiffness)
        }
        const next = (pressure[cell] = here - fall)
        if (layer > 0) sums[cell] = kept * sum + next
        else if (arrival >= oldest) sums[cell] = sum + next * next
        if (arrival === 0 && next * next > threshold) loud[count++] = cell
        inflow = outflow
        low = high
        high = after
      }
    }
  }
  return count
}
