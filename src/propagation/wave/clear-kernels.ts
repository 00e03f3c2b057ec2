// The kernels of kernels.ts for whole tiles that have no wall and no absorbing layer, which is most of the work. They take a tile's
// four rows along z together, so that each value is read once and then kept for the cells beside it.
import type { Air, Run } from './air.js'
import * as scheme from './scheme.js'

const { SHARPEN } = scheme

export function stepClearVelocities(air: Air, { x0, x1, y0, y1, z0, courant }: Run): void {
  const { pressure, velocityX, velocityY, velocityZ, flat, width, area } = air
  for (let y = y0; y < y1; y++) {
    const first = (x0 + width * y + area * z0) | 0, end = (first + x1 - x0) | 0
    let beforeA = pressure[first - 1], beforeB = pressure[first + area - 1]
    let beforeC = pressure[first + 2 * area - 1], beforeD = pressure[first + 3 * area - 1]
    for (let a = first; a < end; a = (a + 1) | 0) {
      const b = (a + area) | 0, c = (b + area) | 0, d = (c + area) | 0
      const atA = pressure[a], atB = pressure[b], atC = pressure[c], atD = pressure[d]
      velocityX[a] -= courant * (atA - beforeA)
      velocityX[b] -= courant * (atB - beforeB)
      velocityX[c] -= courant * (atC - beforeC)
      velocityX[d] -= courant * (atD - beforeD)
      velocityZ[a] -= courant * (atA - pressure[(a - area) | 0])
      velocityZ[b] -= courant * (atB - atA)
      velocityZ[c] -= courant * (atC - atB)
      velocityZ[d] -= courant * (atD - atC)
      beforeA = atA
      beforeB = atB
      beforeC = atC
      beforeD = atD
      if (flat) continue
      velocityY[a] -= courant * (atA - pressure[(a - width) | 0])
      velocityY[b] -= courant * (atB - pressure[(b - width) | 0])
      velocityY[c] -= courant * (atC - pressure[(c - width) | 0])
      velocityY[d] -= courant * (atD - pressure[(d - width) | 0])
    }
  }
}

const flow = (before: number, low: number, high: number, after: number): number =>
  (1 + 3 * SHARPEN) * (high - low) - SHARPEN * (after - before)

const flowAcross = (velocity: Float32Array, cell: number, stride: number): number =>
  flow(velocity[(cell - stride) | 0], velocity[cell], velocity[(cell + stride) | 0], velocity[(cell + stride + stride) | 0])

/** Two rows at a time here: four would keep more values than there are registers. */
export function stepClearPressures(air: Air, { x0, x1, y0, y1, z0, z1, courant, threshold, oldest }: Run): number {
  const { pressure, velocityX, velocityY, velocityZ, sums, arrivals, loud, flat, width, area } = air
  let count = 0
  for (let z = z0; z < z1; z += 2) {
    for (let y = y0; y < y1; y++) {
      const first = (x0 + width * y + area * z) | 0, end = (first + x1 - x0) | 0
      let beforeA = velocityX[first - 1], lowA = velocityX[first], highA = velocityX[first + 1]
      let beforeB = velocityX[first + area - 1], lowB = velocityX[first + area], highB = velocityX[first + area + 1]
      for (let a = first; a < end; a = (a + 1) | 0) {
        const b = (a + area) | 0, c = (b + area) | 0
        const afterA = velocityX[(a + 2) | 0], afterB = velocityX[(b + 2) | 0]
        const underA = velocityZ[a], underB = velocityZ[b], underC = velocityZ[c]
        let flowA = flow(beforeA + velocityZ[(a - area) | 0], lowA + underA, highA + underB, afterA + underC)
        let flowB = flow(beforeB + underA, lowB + underB, highB + underC, afterB + velocityZ[(c + area) | 0])
        if (!flat) {
          flowA += flowAcross(velocityY, a, width)
          flowB += flowAcross(velocityY, b, width)
        }
        const nextA = pressure[a] - courant * flowA, nextB = pressure[b] - courant * flowB
        pressure[a] = nextA
        pressure[b] = nextB
        const arrivalA = arrivals[a], arrivalB = arrivals[b]
        if (arrivalA >= oldest) sums[a] += nextA * nextA
        else if (arrivalA === 0 && nextA * nextA > threshold) loud[count++] = a
        if (arrivalB >= oldest) sums[b] += nextB * nextB
        else if (arrivalB === 0 && nextB * nextB > threshold) loud[count++] = b
        beforeA = lowA
        lowA = highA
        highA = afterA
        beforeB = lowB
        lowB = highB
        highB = afterB
      }
    }
  }
  return count
}
