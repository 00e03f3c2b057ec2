// Torches, drips and the fountain: small sounds by which a player can tell one corner from another.
import RAPIER from '@dimforge/rapier3d-compat'
import { query } from 'bitecs'
import { addOccluder, addVoice, playSound } from 'bitecs-earshot'
import { above } from '../../common/rays.js'
import { FOUNTAIN, TORCHES } from '../level/layout.js'
import { marked } from '../level/tiles.js'
import { addBody, attach, type Game, spawn } from '../rules/state.js'

const AMBIENT = { group: 'ambience', priority: 'optional' } as const

export function spawnAmbience(game: Game): void {
  const { audio, sounds, round: { random } } = game
  for (const { at } of TORCHES) {
    // Each starts at its own place in the clip, or they would all crackle in step.
    const own = { offset: 3 * random(), pitchCents: [-250, 250] as [number, number] }
    addVoice(audio, spawn(game, at), { ...AMBIENT, ...own, sound: sounds.flame, loop: true, volumeDb: -19, maxDistance: 12, size: 0.3 })
  }
  for (const { at } of marked('d')) attach(game, spawn(game, above(at, 0.2)), game.components.Drip, { until: 2 * random() })

  const { at, radius, height } = FOUNTAIN
  const fountain = spawn(game, at)
  const basin = addBody(game, fountain, RAPIER.RigidBodyDesc.fixed(),
    RAPIER.ColliderDesc.cylinder(height, radius).setTranslation(0, 0, -0.36))
  addOccluder(audio, fountain, { collider: basin.collider(0), material: 'none' })
  addVoice(audio, fountain, {
    ...AMBIENT, sound: sounds.fountain, loop: true, volumeDb: -10, minDistance: 2, maxDistance: 35, offset: [0, 1.1, -0.5],
  })
}

export function ambienceSystem({ world, audio, sounds, round, components: { Drip } }: Game, dt: number): void {
  for (const eid of query(world, [Drip])) {
    if ((Drip.until[eid] -= dt) > 0) continue
    Drip.until[eid] = 0.9 + 1.6 * round.random()
    playSound(audio, sounds.drip, { ...AMBIENT, follow: eid, volumeDb: -17, minDistance: 2, maxDistance: 25, pitchCents: [-300, 300] })
  }
}
