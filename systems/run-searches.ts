import { standEar } from './measure.js'
import type { Audio } from './state/audio.js'
import type { Ear } from './state/ear.js'
import { PortalSolver } from './tiers/raycast.js'
import { Search } from './tiers/search.js'
import type { Solver, SolverSignals } from './tiers/tier.js'

/** Gives an ear the searches that the tier and the portals call for, and does a frame's work on each. */
export function runSearches(audio: Audio, ear: Ear, dt: number): void {
  const { physics: { rays, gates }, portals, tiers: { current: tier } } = audio
  const { searches } = ear
  if (tier.createSolver) {
    searches.open ??= newSearch(audio, ear, false, (signals) => tier.createSolver!(signals, false))
    if (portals.anyShut) ear.avoiding ??= newSearch(audio, ear, true, (signals) => tier.createSolver!(signals, true))
    searches.shut = portals.anyShut ? ear.avoiding : null
  }
  if (portals.anyNear) searches.portals ??= newSearch(audio, ear, false, () => new PortalSolver(rays, gates))
  else if (searches.portals) ear.dropPortals()
  if (portals.swung) searches.portals?.invalidate()
  standEar(audio, ear)
  searches.open?.solve(ear.stand.point, dt, audio.settling)
  searches.shut?.solve(ear.stand.point, dt, audio.settling)
  searches.portals?.solve(ear.stand.point, dt, audio.settling)
  if (ear !== audio.hearers.scout) (ear.gauge ??= tier.createGauge?.(audio, ear) ?? null)?.update(dt)
}

/** A listener's new field makes its voices due. The scout's is read at once, by the one job that waits for it. */
const newSearch = (audio: Audio, ear: Ear, shutPortals: boolean, createSolver: (signals: SolverSignals) => Solver): Search =>
  new Search(audio.physics.rays, shutPortals, createSolver, () => void (ear !== audio.hearers.scout && audio.epoch++))
