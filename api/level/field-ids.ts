import { refuse } from '../../src/core/check.js'
import type { BakedField } from '../../src/fields/read/baked-field.js'
import type { Audio } from '../../systems/audio.js'
import type { Engine } from '../../systems/engine.js'
import { engineOf, usable } from '../usable.js'

/** @internal */
export function holdField(what: string, { bakedFields: { byId } }: Engine, field: BakedField, kinds: BakedField['kind'][]): number {
  if (!kinds.includes(field?.kind)) {
    const shown = field instanceof Promise ? 'a promise' : field?.kind ?? field
    refuse(what, shown, `must be what openField gives, of the kind ${kinds.join(' or ')}`)
  }
  byId.set(field.id, byId.get(field.id)?.join(field) ?? field)
  return field.id
}

/**
 * Makes a field known to the audio, and returns the id that `Voice.field` and `Zone.field` hold. {@link addVoice} and {@link addZone} do
 * this themselves, so only a snapshot from another run needs the call.
 */
export function addField(audio: Audio, field: BakedField): number {
  return holdField('addField: field', usable('addField', audio), field, ['ambient', 'map', 'effect'])
}

/**
 * Makes the audio let go of a field. A voice or a zone that still names it gives a fault, unless the audio holds another field from the
 * same file.
 */
export function removeField(audio: Audio, field: BakedField): void {
  const { byId } = engineOf('removeField', audio).bakedFields
  if (!field?.kind) refuse('removeField: field', field, 'must be what openField gives')
  const left = byId.get(field.id)?.without(field)
  if (left) byId.set(field.id, left)
  else byId.delete(field.id)
}
