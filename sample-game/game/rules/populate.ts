// Turns the map into colliders and entities. Each thing is spawned beside the system that runs it.
import RAPIER from '@dimforge/rapier3d-compat'
import { Vector3 } from 'three'
import { above } from '../../common/rays.js'
import { box3Of, chestAt, inWall, ROCK, ROUND, STAIRS, START } from '../level/layout.js'
import { marked } from '../level/tiles.js'
import { spawnAmbience } from '../systems/ambience.js'
import { spawnCrackedWall } from '../systems/cracked-wall.js'
import { spawnCrate } from '../systems/crates.js'
import { spawnDoor } from '../systems/doors.js'
import { spawnGuard } from '../systems/guard.js'
import { spawnPlaces } from '../systems/places.js'
import { spawnPlayer } from '../systems/player.js'
import { spawnChest, spawnExit } from '../systems/quest.js'
import { KEYS } from './components.js'
import { boxShape, type Game } from './state.js'

/** Nothing here is marked up for sound: every fixed collider blocks it. */
function buildRock({ round: { physics } }: Game): void {
  for (const box of ROCK.solids().map(box3Of)) {
    physics.createCollider(boxShape(box.getSize(new Vector3())).setTranslation(...box.getCenter(new Vector3()).toArray()))
  }
  const { min: [west, foot, north], max: [east, top, south] } = STAIRS
  const wedge = [west, east].flatMap((x) => [x, foot, south, x, foot, north, x, top, north])
  physics.createCollider(RAPIER.ColliderDesc.convexHull(Float32Array.from(wedge))!)
}

export function populate(game: Game, players: number): void {
  const { round } = game
  buildRock(game)
  for (let seat = 0; seat < players; seat++) {
    round.players.push(spawnPlayer(game, { ...START, at: START.at.clone().add({ x: 0, y: 0, z: -1.1 * seat }) }, seat, players))
  }
  round.guard = spawnGuard(game, ROUND[0])
  for (const tile of marked('D')) spawnDoor(game, inWall(tile))
  for (const tile of marked('B')) spawnCrackedWall(game, inWall(tile))
  for (const tile of marked('C')) spawnChest(game, chestAt(tile))
  KEYS.forEach((_, kind) => spawnChest(game, chestAt(marked(String(kind + 1))[0]), kind))
  for (const [mark, stuff] of [['c', 'wood'], ['m', 'metal']] as const) {
    // Off the middle of the cell, where the guard walks.
    for (const { at } of marked(mark)) spawnCrate(game, above(at, 0.3).add({ x: 0.7, y: 0, z: -0.7 }), stuff, round.random() - 0.5)
  }
  spawnExit(game, inWall(marked('G')[0]))
  spawnAmbience(game)
  spawnPlaces(game)
  // Rapier's queries see a collider only after a step.
  round.physics.step()
}
