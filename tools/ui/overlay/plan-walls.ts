// A level cut through the obstacles. Each solid is cut once for each tile that it stands on, and kept until it moves or
// the height changes, so a frame pays only for what is new.
import type { Bounds } from '../../../src/core/point.js'
import { TILE, tileKey, tileOf } from '../../../src/geometry/navmesh/patch.js'
import { gatherTile } from '../../../src/geometry/navmesh/tiles/tile-geometry.js'
import type { AcousticScene } from '../../../src/geometry/acoustic-scene.js'
import { TRIANGLE_STRIDE } from '../../../src/geometry/voxels/raster/triangles.js'
import { BOUNDS_STRIDE } from '../../../src/geometry/shapes/shape-bounds.js'
import type { Solid } from '../../../src/geometry/solid.js'
import type { Sketch, PlanView } from './sketch.js'

interface Tile {
  /** What it was cut from, and where. */
  version: number
  height: number
  cuts: Map<Solid, { changedAt: number, segments: number[] }>
}

/** What finding a solid's surface costs before any of it is cut, in triangles. */
const COST_OF_SOLID = 20

const tileAt = (x: number, z: number, height: number): Bounds => [x * TILE, height, z * TILE, (x + 1) * TILE, height, (z + 1) * TILE]

export class WallCuts {
  private tiles = new Map<number, Tile>()
  private scene: AcousticScene | null = null
  private spent = 0

  /** Tiles are cut nearest first, until about `budget` triangles have been looked at. False if some are still to do. */
  draw(sketch: Sketch, scene: AcousticScene, { centre, range, height }: PlanView, budget: number): boolean {
    const old = scene === this.scene ? this.tiles : null, places: [number, number][] = []
    this.scene = scene
    this.tiles = new Map()
    this.spent = 0
    for (let z = tileOf(centre[2] - range); z <= tileOf(centre[2] + range); z++) {
      for (let x = tileOf(centre[0] - range); x <= tileOf(centre[0] + range); x++) places.push([x, z])
    }
    const away = ([x, z]: number[]): number => ((x + 0.5) * TILE - centre[0]) ** 2 + ((z + 0.5) * TILE - centre[2]) ** 2
    let whole = true
    for (const [x, z] of places.sort((a, b) => away(a) - away(b))) {
      let tile = old?.get(tileKey(x, z))
      if (tile?.version !== scene.version || tile.height !== height) {
        if (this.spent < budget) tile = this.cutTile(scene, x, z, height, tile)
        else whole = false
      }
      if (!tile) continue
      this.tiles.set(tileKey(x, z), tile)
      for (const { segments } of tile.cuts.values()) sketch.add('wall', segments)
    }
    return whole
  }

  private cutTile(scene: AcousticScene, x: number, z: number, height: number, old: Tile | undefined): Tile {
    const cuts: Tile['cuts'] = new Map()
    for (const solid of scene.overlap(tileAt(x, z, height))) {
      const known = old?.height === height ? old.cuts.get(solid) : undefined, { changedAt } = solid
      cuts.set(solid, known?.changedAt === changedAt ? known : { changedAt, segments: this.cutSolid(solid, x, z, height) })
    }
    return { version: scene.version, height, cuts }
  }

  private cutSolid(solid: Solid, tileX: number, tileZ: number, height: number): number[] {
    const parts = [...gatherTile(tileAt(tileX, tileZ, height), [solid])], segments: number[] = []
    const boxes = parts.flatMap((part) => part.boxes), triangles = parts.flatMap((part) => part.triangles)
    // Only the solids that stand still count, or something that moves in every frame could hold up the far tiles for ever.
    if (!solid.moves) this.spent += COST_OF_SOLID + boxes.length / BOUNDS_STRIDE + triangles.length / TRIANGLE_STRIDE
    const add = (ends: number[]): void => {
      for (const [x, z] of clipToTile(ends)) segments.push(tileX * TILE + x, height, tileZ * TILE + z)
    }
    for (let at = 0; at < boxes.length; at += BOUNDS_STRIDE) {
      const [x0, y0, z0, x1, y1, z1] = boxes.slice(at, at + BOUNDS_STRIDE)
      if (y0 <= height && height < y1) [[x0, z0, x1, z0], [x1, z0, x1, z1], [x1, z1, x0, z1], [x0, z1, x0, z0]].forEach(add)
    }
    for (let at = 0; at < triangles.length; at += TRIANGLE_STRIDE) {
      let ends: number[] | undefined
      for (let edge = 0; edge < 3; edge++) {
        const a = at + 3 * edge, b = at + 3 * ((edge + 1) % 3)
        if (triangles[a + 1] > height === triangles[b + 1] > height) continue
        const share = (height - triangles[a + 1]) / (triangles[b + 1] - triangles[a + 1])
        ends ??= []
        ends.push(triangles[a] + share * (triangles[b] - triangles[a]), triangles[a + 2] + share * (triangles[b + 2] - triangles[a + 2]))
      }
      if (ends) add(ends)
    }
    return segments
  }
}

/** The two ends of the part of a segment that is on its tile, or none. A long wall would else be drawn once for each tile. */
function clipToTile([x, z, toX, toZ]: number[]): number[][] {
  let enter = 0, leave = 1
  for (const [start, run] of [[x, toX - x], [z, toZ - z]]) {
    if (run === 0 && (start < 0 || start >= TILE)) return []
    if (run === 0) continue
    enter = Math.max(enter, Math.min(-start / run, (TILE - start) / run))
    leave = Math.min(leave, Math.max(-start / run, (TILE - start) / run))
  }
  return enter < leave && (x !== toX || z !== toZ) ? [enter, leave].map((share) => [x + share * (toX - x), z + share * (toZ - z)]) : []
}
