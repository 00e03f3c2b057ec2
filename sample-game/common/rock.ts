// Levels dug out of solid rock, as a list of boxes.
import type { Point } from 'bitecs-earshot'
import { Color } from 'three'

export interface Box {
  min: Point
  max: Point
}

/** A box that is dug out, or with `solid`, filled in again. Later ones win. */
export interface Space extends Box {
  colour: number
  solid?: boolean
}

const AXES = [0, 1, 2]

/** Every whole point from `min` up to, but not at, `max`: along x first, then z, then y. */
function* within({ min, max }: Box): Generator<Point> {
  for (let y = min[1]; y < max[1]; y++) for (let z = min[2]; z < max[2]; z++) for (let x = min[0]; x < max[0]; x++) yield [x, y, z]
}

const moved = (piece: Point, axis: number, to: number): Point => piece.map((value, i) => (i === axis ? to : value)) as Point

/** The world, cut at every side of every space into pieces that are all air or all rock. */
export class Rock {
  private readonly cuts: number[][]
  private readonly all: Box
  private readonly pieces: (Space | undefined)[] = []

  /** The rock reaches to `bounds`, or else just as far as the spaces do. */
  constructor(spaces: Space[], private readonly bounds?: Box) {
    const boxes = bounds ? [bounds, ...spaces] : spaces
    this.cuts = AXES.map((axis) => [...new Set(boxes.flatMap(({ min, max }) => [min[axis], max[axis]]))].sort((a, b) => a - b))
    this.all = { min: [0, 0, 0], max: this.cuts.map((cuts) => cuts.length - 1) as Point }
    for (const space of spaces) {
      const [min, max] = [space.min, space.max].map((point) => AXES.map((axis) => this.cuts[axis].indexOf(point[axis])) as Point)
      for (const piece of within({ min, max })) this.pieces[this.indexOf(piece)] = space
    }
  }

  /**
   * A face wherever air meets rock, and none where it reaches out of the bounds:
   * nine numbers for each triangle, and red, green and blue for each corner.
   */
  surface(): { triangles: Float32Array, colours: Float32Array } {
    const triangles: number[] = [], colours: number[] = []
    for (const piece of within(this.all)) {
      if (!this.isAir(piece)) continue
      for (const [axis, side] of [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]]) {
        const beyond = moved(piece, axis, piece[axis] + 2 * side - 1)
        if (this.isAir(beyond) || (this.bounds && this.indexOf(beyond) < 0)) continue
        const colour = new Color((this.pieces[this.indexOf(beyond)] ?? this.pieces[this.indexOf(piece)])!.colour)
        const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]
        for (const [u, v] of side ? corners.reverse() : corners) {
          triangles.push(...AXES.map((i) => this.cuts[i][piece[i] + [side, u, v][(i - axis + 3) % 3]]))
          colours.push(...colour)
        }
      }
    }
    return { triangles: Float32Array.from(triangles), colours: Float32Array.from(colours) }
  }

  /** The rock between the spaces, as a few large boxes. */
  solids(): Box[] {
    const taken = new Set<number>(), boxes: Box[] = []
    const isFree = (piece: Point): boolean => !this.isAir(piece) && !taken.has(this.indexOf(piece))
    for (const min of within(this.all)) {
      if (!isFree(min)) continue
      const max = min.map((value) => value + 1) as Point
      for (const axis of [0, 2, 1]) {
        const nextSlice = (): Point[] => [...within({ min: moved(min, axis, max[axis]), max: moved(max, axis, max[axis] + 1) })]
        while (max[axis] < this.all.max[axis] && nextSlice().every(isFree)) max[axis]++
      }
      for (const piece of within({ min, max })) taken.add(this.indexOf(piece))
      const inMetres = (piece: Point): Point => AXES.map((axis) => this.cuts[axis][piece[axis]]) as Point
      boxes.push({ min: inMetres(min), max: inMetres(max) })
    }
    return boxes
  }

  isAirAt(point: Point): boolean {
    return this.isAir(AXES.map((axis) => this.cuts[axis].findIndex((cut) => cut > point[axis]) - 1) as Point)
  }

  private indexOf([x, y, z]: Point): number {
    const [width, height, depth] = this.all.max
    return x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth ? -1 : x + width * (y + height * z)
  }

  private isAir(piece: Point): boolean {
    const space = this.pieces[this.indexOf(piece)]
    return !!space && !space.solid
  }
}
