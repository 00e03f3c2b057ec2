// Tools for making models out of simple solids.
import { BoxGeometry, BufferAttribute, type BufferGeometry, Color, Mesh, PlaneGeometry, type Vector3Like } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { Finish, litMaterial, shineMaterial } from './materials.js'

export type Paint = [colour: number, finish: number]

export const WOOD: Paint = [0xb5814f, Finish.planks]
export const DARK_WOOD: Paint = [0x80552f, Finish.planks]
export const IRON: Paint = [0x666b75, Finish.plain]
export const BRASS: Paint = [0xf0c060, Finish.plain]
export const TRIM: Paint = [0xb0a999, Finish.plain]

export function painted(shape: BufferGeometry, [colour, finish]: Paint): BufferGeometry {
  const geometry = shape.index ? shape.toNonIndexed() : shape
  const { count } = geometry.attributes.position, channels = new Color(colour).toArray()
  geometry.setAttribute('color', new BufferAttribute(Float32Array.from({ length: 3 * count }, (_, i) => channels[i % 3]), 3))
  return geometry.setAttribute('finish', new BufferAttribute(new Float32Array(count).fill(finish), 1)).deleteAttribute('uv')
}

export const box = (paint: Paint, width: number, height: number, depth: number, x = 0, y = 0, z = 0): BufferGeometry =>
  painted(new BoxGeometry(width, height, depth).translate(x, y, z), paint)

/** One draw call, however many parts. */
export const solid = (...parts: BufferGeometry[]): Mesh => new Mesh(mergeGeometries(parts), litMaterial)

export function shine(at: Vector3Like, width: number, height: number, ...look: Parameters<typeof shineMaterial>): Mesh {
  const sheet = new Mesh(new PlaneGeometry(width, height), shineMaterial(...look))
  sheet.position.copy(at)
  return sheet
}
