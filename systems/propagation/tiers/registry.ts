// Every tier. A new one is a folder beside this file and an entry here, and `auto` uses it once it is on the ladder in auto.ts.
import type { Axes } from '../../../src/core/axes.js'
import { checkChoice } from '../../../src/core/check.js'
import { checkNavmeshOptions, type NavmeshOptions, type NavmeshSettings } from './navmesh/options.js'
import { NO_SEARCH, type Tier, type TierHost } from './tier.js'
import { checkVoxelOptions, type VoxelOptions, type VoxelSettings } from './voxel/options.js'
import type { WaveOptions } from './wave/options.js'

/**
 * A method of finding the routes by which sound gets round obstacles. Materials, occluders, portals and reflections are the same on all but
 * `'off'`, and rays answer wherever a tier does not know.
 *
 * - `'off'` gives only distance and panning.
 * - `'raycast'` uses rays, which find a way round an edge up to 5.6 m from the straight line, and the game's portals.
 * - `'navmesh'` searches a mesh of polygons on the CPU.
 * - `'voxel'` floods a grid of cubes, on WebGPU or the CPU.
 * - `'wave'` adds a simulation of the wave equation to that, for the bass.
 */
export type TierName = 'off' | 'raycast' | 'navmesh' | 'voxel' | 'wave'

/**
 * A tier, or `'auto'` to have Earshot choose one for the device.
 *
 * `'auto'` stays on `raycast` while there is no geometry, and then takes `navmesh`. With a hardware GPU it floods the level six times in
 * the background, and takes `voxel` if most floods are back within 60 ms. It never takes `wave`.
 *
 * A frame is overloaded if the tier takes over 4 ms and over 24% of it, or if a flood on the GPU takes over 500 ms and ten frames. After 1
 * s of mostly overloaded frames, `'auto'` halves the rate at which routes are refreshed, down to an eighth. After 3 s more at that rate it
 * steps down a tier. When the load passes it climbs back, after a wait that doubles each time from 10 to 160 s. After a lost GPU or a lack
 * of memory it stays down. Headless, it does not look at the clock, so runs repeat.
 */
export type TierChoice = TierName | 'auto'

/** The options of `createAudio` that belong to one tier each, under its name. */
export interface TierOptions {
  /** The options of the navmesh tier. */
  navmesh?: NavmeshOptions
  /** The options of the voxel tier. */
  voxel?: VoxelOptions
  /** The options of the wave tier. */
  wave?: WaveOptions
}

/** @internal The same, as each tier's `checkOptions` returned them. */
export type TierSettings = Pick<TierOptions, 'wave'> & { navmesh: NavmeshSettings, voxel: VoxelSettings, axes: Axes }

interface TierEntry {
  /** What a settings menu calls it. */
  label: string
  /** The work that the reflections' worker may do in a second. docs/benchmarks.md has its cost. On `off`, only hearers use it. */
  reflectionWork: number
  /** Throws if the options are bad, and fills in their defaults. */
  checkOptions?(options: object | undefined, axes: Axes): object
  /** Fetches the tier's code, and gives the function that starts it. */
  load(): Promise<(host: TierHost<TierSettings>) => Tier | Promise<Tier>>
}

/** @internal In the order of a settings menu. */
export const TIERS: Record<TierName, TierEntry> = {
  off: { label: 'Off', reflectionWork: 500_000, load: async () => () => NO_SEARCH },
  raycast: { label: 'Through walls', reflectionWork: 700_000, load: async () => () => NO_SEARCH },
  navmesh: {
    label: 'Round corners',
    reflectionWork: 1_100_000,
    checkOptions: checkNavmeshOptions,
    load: async () => (await import('./navmesh/navmesh.js')).loadNavmeshTier,
  },
  voxel: {
    label: 'Round corners, in 3D',
    reflectionWork: 1_100_000,
    checkOptions: checkVoxelOptions,
    load: async () => (await import('./voxel/voxel.js')).loadVoxelTier,
  },
  wave: { label: 'Wave simulation', reflectionWork: 1_100_000, load: async () => (await import('./wave/wave.js')).loadWaveTier },
}

/** @internal */
export const TIER_NAMES = Object.keys(TIERS) as TierName[]

/** @internal */
export const checkTier = (call: string, tier: unknown): void => void checkChoice(`${call}: tier`, tier, [...TIER_NAMES, 'auto'])

/** @internal */
export function checkTierOptions(options: Partial<Record<TierName, object>>, axes: Axes): TierSettings {
  const checked = TIER_NAMES.map((name) => [name, TIERS[name].checkOptions?.(options[name] ?? undefined, axes) ?? options[name]])
  return { ...Object.fromEntries(checked), axes }
}
