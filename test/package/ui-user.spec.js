// A user's test of their menu, under jsdom, beside code that imports the browser's output.
import { createWorld } from 'bitecs'
import { createAudio, updateAudio } from 'bitecs-earshot'
import { bakeField, openField, sampleField } from 'bitecs-earshot/fields'
import { howlerOutput } from 'bitecs-earshot/howler'
import { createOverlay, createSettings, loadSettings } from 'bitecs-earshot/ui'
import { expect, test, vi } from 'vitest'

const position = { x: [], y: [], z: [] }

test.runIf(globalThis.document)('the menu changes the tier, and saves it', async () => {
  const audio = await createAudio(createWorld(), { position }), overlay = createOverlay(audio, { open: ['voices'] })
  document.body.append(createSettings(audio).element, overlay.element)
  updateAudio(audio, 1 / 60)
  overlay.update()
  const select = document.querySelector('.earshot-settings select')
  select.value = 'off'
  select.dispatchEvent(new Event('change', { bubbles: true }))
  await vi.waitFor(() => expect([audio.tier, loadSettings().tier]).toEqual(['off', 'off']), 20_000)
}, 60_000)

test('a field bakes and opens', async () => {
  const field = openField(await bakeField({ shapes: [{ type: 'LineString', coordinates: [[0, 0], [100, 0]] }] }))
  expect(sampleField(field, 50, 10).distance).toBeCloseTo(10, 0)
}, 60_000)

test("the browser's output says that it needs Web Audio", async () => {
  await expect(createAudio(createWorld(), { position, output: howlerOutput() })).rejects.toThrow('Web Audio')
})
