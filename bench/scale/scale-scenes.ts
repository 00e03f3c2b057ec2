// Levels of any size for the scale and soak benchmarks. Each gives its colliders, where a walker is at a time, and places for voices.
import { addOccluder, addPortal } from 'bitecs-earshot'
import { boxDesc, RAPIER, seeded, shell, yaw } from '../../test/support/scene.js'
import { building, ROOM } from '../rooms.js'

const { ColliderDesc, RigidBodyDesc } = RAPIER

const heightAt = (x, z) => 6 * Math.sin(x / 83) * Math.cos(z / 71) + 1.5 * Math.sin((x + z) / 23)

function heightfield(metres, cells) {
  const heights = new Float32Array((cells + 1) ** 2), at = (index) => (index / cells - 0.5) * metres
  heights.forEach((_, i) => (heights[i] = heightAt(at(Math.floor(i / (cells + 1))), at(i % (cells + 1)))))
  return ColliderDesc.heightfield(cells, cells, heights, { x: metres, y: 1, z: metres })
}

/** A hut with a doorway, as boxes round its own middle. */
const HUT = [
  [[-4, -2, -3], [4, 3, -2.8]], [[-4, -2, -3], [-3.8, 3, 3]], [[3.8, -2, -3], [4, 3, 3]],
  [[-4, -2, 2.8], [-0.7, 3, 3]], [[0.7, -2, 2.8], [4, 3, 3]], [[-4.2, 3, -3.2], [4.2, 3.2, 3.2]],
]

function hut(x, z, angle) {
  const sin = Math.sin(angle), cos = Math.cos(angle)
  return HUT.map(boxDesc).map((part) => {
    const { x: along, y, z: across } = part.translation
    return part.setTranslation(x + cos * along + sin * across, heightAt(x, z) + y, z - sin * along + cos * across).setRotation(yaw(angle))
  })
}

/** Hills with huts, trees and rocks. Half of the props lie beside the road along x, which the walker drives down at `speed`. */
export function countryside({ metres, colliders: count, triangles = 2 * Math.min(512, metres / 4) ** 2, speed = 15 }) {
  const random = seeded(metres + count), colliders = [heightfield(metres, Math.round(Math.sqrt(triangles / 2)))]
  const spread = (width) => (random() - 0.5) * width
  while (colliders.length < count) {
    const x = spread(metres), aside = spread(random() < 0.5 ? Math.min(metres, 240) : metres)
    const z = aside + 8 * Math.sign(aside), kind = random()
    if (kind < 0.1) colliders.push(...hut(x, z, spread(2 * Math.PI)))
    else if (kind < 0.8) colliders.push(ColliderDesc.cylinder(4, 0.2 + 0.3 * random()).setTranslation(x, heightAt(x, z) + 3, z))
    else colliders.push(ColliderDesc.ball(0.5 + random()).setTranslation(x, heightAt(x, z), z))
  }
  const onGround = (x, z, up) => [x, heightAt(x, z) + up, z]
  const swing = 0.4 * metres
  return {
    colliders,
    walk: (seconds, walker = 0) => onGround(swing * Math.sin((speed * seconds) / swing + 0.3 * walker), 0, 2.5),
    place: () => onGround(spread(metres), spread(Math.min(metres, 120)), 1.5 + random()),
  }
}

/** A hall of 60 × 60 m with rough ground and nine hollow towers, each with a gap in its side, as one mesh of about this many triangles. */
export function sculpted(triangles) {
  const random = seeded(triangles), vertices = [], indices = []
  const sheet = (share, pointAt) => {
    const cells = Math.max(2, Math.round(Math.sqrt((share * triangles) / 2))), first = vertices.length / 3
    for (let i = 0; i < (cells + 1) ** 2; i++) {
      const u = i % (cells + 1), v = Math.floor(i / (cells + 1)), at = first + i
      vertices.push(...pointAt(u / cells, v / cells))
      if (u < cells && v < cells) indices.push(at, at + cells + 1, at + 1, at + 1, at + cells + 1, at + cells + 2)
    }
  }
  sheet(0.4, (u, v) => [60 * u - 30, 0.15 * Math.sin(90 * u) * Math.sin(70 * v), 60 * v - 30])
  for (let tower = 0; tower < 9; tower++) {
    const x = 18 * ((tower % 3) - 1), z = 18 * (Math.floor(tower / 3) - 1), start = 7 * random()
    sheet(0.6 / 9, (u, v) => {
      const radius = 4 + 0.2 * Math.sin(40 * u + 9 * v)
      return [x + radius * Math.cos(start + 5.7 * u), 6.4 * v - 0.3, z + radius * Math.sin(start + 5.7 * u)]
    })
  }
  const mesh = ColliderDesc.trimesh(Float32Array.from(vertices), Uint32Array.from(indices))
  return {
    colliders: [mesh, ...shell([-30, -1, -30], [30, 6, 30]).map(boxDesc)],
    walk: (seconds) => [24 * Math.sin(seconds / 8), 1.6, 9],
    place: () => [56 * random() - 28, 1 + random(), 56 * random() - 28],
  }
}

/** A plain with rocks, each a convex hull. Most voices are behind several. */
export function rocks(count) {
  const random = seeded(count), spread = (width) => (random() - 0.5) * width
  const rock = (_, i) => ColliderDesc.convexHull(Float32Array.from({ length: 60 }, () => spread(3)))
    .setTranslation(spread(240), 1, (i % 2 ? 1 : -1) * (4 + 70 * random()))
  return {
    colliders: [boxDesc([[-150, -1, -150], [150, 0, 150]]), ...Array.from({ length: count }, rock)],
    walk: (seconds) => [3 * seconds, 1.6, 0],
    place: () => [spread(100), 1.5, spread(100)],
  }
}

/** Rooms on a grid. Walkers pace round the middles of rooms. */
export function rooms(across) {
  const { boxes, doors } = building(across, 7), random = seeded(across)
  const inRoom = () => ROOM * Math.floor(random() * across) + 1 + random() * (ROOM - 2)
  const middle = (room) => ROOM * (Math.floor(across / 2 + room) % across + 0.5)
  return {
    colliders: boxes.map(boxDesc),
    doors,
    walk: (seconds, walker = 0) => [middle(3 * walker) + 3 * Math.cos(seconds), 1.6, middle(2 * walker) + 3 * Math.sin(seconds)],
    place: () => [inRoom(), 0.5 + 2 * random(), inRoom()],
  }
}

/** Open floors round a core, so that every storey has a rim that sound can go round to every other. The walker is half way up. */
export function tower(floors) {
  const random = seeded(floors), middle = 4 * Math.floor(floors / 2)
  const slabs = Array.from({ length: floors }, (_, storey) => [[-12, 4 * storey + 3.8, -12], [12, 4 * storey + 4, 12]])
  return {
    colliders: [[[-60, -1, -60], [60, 0, 60]], [[-2, 0, -2], [2, 4 * floors, 2]], ...slabs].map(boxDesc),
    walk: (seconds) => [7 * Math.cos(seconds / 3), middle + 1.6, 7 * Math.sin(seconds / 3)],
    place: () => [3 + 8 * random(), middle + 4 * Math.floor(20 * random() - 10) + 1.5, 20 * random() - 10],
  }
}

/**
 * Adds things that never stand still, nearest the walker first, and returns the function that moves them. Of each three, one is a
 * door with a portal, one a door that is only a swinging collider, and one a crate.
 */
export function addMovers(scene, { doors, walk }, count) {
  const { audio, physics } = scene, [x, , z] = walk(0)
  const nearest = doors.toSorted((a, b) => Math.hypot(a.at[0] - x, a.at[2] - z) - Math.hypot(b.at[0] - x, b.at[2] - z))
  const moves = Array.from({ length: count }, (_, i) => {
    const { at, axis, width, height } = nearest[i % nearest.length], entity = scene.entity(at), facing = axis === 0 ? Math.PI / 2 : 0
    const open = (seconds) => Math.max(0, Math.min(1, 0.5 + Math.sin(seconds + i)))
    if (i % 3 === 1) {
      scene.turn(entity, yaw(facing))
      addPortal(audio, entity, { width, height })
      return (seconds) => void (scene.Portal.openness[entity] = open(seconds))
    }
    const body = physics.createRigidBody(RigidBodyDesc.kinematicPositionBased())
    const shape = i % 3 ? ColliderDesc.cuboid(0.5, 0.5, 0.5)
      : ColliderDesc.cuboid(width / 2, height / 2, 0.03).setTranslation(width / 2, 0, 0)
    addOccluder(audio, entity, { collider: physics.createCollider(shape, body), material: 'wood' })
    if (i % 3) return (seconds) => body.setTranslation({ x: at[0] + 2 + Math.sin(seconds + i), y: 0.5, z: at[2] + 2 }, false)
    body.setTranslation({ x: at[0] - (Math.cos(facing) * width) / 2, y: at[1], z: at[2] + (Math.sin(facing) * width) / 2 }, false)
    return (seconds) => body.setRotation(yaw(facing + 1.5 * open(seconds)), false)
  })
  return (seconds) => {
    for (const move of moves) move(seconds)
    physics.propagateModifiedBodyPositionsToColliders()
  }
}
