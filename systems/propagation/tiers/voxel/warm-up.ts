// Until the engine has compiled them, the rasteriser and the flood are about ten times as slow, and a hearer's search cannot wait for that.
// So while the tier loads, they are run on a small scene of their own, in short tasks.
import type { Material } from '../../../../src/acoustics/materials.js'
import { boundsAround, pointAt } from '../../../../src/core/point.js'
import { nextTask } from '../../../../src/core/tasks/next-task.js'
import { AcousticScene } from '../../../../src/geometry/acoustic-scene.js'
import { Rays } from '../../../../src/geometry/rays.js'
import { ShapeKind } from '../../../../src/geometry/shapes/shape.js'
import { type Caster, Solid } from '../../../../src/geometry/solid.js'
import { Path } from '../../../../src/propagation/pathing/path.js'
import type { Effort } from '../../../../src/propagation/pathing/solver.js'
import { createCpuFlood } from '../../../../src/propagation/pathing/voxel/flood-cpu.js'
import type { VoxelHost } from './options.js'
import { VoxelSolver } from './voxel-solver.js'

/** Metres along the scene's side in each round. */
const SIDES = [3, 4, 6, 8, 8, 8]
const CELL_SIZE = 0.5

/** A floor, and on it a turned wall with a gap that is narrower than a cell. */
function sceneOf(side: number): AcousticScene {
  const scene = new AcousticScene(() => {}), half = side / 2
  for (const [along, height, x, y, z, angle] of [[0, -0.1, half, 0.1, half, 0], [-half, 1.5, half - 0.2, 1.5, 0.1, 0.3],
    [half, 1.5, half - 0.2, 1.5, 0.1, 0.3]]) {
    const solid = new Solid(null as unknown as Caster, null as unknown as Material)
    solid.setShape({ type: ShapeKind.Cuboid, halfExtents: { x, y, z } })
    scene.move(solid, pointAt(along * Math.cos(angle), height, -along * Math.sin(angle)), [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)])
  }
  scene.commit()
  return scene
}

/** Keep the result: the engine drops its compiled code for a kind of object when the last of that kind is collected. */
export async function warmUp(host: VoxelHost): Promise<unknown> {
  const options = { ...host.options, voxel: { cellSize: CELL_SIZE } }, signals = { wake() {}, restart() {} }
  const origin = pointAt(0.6, 1.2, -1.1), goal = pointAt(-0.6, 1.2, 1.1), kept: unknown[] = []
  for (const side of SIDES) {
    const rays = new Rays(sceneOf(side)), effort: Effort = { level: -0.8, share: 1, pay() {} }
    const solver = new VoxelSolver({ ...host, rays, options }, signals, false, { scout: true }, new Map(), () => {})
    let isDone = false
    solver.use(createCpuFlood(), true)
    solver.goals = [goal]
    do await nextTask()
    while (!solver.prepare(origin, 2 * side, boundsAround(goal, 0), effort) || solver.seeksPassages)
    solver.start(origin, 2 * side, (field) => {
      const way = new Path()
      way.push(goal)
      if (field.enter(rays, goal, 0) < Infinity) field.trace(rays, way)
      kept[0] = [solver, field]
      isDone = true
    })
    while (!isDone) {
      await nextTask()
      solver.advance(effort)
    }
  }
  return kept
}
