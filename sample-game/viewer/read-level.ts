import { eachTriangle, type Level } from './level.js'
import { readGlb } from './read-glb.js'
import { readObj } from './read-obj.js'

async function trianglesIn(file: File): Promise<Float32Array> {
  const ending = /\.(obj|glb)$/.exec(file.name.toLowerCase())?.[1]
  if (!ending) throw new Error('it is not an .obj or .glb file. Export the level in one of those forms.')
  if (file.size === 0) throw new Error('it is empty. Export the level again.')
  const all = ending === 'obj' ? readObj(await file.text()) : await readGlb(await file.arrayBuffer())
  if (!all.every(Number.isFinite)) throw new Error('some of its vertices are not numbers. Export the level again.')
  const kept: number[] = []
  for (const triangle of eachTriangle(all)) if (triangle.getArea() > 0) kept.push(...triangle.a, ...triangle.b, ...triangle.c)
  if (kept.length === 0) throw new Error('it has no faces. Export the level as a mesh.')
  return Float32Array.from(kept)
}

/** Rejects with the file's name, the cause and the cure. */
export async function readLevel(file: File): Promise<Level> {
  try {
    return { name: file.name, triangles: await trianglesIn(file) }
  } catch (cause) {
    throw new Error(`Cannot open ${file.name}: ${(cause as Error).message}`, { cause })
  }
}
