// What the map's marks mean in metres: the rock, the stairs, and where each thing stands.
import { Box3, Vector3 } from 'three'
import { type Box, Rock, type Space } from '../../common/rock.js'
import { beside, boxOf, CEILING, CELL, isCell, isRock, marked, SIDES, STOREY, type Tile, TILES, WALL } from './tiles.js'

export const DOORWAY = { width: 1.5, height: 2.5 }

/** Beams cross the ceiling between cells. */
const BEAM_HEIGHT = 3

const STONE = [0x9a9ca3, 0xa59c90], TRIM = 0xcfc6b4

/** A thing's foot, and its turn about y. Unturned, it faces +z. */
export interface Place {
  at: Vector3
  yaw: number
}

const columns = Math.max(...TILES.map(({ i }) => i)) / 2, rows = Math.max(...TILES.map(({ j }) => j)) / 2

export const BOUNDS: Box = { min: [0, -WALL, 0], max: [columns * (CELL + WALL) + WALL, 2 * STOREY, rows * (CELL + WALL) + WALL] }

function spacesOf(tile: Tile): Space[] {
  const { marks, storey } = tile, colour = STONE[storey]
  const dug = (from: number, to: number, inset = 0): Space => ({ ...boxOf(tile, from, to, inset), colour })
  if (isRock(tile)) return []
  if (/[DGB]/.test(marks)) return [{ ...dug(0, DOORWAY.height, (CELL - DOORWAY.width) / 2), colour: TRIM }]
  if (marks.includes('W')) return [{ ...dug(2.5, CEILING, 0.5), colour: TRIM }]
  const top = isCell(tile) ? CEILING : BEAM_HEIGHT
  if (marks.includes('~')) return [dug(BEAM_HEIGHT - STOREY, top)]
  if (marks.includes('O')) return [dug(0, top), { ...dug(CEILING - STOREY, 0, 0.5), colour: TRIM }]
  return [dug(0, top)]
}

/** From the floor of the first tile with this mark to the ceiling of the last. */
function spanOf(mark: string, height = CEILING): Box {
  const boxes = marked(mark).map((tile) => boxOf(tile, 0, height))
  return { min: boxes[0].min, max: boxes.at(-1)!.max }
}

export const COURTYARD = spanOf('o', STOREY), VAULT = spanOf('v'), DRAPED_ROOM = spanOf('r')

/** The upper storey stands back from the courtyard by a cell, so that the sky is seen over its walls. */
const SKY: Space = {
  min: [0, STOREY, COURTYARD.min[2] - CELL - WALL],
  max: [COURTYARD.max[0] + CELL + WALL, BOUNDS.max[1], BOUNDS.max[2]],
  colour: STONE[0],
}

export const ROCK = new Rock([...TILES.flatMap(spacesOf), SKY], BOUNDS)

/** They climb from the bottom of the box's south side to the top of its north side. */
export const STAIRS = spanOf('^', STOREY)

export const box3Of = ({ min, max }: Box): Box3 => new Box3(new Vector3(...min), new Vector3(...max))

/** The middle of a cell's floor, or of its stairs. */
export function standingPoint({ at, marks }: Tile): Vector3 {
  return marks.includes('^') ? at.clone().setY((STOREY * (STAIRS.max[2] - at.z)) / (STAIRS.max[2] - STAIRS.min[2])) : at.clone()
}

/** In a wall, across the way through it. */
export const inWall = ({ at, i }: Tile): Place => ({ at: at.clone(), yaw: i % 2 ? 0 : Math.PI / 2 })

/** With its back `gap` from one of the cell's walls: the first, clockwise from the north, or with `which` −1, the last. */
export function againstWall(tile: Tile, gap: number, which = 0): Place {
  const [x, z] = SIDES.filter((side) => isRock(beside(tile, side))).at(which)!
  return { at: new Vector3(x, 0, z).multiplyScalar(CELL / 2 - gap).add(tile.at), yaw: Math.atan2(-x, -z) }
}

export const CHEST_SIZE = new Vector3(1, 0.6, 0.6)

export const chestAt = (tile: Tile): Place => againstWall(tile, CHEST_SIZE.z / 2 + 0.2)

export const TORCHES: Place[] = marked('t').map((tile) => {
  const place = againstWall(tile, 0.22, -1)
  place.at.y += 2.15
  return place
})

export const FOUNTAIN = { at: marked('F')[0].at.clone().add(new Vector3(0, 0, CELL / 2)), radius: 0.85, height: 0.7 }
export const START: Place = { at: marked('S')[0].at.clone().add({ x: -0.5, y: 0, z: -0.4 }), yaw: -1.48 }

/** The middle of the high hall, where the moon comes in. */
export const HALL = new Vector3(FOUNTAIN.at.x, 0, FOUNTAIN.at.z - 2.75)

export const ARCHWAY = marked('A')[0].at
export const EXIT = marked('E')[0].at
export const SHAFT = marked('O')[0].at
export const ROUND = [...'wxyz'].map((mark) => marked(mark)[0].at)

/** The upper floor is boarded. */
export const floorAt = (y: number): 'stone' | 'wood' => (y > STOREY - 0.1 ? 'wood' : 'stone')
