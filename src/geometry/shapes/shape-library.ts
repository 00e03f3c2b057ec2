import { refuse } from '../../core/check.js'
import { nameId } from '../../core/name-id.js'
import type { Mesh } from './shape.js'

/** What each entry weighs beyond its text, and how much the library may grow by before it looks for shapes to drop; in characters. */
const OVERHEAD = 200
const SLACK = 4_000_000

const LISTS = { Float32Array, Float64Array, Int32Array, Uint32Array }

/** A plain array of this many numbers is a mesh's, and not a point or a size. */
const LONG_LIST = 9

/**
 * JSON loses the kind of a typed array, and misses the fields of a vector whose `x` and `y` are getters. A list is written as
 * one string, since these two functions would otherwise be called for each of its numbers.
 */
function replace(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (ArrayBuffer.isView(value) || (Array.isArray(value) && value.length >= LONG_LIST && typeof value[0] === 'number')) {
    const list = value as Float32Array, kind = list[Symbol.toStringTag]
    return { [kind in LISTS ? kind : 'Float64Array']: list.join() }
  }
  const { x, y, z, w } = value as Record<string, unknown>
  return x === undefined || y === undefined ? value : { x, y, z, w }
}

function revive(_: string, value: Record<string, string>): unknown {
  for (const [kind, List] of Object.entries(LISTS)) {
    if (typeof value?.[kind] === 'string') return new List(value[kind] ? value[kind].split(',').map(Number) : [])
  }
  return value
}

export const encodeShape = (shape: unknown): string => JSON.stringify(shape, replace)

export const decodeShape = <Shape>(text: string): Shape => JSON.parse(text, revive)

/** 53 bits, since a level may hold enough shapes for 32 to collide. */
const idOf = (text: string): number => nameId(text) * 2 ** 21 + (nameId(`${text.length}${text}`) >>> 11)

/** A mesh's id, from its numbers themselves: writing a large one as text would take seconds. It has 53 bits, and is never 0. */
export function meshId(positions: ArrayLike<number>, indices?: ArrayLike<number> | null): number {
  const floats = positions instanceof Float32Array ? positions : new Float32Array(positions)
  const bits = new Int32Array(floats.buffer, floats.byteOffset, floats.length), count = bits.length + (indices?.length ?? bits.length / 3)
  let high = bits.length, low = count
  for (let i = 0; i < count; i++) {
    const word = i < bits.length ? bits[i] : indices ? indices[i - bits.length] | 0 : i - bits.length
    high = Math.imul(high ^ word, 0x9e3779b1)
    low = Math.imul(low ^ word, 0x85ebca6b)
    high ^= high >>> 15
    low ^= low >>> 13
  }
  return (high >>> 0) * 2 ** 21 + (low >>> 11) || 1
}

/** A mesh weighs as many characters as it takes bytes. */
const weightOf = ({ vertices, indices }: Mesh): number => vertices.byteLength + indices.byteLength

/** The ids of the meshes that a text names, if it is a model's. */
const meshesIn = (text: string): number[] => Array.from(text.matchAll(/"mesh":(\d+)/g), ([, id]) => Number(id))

/**
 * Holds what is too large for a store, under an id that depends only on its content. The id goes in the store, so it is
 * copied by a prefab and saved by a snapshot, and it means the same in any run that has met the shape.
 */
export class ShapeLibrary {
  /** The least recently added first. */
  private readonly texts = new Map<number, string>()
  /** The triangles that models name, each kept once however many name it. */
  private readonly meshes = new Map<number, Mesh>()
  /** How many bodies stand on each mesh that is in use. */
  private readonly holders = new Map<number, number>()
  /** The meshes that have gone out of use since the last new one came. */
  private readonly idle = new Set<number>()
  private readonly kept = new Set<number>()
  private weight = 0
  private limit = SLACK

  /** `columns` hold the ids that are in use. */
  constructor(private readonly columns: Float64Array[]) {}

  /** A shape that no row holds may be dropped when the library has grown large, unless it is added with `keep`. */
  add(text: string, keep = false): number {
    const id = idOf(text), known = this.texts.delete(id)
    this.texts.set(id, text)
    if (keep) this.kept.add(id)
    if (!known) this.weight += text.length + OVERHEAD
    if (!known && this.weight > this.limit) this.sweep(id)
    return id
  }

  /**
   * A mesh that no model names is dropped with the unused shapes. Its index, and all else that is worked out from it, is several times
   * its size and lives as long as the object does. So when the game moves on to a new mesh, only the numbers of the idle ones are kept.
   */
  addMesh(id: number, mesh: Mesh): void {
    if (this.meshes.has(id)) return
    for (const each of this.idle) if (this.meshes.has(each)) this.meshes.set(each, { ...this.meshes.get(each)! })
    this.idle.clear()
    this.meshes.set(id, mesh)
    this.weight += weightOf(mesh)
  }

  /** Counts these meshes as in use, until the function that it gives is called. */
  holdMeshes(ids: number[]): () => void {
    const count = (change: number): void => ids.forEach((id) => {
      const holders = (this.holders.get(id) ?? 0) + change
      if (holders > 0) {
        this.holders.set(id, holders)
        this.idle.delete(id)
      } else {
        this.holders.delete(id)
        this.idle.add(id)
      }
    })
    count(1)
    return () => count(-1)
  }

  hasMesh(id: number): boolean {
    return this.meshes.has(id)
  }

  readMesh(what: string, id: number): Mesh {
    return this.meshes.get(id) ?? refuse(`${what}: mesh`, id, 'is unknown: with a snapshot from another run, call loadShapes')
  }

  /** The meshes that these texts name. */
  listMeshes(texts: string[]): Mesh[] {
    return [...new Set(texts.flatMap(meshesIn))].flatMap((id) => this.meshes.get(id) ?? [])
  }

  has(id: number): boolean {
    return this.texts.has(id)
  }

  read<Shape>(what: string, id: number): Shape {
    return decodeShape(this.texts.get(id) ?? refuse(what, id, 'is unknown: with a snapshot from another run, call loadShapes'))
  }

  listUsed(): string[] {
    return [...this.used()].flatMap((id) => this.texts.get(id) ?? [])
  }

  clear(): void {
    this.texts.clear()
    this.meshes.clear()
  }

  private used(): Set<number> {
    const used = new Set<number>()
    for (const column of this.columns) for (let row = 0; row < column.length; row++) if (column[row]) used.add(column[row])
    return used
  }

  /** The newest of the unused are spared, since a snapshot may be about to bring them back. */
  private sweep(newest: number): void {
    const used = this.used().add(newest), named = new Set<number>()
    let spared = 0
    this.weight = 0
    for (const [id, text] of [...this.texts].reverse()) {
      const meshes = meshesIn(text).filter((mesh) => !named.has(mesh) && this.meshes.has(mesh))
      const weight = meshes.reduce((sum, mesh) => sum + weightOf(this.meshes.get(mesh)!), text.length + OVERHEAD)
      if (used.has(id) || this.kept.has(id) || (spared += weight) <= SLACK) {
        this.weight += weight
        for (const mesh of meshes) named.add(mesh)
      } else this.texts.delete(id)
    }
    for (const id of this.meshes.keys()) if (!named.has(id)) this.meshes.delete(id)
    this.limit = this.weight + SLACK
  }
}
