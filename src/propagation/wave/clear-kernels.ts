// The kernels of kernels.ts for whole tiles that have no wall and no absorbing layer, which is most of the work. They take a tile's
// four rows along z together, so that each value is read once and then kept for the cells beside it.
import type { Air, Run } from './air.js'
import { SHARPEN } from './scheme.js'

export function stepClearVelocities(air: Air, run: Run): void {
  const { values } = air, { x0, x1, y0, y1, z0 } = run, courant = +run.courant
  const area = air.area | 0, width = air.flat ? 0 : air.width | 0, toY = air.toY | 0, toZ = air.toZ | 0, toPressure = air.toPressure | 0
  for (let y = y0; y < y1; y++) {
    const first = (x0 + width * y + area * z0) | 0, end = (first + x1 - x0) | 0, last = first + toPressure - 1
    let beforeA = values[last], beforeB = values[last + area], beforeC = values[last + 2 * area], beforeD = values[last + 3 * area]
    for (let a = first; a < end; a = (a + 1) | 0) {
      const b = (a + area) | 0, c = (b + area) | 0, d = (c + area) | 0
      const atA = (a + toPressure) | 0, atB = (atA + area) | 0, atC = (atB + area) | 0, atD = (atC + area) | 0
      const hereA = values[atA], hereB = values[atB], hereC = values[atC], hereD = values[atD]
      values[a] -= courant * (hereA - beforeA)
      values[b] -= courant * (hereB - beforeB)
      values[c] -= courant * (hereC - beforeC)
      values[d] -= courant * (hereD - beforeD)
      values[(a + toZ) | 0] -= courant * (hereA - values[(atA - area) | 0])
      values[(b + toZ) | 0] -= courant * (hereB - hereA)
      values[(c + toZ) | 0] -= courant * (hereC - hereB)
      values[(d + toZ) | 0] -= courant * (hereD - hereC)
      beforeA = hereA
      beforeB = hereB
      beforeC = hereC
      beforeD = hereD
      if (width === 0) continue
      values[(a + toY) | 0] -= courant * (hereA - values[(atA - width) | 0])
      values[(b + toY) | 0] -= courant * (hereB - values[(atB - width) | 0])
      values[(c + toY) | 0] -= courant * (hereC - values[(atC - width) | 0])
      values[(d + toY) | 0] -= courant * (hereD - values[(atD - width) | 0])
    }
  }
}

/** Two rows at a time here: four would keep more values than there are registers. */
export function stepClearPressures(air: Air, run: Run): number {
  const { values, arrivals, loud } = air, { x0, x1, y0, y1, z0, z1 } = run, threshold = +run.threshold, oldest = run.oldest | 0
  const area = air.area | 0, width = air.flat ? 0 : air.width | 0, toY = air.toY | 0, toZ = air.toZ | 0
  const toPressure = air.toPressure | 0, toSums = air.toSums | 0, near = run.courant * (1 + 3 * SHARPEN), far = run.courant * SHARPEN
  let count = 0
  for (let z = z0; z < z1; z += 2) {
    for (let y = y0; y < y1; y++) {
      const first = (x0 + width * y + area * z) | 0, end = (first + x1 - x0) | 0
      let beforeA = values[first - 1], lowA = values[first], highA = values[first + 1]
      let beforeB = values[first + area - 1], lowB = values[first + area], highB = values[first + area + 1]
      for (let a = first; a < end; a = (a + 1) | 0) {
        const b = (a + area) | 0, linkA = (a + toZ) | 0, linkB = (linkA + area) | 0, linkC = (linkB + area) | 0
        const afterA = values[(a + 2) | 0], afterB = values[(b + 2) | 0]
        const underA = values[linkA], underB = values[linkB], underC = values[linkC]
        // The differences across the cell, and across it and its two neighbours.
        let innerA = highA - lowA + underB - underA, outerA = afterA - beforeA + underC - values[(linkA - area) | 0]
        let innerB = highB - lowB + underC - underB, outerB = afterB - beforeB + values[(linkC + area) | 0] - underA
        if (width !== 0) {
          const floorA = (a + toY) | 0, roofA = (floorA + width) | 0, floorB = (b + toY) | 0, roofB = (floorB + width) | 0
          innerA += values[roofA] - values[floorA]
          outerA += values[(roofA + width) | 0] - values[(floorA - width) | 0]
          innerB += values[roofB] - values[floorB]
          outerB += values[(roofB + width) | 0] - values[(floorB - width) | 0]
        }
        const atA = (a + toPressure) | 0, atB = (atA + area) | 0
        const nextA = values[atA] - near * innerA + far * outerA, nextB = values[atB] - near * innerB + far * outerB
        values[atA] = nextA
        values[atB] = nextB
        const arrivalA = arrivals[a], arrivalB = arrivals[b], powerA = nextA * nextA, powerB = nextB * nextB
        if (arrivalA >= oldest) values[(a + toSums) | 0] += powerA
        else if (arrivalA === 0 && powerA > threshold) loud[count++] = a
        if (arrivalB >= oldest) values[(b + toSums) | 0] += powerB
        else if (arrivalB === 0 && powerB > threshold) loud[count++] = b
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
