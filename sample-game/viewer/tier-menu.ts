// The settings menu, and the line that says where routes are being found.
import { type Audio, listTiers, setTier, type TierChoice } from 'bitecs-earshot'
import { showMessage } from '../common/page.js'

export type Adapter = 'hardware' | 'software' | 'none'

export async function findAdapter(): Promise<Adapter> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null)
  if (!adapter) return 'none'
  return adapter.info?.isFallbackAdapter ? 'software' : 'hardware'
}

export function fillTierMenu(menu: HTMLSelectElement, audio: Audio): void {
  for (const { tier, label, available, reason } of listTiers(audio)) {
    const option = new Option(available ? `${label} (${tier})` : `${label} (${tier}): ${reason}`, tier, false, tier === audio.tier)
    menu.add(Object.assign(option, { disabled: !available }))
  }
  menu.onchange = () => setTier(audio, menu.value as TierChoice).catch(showMessage)
}

/** Passes over `auto`, which would sound the same as one of the others. */
export function chooseNextTier(menu: HTMLSelectElement): void {
  const tiers = [...menu.options].filter(({ disabled, value }) => !disabled && value !== 'auto')
  menu.value = (tiers.find(({ index }) => index > menu.selectedIndex) ?? tiers[0]).value
  menu.dispatchEvent(new Event('change'))
}

export function describeTier({ tier, stats }: Audio, adapter: Adapter): string {
  if (tier === 'off') return 'Distance and panning only'
  if (stats.device === 'gpu') return `${tier} tier on WebGPU${adapter === 'software' ? ' (software adapter)' : ''}`
  return `${tier} tier on the CPU${tier === 'voxel' && adapter === 'none' ? ' (no WebGPU here)' : ''}`
}
