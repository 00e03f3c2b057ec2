import { addEntity, removeEntity } from 'bitecs'
import { addGroup, listGroups, loadMixes, nameId, playSound, readPlayhead, setMix, SILENCE_DB, stopVoice } from 'bitecs-earshot'
import { describe, expect, it, vi } from 'vitest'
import { expectNear } from '../../support/expect.js'
import { createScene, engine } from '../../support/scene.js'
import { band } from './band.js'

it('mutes and solos, while the silent voices keep time', async () => {
  const { scene, audio, groups, voices, levels } = await band({ a: { volumeDb: -3 }, b: { muted: true }, c: {} })
  voices.none = playSound(audio, scene.sound)
  scene.Group.userDb[groups.a] = -2
  expectNear(levels(), [-5, SILENCE_DB, 0, 0], 0.001)
  scene.Group.solo[groups.c] = 1
  expectNear(levels(60), [SILENCE_DB, SILENCE_DB, 0, SILENCE_DB], 0.001)
  expect(audio.stats).toMatchObject({ realVoices: 1, virtualVoices: 3 })
  expectNear(readPlayhead(audio, voices.b), 1, 1e-6)
})

it('ducks one group while another is heard, in the times given', async () => {
  const { scene, audio, voices, levels } = await band({ music: { duck: { by: 'speech', db: -10, attack: 0.5, release: 1 } }, speech: {} })
  expectNear([levels(16)[0], levels(60)[0]], [-5, -10], 0.01)
  stopVoice(audio, voices.speech)
  playSound(audio, scene.sound, { group: 'speech', volumeDb: -50 })
  expectNear([levels(31)[0], levels(60)[0]], [-5, 0], 0.01)
})

it("meters each group's real voices together", async () => {
  const { scene, audio, groups } = await band({ a: { volumeDb: -6 }, b: { muted: true } })
  playSound(audio, scene.sound, { group: 'a' })
  scene.step()
  const [a, b] = listGroups(audio)
  expect([a, b]).toMatchObject([{ entity: groups.a, name: 'a', gainDb: -6 }, { name: 'b', gainDb: -Infinity, levelDb: SILENCE_DB }])
  expectNear(a.levelDb, -2.99, 0.01)
})

it('hands the output its filter, endpoint and sends', async () => {
  const { scene, output } = await band({ a: { lowpassHz: 800, highpassHz: 90, endpoint: 'headset', sends: { lfe: -20, echo: 0 } } })
  scene.step()
  expect(output.voices).toMatchObject([{
    lowpassHz: 800, highpassHz: 90, endpoint: nameId('headset'), centreGain: 0, lfeGain: Math.fround(0.1), firstSend: nameId('echo'),
    firstSendGain: 1, secondSend: 0,
  }])
})

it.each([
  [{ duck: {} }, 'duck.by'], [{ name: 'a', duck: { by: 'a' } }, 'another group'], [{ sends: { a: 0, b: 0, c: 0 } }, 'limit of two'],
  [{ sends: { lfe: NaN } }, 'sends.lfe'], [{ lowpassHz: -1 }, 'lowpassHz (-1)'],
])('refuses %o', async (options, message) => {
  const scene = await createScene()
  expect(() => addGroup(scene.audio, addEntity(scene.world), options)).toThrow(message)
})

it('forgets the names of groups that are long gone, and keeps those in use', async () => {
  const { audio, world } = await createScene()
  addGroup(audio, addEntity(world), { name: 'music', duck: { by: 'speech' } })
  for (let i = 0; i < 6000; i++) {
    const group = addEntity(world)
    addGroup(audio, group, { name: `house ${i}` })
    removeEntity(world, group)
  }
  const names = [...engine(audio).loudness.mix.names.values()]
  expect(names.length).toBeLessThan(2100)
  expect(names).toEqual(expect.arrayContaining(['speech', 'house 5000']))
  expect(listGroups(audio).map(({ name }) => name)).toEqual(['music'])
})

describe('mix modes', () => {
  const MIXES = { menu: { music: 0, cars: -Infinity }, race: { music: -20 } }

  it('cross-fades from wherever the volumes are, on top of their own', async () => {
    const { audio, levels } = await band({ music: { volumeDb: -1 }, cars: {} })
    loadMixes(audio, MIXES)
    setMix(audio, 'menu', 0)
    expectNear(levels(), [-1, SILENCE_DB], 0.001)
    setMix(audio, 'race', 1)
    expectNear(levels(30), [-1 + 20 * Math.log10(0.55), -6.02], 0.01)
    setMix(audio, null, 1)
    expectNear(levels(30), [-1 + 20 * Math.log10(0.775), 20 * Math.log10(0.75)], 0.01)
    expectNear(levels(31), [-1, 0], 0.001)
  })

  it('glides to a reloaded table, keeps the old one if the new is bad, and serves a group that comes later', async () => {
    const { scene, audio, voices, levels } = await band({ music: {} })
    vi.spyOn(console, 'warn').mockImplementation(() => {})
    loadMixes(audio, MIXES)
    setMix(audio, 'race', 0)
    levels()
    expect(() => loadMixes(audio, { race: { music: 'loud' } })).toThrow('race.music ("loud")')
    expect(() => setMix(audio, 'replay')).toThrow('"menu", "race"')
    loadMixes(audio, { race: { music: -10, Crowd: -4, crowd: -5 } })
    expectNear([levels()[0], levels(30)[0]], [-18.6, -10], 0.1)
    expect(scene.eventsOf('fault').map(({ message }) => message)).toEqual(['Crowd', 'crowd'].map((name) => expect.stringContaining(name)))
    addGroup(audio, addEntity(scene.world), { name: 'crowd' })
    voices.crowd = playSound(audio, scene.sound, { group: 'crowd' })
    expectNear(levels(), [-10, -5], 0.001)
  })
})
