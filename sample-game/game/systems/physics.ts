import { query } from 'bitecs'
import { type Game, place } from '../rules/state.js'

/** Steps Rapier, and copies what moved into `Position` and `Rotation`, where Earshot and the renderer both read it. */
export function physicsSystem(game: Game, dt: number): void {
  const { world, round: { physics }, components: { Body, Solid } } = game
  physics.timestep = dt
  physics.step()
  for (const eid of query(world, [Body, Solid])) {
    if (!Body[eid].isSleeping()) place(game, eid, Body[eid].translation(), Body[eid].rotation())
  }
}
