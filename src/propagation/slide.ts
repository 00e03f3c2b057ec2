import { vec3 } from 'gl-matrix'
import { newPoint } from '../point.js'
import type { Path } from './path.js'

const ROUNDS = 6

/** Keeps the weight of a leg finite when its two corners meet. */
const SHORTEST_LEG = 1e-3

const leg = newPoint()
const diagonal: number[] = [NaN], coupling: number[] = [NaN], pull: number[] = [NaN]

/**
 * Moves each corner along its edge to where the whole path is shortest, looking at no obstacle. With each leg weighted
 * by one over its present length, the sum of squared legs has the same minimum as the sum of legs, and it is a
 * tridiagonal system. Solving for all corners at once matters: two corners of a thin wall can only move together.
 */
export function slideAlongEdges({ points, edges, count }: Path): void {
  const last = count - 1
  for (let round = 0; round < ROUNDS; round++) {
    pull[0] = diagonal[0] = 0
    for (let i = 0; i < last; i++) {
      vec3.sub(leg, points[i + 1], points[i])
      const weight = 1 / Math.max(vec3.length(leg), SHORTEST_LEG)
      coupling[i] = -weight * vec3.dot(edges[i], edges[i + 1])
      diagonal[i] += weight
      diagonal[i + 1] = weight
      pull[i] += weight * vec3.dot(edges[i], leg)
      pull[i + 1] = -weight * vec3.dot(edges[i + 1], leg)
    }
    for (let i = 2; i < last; i++) {
      const factor = coupling[i - 1] / diagonal[i - 1]
      diagonal[i] -= factor * coupling[i - 1]
      pull[i] -= factor * pull[i - 1]
    }
    let largest = 0
    for (let i = last - 1, next = 0; i > 0; i--) {
      next = (pull[i] - coupling[i] * next) / diagonal[i]
      vec3.scaleAndAdd(points[i], points[i], edges[i], next)
      largest = Math.max(largest, Math.abs(next))
    }
    if (largest < 0.002) return
  }
}
