// The scene's faces, in an octree over each cube of the world that a particle has entered. Nothing is built until it is needed,
// so the cost follows how far sound carries, and not the size of the world. A part that takes long to build interrupts whoever needs it,
// so that it can be built over several frames.
import { type Bounds, boundsOverlap, emptyBounds, growBounds, type Point } from '../../../core/point.js'
import { gatherTile } from '../../../geometry/navmesh/tiles/tile-geometry.js'
import { SpatialSet } from '../../../geometry/spatial/spatial-set.js'
import { indexShapes } from '../../../geometry/voxels/raster/shape-index.js'
import type { Body, SceneChanges } from './bodies.js'
import { CUBE, Faces } from './faces.js'
import type { Patch } from './patch.js'
import { SHIFT } from './tuning.js'

/** Nodes are placed in whole units, so that the engine keeps their numbers as small integers. */
export const UNITS_PER_METRE = 8
export const CUBE_UNITS = CUBE * UNITS_PER_METRE
const CUBE_BITS = Math.log2(CUBE_UNITS)

/** A cube's shortcuts into its tree are by cells of this many units, which are its usual blocks. */
export const SHORTCUT_UNITS = 16
export const SHORTCUTS = (CUBE_UNITS / SHORTCUT_UNITS) ** 3
export const shortcutAt = (x: number, y: number, z: number): number => (x >> 4) | ((z >> 4) << 3) | ((y >> 4) << 6)

/** A node with more faces than this is crowded, unless it is as small as this many units. */
const MOST_FACES = 18
const SMALLEST_NODE = 2

/** What building counts for, in the units of a ray's step through a node. */
const BODY_COST = 12
const FACE_COST = 7
const SORTING_COST = 1
const INDEX_STEP_COST = 1

/** Building pauses after about this much work. */
const MOST_AT_ONCE = 4000

/** Thrown by a look-up that has come to a part of the octree which takes long to build. Run `unfinished` to its end, and try again. */
export const UNBUILT = Symbol('unbuilt')

export class Node {
  /** It has too many faces for a ray to test, so rays go on to its children. Once it has those, it lists no faces itself. */
  crowded = false
  faces: number[] = []
  children: Node[] | null = null
  /** By cell, once it has served as a block: the patch that the cell is in, or null if a face touches it. */
  patches: (Patch | null)[] | null = null
  /** Particles have found a gap in it that its cells are too coarse for. */
  narrow = false
  /** The run for which `isBlock` was last decided. */
  decidedIn = -1
  isBlock = false

  /** In units, from its cube's corner. */
  constructor(readonly x: number, readonly y: number, readonly z: number, readonly size: number) {}
}

export class Cube {
  readonly faces: Faces
  readonly root = new Node(0, 0, 0, CUBE_UNITS)
  readonly bounds: Bounds
  enteredIn = 0
  /** The bodies whose faces are added when it is next entered. */
  readonly awaited = new Set<Body>()
  /** By `shortcutAt`, once the root has been descended from: the node that a ray last came to there, and the block last found there. */
  leaves: Node[] | null = null
  blocks: Node[] | null = null

  constructor(readonly column: number, readonly layer: number, readonly row: number) {
    const x = column * CUBE + SHIFT[0], y = layer * CUBE + SHIFT[1], z = row * CUBE + SHIFT[2]
    this.faces = new Faces(x, y, z)
    this.bounds = [x, y, z, x + CUBE, y + CUBE, z + CUBE]
  }
}

/** Cubes that are this many apart share a key, and then take each other's place. */
const KEYS_ACROSS = 1024
const keyOf = (column: number, layer: number, row: number): number => (column & 1023) | ((layer & 1023) << 10) | ((row & 1023) << 20)

export class Octree {
  /** Holds every body that there has been. */
  readonly bounds = emptyBounds()
  /** The work so far of building it, and of tracing through it: 1 for a ray's step through a node. */
  built = 0
  traced = 0
  /** Counts the runs. */
  run = 0
  unfinished: Generator<void> | null = null
  private readonly bodies = new Map<number, Body>()
  private readonly index = new SpatialSet<Body>()
  private readonly cubes = new Map<number, Cube>()
  /** Some of the cubes that this run has entered, by the low bits of their places. */
  private readonly recent = new Array<Cube | null>(512).fill(null)

  apply({ removed, added, resurfaced }: SceneChanges): void {
    for (const id of removed) {
      const body = this.bodies.get(id)!
      this.bodies.delete(id)
      this.index.remove(body)
      this.eachCubeOf(body, (cube) => {
        if (cube.awaited.delete(body)) return
        const listed = new Set<number>()
        removeFaces(cube, cube.root, body, listed)
        cube.faces.release(listed)
      })
    }
    for (const data of added) {
      const body: Body = Object.assign(data, { tree: null })
      this.bodies.set(body.id, body)
      this.index.add(body)
      growBounds(this.bounds, body.bounds)
      this.eachCubeOf(body, (cube) => cube.awaited.add(body))
    }
    for (const { id, surface } of resurfaced) this.bodies.get(id)!.surface = surface
    this.index.commit()
  }

  bodyOf(id: number): Body {
    return this.bodies.get(id)!
  }

  /** Begins a run, and drops the cubes that none has entered in `keptRuns`. */
  nextRun(keptRuns: number): number {
    for (const [key, cube] of this.cubes) {
      if (this.run - cube.enteredIn <= keptRuns) continue
      this.cubes.delete(key)
      dropAllPatches(cube.root)
    }
    this.recent.fill(null)
    return ++this.run
  }

  cubeHolding([x, y, z]: Point): Cube {
    return this.cubeAt(Math.floor((x - SHIFT[0]) / CUBE), Math.floor((y - SHIFT[1]) / CUBE), Math.floor((z - SHIFT[2]) / CUBE))
  }

  /** The cube that holds a place, which is given in units from another cube's corner. */
  cubeBeside(from: Cube, x: number, y: number, z: number): Cube {
    const column = from.column + (x >> CUBE_BITS), layer = from.layer + (y >> CUBE_BITS), row = from.row + (z >> CUBE_BITS)
    const at = (column & 15) | ((row & 15) << 4) | ((layer & 1) << 8), cube = this.recent[at]
    if (cube !== null && cube.column === column && cube.layer === layer && cube.row === row) return cube
    return (this.recent[at] = this.cubeAt(column, layer, row))
  }

  /** The node that lists the faces round a place, which is given in units from the cube's corner. */
  leafAt(cube: Cube, x: number, y: number, z: number): Node {
    let node = cube.root
    if (!node.crowded) return node
    const leaves = (cube.leaves ??= new Array<Node>(SHORTCUTS).fill(node)), at = shortcutAt(x, y, z)
    for (node = leaves[at]; node.crowded;) {
      node = this.childAt(cube, node, x, y, z)
      if (node.size >= SHORTCUT_UNITS) leaves[at] = node
    }
    return node
  }

  /** The child that holds a place, which is given in units from the cube's corner. */
  childAt(cube: Cube, node: Node, x: number, y: number, z: number): Node {
    const half = node.size >> 1
    return (node.children ?? this.split(cube, node))[(x & half ? 1 : 0) | (y & half ? 2 : 0) | (z & half ? 4 : 0)]
  }

  private cubeAt(column: number, layer: number, row: number): Cube {
    const key = keyOf(column, layer, row)
    let cube = this.cubes.get(key)
    if (!cube || cube.column !== column || cube.layer !== layer || cube.row !== row) {
      if (cube) dropAllPatches(cube.root)
      this.cubes.set(key, (cube = new Cube(column, layer, row)))
      for (const body of this.index.listWithin(cube.bounds)) cube.awaited.add(body)
      this.built += BODY_COST
    }
    cube.enteredIn = this.run
    if (cube.awaited.size > 0) this.build(this.fill(cube))
    return cube
  }

  private build(steps: Generator<void>): void {
    if (steps.next().done) return
    this.unfinished = steps
    throw UNBUILT
  }

  private *fill(cube: Cube): Generator<void> {
    let pause = this.built + MOST_AT_ONCE
    for (const body of cube.awaited) {
      for (let steps = MOST_AT_ONCE; steps >= MOST_AT_ONCE;) {
        this.built += INDEX_STEP_COST * (steps = indexShapes([body], MOST_AT_ONCE))
        if (steps >= MOST_AT_ONCE) yield
      }
      for (const geometry of gatherTile(cube.bounds, [body])) {
        const faces = cube.faces.add(body, geometry)
        for (const face of faces) insertFace(cube, cube.root, face)
        this.built += BODY_COST + FACE_COST * faces.length
        if (this.built < pause) continue
        yield
        pause = this.built + MOST_AT_ONCE
      }
    }
    cube.awaited.clear()
  }

  private split(cube: Cube, node: Node): Node[] {
    this.build(this.share(cube, node))
    return node.children!
  }

  /** Shares a node's faces among new children. */
  private *share(cube: Cube, node: Node): Generator<void> {
    const { x, y, z, faces } = node, half = node.size >> 1, children: Node[] = [], most = MOST_AT_ONCE / SORTING_COST
    for (let i = 0; i < 8; i++) children.push(new Node(x + (i & 1) * half, y + ((i >> 1) & 1) * half, z + (i >> 2) * half, half))
    for (let from = 0; from < faces.length; from += most) {
      if (from > 0) yield
      const to = Math.min(faces.length, from + most)
      insertFaces(cube, children, faces, from, to)
      this.built += SORTING_COST * (to - from)
    }
    this.built += 4 * SORTING_COST
    if (node.crowded) node.faces = []
    node.children = children
  }

  private eachCubeOf({ bounds }: Body, visit: (cube: Cube) => void): void {
    const { cubes } = this, [left, bottom, back, right, top, front] = bounds.map((value, i) => Math.floor((value - SHIFT[i % 3]) / CUBE))
    const visitIfMet = (cube?: Cube): void => void (cube && boundsOverlap(cube.bounds, bounds) && visit(cube))
    const places = (right - left + 1) * (top - bottom + 1) * (front - back + 1)
    if (!(places < Math.min(cubes.size, KEYS_ACROSS))) return cubes.forEach(visitIfMet)
    for (let row = back; row <= front; row++) {
      for (let layer = bottom; layer <= top; layer++)
        for (let column = left; column <= right; column++) visitIfMet(cubes.get(keyOf(column, layer, row)))
    }
  }
}

const touches = ({ faces }: Cube, { x, y, z, size }: Node, face: number): boolean =>
  faces.touches(face, x / UNITS_PER_METRE, y / UNITS_PER_METRE, z / UNITS_PER_METRE, size / UNITS_PER_METRE)

/** A patch that is still in use may name a dropped one as its neighbour, and through that would keep all that there have ever been. */
function dropPatches(node: Node): void {
  if (node.patches) for (const patch of node.patches) if (patch) patch.neighbours = null
  node.patches = null
}

function dropAllPatches(node: Node): void {
  dropPatches(node)
  node.children?.forEach(dropAllPatches)
}

function insertFace(cube: Cube, node: Node, face: number): void {
  dropPatches(node)
  node.crowded ||= node.faces.length >= MOST_FACES && node.size > SMALLEST_NODE
  if (!node.crowded || !node.children) node.faces.push(face)
  else node.faces.length = 0
  if (node.children) for (const child of node.children) if (touches(cube, child, face)) insertFace(cube, child, face)
}

/** A face's bounds rule out most of the eight children at once. */
function insertFaces(cube: Cube, children: Node[], faces: number[], from: number, to: number): void {
  const { x, y, z } = children[7]
  for (let at = from; at < to; at++) {
    const face = faces[at], octants = cube.faces.octantsOf(face, x / UNITS_PER_METRE, y / UNITS_PER_METRE, z / UNITS_PER_METRE)
    const isInOne = (octants & (octants - 1)) === 0
    for (let i = 0; i < 8; i++) if ((octants >> i) & 1 && (isInOne || touches(cube, children[i], face))) insertFace(cube, children[i], face)
  }
}

/** True if the node held any of the body's faces. They are added to `listed`. */
function removeFaces(cube: Cube, node: Node, body: Body, listed: Set<number>): boolean {
  const { bounds } = body, { x, y, z, bodies } = cube.faces, size = node.size / UNITS_PER_METRE + 2
  const left = x + node.x / UNITS_PER_METRE - 1, bottom = y + node.y / UNITS_PER_METRE - 1, back = z + node.z / UNITS_PER_METRE - 1
  if (left > bounds[3] || bottom > bounds[4] || back > bounds[5]) return false
  if (left + size < bounds[0] || bottom + size < bounds[1] || back + size < bounds[2]) return false
  let held = false
  for (const child of node.children ?? []) held = removeFaces(cube, child, body, listed) || held
  for (const face of node.faces) {
    if (bodies[face] !== body) continue
    listed.add(face)
    held = true
  }
  if (!held) return false
  node.faces = node.faces.filter((face) => bodies[face] !== body)
  dropPatches(node)
  return true
}
