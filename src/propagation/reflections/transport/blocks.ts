// Picks the blocks that one run counts energy in: small ones near its origin and in narrow places, and larger ones far out in the open.
import type { Point } from '../../../core/point.js'
import { type FaceCaster, Ray } from './caster.js'
import { type Cube, CUBE_UNITS, type Node, type Octree, shortcutAt, SHORTCUT_UNITS, SHORTCUTS, UNITS_PER_METRE } from './octree.js'
import type { Patch } from './patch.js'
import { findPatches } from './patches.js'
import { BLOCKS_AWAY, SMALLEST_BLOCK, USUAL_BLOCK } from './tuning.js'

export class Blocks {
  /** What `patchAtPoint` looks up. */
  readonly point = new Float64Array(3)
  /** The block that it last found. */
  block: Node = null!
  private cube: Cube = null!
  private origin: Point = null!

  constructor(private readonly tree: Octree, private readonly flat: boolean) {}

  begin(origin: Point): void {
    this.origin = origin
    this.cube = this.tree.cubeHolding(origin)
  }

  /** Null if `point` is in a cell that a face touches. */
  patchAtPoint(): Patch | null {
    const { point, tree } = this
    let { cube } = this
    let x = Math.floor((point[0] - cube.faces.x) * UNITS_PER_METRE) | 0, y = Math.floor((point[1] - cube.faces.y) * UNITS_PER_METRE) | 0
    let z = Math.floor((point[2] - cube.faces.z) * UNITS_PER_METRE) | 0
    if ((x | y | z) & -CUBE_UNITS) {
      this.cube = cube = tree.cubeBeside(cube, x, y, z)
      x &= CUBE_UNITS - 1
      y &= CUBE_UNITS - 1
      z &= CUBE_UNITS - 1
    }
    let node = cube.blocks === null ? cube.root : cube.blocks[shortcutAt(x, y, z)]
    if (node.decidedIn !== tree.run || !node.isBlock) node = this.findBlock(cube, x, y, z)
    this.block = node
    const patches = node.patches ?? findPatches(tree, cube, node, this.flat), shift = 29 - Math.clz32(node.size)
    return patches[((x >> shift) & 3) | (((y >> shift) & 3) << 2) | (((z >> shift) & 3) << 4)]
  }

  /** Whether this run counts energy in the patch: its block is one of the run's, and no body there has changed. */
  uses(patch: Patch): boolean {
    return patch.usedIn === this.tree.run || this.successorOf(patch) === patch
  }

  /** The patch that this run has at the centre of one from any run. */
  successorOf(patch: Patch): Patch | null {
    const found = this.patchFrom(patch, 0, 0)
    if (found) found.usedIn = this.tree.run
    return found
  }

  /** The patch one block away from this one along an axis, if no face is between them. */
  patchBeside(caster: FaceCaster, patch: Patch, axis: number, sign: number): Patch | null {
    const { ray } = caster
    ray.fill(0)
    ray[Ray.X] = patch.x
    ray[Ray.Y] = patch.y
    ray[Ray.Z] = patch.z
    ray[Ray.DirectionX + axis] = sign
    ray[Ray.Length] = patch.blockSize
    return caster.cast() ? null : this.patchFrom(patch, axis, sign)
  }

  /** Has every run use smaller blocks than the last one found. */
  narrow(): void {
    this.block.narrow = true
    this.block.isBlock = false
  }

  private patchFrom({ x, y, z, blockSize }: Patch, axis: number, blocks: number): Patch | null {
    const { point } = this
    point[0] = x
    point[1] = y
    point[2] = z
    point[axis] += blocks * blockSize
    return this.patchAtPoint()
  }

  private findBlock(cube: Cube, x: number, y: number, z: number): Node {
    const { tree } = this
    let node = cube.root
    while (!(node.decidedIn === tree.run ? node.isBlock : this.decide(node))) node = tree.childAt(cube, node, x, y, z)
    if (node !== cube.root && node.size >= SHORTCUT_UNITS)
      (cube.blocks ??= new Array<Node>(SHORTCUTS).fill(cube.root))[shortcutAt(x, y, z)] = node
    return node
  }

  private decide(node: Node): boolean {
    const { origin, cube: { faces } } = this, size = node.size / UNITS_PER_METRE
    const x = faces.x + node.x / UNITS_PER_METRE + size / 2 - origin[0], z = faces.z + node.z / UNITS_PER_METRE + size / 2 - origin[2]
    const y = faces.y + node.y / UNITS_PER_METRE + size / 2 - origin[1]
    node.decidedIn = this.tree.run
    const isFarEnough = size <= USUAL_BLOCK || x * x + y * y + z * z > (BLOCKS_AWAY * size) ** 2
    return (node.isBlock = size <= SMALLEST_BLOCK || (!node.narrow && isFarEnough))
  }
}
