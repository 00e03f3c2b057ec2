import type { Tier } from './tier.js'

/** The rays that every tier casts, and no search: sound goes through walls and past their edges, but not round corners. */
export const raycastTier: Tier = { name: 'raycast', device: 'cpu', dispose() {} }
