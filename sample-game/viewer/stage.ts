import RAPIER, { type World } from '@dimforge/rapier3d-compat'
import { Box3 } from 'three'
import { Door } from './door.js'
import { findStart } from './find-start.js'
import type { Level, Start } from './level.js'
import { Walker } from './walker.js'

/** The physics of one level. None of it is there for the sake of sound: Earshot reads the world that the player walks in. */
export interface Stage {
  level: Level
  physics: World
  start: Start
  walker: Walker
  door?: Door
}

export function createStage(level: Level): Stage {
  const { triangles } = level
  const physics = new RAPIER.World({ x: 0, y: 0, z: 0 })
  const corners = Uint32Array.from({ length: triangles.length / 3 }, (_, i) => i)
  physics.createCollider(RAPIER.ColliderDesc.trimesh(triangles, corners, RAPIER.TriMeshFlags.MERGE_DUPLICATE_VERTICES))
  const door = level.door && new Door(physics, level.door)
  // Rapier's queries see a collider only after a step.
  physics.step()
  const start = level.start ?? findStart(physics, triangles)
  return { level, physics, start, door, walker: new Walker(physics, start, new Box3().setFromArray(triangles).min.y - 5) }
}
