import type { AudioComponents } from '../components/index.js'
import type { MaterialOptions } from '../src/acoustics/materials.js'
import { DIFFRACTION_LIMIT_DB } from '../src/acoustics/diffraction.js'
import { type Axes, axesOf } from '../src/axes.js'
import { checkChoice, checkCount, checkPositive, checkRange, checkTriple, refuse } from '../src/check.js'
import { MAX_CELLS } from '../src/geometry/voxel-grid.js'
import { type AudioOutput, SILENCE_DB } from '../src/output/output.js'
import type { Settings } from '../systems/state/audio.js'
import type { PhysicsOptions } from '../systems/state/physics.js'
import type { PoseOptions } from '../systems/state/poses.js'
import type { TierChoice } from '../systems/tiers/switch.js'
import type { NavmeshOptions, VoxelOptions, WaveOptions } from '../systems/tiers/tier.js'

export interface AudioOptions extends PoseOptions {
  /** Absent, there are no walls. */
  physics?: PhysicsOptions
  /** Absent, the audio is headless. */
  output?: AudioOutput
  /** Default `'auto'`. */
  tier?: TierChoice
  /** How many voices make sound at once. Default 64. */
  maxRealVoices?: number
  /** The highest entity id. Default 100,000. */
  capacity?: number
  /** Stores from `createAudioComponents`, for a game that needs them first. */
  components?: AudioComponents
  /** What a collider is made of unless something says otherwise. Default `'concrete'`. */
  defaultMaterial?: string
  /** The game's own materials, or its own figures for built-in ones. */
  materials?: Record<string, MaterialOptions>
  /** The most that going round corners takes off each band. Default `[10, 16, 24]`. */
  diffractionLimitDb?: ArrayLike<number>
  /** A voice under this level is virtual, unless it is vital. Default −60. */
  noiseFloorDb?: number
  /** About how many rays one update may cast. Default 600. */
  rayBudget?: number
  /** Reverb and early reflections, and `Space`. Default `true`. */
  reverb?: boolean
  /** For all that is drawn at random. By default 0 with no `output`, so that tests repeat, and otherwise new in each run. */
  seed?: number
  voxel?: VoxelOptions
  navmesh?: NavmeshOptions
  wave?: WaveOptions
}

const MAX_REAL_VOICES = 1024

/** With smaller cells, the largest window would not hold one room. */
const LEAST_WINDOW_CELL = 0.05

function voxelSettings(axes: Axes, options: VoxelOptions = {}): Settings['voxel'] {
  const { cellSize = 0.5, bounds, device = 'auto' } = options
  checkPositive('createAudio: voxel.cellSize', cellSize)
  if (!(typeof device === 'object' && device && 'createBuffer' in device))
    checkChoice('createAudio: voxel.device', device, ['auto', 'gpu', 'cpu'])
  if (!bounds) {
    if (cellSize < LEAST_WINDOW_CELL) {
      refuse(
        'createAudio: voxel.cellSize',
        cellSize,
        `makes a grid too large to hold: use at least ${LEAST_WINDOW_CELL}, or give voxel.bounds`,
      )
    }
    return { ...options, cellSize }
  }
  const given = (['min', 'max'] as const).map((end) => axes.checkPoint(`createAudio: voxel.bounds.${end}`, bounds[end]))
  const [min, max] = given.map((point) => axes.fromGame([...point]))
  if (axes.flat) min[1] = -(max[1] = cellSize / 2)
  const size = min.map((least, axis) => Math.ceil((max[axis] - least) / cellSize))
  if (size.some((cells) => cells < 1))
    refuse('createAudio: voxel.bounds.max', bounds.max, `must be above min (${Array.from(bounds.min).join(', ')}) on every axis`)
  if (size[0] * size[1] * size[2] > MAX_CELLS) {
    refuse('createAudio: voxel.bounds', [bounds.min, bounds.max],
      `with a cellSize of ${cellSize} make a grid of ${size.join(' × ')} cells, too large to hold:`
      + ` the limit is ${MAX_CELLS} cells. Use larger cells, or leave the bounds out for a window that follows the listener`)
  }
  return { ...options, cellSize, bounds: { min, max } }
}

/** @internal */
export function settingsOf(options: AudioOptions): Settings {
  const { maxRealVoices = 64, rayBudget = 600, noiseFloorDb = -60, diffractionLimitDb = DIFFRACTION_LIMIT_DB } = options
  const { seed = options.output ? Math.floor(Math.random() * 2 ** 32) : 0 } = options
  const axes = axesOf(options)
  return {
    axes,
    headless: options.output === undefined,
    reverb: Boolean(options.reverb ?? true),
    seed: checkCount('createAudio: seed', seed, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
    maxRealVoices: checkCount('createAudio: maxRealVoices', maxRealVoices, 0, MAX_REAL_VOICES),
    rayBudget: checkRange('createAudio: rayBudget', rayBudget, 1, Infinity),
    noiseFloorDb: checkRange('createAudio: noiseFloorDb', noiseFloorDb, SILENCE_DB, 0),
    diffractionLimitDb: checkTriple('createAudio: diffractionLimitDb', diffractionLimitDb, 0, -SILENCE_DB),
    voxel: voxelSettings(axes, options.voxel),
    wave: options.wave,
    navmesh: { ...options.navmesh, cellSize: checkRange('createAudio: navmesh.cellSize', options.navmesh?.cellSize ?? 0.25, 0.05, 4) },
  }
}
