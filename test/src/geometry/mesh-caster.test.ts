// Earshot's own casts on a mesh, against Rapier's on the same triangles.
import RAPIER from '@dimforge/rapier3d-compat'
import { mat3, vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { meshSolid } from '../../../src/geometry/shapes/mesh-caster.js'
import { ShapeKind } from '../../../src/geometry/shapes/shape.js'
import { TreeNode } from '../../../src/geometry/spatial/part-nodes.js'
import { treeOf } from '../../../src/geometry/voxels/raster/shape-index.js'
import { anyTurn, place, seeded, vector } from './raster-support.js'

const anyPoint = (random, reach) => [0, 1, 2].map(() => random(-reach, reach))
const meshOf = (vertices, indices) =>
  ({ type: ShapeKind.TriMesh, vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) })

describe.each([
  ['at its own size', null],
  ['stretched and sheared', Float64Array.of(2, 0, 0, 0.4, 0.5, 0, 0, 0.3, 1.2)],
  ['mirrored', Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, -1.5)],
])('a cloud of triangles, %s', (_, scale) => {
  const random = seeded(3), position = anyPoint(random, 30), rotation = anyTurn(random)
  const points = Array.from({ length: 600 }, () => anyPoint(random, 4))
    .flatMap((centre) => [0, 1, 2].map(() => vec3.add([], centre, anyPoint(random, 0.8))))
  const solid = meshSolid(meshOf(points.flat(), points.keys()), null, scale)
  solid.moveTo(position, rotation)
  const mirrored = scale && mat3.determinant(scale) < 0
  const baked = meshOf(points.flatMap((point) => (scale ? vec3.transformMat3([], point, scale) : point)), points.keys())
  const collider = place(
    RAPIER.ColliderDesc.trimesh(baked.vertices, mirrored ? baked.indices.reverse() : baked.indices), position, rotation,
  )
  const near = () => vec3.add([], position, anyPoint(random, 7))

  it('is hit where Rapier hits it, from the same side', () => {
    let hits = 0
    for (let ray = 0; ray < 500; ray++) {
      const origin = near(), direction = vec3.normalize([], vec3.sub([], near(), origin))
      const expected = collider.castRayAndGetNormal({ origin: vector(origin), dir: vector(direction) }, 9, false)
      expect(solid.caster.castForSurface(origin, direction, 9)).toBeCloseTo(expected?.timeOfImpact ?? -1, 2)
      if (!expected) continue
      hits++
      expect(vec3.dot(solid.caster.normal, Object.values(expected.normal))).toBeCloseTo(1, 3)
      expect(solid.caster.backFace).toBe(expected.featureId === 1)
    }
    expect(hits).toBeGreaterThan(100)
  })

  it('has the nearest point that Rapier finds', () => {
    for (let tried = 0; tried < 200; tried++) {
      const point = near(), found = [], expected = Object.values(collider.projectPoint(vector(point), false).point)
      solid.caster.nearest(point, found)
      expect(vec3.distance(point, found)).toBeCloseTo(vec3.distance(point, expected), 3)
    }
  })
})

it('lets no ray through the edges and corners that triangles share', () => {
  const side = 9, at = (x, z) => x + side * z
  const cells = Array.from({ length: (side - 1) ** 2 }, (_, i) => [i % (side - 1), Math.floor(i / (side - 1))])
  const { caster } = meshSolid(meshOf(
    Array.from({ length: side * side }, (_, i) => [0.1 * (i % side), 0, 0.1 * Math.floor(i / side)]).flat(),
    cells.flatMap(([x, z]) => [at(x, z), at(x, z + 1), at(x + 1, z), at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]),
  ), null)
  for (let x = 1; x < 16; x++) {
    for (let z = 1; z < 16; z++) {
      for (const direction of [[0, -1, 0], [0.6, -0.8, 0], [0.36, -0.8, 0.48]])
        expect(caster.cast(vec3.sub([], [Math.fround(0.05 * x), 0, Math.fround(0.05 * z)], direction), direction, 2)).toBeCloseTo(1)
    }
  }
})

describe.each([
  ['spread evenly', (random) => [anyPoint(random, 20), 0.3]],
  ['crowded in one spot, with a few long ones', (random, i) => [anyPoint(random, i % 50 ? 0.5 : 20), i % 1000 ? 0.02 : 15]],
  ['all about one centre', () => [[0, 0, 0], 5]],
])('40,000 triangles %s', (_, shapeOf) => {
  const random = seeded(5), points = Array.from({ length: 40_000 }, (_, i) => shapeOf(random, i))
    .flatMap(([centre, size]) => [0, 1, 2].map(() => vec3.add([], centre, anyPoint(random, size))))
  const mesh = meshOf(points.flat(), points.keys())

  it('are hit where Rapier hits them, while the rays have their tree split', () => {
    const solid = meshSolid(mesh, null), tree = treeOf(mesh), nodesAtFirst = tree.size / TreeNode.Stride
    const collider = place(RAPIER.ColliderDesc.trimesh(mesh.vertices, mesh.indices), [0, 0, 0], [0, 0, 0, 1])
    for (let ray = 0; ray < 150; ray++) {
      const origin = anyPoint(random, 20), direction = vec3.normalize([], vec3.sub([], anyPoint(random, 0.5), origin)), found = []
      const expected = collider.castRay({ origin: vector(origin), dir: vector(direction) }, 50, false)
      expect(solid.caster.cast(origin, direction, 50)).toBeCloseTo(expected, 2)
      solid.caster.nearest(origin, found)
      const nearest = Object.values(collider.projectPoint(vector(origin), false).point)
      expect(vec3.distance(origin, found)).toBeCloseTo(vec3.distance(origin, nearest), 3)
    }
    expect(nodesAtFirst).toBeLessThan(10_000)
    expect(tree.size / TreeNode.Stride).toBeGreaterThan(nodesAtFirst)
    const listed = []
    tree.eachPart(() => true, (part) => listed.push(part))
    expect(listed.sort((a, b) => a - b).filter((part, i) => part === i).length).toBe(40_000)
  })
})

it('answers from the leaves that it has while there is no memory to split them', () => {
  const random = seeded(6), points = Array.from({ length: 900 }, () => anyPoint(random, 4)), mesh = meshOf(points.flat(), points.keys())
  const { caster } = meshSolid(mesh, null), tree = treeOf(mesh), listed = []
  const collider = place(RAPIER.ColliderDesc.trimesh(mesh.vertices, mesh.indices), [0, 0, 0], [0, 0, 0, 1])
  tree.reserve = () => {
    throw new RangeError('Array buffer allocation failed')
  }
  for (let ray = 0; ray < 20; ray++) {
    const origin = [...anyPoint(random, 2).slice(1), -9], direction = [0, 0, 1]
    expect(caster.cast(origin, direction, 20)).toBeCloseTo(collider.castRay({ origin: vector(origin), dir: vector(direction) }, 20), 2)
  }
  tree.eachPart(() => true, (part) => listed.push(part))
  expect(listed.length).toBe(300)
})
