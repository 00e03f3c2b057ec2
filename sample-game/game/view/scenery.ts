// All that never moves.
import {
  BufferAttribute, BufferGeometry, Color, CylinderGeometry, Group, LatheGeometry, Mesh, TorusGeometry, Vector2, Vector3,
} from 'three'
import { above } from '../../common/rays.js'
import {
  box3Of, DOORWAY, DRAPED_ROOM, EXIT, floorAt, FOUNTAIN, HALL, inWall, type Place, ROCK, SHAFT, STAIRS, TORCHES,
} from '../level/layout.js'
import { beside, CELL, isCell, isPost, isRock, marked, SIDES, STOREY, TILES, WALL } from '../level/tiles.js'
import { createCourtyard } from './courtyard.js'
import { Finish, litMaterial } from './materials.js'
import { box, BRASS, DARK_WOOD, IRON, painted, shine, solid, TRIM, WOOD } from './parts.js'

const STEPS = 22

const put = (part: BufferGeometry, { at, yaw }: Place): BufferGeometry => part.rotateY(yaw).translate(...at.toArray())

function rock(): Mesh {
  const { triangles, colours } = ROCK.surface()
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(triangles, 3))
  geometry.computeVertexNormals()
  const { position, normal } = geometry.attributes, boards = new Color(WOOD[0])
  const finishes = Float32Array.from({ length: position.count }, (_, i) => {
    if (normal.getY(i) === 0) return Finish.blocks
    if (normal.getY(i) < 0 || floorAt(position.getY(i)) === 'stone') return Finish.flags
    boards.toArray(colours, 3 * i)
    return Finish.planks
  })
  geometry.setAttribute('color', new BufferAttribute(colours, 3)).setAttribute('finish', new BufferAttribute(finishes, 1))
  return new Mesh(geometry, litMaterial)
}

/** The collider under them is a smooth ramp. */
function steps(): BufferGeometry[] {
  const { min: [west, , north], max: [east, top, south] } = STAIRS, rise = top / STEPS, tread = (south - north) / STEPS
  return Array.from({ length: STEPS }, (_, n) => [
    box([0xa39e94, Finish.plain], east - west, rise, tread, (west + east) / 2, (n + 0.3) * rise, south - (n + 0.5) * tread),
    box(TRIM, east - west, 0.2 * rise, tread + 0.04, (west + east) / 2, (n + 0.9) * rise, south - (n + 0.5) * tread + 0.02),
  ]).flat()
}

/** A pier stands proud of each post that any room shows. */
function piers(): BufferGeometry[] {
  const shown = TILES.filter((tile) => isPost(tile) && !ROCK.isAirAt(above(tile.at, 1).toArray())
    && [-1, 1].some((x) => [-1, 1].some((z) => (
    ROCK.isAirAt(tile.at.clone().add({ x: x * WALL, y: 1, z: z * WALL }).toArray())
  ))))
  return shown.flatMap(({ at: { x, y, z } }) => [
    box([0xb9b4aa, Finish.blocks], WALL + 0.07, STOREY, WALL + 0.07, x, y + STOREY / 2 - 0.01, z),
    box(TRIM, WALL + 0.18, 0.32, WALL + 0.18, x, y + 0.16, z),
    box(TRIM, WALL + 0.14, 0.08, WALL + 0.14, x, y + 2.74, z),
    box(TRIM, WALL + 0.24, 0.21, WALL + 0.24, x, y + 2.885, z),
  ])
}

const sconce = (): BufferGeometry[] => [
  painted(new CylinderGeometry(0.035, 0.022, 0.5, 6).translate(0, -0.36, 0), DARK_WOOD),
  painted(new CylinderGeometry(0.075, 0.04, 0.12, 8).translate(0, -0.13, 0), IRON),
  box(IRON, 0.04, 0.03, 0.24, 0, -0.38, -0.11),
  box(IRON, 0.12, 0.26, 0.03, 0, -0.38, -0.21),
]

function frame(): BufferGeometry[] {
  const { width, height } = DOORWAY
  return [
    ...[-1, 1].map((side) => box(TRIM, 0.2, height, WALL + 0.08, side * (width / 2 + 0.09), height / 2)),
    box(TRIM, width + 0.56, 0.26, WALL + 0.14, 0, height + 0.12),
  ]
}

function basin(): BufferGeometry[] {
  const { radius, height } = FOUNTAIN
  const outline = [[0.9, 0], [0.82, 0.2], [0.85, 0.7], [1, 0.85], [1, 1], [0.86, 1], [0.84, 0.8]]
  return [
    painted(new LatheGeometry(outline.map(([r, y]) => new Vector2(r * radius, y * height)), 20).translate(0, 0, 0.36), TRIM),
    painted(new CylinderGeometry(0.85 * radius, 0.85 * radius, 0.02, 20).translate(0, 0.85 * height, 0.36), [0x2a8fb0, Finish.plain]),
    painted(new TorusGeometry(0.2, 0.07, 6, 14).translate(0, 1.8, 0.02), TRIM),
    box(IRON, 0.2, 0.06, 0.4, 0, 1.7, 0.2),
  ]
}

/** A carpet, and folds of cloth on every wall but the torch's. */
function drapes(): BufferGeometry[] {
  const room = box3Of(DRAPED_ROOM), { x, z } = room.getCenter(new Vector3()), size = room.getSize(new Vector3())
  const walls = TILES.filter((tile) => isCell(tile) && room.containsPoint(tile.at)).flatMap((tile) => (
    SIDES.filter((side) => isRock(beside(tile, side))).map(([i, j]): Place => (
      { at: new Vector3(i, 0, j).multiplyScalar(CELL / 2).add(tile.at), yaw: Math.atan2(-i, -j) }
    ))
  )).filter(({ at }) => TORCHES.every((torch) => torch.at.distanceTo(above(at, 2)) > 1))
  const fold = (n: number): BufferGeometry =>
    painted(new CylinderGeometry(0.115, 0.13, 3, 6).translate(0.19 * (n - 6), 1.6, 0), [n % 2 ? 0xa8323e : 0x8c2432, Finish.plain])
  return [
    ...[0xc9a24a, 0x8c2432, 0xc9a24a, 0x6e1c2c].map((colour, n) => (
      box([colour, Finish.plain], size.x - 0.5 - 0.3 * n, 0.01 * (n + 1), size.z - 0.5 - 0.3 * n, x, room.min.y, z)
    )),
    ...walls.flatMap((wall) => [box(BRASS, CELL, 0.06, 0.26, 0, 3.1), ...Array.from({ length: 13 }, (_, n) => fold(n))]
      .map((part) => put(part, wall))),
  ]
}

export function createScenery(): Group {
  const moon = new Color(0.3, 0.45, 0.8), spout = above(FOUNTAIN.at, 1.14).setZ(FOUNTAIN.at.z - 0.42)
  return new Group().add(
    rock(),
    createCourtyard(),
    solid(
      ...piers(),
      ...steps(),
      ...drapes(),
      ...TORCHES.flatMap((place) => sconce().map((part) => put(part, place))),
      ...[...marked('D'), ...marked('G')].flatMap((tile) => frame().map((part) => put(part, inWall(tile)))),
      ...basin().map((part) => put(part, { at: FOUNTAIN.at, yaw: Math.PI })),
    ),
    ...TORCHES.map(({ at }) => shine(at, 1.1, 1.1, 'flame', new Color(1, 0.55, 0.2), 0.2)),
    shine(spout, 0.18, 1.1, 'water', new Color(0.3, 0.6, 0.7)),
    shine(above(SHAFT, -0.5), 1.5, 8.5, 'ray', moon),
    shine(above(HALL, 4.2), 1.8, 8, 'ray', moon.clone().multiplyScalar(0.5)),
    shine(above(EXIT, 1.5).setZ(EXIT.z - 0.4), 1.6 * CELL, 5, 'halo', new Color(1.1, 1.4, 1.9)),
  )
}
