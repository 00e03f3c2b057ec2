// What the guard notices: a cone of sight, and ears that Earshot gives it.
import { hasComponent } from 'bitecs'
import { type Hearing, readHearing } from 'bitecs-earshot'
import { Vector3 } from 'three'
import { above } from '../../common/rays.js'
import { nearestSpot, type Spot } from '../level/ways.js'
import { Mood } from '../rules/components.js'
import { canSee } from '../rules/sight.js'
import { type Game, gazeOf, positionOf } from '../rules/state.js'
import { goalOf, growl, guardWalks, setMood } from './guard.js'
import { endRound } from './quest.js'

export const SIGHT = { halfAngle: 0.6, metres: 12, crouchedMetres: 7 }

const GRASP = 1.1

/** At this much alarm it has glimpsed something, and comes to look. */
const GLIMPSE = 0.4

/** A radian off the direction that was heard counts as this many metres off the distance. */
const METRES_A_RADIAN = 10

/** Sound grazes each corner, so its way is this much of one by the middles of the cells. */
const CUT_CORNERS = 0.9

/**
 * Where a noise seemed to come from. The guard is not told `position`. It knows which way the sound came and how far it
 * travelled, and picks the place that it could walk to which best fits both. So a noise can fool it, as one fools a player.
 */
export function seemingPlace(game: Game, { direction, pathLength }: Hearing): Vector3 {
  const { guard } = game.round, ear = positionOf(game, guard), way = new Vector3(...direction)
  // A sound with no way round came through the wall, and might be just behind it.
  const metres = Number.isFinite(pathLength) ? pathLength : 5
  const straightOn = ear.clone().addScaledVector(way, metres)
  const walks = guardWalks(game, nearestSpot(game.components.Walker[guard].feet))
  const floor = nearestSpot(above(straightOn, -0.8))
  if (walks.has(floor) && (!Number.isFinite(pathLength) || canSee(game, ear, above(floor.at, 1.2), guard))) {
    return straightOn.setY(floor.at.y).sub(floor.at).clampLength(0, 0.8).add(floor.at)
  }

  // Each walk is pulled straight, as sound's way is. It keeps its last corner, and the heading on which it sets out.
  const legs = new Map<Spot | undefined, { corner: Vector3, sofar: number, heading?: Vector3 }>([[undefined, { corner: ear, sofar: 0 }]])
  let best = floor, least = Infinity
  for (const [spot, { before }] of walks) {
    const head = above(spot.at, 1.5)
    let leg = legs.get(before)!
    if (before && !canSee(game, leg.corner, head, guard)) {
      const corner = head.clone().lerp(above(before.at, 1.5), 0.7)
      leg = { corner, sofar: leg.sofar + leg.corner.distanceTo(corner), heading: leg.heading ?? corner.clone().sub(ear) }
    }
    legs.set(spot, leg)
    const angle = way.angleTo(leg.heading ?? head.clone().sub(ear))
    const misfit = Math.abs(CUT_CORNERS * (leg.sofar + leg.corner.distanceTo(head)) - metres) + METRES_A_RADIAN * angle
    if (misfit < least) [best, least] = [spot, misfit]
  }
  return best.at
}

export function hearingSystem(game: Game): void {
  const { Guard, Crate } = game.components, { guard } = game.round
  const heard = readHearing(game.audio, guard), mood = Guard.mood[guard]
  if (!heard || Guard.seeing[guard]) return
  const kicked = heard.source > 0 && hasComponent(game.world, heard.source, Crate) && heard.pathLength < 2.5
  // One crash is many noises. It keeps to its first guess for a moment, unless the next is louder.
  if (kicked || (game.round.seconds < Guard.heardAt[guard] + 1.5 && heard.levelDb < Guard.heardDb[guard] + 3)) return
  Guard.heardAt[guard] = game.round.seconds
  Guard.heardDb[guard] = heard.levelDb
  if (mood === Mood.patrolling || mood === Mood.searching) growl(game, 'query')
  setMood(game, mood === Mood.chasing ? mood : Mood.investigating, seemingPlace(game, heard))
}

/** From 0, unseen, to 1, face to face. */
function exposure(game: Game, player: number): number {
  const { guard } = game.round, { Player } = game.components
  const eye = positionOf(game, guard), head = positionOf(game, player), towards = head.clone().sub(eye)
  const range = Player.crouching[player] ? SIGHT.crouchedMetres : SIGHT.metres
  // The cone is measured on the level, or a player could hide under its chin.
  const level = towards.clone().setY(0), inCone = level.angleTo(gazeOf(game, guard)) < SIGHT.halfAngle || level.length() < 0.8
  return inCone && towards.length() < range && canSee(game, eye, head, guard, Player.carrying[player] || guard)
    ? 1 - towards.length() / range : 0
}

export function sightSystem(game: Game, dt: number): void {
  const { Guard, Walker } = game.components, { guard, players } = game.round
  const [{ feet, seen }] = players.map((eid) => ({ feet: Walker[eid].feet, seen: exposure(game, eid) })).sort((a, b) => b.seen - a.seen)
  const chasing = Guard.mood[guard] === Mood.chasing
  Guard.alarm[guard] = Math.min(1, Math.max(0, Guard.alarm[guard] + (seen ? 0.35 + 2 * seen * seen : chasing ? 0 : -0.25) * dt))
  Guard.seeing[guard] = Number(seen > 0 && Guard.alarm[guard] >= GLIMPSE)
  if (!Guard.seeing[guard]) return

  const mood = Guard.alarm[guard] < 1 ? Mood.investigating : Mood.chasing
  if (mood !== Guard.mood[guard]) growl(game, mood === Mood.chasing ? 'roar' : 'query')
  setMood(game, mood, feet)
  if (mood === Mood.chasing && Walker[guard].feet.distanceTo(goalOf(game)) < GRASP) endRound(game, 'lost')
}
