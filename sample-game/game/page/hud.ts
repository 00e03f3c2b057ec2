// What is written over the picture while the game runs.
import { byId, setText } from '../../common/page.js'
import { Mood } from '../rules/components.js'
import type { Game } from '../rules/state.js'
import { QUIET_DB } from '../systems/player.js'
import { actionOf } from '../systems/use.js'

const NEWS_SECONDS = 5

const MOODS = {
  [Mood.patrolling]: '', [Mood.investigating]: 'It is coming to look', [Mood.searching]: 'It is searching', [Mood.chasing]: 'Run!',
}

let newsLeft = 0

export function showHud(game: Game, dt: number): void {
  const { round, components: { Player, Guard } } = game
  document.body.classList.toggle('split', round.players.length > 1)
  byId('keys').ariaLabel = `${round.keys.length} of 3 keys`
  for (const [kind, key] of [...byId('keys').children].entries()) key.classList.toggle('taken', round.keys.includes(kind))

  byId('hud').style.setProperty('--alarm', Guard.alarm[round.guard].toFixed(2))
  setText(byId('mood'), MOODS[Guard.mood[round.guard] as keyof typeof MOODS])

  newsLeft = round.news.length > 0 ? NEWS_SECONDS : newsLeft - dt
  if (round.news.length > 0 || newsLeft < 0) setText(byId('news'), round.news.splice(0).join(' '))

  round.players.forEach((eid, seat) => {
    const panel = document.querySelectorAll<HTMLElement>('.seat')[seat]
    setText(panel.querySelector('.use span')!, actionOf(game, eid)?.label ?? '')
    panel.querySelector<HTMLElement>('.throw')!.hidden = !Player.carrying[eid]
    panel.style.setProperty('--noise', (1 - Player.noiseDb[eid] / QUIET_DB).toFixed(2))
  })
}
