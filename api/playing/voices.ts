import { addComponent } from 'bitecs'
import { vec3 } from 'gl-matrix'
import { checkEffects } from '../../components/effects.js'
import { resetRow, writeRow } from '../../components/store.js'
import {
  type FadeOptions, MAX_SECONDS, type PlayOptions, voiceFields, type VoiceFields, type VoiceOptions,
} from '../../components/voice-options.js'
import { MAX_VOLUME_DB } from '../../components/voice.js'
import { checkChoice, checkRange, refuse } from '../../src/core/check.js'
import type { Point } from '../../src/core/point.js'
import type { EffectSetting } from '../../src/protocol/effects.js'
import { FADE_CURVES, FadeShape } from '../../src/protocol/fade.js'
import type { Audio } from '../../systems/audio.js'
import type { Engine } from '../../systems/engine.js'
import { latencyOf } from '../../systems/playback/clock.js'
import { beginPooledVoice, beginVoice, fadeOutVoice, type FadePlan, fadeVolume, movePlayhead } from '../../systems/playback/commands.js'
import { heardPlayhead } from '../../systems/playback/state.js'
import { moveVoice, placeVoice } from '../../systems/world/voice-poses.js'
import { spriteOf } from './derived-sounds.js'
import { holdField } from '../level/field-ids.js'
import { groupEntity } from './groups.js'
import { engineOf, usable } from '../usable.js'

function checkedFields(call: string, engine: Engine, sound: number | undefined, options: VoiceOptions): VoiceFields {
  const { audio, world: { link, poses }, playback: { sounds } } = engine
  const { group = 0, follow = 0, source = 0, sprite, offset, dim } = options
  if (sound !== undefined && !sounds.has(sound)) refuse(`${call}: sound`, sound, 'is not loaded: use the id that loadSound resolves to')
  if (follow !== 0) link.rowOf(`${call}: follow`, follow)
  if (source !== 0) link.rowOf(`${call}: source`, source)
  const fields = voiceFields(call, options)
  fields.sound = sprite === undefined ? sound ?? 0 : spriteOf(audio, sound!, sprite)
  if (sounds.get(fields.sound)?.loops) fields.loop ??= 1
  fields.group = group === 0 ? 0 : groupEntity(`${call}: group`, engine, group)
  fields.follow = follow
  fields.source = source
  if (options.field !== undefined) fields.field = holdField(`${call}: field`, engine, options.field, ['ambient', 'map'])
  if (offset !== undefined && typeof offset !== 'number')
    [fields.offsetX, fields.offsetY, fields.offsetZ] = poses.checkPoint(`${call}: offset`, offset)
  if (dim !== undefined) [fields.dimX, fields.dimY, fields.dimZ] = poses.checkPoint(`${call}: dim`, dim)
  return fields
}

/** Reads the `follow` and `source` entities now. Either may be removed before the next update, and its id used again. */
function takeUpEntities(engine: Engine, row: number, { follow, source }: VoiceFields): void {
  const { world, playback } = engine
  if (follow) placeVoice(engine, row)
  if (source) world.voicePoses.sourceLife[row] = world.link.lifeOf('Voice.source', playback.voices.names[row], source)
}

/** Gives an entity a voice. On an entity that has one, the voice starts again with these options. */
export function addVoice(audio: Audio, eid: number, options: VoiceOptions = {}): void {
  const engine = usable('addVoice', audio, options), { world: { link }, playback: { voices }, components: { Voice } } = engine
  const row = link.rowOf('addVoice: entity', eid)
  const fields = checkedFields('addVoice', engine, options.sound, options)
  const effects = options.effects === undefined ? 0 : engine.stored.idOf(checkEffects('addVoice: effects', options.effects))
  if (voices.has(row)) beginVoice(engine, row, eid)
  resetRow(Voice, row)
  writeRow(Voice, row, fields)
  Voice.effects[row] = effects
  addComponent(audio.world, eid, Voice)
  if (voices.has(row)) takeUpEntities(engine, row, fields)
}

interface Play {
  fields: VoiceFields
  at: Point | null
  facing: Point | null
  effects?: EffectSetting[]
}

/** @internal Checks the options of a voice with no entity. */
export function checkPlay(call: string, engine: Engine, sound: number | undefined, options: PlayOptions): Play {
  const { poses } = engine.world
  const fields = checkedFields(call, engine, sound, options)
  const at = options.at === undefined ? null : poses.axes.fromGame(poses.checkPoint(`${call}: at`, options.at))
  const facing = options.facing === undefined ? null : poses.axes.fromGame(poses.checkPoint(`${call}: facing`, options.facing))
  if (at && options.cone && !(facing && vec3.length(facing) > 0))
    refuse(`${call}: facing`, options.facing, 'must give the direction of the cone')
  if (at && fields.follow) throw new Error(`${call}: give either at or follow; offset moves a voice from what it follows`)
  if (!at && !fields.follow && options.field?.kind !== 'ambient') fields.spatial = 0
  else if (at && options.bed) fields.spatial = +(options.spatial ?? true)
  return { fields, at, facing, effects: options.effects === undefined ? undefined : checkEffects(`${call}: effects`, options.effects) }
}

/** @internal Returns the voice's row. */
export function beginPlay(engine: Engine, { fields, at, facing }: Play): number {
  const { world } = engine, row = beginPooledVoice(engine, fields)
  if (facing) world.setFacing(row, vec3.normalize(facing, facing) as Point)
  if (at) moveVoice(engine, row, at)
  takeUpEntities(engine, row, fields)
  return row
}

/**
 * Plays a sound with no entity, placed by `at` or `follow`. It returns a handle, which is safe to keep: once the voice has ended, calls on
 * it do nothing. Past 8,192 such voices and layers of cues at once, the one that matters least ends as `'stolen'`.
 *
 * The Howler output turns down copies of one sound by as much as their samples coincide, so twenty are 13 dB louder than one, and not 26.
 */
export function playSound(audio: Audio, sound: number, options: PlayOptions = {}): number {
  const engine = usable('playSound', audio, options), play = checkPlay('playSound', engine, sound ?? null, options)
  const row = beginPlay(engine, play)
  if (play.effects) engine.components.Voice.effects[row] = engine.stored.idOf(play.effects)
  return engine.playback.voices.names[row]
}

function checkedPlan(call: 'fadeVoice' | 'stopVoice', audio: Audio, options: FadeOptions): FadePlan {
  if (!engineOf(call, audio).disposed) usable(call, audio, options)
  const { curve, when = 0 } = options
  checkRange(`${call}: when`, when, 0, Number.MAX_SAFE_INTEGER)
  return { curve: curve === undefined ? FadeShape.none : FadeShape.decibels + checkChoice(`${call}: curve`, curve, FADE_CURVES), when }
}

/**
 * Stops the voice of an entity or a handle, by default with no fade. One that has already ended is left alone.
 *
 * A stop with `when` and no fade cuts the voice on that sample, for a splice; give it a few milliseconds if the cut would click. Another
 * call replaces a stop that has not begun.
 */
export function stopVoice(audio: Audio, voice: number, fadeSeconds = 0, options: FadeOptions = {}): void {
  checkRange('stopVoice: fadeSeconds', fadeSeconds, 0, MAX_SECONDS)
  const plan = checkedPlan('stopVoice', audio, options), engine = engineOf('stopVoice', audio), row = voiceRow(audio, voice)
  if (row < 0) return
  if (!engine.playback.timing.owner[row]) fadeOutVoice(engine, row, fadeSeconds, 'stopped', plan)
  engine.cues?.stop(voice, fadeSeconds, plan.when, plan.curve)
}

/** Holds a voice's playhead, fades and delay, or with `false` lets them go on. It is the same as writing `Voice.paused`. */
export function pauseVoice(audio: Audio, voice: number, paused = true): void {
  for (const row of voiceRows(audio, voice)) engineOf('pauseVoice', audio).components.Voice.paused[row] = paused ? 1 : 0
}

/**
 * Moves a voice to so many seconds into its sound, with a short cross-fade. Past the end, a one-shot ends and a loop wraps.
 * A cue's intro and release play on as they were.
 */
export function seekVoice(audio: Audio, voice: number, seconds: number): void {
  checkRange('seekVoice: seconds', seconds, 0, MAX_SECONDS)
  const engine = engineOf('seekVoice', audio), row = voiceRow(audio, voice)
  if (row < 0) return
  if (!engine.playback.timing.owner[row]) movePlayhead(engine, row, seconds)
  engine.cues?.seek(voice, seconds)
}

/**
 * Gives the seconds into its sound that the player was hearing at the last update, or NaN once the voice is gone. The output's latency is
 * counted, so the figure suits lip sync and rhythm games.
 */
export function readPlayhead(audio: Audio, voice: number): number {
  const engine = engineOf('readPlayhead', audio), row = voiceRow(audio, voice)
  return row < 0 ? NaN : heardPlayhead(engine, row, latencyOf(engine))
}

/**
 * Moves a voice's `volumeDb` to a new value over so many seconds. A fade with a `when` takes over at that time, from wherever the earlier
 * fades have got to. Each call cancels the fades that would start at or after its own start, and writing the field cancels them all.
 */
export function fadeVoice(audio: Audio, voice: number, volumeDb: number, seconds: number, options: FadeOptions = {}): void {
  checkRange('fadeVoice: volumeDb', volumeDb, -Infinity, MAX_VOLUME_DB)
  checkRange('fadeVoice: seconds', seconds, 0, MAX_SECONDS)
  const plan = checkedPlan('fadeVoice', audio, options)
  for (const row of voiceRows(audio, voice)) fadeVolume(engineOf('fadeVoice', audio), row, volumeDb, seconds, plan)
}

/** Gives the index of a handle or an entity in `Voice` and `Arrival`, or −1 once it is gone. For a cue it is its first layer's. */
export function voiceRow(audio: Audio, voice: number): number {
  if (engineOf('voiceRow', audio).disposed) return -1
  const { playback, layers, world } = usable('voiceRow', audio)
  const row = playback.rowOf(voice, world.idMask)
  return row < 0 ? layers.layersOf(voice)[0] ?? -1 : row
}

/** @internal The row of a voice, and those of a cue's layers. */
export function voiceRows(audio: Audio, voice: number): number[] {
  if (engineOf('voiceRow', audio).disposed) return []
  const { layers, world } = usable('voiceRow', audio)
  return layers.rowsOf(voice, world.idMask)
}
