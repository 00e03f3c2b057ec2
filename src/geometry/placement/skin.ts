// A prop's surface is often not one closed piece. A glTF loader makes a mesh of each material, and a tree's trunk has no ends. This joins
// the open pieces that turn their backs to a point, so that they can be measured as one solid.
import { vec3 } from 'gl-matrix'
import type { Material } from '../../acoustics/materials.js'
import { boundsAround, boundsContain, emptyBounds, growBounds, newPoint, padBounds, type Point } from '../../core/point.js'
import { CAST_COST, type Rays } from '../rays.js'
import { type Shell, ShellKind } from '../shapes/mesh-shells.js'
import { ShapeKind } from '../shapes/shape.js'
import { type Caster, Solid } from '../solid.js'
import { FLUSH, LONGEST_PROP, STAND_OFF, WIDEST_PIECE } from './tuning.js'

const spot = newPoint(), local = newPoint(), space = emptyBounds(), other = emptyBounds()
const found: Shell[] = []

/** Writes the pieces of a mesh near a point that are small enough to be props, smallest first, and returns how many there are. */
export function piecesNear(mesh: Solid, point: Point, metres: number, out: Shell[], flatToo = false): number {
  // Twice the mean is more than a metre along any axis, however unevenly the mesh is scaled.
  const unit = mesh.unscale ? 2 * mesh.unitsPerMetre : 1
  boundsAround(mesh.toShape(point, local), metres * unit, space)
  return mesh.shells!.smallestFirst(space, LONGEST_PROP * unit, WIDEST_PIECE * unit, flatToo, out)
}

export class Skin implements Caster {
  readonly normal = newPoint()
  readonly backFace = true
  /** It stands for the pieces, and is in no scene. */
  readonly solid = new Solid(this, null as unknown as Material)
  readonly pieces: [Solid, Shell][] = []
  /** Whether a ray has left by the top, and was stopped at the rim. */
  isTopless = false
  private readonly bounds = emptyBounds()
  private meshes: Solid[] = null!

  /** Its first piece is one whose bounds hold the point. Each ray adds the piece that it meets. */
  constructor(private readonly rays: Rays, mesh: Solid, shell: Shell) {
    Object.assign(this.solid, { kind: ShapeKind.TriMesh, axes: mesh.axes, moves: mesh.moves }).half.fill(LONGEST_PROP / 3)
    this.add(mesh, shell)
  }

  castForSurface(origin: Point, direction: Point, length: number): number {
    let nearest = length, met: [Solid, Shell] | undefined
    for (const mesh of this.meshes) {
      const { caster } = mesh, distance = caster.castForSurface(origin, direction, nearest)
      this.rays.spent += CAST_COST
      if (distance < 0 || !caster.backFace) continue
      const shell = this.openPiecesNear(mesh, vec3.scaleAndAdd(spot, origin, direction, distance) as Point, STAND_OFF / 4)[0]
      if (!shell) continue
      nearest = distance
      met = [mesh, shell]
      vec3.copy(this.normal, caster.normal)
    }
    if (met) this.add(...met)
    if (met || Math.abs(direction[1]) < 1) return met ? nearest : -1
    this.isTopless ||= direction[1] > 0
    return Math.abs(this.bounds[direction[1] > 0 ? 4 : 1] - origin[1])
  }

  /** Adds the open pieces that no ray met but that lie within the rest, as a car's windows do. A tile of the floor does not count. */
  addEnclosed(): void {
    const within = padBounds(this.bounds, FLUSH), least = within.slice(0, 3) as Point, most = within.slice(3) as Point
    for (const mesh of this.meshes) {
      for (const shell of this.openPiecesNear(mesh, vec3.lerp(spot, least, most, 0.5) as Point, vec3.distance(least, most) / 2)) {
        mesh.shellBounds(shell, other)
        const isWithin = [0, 3].every((at) => boundsContain(within, other.slice(at, at + 3) as Point))
        if (isWithin && other[4] > this.bounds[1] + FLUSH && !this.has(mesh, shell)) this.pieces.push([mesh, shell])
      }
    }
  }

  cast(origin: Point, direction: Point, length: number): number {
    return this.castForSurface(origin, direction, length)
  }

  contains(): boolean {
    return false
  }

  nearest(): boolean {
    return false
  }

  private openPiecesNear(mesh: Solid, point: Point, metres: number): Shell[] {
    return found.slice(0, piecesNear(mesh, point, metres, found, true)).filter(({ kind }) => kind === ShellKind.Open)
  }

  private has(mesh: Solid, shell: Shell): boolean {
    return this.pieces.some((piece) => piece[0] === mesh && piece[1] === shell)
  }

  private add(mesh: Solid, shell: Shell): void {
    if (this.has(mesh, shell)) return
    this.pieces.push([mesh, shell])
    growBounds(this.bounds, mesh.shellBounds(shell, other))
    // A mesh that a portal has cut is a room's.
    this.meshes = this.rays.scene.overlap(padBounds(this.bounds, FLUSH))
      .filter((each) => each.shells && !each.holes && this.rays.heeds(each))
  }
}
