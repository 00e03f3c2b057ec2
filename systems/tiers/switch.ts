import { checkChoice, messageOf } from '../../src/check.js'
import type { Audio } from '../state/audio.js'
import { offTier } from './off.js'
import { raycastTier } from './raycast.js'
import { Search } from './search.js'
import { type Tier, TIER_NAMES, type TierHost, type TierName } from './tier.js'

export type TierChoice = TierName | 'auto'

const LOADERS: Partial<Record<TierName, (host: TierHost) => Tier | Promise<Tier>>> = {
  off: () => offTier,
  raycast: () => raycastTier,
  voxel: async (host) => (await import('./voxel.js')).loadVoxelTier(host),
}

export const checkTier = (call: string, tier: unknown): void => void checkChoice(`${call}: tier`, tier, [...TIER_NAMES, 'auto'])

/** @internal Holds the tier in use, and changes it. */
export class TierSwitch {
  current: Tier = raycastTier
  choice: TierChoice = 'auto'
  /** The change under way. */
  changing: Promise<void> | null = null
  private wanted: TierName = 'raycast'
  private readonly host: TierHost

  constructor(private readonly audio: Audio) {
    this.host = {
      options: audio.settings,
      rays: audio.physics.rays,
      degraded: (message) => {
        audio.queue.fault(message)
        if (audio.stats.device !== this.current.device) this.announce(message)
      },
    }
  }

  async choose(choice: TierChoice): Promise<TierName> {
    this.choice = choice
    this.update()
    while (this.changing) await this.changing
    return this.current.name
  }

  /** Once a frame. */
  update(): void {
    const { choice } = this
    const hasGeometry = this.audio.physics.obstacles.solids.size > 0 || this.wanted === 'voxel'
    const name = choice === 'auto' || !LOADERS[choice] ? (hasGeometry ? 'voxel' : 'raycast') : choice
    if (name === this.wanted) return
    this.wanted = name
    const change: Promise<void> = this.load(name).then((tier) => {
      if (this.changing !== change || this.audio.disposed) return tier === this.current ? undefined : tier.dispose()
      this.changing = null
      this.use(tier, choice === 'auto' ? 'chosen automatically' : 'chosen by the game')
    })
    this.changing = change
  }

  createSearch(shutPortals: boolean): Search | null {
    const { audio, current } = this
    return current.createSolver ? new Search(current, audio.physics.rays, shutPortals, () => void audio.epoch++) : null
  }

  dispose(): void {
    this.changing = null
    this.use(raycastTier, '')
  }

  private async load(name: TierName): Promise<Tier> {
    try {
      return await LOADERS[name]!(this.host)
    } catch (error) {
      this.audio.queue.fault(`the ${name} tier could not load (${messageOf(error)}); rays answer instead`)
      return raycastTier
    }
  }

  private use(tier: Tier, reason: string): void {
    if (tier === this.current) return
    for (const ear of this.audio.ears) {
      ear.search?.dispose()
      ear.search = null
    }
    this.current.dispose()
    this.current = tier
    this.audio.epoch++
    if (!this.audio.disposed) this.announce(reason)
  }

  private announce(reason: string): void {
    const { audio, current: { name, device } } = this
    audio.queue.push({ type: 'tier-changed', from: audio.tier, tier: name, device, reason })
    audio.tier = name
    audio.stats.device = device
  }
}
