import { refuse } from '../../src/core/check.js'
import { namesOf, type OptionNames, reportUnknownOptions } from '../../src/core/option-names.js'
import { type BakePlan, type BakePlanOptions, planBake, type RangeOptions } from '../../src/fields/bake/plan.js'
import type { RunOptions } from '../../src/fields/bake/run-bake.js'

/** The options of {@link bakeField}. */
export interface FieldOptions extends BakePlanOptions, RangeOptions, RunOptions {}

/** The options of {@link bakeEffectField}. */
export interface EffectFieldOptions extends BakePlanOptions, RunOptions {
  /** `true` stores one amount from 0 to 1, the greatest where shapes overlap. By default a cell holds eight effects, each on or off. */
  graded?: boolean
}

const SHARED_NAMES = 'shapes cellSize detail units origin width effect amount fade worker workerUrl onProgress signal'
const FIELD_NAMES = /* @__PURE__ */ namesOf<FieldOptions>()([SHARED_NAMES, 'maxDistance minDistance rolloff'])
const EFFECT_NAMES = /* @__PURE__ */ namesOf<EffectFieldOptions>()([SHARED_NAMES, 'graded'])

function checkOptions(call: string, options: unknown, names: OptionNames): void {
  if (typeof options !== 'object' || !options) refuse(`${call}: options`, options, 'must at least give shapes')
  reportUnknownOptions(call, options, names)
}

/** Loaded on use, so that a game that only reads fields does not download the baker and its worker. */
async function runBake(call: string, plan: BakePlan, options: RunOptions): Promise<Uint8Array> {
  return (await import('../../src/fields/bake/run-bake.js')).runBake(call, plan, options)
}

/**
 * Bakes an ambient field, with which one voice stands for a whole river, shore or forest. It resolves to the file, for {@link openField}.
 * The field holds the distance to the shapes, and the mean direction of all of them that is in range. It is flat, and knows nothing of
 * height or of walls.
 */
export async function bakeField(options: FieldOptions): Promise<Uint8Array> {
  checkOptions('bakeField', options, FIELD_NAMES)
  return runBake('bakeField', planBake('bakeField', 'ambient', options), options)
}

/** Bakes an effect field, which gives a zone any shape on the ground. It resolves to the file, for {@link openField}. */
export async function bakeEffectField(options: EffectFieldOptions): Promise<Uint8Array> {
  checkOptions('bakeEffectField', options, EFFECT_NAMES)
  const { graded = false } = options
  if (typeof graded !== 'boolean') refuse('bakeEffectField: graded', graded, 'must be true or false')
  return runBake('bakeEffectField', planBake('bakeEffectField', graded ? 'amount' : 'switches', options), options)
}
