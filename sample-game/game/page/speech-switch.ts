// The player's consent to the microphone, and the choice to hear it.
import { byId, setText } from '../../common/page.js'
import { type Microphone, openMicrophone } from '../input/microphone.js'
import type { Game } from '../rules/state.js'

const CAUSES: Record<string, string> = { NotAllowedError: 'The microphone was refused.', NotFoundError: 'No microphone was found.' }

/** Returns a reader of the microphone's level. */
export function bindSpeechSwitch(game: Game): () => number {
  const wanted = byId<HTMLInputElement>('microphone'), monitor = byId<HTMLInputElement>('monitor'), note = byId('microphone-note')
  let microphone: Microphone | null = null
  wanted.onchange = async () => {
    microphone?.close()
    microphone = null
    setText(note, '')
    if (!wanted.checked) return
    // The browser's question may stay open for long, and one stream is enough.
    wanted.disabled = true
    try {
      microphone = await openMicrophone(game)
    } catch (error) {
      const { name, message } = error as Error
      wanted.checked = false
      setText(note, `${CAUSES[name] ?? `The microphone failed: ${message}.`} The game plays without it.`)
    }
    wanted.disabled = false
  }
  monitor.onchange = () => (game.monitoring = monitor.checked)
  return () => microphone?.levelDb() ?? -Infinity
}
