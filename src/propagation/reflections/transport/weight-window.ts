// The weight that a particle should have where it is. Particles are split where the field is faint and thinned where it is strong, so that
// a room three doors away gets samples too.
import { Guide, type Tallies, Tally } from './tallies.js'
import { FAINTEST_ENERGY, FAINTEST_LATE_ENERGY, FIRST_FAINTEST_ENERGY, FULL_WEIGHT_ENERGY, LATE_PATHS } from './tuning.js'

/** Earlier runs count for this many rays in the estimate of how faint a place is. */
const GUIDE_RAYS = 300

export class WeightWindow {
  private guideRays = 0

  /** `allDirections` is the angle that all of a run's rays share. */
  constructor(private readonly tallies: Tallies, private readonly allDirections: number) {}

  /** `guided` says that the tallies' guides hold what earlier runs found. */
  begin(guided: boolean): void {
    this.guideRays = guided ? GUIDE_RAYS : 0
  }

  /** A patch's energy, going by this run's `rays` so far and by earlier ones. */
  energyIn(slot: number, rays: number): number {
    const { sums, guides } = this.tallies, row = slot * Tally.Stride, guide = slot * Guide.Stride, { guideRays } = this
    const found = this.allDirections * guides[guide + Guide.PerVolume] * (sums[row + Tally.First + 1] + sums[row + Tally.Later + 1])
    return (found + guideRays * guides[guide + Guide.Energy]) / (rays + guideRays)
  }

  /** 1 for a particle that is in good time at a patch, and down to 0.01 for one that is far into the tail of its decay. */
  timeliness(slot: number, path: number): number {
    if (this.guideRays === 0) return 1
    const { sums, guides } = this.tallies, row = slot * Tally.Stride, guide = slot * Guide.Stride
    const scale = this.allDirections * guides[guide + Guide.PerVolume], known = this.guideRays * guides[guide + Guide.Energy]
    const paths = scale * sums[row + Tally.Path + 1] + known * guides[guide + Guide.Path]
    const early = Math.min(1, (LATE_PATHS * paths) / (path * (scale * sums[row + Tally.Later + 1] + known)) || 1)
    return Math.max(0.01, early * early * early)
  }

  /** The weight that a particle should have in a patch of this energy, before the air's share. The fainter the patch, the lighter. */
  weightFor(energy: number, timeliness: number): number {
    const least = this.guideRays > 0 ? FAINTEST_ENERGY : FIRST_FAINTEST_ENERGY
    const faintness = Math.max(least, Math.min(energy, FAINTEST_LATE_ENERGY), energy * timeliness)
    // To the power of three quarters, a place 20 dB fainter still gets a third as many samples.
    const root = Math.sqrt(Math.min(1, faintness / FULL_WEIGHT_ENERGY))
    return root * Math.sqrt(root)
  }
}
