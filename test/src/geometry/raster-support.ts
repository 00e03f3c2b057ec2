import RAPIER from '@dimforge/rapier3d-compat'
import { quat } from 'gl-matrix'
import { readShape } from '../../../src/geometry/sources/rapier/rapier-shape.js'
import { rasterise } from '../../../src/geometry/voxels/rasterise.js'
import { lowerWall } from '../../../src/geometry/voxels/voxel-grid.js'

await RAPIER.init()
const { ColliderDesc } = RAPIER

/** Numbers from `low` to `high`, the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return (low = 0, high = 1) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return low + (high - low) * (state / 2 ** 32)
  }
}

export const vector = ([x, y, z]) => ({ x, y, z })
export const rotation = ([x, y, z, w]) => ({ x, y, z, w })
export const UNTURNED = [0, 0, 0, 1]
export const turn = (axis, angle) => quat.setAxisAngle([], axis, angle)
export const anyTurn = (random) => quat.normalize([], Array.from({ length: 4 }, () => random(-1, 1)))
const anyVector = (random, reach) => vector([random(-reach, reach), random(-reach, reach), random(-reach, reach)])
const cloud = (random, count, reach) => Float32Array.from({ length: 3 * count }, () => random(-reach, reach))

/** For each of Rapier's shape types, a maker of one that fits within about 3 m of its origin. */
export const SHAPES = {
  Ball: (random) => ColliderDesc.ball(random(0.5, 2.5)),
  Cuboid: (random) => ColliderDesc.cuboid(random(1, 2), random(0.01, 1), random(0.5, 2)),
  Capsule: (random) => ColliderDesc.capsule(random(0.5, 1.5), random(0.3, 1)),
  Segment: (random) => ColliderDesc.segment(anyVector(random, 2), anyVector(random, 2)),
  Polyline: (random) => ColliderDesc.polyline(cloud(random, 6, 2)),
  Triangle: (random) => ColliderDesc.triangle(anyVector(random, 3), anyVector(random, 3), anyVector(random, 3)),
  TriMesh: (random) => {
    const centres = cloud(random, 100, 2)
    const vertices = cloud(random, 300, 0.6).map((value, at) => value + centres[3 * Math.floor(at / 9) + at % 3])
    return ColliderDesc.trimesh(vertices, Uint32Array.from({ length: 300 }, (_, index) => index))
  },
  HeightField: (random) => {
    const [rows, columns] = random() < 0.5 ? [4, 7] : [29, 25]
    const heights = Float32Array.from({ length: (rows + 1) * (columns + 1) }, () => random(-0.3, 0.6))
    return ColliderDesc.heightfield(rows, columns, heights, vector([random(3, 5), 1.5, random(3, 5)]))
  },
  Compound: (random) => {
    const shapes = ['Cuboid', 'Capsule', 'RoundCone', 'ConvexPolyhedron'].map((name) => SHAPES[name](random).shape)
    const positions = shapes.map(() => anyVector(random, 1.5))
    return new ColliderDesc(new RAPIER.Compound(shapes, positions, shapes.map(() => rotation(anyTurn(random)))))
  },
  ConvexPolyhedron: (random) => ColliderDesc.convexHull(cloud(random, 20, 2)),
  Cylinder: (random) => ColliderDesc.cylinder(random(0.05, 2), random(0.5, 2)),
  Cone: (random) => ColliderDesc.cone(random(0.3, 2), random(0.5, 2)),
  RoundCuboid: (random) => ColliderDesc.roundCuboid(random(0.5, 1.5), random(0.1, 1), random(0.5, 1.5), random(0.1, 0.8)),
  RoundTriangle: (random) =>
    ColliderDesc.roundTriangle(anyVector(random, 2), anyVector(random, 2), anyVector(random, 2), random(0.1, 0.8)),
  RoundCylinder: (random) => ColliderDesc.roundCylinder(random(0.1, 1.5), random(0.5, 1.5), random(0.1, 0.8)),
  RoundCone: (random) => ColliderDesc.roundCone(random(0.3, 1.5), random(0.5, 1.5), random(0.1, 0.8)),
  RoundConvexPolyhedron: (random) => ColliderDesc.roundConvexHull(cloud(random, 12, 1.5), random(0.1, 0.8)),
  HalfSpace: () => new ColliderDesc(new RAPIER.HalfSpace(vector([0.6, 0.8, 0]))),
  Voxels: (random) => ColliderDesc.voxels(cloud(random, 90, 2), vector([random(0.3, 0.7), random(0.3, 0.7), random(0.3, 0.7)])),
}

export const world = new RAPIER.World(vector([0, 0, 0]))

export function place(description, position = [0, 0, 0], quaternion = UNTURNED) {
  return world.createCollider(description.setTranslation(...position).setRotation(rotation(quaternion)))
}

export function read(collider) {
  const at = collider.translation()
  const { x, y, z, w } = collider.rotation()
  return { shape: readShape(collider, {}), position: [at.x, at.y, at.z], rotation: [x, y, z, w] }
}

/** A grid with a centre at `middle`, and `reach` cells on either side of it along each axis. */
export function gridAround(middle, reach, cellSize = 0.5) {
  const size = reach.map((cells) => 2 * cells + 1)
  const origin = middle.map((value, axis) => value - reach[axis] * cellSize)
  return { origin, cellSize, size, walls: new Uint8Array(size[0] * size[1] * size[2]) }
}

export function draw(grid, colliders) {
  rasterise(grid, { min: [0, 0, 0], max: grid.size }, colliders.map(read).filter(({ shape }) => shape))
  return grid
}

const strides = ({ size }) => [1, size[0], size[0] * size[1]]
export const coordinates = (grid, cell) => strides(grid).map((stride, axis) => Math.floor(cell / stride) % grid.size[axis])
export const centre = (grid, cell) => coordinates(grid, cell).map((index, axis) => grid.origin[axis] + index * grid.cellSize)

export function cellAt(grid, point) {
  return strides(grid).reduce((cell, stride, axis) => cell + stride * Math.round((point[axis] - grid.origin[axis]) / grid.cellSize), 0)
}

/** Every link within the grid, with what each of its ends says of it. */
export function* links(grid) {
  for (let cell = 0; cell < grid.walls.length; cell++) {
    for (const [axis, index] of coordinates(grid, cell).entries()) {
      if (index === grid.size[axis] - 1) continue
      const next = cell + strides(grid)[axis]
      const cut = (grid.walls[cell] & (2 * lowerWall(axis))) !== 0
      yield { from: centre(grid, cell), to: centre(grid, next), axis, cut, cutAtFarEnd: (grid.walls[next] & lowerWall(axis)) !== 0 }
    }
  }
}

/** The cells that open links join to the one nearest `point`. */
export function reachable(grid, point) {
  const found = new Set([cellAt(grid, point)])
  for (const cell of found) {
    for (const [axis, stride] of strides(grid).entries()) {
      if (!(grid.walls[cell] & lowerWall(axis))) found.add(cell - stride)
      if (!(grid.walls[cell] & (2 * lowerWall(axis)))) found.add(cell + stride)
    }
  }
  return found
}
