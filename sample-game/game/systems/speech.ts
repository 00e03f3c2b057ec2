import { addVoice, SILENCE_DB } from 'bitecs-earshot'
import type { Intent } from '../rules/intent.js'
import type { Game } from '../rules/state.js'

/** A room's own hum is under this, and should not give the player away. */
const GATE_DB = -30

/**
 * The microphone is a voice on the first player's head.
 * A hearer knows a voice's volume and not its signal, so the one follows the other.
 */
export function speechSystem(game: Game, { speechDb }: Intent): void {
  const { audio, microphone, round: { players: [eid] }, components: { Player } } = game, { Voice } = audio.components
  if (!microphone) return
  if (Voice.sound[eid] !== microphone) addVoice(audio, eid, { sound: microphone, group: 'speech', minDistance: 2.5, maxDistance: 60 })
  Voice.volumeDb[eid] = speechDb > GATE_DB && !game.paused ? Math.min(speechDb, 0) : SILENCE_DB
  Player.noiseDb[eid] = Math.max(Player.noiseDb[eid], Voice.volumeDb[eid])
}
