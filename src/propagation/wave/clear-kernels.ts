// The kernels of kernels.ts for whole tiles that have no wall and no absorbing layer, which is most of the work. They take a tile's
// four rows along z together, so that each value is read once and then kept for the cells beside it.
import type { Air, Run } from './air.js'
import { SHARPEN } from './scheme.js'

export function stepClearVelocities(air: Air, { x0, x1, y0, y1, z0, courant }: Run): void {
  const { pressure, velocityX, velocityY, velocityZ } = air
  const area = air.area | 0, width = air.flat ? 0 : air.width | 0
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
      if (width === 0) continue
      velocityY[a] -= courant * (atA - pressure[(a - width) | 0])
      velocityY[b] -= courant * (atB - pressure[(b - width) | 0])
      velocityY[c] -= courant * (atC - pressure[(c - width) | 0])
      velocityY[d] -= courant * (atD - pressure[(d - width) | 0])
    }
  }
}

/** Two rows at a time here: four would keep more values than there are registers. */
export function stepClearPressures(air: Air, { x0, x1, y0, y1, z0, z1, courant, threshold, oldest }: Run): number {
  const { pressure, velocityX, velocityY, velocityZ, sums, arrivals, loud } = air
  const area = air.area | 0, width = air.flat ? 0 : air.width | 0
  const near = courant * (1 + 3 * SHARPEN), far = courant * SHARPEN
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
        // The differences across the cell, and across it and its two neighbours.
        let innerA = highA - lowA + underB - underA, outerA = afterA - beforeA + underC - velocityZ[(a - area) | 0]
        let innerB = highB - lowB + underC - underB, outerB = afterB - beforeB + velocityZ[(c + area) | 0] - underA
        if (width !== 0) {
          innerA += velocityY[(a + width) | 0] - velocityY[a]
          outerA += velocityY[(a + width + width) | 0] - velocityY[(a - width) | 0]
          innerB += velocityY[(b + width) | 0] - velocityY[b]
          outerB += velocityY[(b + width + width) | 0] - velocityY[(b - width) | 0]
        }
        const nextA = pressure[a] - near * innerA + far * outerA, nextB = pressure[b] - near * innerB + far * outerB
        pressure[a] = nextA
        pressure[b] = nextB
        const arrivalA = arrivals[a], arrivalB = arrivals[b], sumA = sums[a] + nextA * nextA
        if (arrivalA >= oldest) sums[a] = sumA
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
