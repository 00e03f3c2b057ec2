// The settings element. It keeps no settings of its own but shows the audio's, so two menus and the game's code agree.
import { hasCaptions } from '../../../api/cues/inspect.js'
import { listGroups } from '../../../api/playing/groups.js'
import type { Audio } from '../../../api/index.js'
import { checkOptionNames, isDisposed, snapshotOf } from '../../../api/snapshot.js'
import { listTiers } from '../../../api/tiers/tiers.js'
import { checkChoice, checkName, refuse } from '../../../src/core/check.js'
import { namesOf } from '../../../src/core/option-names.js'
import type { AudioOutput } from '../../../src/protocol/output.js'
import { captionSetting } from '../captions/caption-setting.js'
import { adoptStyle, keepControlKeys, make, needPage, setText } from '../dom.js'
import { choiceField, volumeField, type VolumeField } from './settings-fields.js'
import { isRecord, mergeSettings, type Settings } from './settings-format.js'
import { forgetSettings, loadSettings, saveSettings, STORAGE_KEY } from './settings-storage.js'
import { SETTINGS_STYLE } from './settings-style.js'
import { SETTINGS_TEXT, type SettingsText } from './settings-text.js'
import { applySettings, choicesOf, readSettings, type SpeakerOutput, speakersOf } from './settings.js'

/** The options of {@link createSettings}. */
export interface SettingsOptions {
  /** The output whose speaker mode is offered, if that is not the audio's own. */
  output?: AudioOutput | SpeakerOutput
  /**
   * The groups that get a slider, even while they do not exist: their names, or labels by name. By default every named group gets one, as
   * it comes and goes. On a slider 100% is 0 dB, 50% is −12 dB, and 0 is off.
   */
  groups?: readonly string[] | Record<string, string>
  /** Its key in `localStorage`, by default `'earshot.settings'`. With `null` nothing is loaded or saved. */
  storageKey?: string | null
  /** Replaces any of the menu's English words. */
  text?: Partial<SettingsText>
  /**
   * `false` leaves out the built-in CSS. Default `true`.
   *
   * There is no shadow root and the built-in rules have no specificity, so any rule of the game's wins, except a bare `*` and those in an
   * `@layer`. The variables are `--earshot-text`, `-muted`, `-accent`, `-background`, `-control`, `-line`, `-radius` and `-font`. The
   * menu's parts have `data-setting` and `data-group` attributes. It works under a content security policy with no `'unsafe-inline'`, with
   * Trusted Types, and inside a shadow root of the game's.
   */
  styled?: boolean
  /** Called with all the settings when the player has changed one. */
  onChange?: (settings: Settings) => void
}

/** What {@link createSettings} returns. */
export interface SettingsMenu {
  /** Put it anywhere on the page. */
  element: HTMLElement
  /** Removes the element. The settings stay in force. */
  dispose(): void
}

/** A menu is mostly open while the game is paused and calls nothing, so it looks for changes by the clock. */
const REFRESH_MS = 200

const labelOf = (name: string): string => name.replace(/^./u, (first) => first.toUpperCase())

function labelsOf(groups: NonNullable<SettingsOptions['groups']>): Map<string, string> {
  const what = 'createSettings: groups'
  if (Array.isArray(groups)) return new Map(groups.map((name, i) => [name, labelOf(checkName(`${what}[${i}]`, name))]))
  if (!isRecord(groups)) refuse(what, groups, 'must be an array of names, or { name: label }')
  return new Map(Object.entries(groups).map(([name, label]) => [name, checkName(`${what}.${name}`, label)]))
}

function textOf(text: Partial<SettingsText>): SettingsText {
  if (!isRecord(text)) refuse('createSettings: text', text, 'must be an object of words')
  for (const [key, words] of Object.entries(text)) {
    checkChoice('createSettings: text', key, Object.keys(SETTINGS_TEXT))
    if (key !== 'labels') checkName(`createSettings: text.${key}`, words as string)
  }
  return { ...SETTINGS_TEXT, ...text, labels: { ...text.labels } }
}

/**
 * Makes the player's settings menu, with the tier, the speaker mode, a volume for each group and a switch for captions. It applies what was
 * saved as it is made, so make it at the start. It shows the audio's own state, so several menus and the game's code stay in step.
 *
 * It saves only what the player has changed, so a new default in the game reaches everyone else. If a saved tier or mode cannot run today,
 * another serves and the choice stays saved. If storage is blocked or full, the menu says so.
 *
 * The controls are the browser's own, with labels for screen readers. While one has the focus, the keys that work it do not bubble to the
 * game's handlers. Escape does.
 */
export function createSettings(audio: Audio, options: SettingsOptions = {}): SettingsMenu {
  checkOptionNames('createSettings', audio, options, namesOf<SettingsOptions>()(['output groups storageKey text styled onChange']))
  const { output, storageKey = STORAGE_KEY, styled = true, onChange } = options
  if (storageKey !== null) checkName('createSettings: storageKey', storageKey)
  if (onChange !== undefined && typeof onChange !== 'function') refuse('createSettings: onChange', onChange, 'must be a function')
  const speakers = speakersOf('createSettings', audio, output), text = textOf(options.text ?? {})
  const fixedLabels = options.groups === undefined ? null : labelsOf(options.groups)
  needPage('createSettings', 'readSettings and applySettings')

  const tier = choiceField('tier', text, (choice) => change({ tier: choice as Settings['tier'] }))
  const mode = speakers && choiceField('mode', text, (choice) => change({ mode: choice as Settings['mode'] }))
  const volumes = make('fieldset', 'volumes', {}, make('legend', 'label', {}, text.volumes))
  const sliders = new Map<string, VolumeField>()
  const captions = make('input', 'switch', { type: 'checkbox', role: 'switch', name: 'captions' })
  const captionField = make('label', 'toggle', { 'data-setting': 'captions' }, captions, text.captions)
  captions.addEventListener('change', () => change({ captions: captions.checked }))
  const reset = make('button', 'reset', { type: 'button' }, text.reset), notice = make('p', 'notice', { role: 'status' })
  const element = make('div', 'settings', { role: 'group', 'aria-label': text.title }, tier.element)
  element.append(...(mode ? [mode.element] : []), volumes, make('div', 'footer', {}, reset), notice)
  keepControlKeys(element)
  let disposed = false, modeWaits = false

  function apply(settings: Settings): void {
    void applySettings(audio, settings, output).then(refresh)
    refresh()
  }

  function change(changes: Settings, save = (key: string) => saveSettings(changes, key)): void {
    if (disposed || isDisposed(audio)) return
    if (storageKey !== null) setText(notice, save(storageKey) ? '' : text.notSaved)
    apply(changes)
    onChange?.(readSettings(audio, output))
  }

  reset.addEventListener('click', () => {
    if (isDisposed(audio)) return
    const level = Object.fromEntries(Object.keys(readSettings(audio, output).volumesDb).map((name) => [name, 0]))
    captionSetting(audio).chosen = undefined
    change(mergeSettings({ volumesDb: level }, choicesOf(audio, output).defaults), forgetSettings)
  })

  function showVolumes(volumesDb: Record<string, number>): void {
    const labels = fixedLabels ?? labelsOf(listGroups(audio).map(({ name }) => name).filter(Boolean))
    for (const [name, slider] of sliders) if (!labels.has(name) && sliders.delete(name)) slider.element.remove()
    for (const [name, label] of labels) {
      if (!sliders.has(name)) {
        sliders.set(name, volumeField(name, label, text, (db) => change({ volumesDb: { [name]: db } })))
        volumes.append(sliders.get(name)!.element)
      }
      sliders.get(name)!.show(Object.hasOwn(volumesDb, name) ? volumesDb[name] : 0)
    }
    volumes.hidden = labels.size === 0
  }

  function refresh(): void {
    if (disposed || isDisposed(audio)) return clearInterval(timer)
    if (styled) adoptStyle(element, SETTINGS_STYLE)
    const settings = readSettings(audio, output)
    tier.show(listTiers(audio).map((each) => ({ ...each, name: each.tier })), settings.tier, audio.tier,
      snapshotOf('createSettings', audio).tierIsChanging)
    showVolumes(settings.volumesDb)
    captions.checked = settings.captions ?? true
    if (!captionField.parentNode && (captionSetting(audio).initial !== undefined || hasCaptions(audio))) volumes.after(captionField)
    if (!speakers || !mode) return
    const modes = speakers.listModes().map((each) => ({ ...each, name: each.mode })), waited = modeWaits
    // The speakers for a kept choice may be plugged in at any time.
    modeWaits = !modes.some((each) => each.mode === settings.mode && each.available)
    mode.show(modes, settings.mode!, speakers.mode, !modeWaits && settings.mode !== speakers.mode)
    if (waited && !modeWaits && settings.mode !== speakers.mode) apply({ mode: settings.mode })
  }

  const timer = setInterval(refresh, REFRESH_MS)
  apply(storageKey === null ? {} : loadSettings(storageKey))
  return {
    element,
    dispose() {
      disposed = true
      clearInterval(timer)
      element.remove()
    },
  }
}
