import { BuildContext, createHeightfield, rasterizeTriangles } from 'navcat'
import { expect, it } from 'vitest'
import { drawTriangles, FLOOR } from '../../../src/geometry/navmesh/tiles/draw-triangles.js'
import { seeded } from './raster-support.js'

it('draws the spans that navcat draws, and clips few of the triangles of a fine surface', () => {
  const random = seeded(1), count = 20_000
  const triangles = Array.from({ length: count }, (_, i) => {
    const x = random(-0.2, 4.2), z = random(-0.2, 4.2), size = i % 500 ? 0.04 : 1
    return [0, 1, 2].map(() => [x + random(-size, size), 2 + 0.3 * Math.sin(x * z) + random(-size, size), z + random(-size, size)])
  }).flat(2)
  const [own, plain] = [0, 1].map(() => createHeightfield(16, 16, [0, 0, 0, 4, 4, 4], 0.25, 0.05))
  expect(drawTriangles(own, triangles)).toBeLessThan(count / 2)
  rasterizeTriangles(BuildContext.create(), plain, triangles, [...Array(3 * count).keys()], Array(count).fill(FLOOR))
  expect(own.spans).toEqual(plain.spans)
})
