// Earshot's own casts on round shapes, hulls and heightfields, against Rapier's on the same colliders.
import RAPIER from '@dimforge/rapier3d-compat'
import { vec3 } from 'gl-matrix'
import { expect, it } from 'vitest'
import { HeightfieldCaster } from '../../../src/geometry/shapes/heightfield-caster.js'
import { HullCaster } from '../../../src/geometry/shapes/hull-caster.js'
import { RoundCaster } from '../../../src/geometry/shapes/round-caster.js'
import { Solid } from '../../../src/geometry/solid.js'
import { createScene, engine } from '../../support/scene.js'
import { anyTurn, place, seeded, vector } from './raster-support.js'

const { ColliderDesc } = RAPIER
const UNTURNED = [0, 0, 0, 1]

const anyPoint = (random, reach) => [0, 1, 2].map(() => random(-reach, reach))

function casterOf(Caster, { shape }, position = [0, 0, 0], rotation = UNTURNED) {
  const solid = new Solid(null, null)
  solid.setShape(shape)
  solid.moveTo(position, rotation)
  return new Caster(solid, shape, null)
}

/** Only a collider's shape has the hull's faces. */
function hullOf(points) {
  const collider = place(ColliderDesc.convexHull(Float32Array.from(points.flat())), [0, 0, 0], UNTURNED)
  collider.clearShapeCache()
  return new ColliderDesc(collider.shape)
}

const field = (rows, columns, heightAt, scale) => ColliderDesc.heightfield(rows, columns,
  Float32Array.from({ length: (rows + 1) * (columns + 1) }, (_, i) => heightAt(i % (rows + 1), Math.floor(i / (rows + 1)))), vector(scale))

it.each([
  ['a ball', RoundCaster, () => ColliderDesc.ball(2)],
  ['a capsule', RoundCaster, () => ColliderDesc.capsule(2, 1.2)],
  ['a cylinder', RoundCaster, () => ColliderDesc.cylinder(2, 1.5)],
  ['a disc', RoundCaster, () => ColliderDesc.cylinder(0.02, 3)],
  ['a hull', HullCaster, (random) => hullOf(Array.from({ length: 30 }, () => anyPoint(random, 2)))],
  ['a wedge', HullCaster, () => hullOf([-2, 2].flatMap((z) => [[-2, -1, z], [2, -1, z], [2, 2, z]]))],
  ['rough ground', HeightfieldCaster, (random) => field(7, 12, () => random(-1, 1), [7, 1.5, 6])],
  ['fine, smooth hills', HeightfieldCaster, () => field(150, 90, (row, column) => Math.sin(row / 20) * Math.cos(column / 15), [9, 1, 8])],
  ['a cliff', HeightfieldCaster, () => field(20, 20, (row) => (row > 9 ? 2 : -2), [8, 1, 8])],
])('%s is hit where Rapier hits it, from outside and from inside', (_, Caster, describe) => {
  const random = seeded(5), position = anyPoint(random, 20), rotation = anyTurn(random), description = describe(random)
  const caster = casterOf(Caster, description, position, rotation), collider = place(description, position, rotation)
  const near = (reach) => vec3.add([], position, anyPoint(random, reach))
  let hits = 0, otherNormals = 0
  for (let count = 0; count < 600; count++) {
    const origin = near(count % 3 ? 6 : 2), direction = vec3.normalize([], vec3.sub([], near(3), origin))
    const ray = { origin: vector(origin), dir: vector(direction) }, filled = collider.castRay(ray, 7, true)
    const own = caster.cast(origin, direction, 7, true), spot = vec3.scaleAndAdd([], origin, direction, own)
    // Rapier's ray misses about one hit in a hundred on rough ground. Its nearest point tells that the ground is there.
    if (Caster === HeightfieldCaster && own >= 0 && !(filled >= 0 && filled < own + 0.01)) {
      expect(vec3.distance(spot, Object.values(collider.projectPoint(vector(spot), false).point))).toBeLessThan(1e-4)
      continue
    }
    expect(own).toBeCloseTo(filled ?? -1, 1)
    const distance = caster.castForSurface(origin, direction, 7)
    // Rapier may find no way out of a round shape, so the way out is checked by coming back from beyond it.
    const beyond = vec3.scaleAndAdd([], origin, direction, 7), isInside = filled === 0
    const back = { origin: vector(beyond), dir: vector(vec3.negate([], direction)) }
    const expected = collider.castRayAndGetNormal(isInside ? back : ray, 7, true)
    expect(distance).toBeCloseTo(isInside ? 7 - expected.timeOfImpact : expected?.timeOfImpact ?? -1, 1)
    if (!expected) continue
    hits++
    otherNormals += Number((isInside ? -1 : 1) * vec3.dot(caster.normal, Object.values(expected.normal)) < 0.995)
  }
  expect(hits).toBeGreaterThan(150)
  // On an edge, either face's normal is right.
  expect(otherNormals).toBeLessThan(3)
})

it('meets a cylinder along its axis, and misses beside it', () => {
  const caster = casterOf(RoundCaster, ColliderDesc.cylinder(2, 1))
  expect(caster.castForSurface([0.5, 5, 0], [0, -1, 0], 10)).toBe(3)
  expect(caster.normal.map(Math.abs)).toEqual([0, 1, 0])
  expect(caster.cast([1.5, 5, 0], [0, -1, 0], 10, true)).toBe(-1)
  expect(caster.cast([-5, 1, 0], [1, 0, 0], 10, true)).toBe(4)
})

it('lets no ray through the sides, diagonals and corners of cells, and tells above from below', () => {
  const caster = casterOf(HeightfieldCaster, field(8, 8, () => 1, [8, 2, 8]))
  for (let x = -4; x <= 4; x += 0.5) {
    for (let z = -4; z <= 4; z += 0.5) {
      for (const way of [[0, -1, 0], [0, 1, 0], [0.6, -0.8, 0], [0.5, Math.SQRT1_2, -0.5]]) {
        if (way[0] !== 0 && Math.max(Math.abs(x), Math.abs(z)) === 4) continue
        expect(caster.castForSurface(vec3.scaleAndAdd([], [x, 2, z], way, -3), way, 6), `${x} ${z} ${way}`).toBeCloseTo(3, 9)
        expect(caster.backFace).toBe(way[1] > 0)
      }
    }
  }
})

it.each([
  ['in left-handed axes', '2d-y-down', -1],
  ['beside a height that is not a number', 'y-up', 24],
])('a heightfield blocks the lines that Rapier finds blocked, %s', async (_, axes, hole) => {
  const random = seeded(2), description = field(6, 6, (row, column) => (row + 7 * column === hole ? NaN : random(-1, 1)), [7, 1, 6])
  const scene = await createScene({ tier: 'raycast', axes, colliders: [description.setTranslation(0, 0, 0.5)] })
  scene.listener([20, 20, 0])
  scene.step()
  const { world, propagation: { finder: { rays } } } = engine(scene.audio), inMetres = (point) => world.poses.axes.fromGame([...point])
  for (let count = 0; count < 500; count++) {
    const [from, to] = [4, 2].map((reach) => anyPoint(random, reach).map((value, axis) => (axis === 2 && hole < 0 ? 0 : value)))
    const hit = scene.colliders[0].castRay({ origin: vector(from), dir: vector(vec3.sub([], to, from)) }, 1, true)
    if (hit !== null && hit >= 0) expect(rays.blocked(inMetres(from), inMetres(to)), `${from} to ${to}`).toBe(true)
  }
})
