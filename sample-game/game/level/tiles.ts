// The map as tiles. Cells have odd numbers, and the walls and posts between them have even ones.
import { Vector3 } from 'three'
import type { Box } from '../../common/rock.js'
import { STOREYS } from './map.js'

/** Metres. All are multiples of the voxel tier's half-metre cell, though Earshot does not need them to be. */
export const CELL = 2.5, WALL = 0.5, CEILING = 3.5, STOREY = 4.5

export interface Tile {
  storey: number
  i: number
  j: number
  marks: string
  /** The middle of its floor. */
  at: Vector3
}

/** North, east, south and west, as steps of `i` and `j`. */
export const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]]

const edgeOf = (index: number): number => Math.floor(index / 2) * (CELL + WALL) + (index % 2) * WALL
const middleOf = (index: number): number => (edgeOf(index) + edgeOf(index + 1)) / 2

const GRID: Tile[][][] = STOREYS.map((rows, storey) => rows.map((row, j) => (
  Array.from({ length: (row.length + 1) / 2 }, (_, i) => {
    const marks = i % 2 ? row.slice(2 * i - 1, 2 * i + 2) : row[2 * i]
    return { storey, i, j, marks, at: new Vector3(middleOf(i), storey * STOREY, middleOf(j)) }
  })
)))

export const TILES = GRID.flat(2)

export const isCell = ({ i, j }: Tile): boolean => i % 2 === 1 && j % 2 === 1
export const isPost = ({ i, j }: Tile): boolean => i % 2 === 0 && j % 2 === 0
export const isRock = ({ marks }: Tile): boolean => /[-|+#]/.test(marks)

export const marked = (mark: string): Tile[] => TILES.filter(({ marks }) => marks.includes(mark))
export const beside = ({ storey, i, j }: Tile, [di, dj]: number[], up = 0): Tile => GRID[storey + up][j + dj][i + di]

/** The tile's air between two heights over its floor, less `inset` on each side. A wall's tile keeps its thickness. */
export function boxOf({ storey, i, j }: Tile, from: number, to: number, inset = 0): Box {
  const [x, z] = [inset * (i % 2), inset * (j % 2)], floor = storey * STOREY
  return { min: [edgeOf(i) + x, floor + from, edgeOf(j) + z], max: [edgeOf(i + 1) - x, floor + to, edgeOf(j + 1) - z] }
}
