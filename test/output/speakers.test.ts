// Modes, beds, filters, fades and captures, from frames to the samples that Chromium renders.
import { build } from 'esbuild'
import { describe, expect, it } from 'vitest'
import { howlerOutput } from '../../api/howler.js'
import { bundleScript, inlinePlugin } from '../../scripts/inline.mjs'
import { describeInBrowser } from '../support/browser.js'
import { useScenes } from './in-page.js'
import { between, clickRatio, largestStep, levelDb, peak, toDb } from './signal.js'
import { SPEAKERS } from './speaker-places.js'

const RATE = 48000
const part = (heard, from, to) => between(heard, from, to, RATE)
const near = (...levels) => levels.map((level) => expect.closeTo(level, 3))

describe('the modes, with no Web Audio', () => {
  it('are all unavailable, and a bad one is refused', async () => {
    const output = howlerOutput()
    expect(output.listModes().map(({ available, reason }) => [available, reason])).toEqual(Array(6).fill([false, expect.stringMatching(/cannot play/)]))
    await expect(output.setMode('quad')).rejects.toThrow(/setMode: mode \("quad"\).*"5.1"/)
    await expect(output.capture()).rejects.toThrow(/capture: the output is closed.*createAudio/)
    expect([await output.setMode('mono'), output.mode]).toEqual(['mono', 'mono'])
  })
})

describeInBrowser('speakers', () => {
  const browser = useScenes('test/output/speakers.page.ts')
  const render = async (scene, value) => {
    const result = await browser.run(scene, value)
    expect(result.faults).toEqual([])
    return result
  }

  describe.each(Object.entries(SPEAKERS))('%s', (mode, places) => {
    const channels = places.length

    it('reaches each speaker by its channel, through the master gain', async () => {
      const rows = places.map((place, channel) => ({ place, centreGain: Number(!place && channel === 2), lfeGain: Number(channel === 3) }))
      const { heard } = await render(async ({ renderWide, clip, frameOf, towards, Howler }, { mode, channels, rows }) => {
        const result = await renderWide({ mode, channels, seconds: channels / 10 }, [clip([() => 0.5], 0.1)], () => {
          Howler.volume(0.5)
          return (_, index) => {
            const { place, ...feeds } = rows[Math.floor(index / 6)]
            return frameOf([{ direction: towards(...(place ?? rows[0].place)), ...feeds }])
          }
        })
        Howler.volume(1)
        return result
      }, { mode, channels, rows })
      places.forEach((place, channel) => {
        const wanted = places.map((_, each) => 0.25 * Number(each === channel || (!place && each === 0)))
        expect(heard.map((samples) => samples[Math.round((channel + 0.95) * 0.1 * RATE)])).toEqual(near(...wanted))
      })
    })

    it('keeps its power, with no click, as a voice circles and spreads', async () => {
      const { heard } = await render(({ renderWide, clip, sine, frameOf, towards }, options) => (
        renderWide({ ...options, seconds: 1 }, [clip([sine(1000, 48000)], 0.1)], () => (time) => (
          frameOf([{ direction: towards(720 * time), spread: Math.max(0, 2 * time - 1) }])
        ))
      ), { mode, channels })
      for (let from = 0.01; from < 0.99; from += 0.01) expect(Math.abs(levelDb(part(heard, from, from + 0.01), 1000, RATE))).toBeLessThan(0.2)
      expect(clickRatio(heard, RATE, 0.5)).toBeLessThan(1.1)
    })

    it("leaves the game's Howls in the front pair, be they begun before or after", async () => {
      const { heard, restored } = await render(async ({ renderWide, clip, sine, Howl }, { mode, channels }) => {
        const { _refreshBuffer } = Howl.prototype
        const howls = []
        const result = await renderWide({ channels, seconds: 0.3 }, [], async (output) => {
          for (const tones of [[250], [1000], [2000, 4000]]) {
            const howl = new Howl({ src: clip(tones.map((hz) => sine(hz, 48000, 0.25)), 1), format: 'wav' })
            await new Promise((resolve) => howl.once('load', resolve))
            howls.push(howl)
          }
          howls[0].play()
          return async (_, index) => {
            if (index === 3) await output.setMode(mode)
            if (index === 6) howls.slice(1).forEach((howl) => howl.play())
          }
        })
        howls.forEach((howl) => howl.unload())
        return { ...result, restored: Howl.prototype._refreshBuffer === _refreshBuffer }
      }, { mode, channels })
      const late = part(heard, 0.2, 0.3)
      const tonesIn = (samples) => [250, 1000, 2000, 4000].filter((hz) => Math.abs(levelDb([samples], hz, RATE, 0.25)) < 0.01)
      expect(late.slice(0, 2).map(tonesIn)).toEqual([[250, 1000, 2000], [250, 1000, 4000]])
      expect(Math.max(...late.slice(2).map(peak))).toBe(0)
      expect(restored).toBe(true)
    })
  })

  it('switches through every mode while a voice plays on, with no click and no gap', async () => {
    const order = ['5.1', '7.1', 'binaural', '3d7.1', 'mono', '5.1', 'stereo']
    const { heard, modes, plays } = await render(async ({ renderWide, clip, sine, frameOf, towards, Howl }, order) => {
      const modes = []
      let plays = 0
      const howl = new Howl({ src: clip([sine(1000, 48000)], 0.1), format: 'wav', preload: false }).on('play', () => plays++)
      const result = await renderWide({ channels: 8, seconds: 1.6 }, [howl], (output) => async (_, index) => {
        if (index > 0 && index % 12 === 0) modes.push([await output.setMode(order[index / 12 - 1]), output.mode])
        return frameOf([{ direction: towards(100) }])
      })
      return { ...result, modes, plays }
    }, order)
    expect(modes).toEqual(order.map((mode) => [mode, mode]))
    expect(plays).toBe(1)
    expect(clickRatio(heard, RATE, 0.5)).toBeLessThan(1.2)
    for (let from = 0.01; from < 1.59; from += 0.005) expect(levelDb(part(heard, from, from + 0.005), 1000, RATE)).toBeGreaterThan(-8)
    const sounding = order.map((_, i) => part(heard, 0.2 * i + 0.33, 0.2 * i + 0.39).flatMap((samples, channel) => (peak(samples) > 0.004 ? [channel] : [])))
    expect(sounding).toEqual([[0, 4], [4, 6], [0, 1], [0, 4, 6], [0, 1], [0, 4], [0, 1]])
  })

  it('lets the last of several switches win', async () => {
    const { heard, answers } = await render(async ({ renderWide, clip, sine, frameOf, towards }) => {
      let answers
      const result = await renderWide({ channels: 8, seconds: 0.3 }, [clip([sine(1000, 48000)], 0.1)], (output) => async (_, index) => {
        if (index === 2) await output.setMode('5.1')
        if (index === 3) answers = await Promise.all(['binaural', 'stereo', '5.1', '7.1'].map((mode) => output.setMode(mode)))
        return frameOf([{ direction: towards(-90) }])
      })
      return { ...result, answers }
    })
    expect(answers).toEqual(Array(4).fill('7.1'))
    expect(clickRatio(heard, RATE, 0.5)).toBeLessThan(1.1)
    expect(part(heard, 0.2, 0.3).map(peak)).toEqual(near(0, 0, 0, 0, 0, 0, 0, 0.5))
  })

  it.each([[6, '7.1', '5.1'], [6, '3d7.1', '5.1'], [2, '5.1', 'stereo']])('with %i channels, plays %s as %s and says so', async (channels, mode, played) => {
    const result = await browser.run(async ({ renderWide, clip, sine, frameOf }, { channels, mode }) => {
      let listed, again
      const result = await renderWide({ channels, mode, seconds: 0.05 }, [clip([sine(1000, 48000)], 0.1)], async (output) => {
        listed = output.listModes()
        again = await output.setMode(mode)
        return () => frameOf([{ direction: [0, 0, 1] }])
      })
      return { ...result, listed, again }
    }, { channels, mode })
    expect([result.mode, result.again]).toEqual([played, played])
    expect(result.faults).toEqual(Array(2).fill(expect.stringMatching(new RegExp(`"${mode}" needs . channels.*has ${channels}.*"${played}"`))))
    expect(levelDb(part(result.heard, 0.01, 0.05).slice(-2), 1000, RATE)).toBeCloseTo(0, 2)
    expect(result.listed.map(({ available }) => available)).toEqual([true, true, true, channels === 6, false, false])
    expect(result.listed[0]).toEqual({ mode: 'binaural', label: 'Headphones', available: true, reason: '' })
    expect(result.listed[4].reason).toMatch(new RegExp(`Needs 8 speakers.*set up for ${channels}`))
  })

  it('switches a live context, before and after it is open', async () => {
    const { modes, sides } = await render(async ({ giveHowler, howlerOutput, clip, sine, frameOf, record, peak }) => {
      const context = giveHowler(new AudioContext())
      const output = howlerOutput()
      const faults = []
      const modes = [await output.setMode('stereo')]
      const opening = output.open({ maxRealVoices: 1 }, (fault) => faults.push(fault))
      modes.push(await output.setMode('mono'))
      await opening
      await output.load(1, clip([sine(1000, 48000)], 0.1))
      const recorder = await record()
      const hear = async () => (await recorder.steady(() => output.render(frameOf([{ direction: [1, 0, 0] }])))).map(peak)
      const sides = [await hear()]
      modes.push(await output.setMode('stereo'))
      sides.push(await hear())
      output.close()
      await context.close()
      return { modes, sides, faults }
    })
    expect(modes).toEqual(['stereo', 'mono', 'stereo'])
    expect(sides).toEqual([[0.354, 0.354], [0, 0.5]].map((levels) => levels.map((level) => expect.closeTo(level, 2))))
  })

  it.each([['ambix', 2], ['fuma', 3]])('turns and dims a bed from a four-channel file, in %s', async (format, spatial) => {
    const { heard } = await render(({ renderWide, clip, sine, frameOf, bedOf, towards }, { format, spatial }) => {
      const file = clip(bedOf(sine(1000, 48000), towards(30), format), 0.1)
      const turned = { turnY: Math.sin(Math.PI / 3), turnW: Math.cos(Math.PI / 3) }
      const rows = [{}, turned, { ...turned, dim: 0.5, direction: towards(150) }]
      return renderWide({ mode: '7.1', channels: 8, seconds: 0.3 }, [file], () => (_, index) => frameOf([{ spatial, ...rows[Math.floor(index / 6)] }]))
    }, { format, spatial })
    const stretches = [0, 0.1, 0.2].map((from) => part(heard, from + 0.04, from + 0.1))
    const loudest = (channels) => channels.map(peak).indexOf(Math.max(...channels.map(peak)))
    expect(stretches.map(loudest)).toEqual([0, 4, 4])
    expect(stretches.map((channels) => levelDb(channels, 1000, RATE))).toEqual([0, 0, toDb(0.5)].map((db) => expect.closeTo(db, 1)))
  })

  it('filters one voice and not its neighbours', async () => {
    const { heard } = await render(({ renderWide, clip, chord, frameOf }) => (
      renderWide({ channels: 2, seconds: 0.3 }, [clip([chord(48000)], 0.1)], () => (time) => frameOf([
        { direction: [-1, 0, 0] }, { key: 2, direction: [1, 0, 0], lowpassHz: time < 0.15 ? 1000 : 0, highpassHz: time < 0.15 ? 0 : 1000 },
      ]))
    ))
    const levels = (channel, from) => [250, 1000, 4000].map((hz) => Math.round(levelDb([part(heard, from, from + 0.1)[channel]], hz, RATE, 0.25)) + 0)
    expect([levels(0, 0.04), levels(1, 0.04), levels(0, 0.2), levels(1, 0.2)]).toEqual([[0, 0, 0], [0, -3, -24], [0, 0, 0], [-24, -3, 0]])
  })

  it('L4: ends a fade on time with no frames, though other voices are stopped meanwhile, and takes the frames up again', async () => {
    const { heard: [left, right] } = await render(({ renderWide, clip, frameOf }) => (
      renderWide({ channels: 2, seconds: 3 }, [0, 1].map(() => clip([() => 0.5], 0.1)), (output) => (time, index) => {
        if (index === 60) output.unload(2)
        if (time > 0.2 && time < 2.5) return
        const db = -10 * Math.min(2, time), fadeSeconds = Math.max(0, 2 - time)
        const stopping = { key: 3, direction: [-1, 0, 0], db: Array(3).fill(20 * Math.log10(1 - time / 2)), fadeDb: -200, fadeSeconds }
        const rows = [{ direction: [1, 0, 0], db: [db, db, db], fadeDb: -20 - db, fadeSeconds }]
        return frameOf(time < 2 ? [...rows, { key: 2, sound: 2, db: [-120, -120, -120] }, stopping] : rows)
      })
    ))
    const at = (samples, time) => 2 * samples[time * RATE]
    expect(toDb(at(right, 1.9))).toBeGreaterThan(-19.2)
    expect([2.02, 2.4, 2.9].map((time) => toDb(at(right, time)))).toEqual(Array(3).fill(expect.closeTo(-20, 2)))
    expect([at(left, 1.9) > 0.04, at(left, 2.02) < 1e-5]).toEqual([true, true])
    for (const samples of [left, right]) expect(largestStep(samples.slice(1000))).toBeLessThan(5e-5)
  })

  it('leaves a fade to frames in which no time passes', async () => {
    const { heard } = await render(({ renderWide, clip, frameOf }) => (
      renderWide({ channels: 2, seconds: 0.5 }, [clip([() => 0.5], 0.1)], () => () => frameOf([{ spatial: 0, fadeDb: -200, fadeSeconds: 0.2 }]))
    ))
    expect(heard[0].at(-1)).toBeCloseTo(0.5, 5)
  })

  it("opens a live device's channels for a surround mode, and gives them back", async () => {
    const { widths } = await render(async ({ giveHowler, openOutput, until }) => {
      const context = giveHowler(new AudioContext())
      // A stand-in for a device with eight channels.
      const destination = Object.defineProperties(context.destination, {
        maxChannelCount: { value: 8 }, channelCount: { value: 2, writable: true },
      })
      const settled = async (width) => (await until(() => [destination.channelCount], [width]))[0]
      const { output, faults } = await openOutput([], { mode: '5.1' })
      const widths = [destination.channelCount]
      for (const [mode, width] of [['7.1', 8], ['5.1', 6], ['mono', 2], ['3d7.1', 8]]) {
        await output.setMode(mode)
        widths.push(await settled(width))
      }
      output.close()
      widths.push(destination.channelCount)
      await context.close()
      return { widths, faults }
    })
    expect(widths).toEqual([6, 8, 6, 2, 8, 2])
  })

  describe('code that loads on use', () => {
    /** Plays a filtered voice on the left and a bed, live. If `broken`, no script can be added once the output is open. */
    const play = (options) => browser.run(async (kit, { broken, ...options }) => {
      const { giveHowler, openOutput, clip, sine, bedOf, frameOf, record, levelDb, until } = kit
      const context = giveHowler(new AudioContext({ sampleRate: 48000 }))
      const { output, faults } = await openOutput([clip([sine(4000, 48000)], 0.1), clip(bedOf(sine(500, 48000), [1, 0, 0]), 0.1)], options)
      const recorder = await record()
      const { createObjectURL } = URL
      if (broken) URL.createObjectURL = () => '/missing.js'
      const rows = [{ direction: [-1, 0, 0], lowpassHz: 1000 }, { key: 2, sound: 2, spatial: 2 }]
      const step = () => output.render(frameOf(rows))
      const levels = (heard) => [levelDb([heard[0]], 4000, 48000), levelDb([heard[1]], 500, 48000)].map((db) => Math.round(db) + 0)
      if (broken && !options.eager) await until(() => [faults.length], [1], step)
      else while (levels(await recorder.steady(step))[1] < -20);
      const heard = levels(await recorder.steady(step))
      URL.createObjectURL = createObjectURL
      output.close()
      await context.close()
      return { heard, faults }
    }, options)

    it('is fetched by the first voice that needs it', async () => expect(await play({})).toEqual({ heard: [-24, 1], faults: [] }))

    it('leaves all but beds playing, with one fault, if it cannot be had', async () => {
      const { heard, faults } = await play({ broken: true })
      expect([heard[0], heard[1] < -60]).toEqual([0, true])
      expect(faults).toEqual([expect.stringMatching(/filters, beds and endpoints did not load/)])
    })

    it('is there from the start if the output is eager', async () => {
      expect(await play({ eager: true, broken: true })).toEqual({ heard: [-24, 1], faults: [] })
    })

    it('is in no file that the entry imports at once', async () => {
      const { metafile: { outputs } } = await build({
        entryPoints: ['api/howler.ts'], bundle: true, splitting: true, format: 'esm', outdir: 'out', write: false, metafile: true,
        external: ['howler'], plugins: [inlinePlugin],
      })
      const sourcesOf = (file) => [
        ...Object.keys(outputs[file].inputs),
        ...outputs[file].imports.flatMap(({ kind, external, path }) => (kind === 'import-statement' && !external ? sourcesOf(path) : [])),
      ]
      const first = sourcesOf('out/howler.js')
      expect(first).toContainEqual(expect.stringContaining('mixer-script'))
      expect(first.filter((path) => /extension-script|extra-controls|head\/|surround|speakers|endpoint|rumble|capture|wav/.test(path))).toEqual([])
    })
  })

  describe('a capture', () => {
    /** Captures from `from`, and gives the file as the browser's own decoder reads it. */
    const capture = (options) => render(async ({ renderWide, clip, sine, frameOf, towards }, { from, to, switchTo, settings, ...options }) => {
      let capture
      const afterwards = () => to === 'end' && capture.stop()
      const result = await renderWide({ seconds: 0.4, afterwards, ...options }, [clip([sine(1000, 48000)], 0.1)], (output) => async (time, index) => {
        if (index === from) capture = await output.capture(settings)
        if (index === to) await capture.stop()
        if (index === 8 && switchTo) await output.setMode(switchTo)
        return frameOf([{ direction: towards(900 * time), spread: 0.2, lfeGain: 1 }])
      })
      const bytes = await capture.file
      const decoded = await new OfflineAudioContext(1, 128, 48000).decodeAudioData(bytes.slice().buffer)
      const file = Array.from({ length: decoded.numberOfChannels }, (_, channel) => decoded.getChannelData(channel))
      return { ...result, file, size: bytes.length, same: (await capture.stop()) === bytes }
    }, options)

    it.each([['stereo', 2], ['5.1', 6], ['7.1', 8]])('holds the very samples of %s', async (mode, channels) => {
      const { heard, file, same } = await capture({ mode, channels, from: 0, to: 'end' })
      expect(file).toEqual(heard)
      expect(same).toBe(true)
    })

    it('runs from its start to its stop, as wide as the widest mode, and in 16 bits if asked', async () => {
      const { heard, file, size } = await capture({ channels: 6, from: 4, to: 20, switchTo: '5.1', settings: { format: 'pcm16' } })
      expect(file.map(({ length }) => length)).toEqual(Array(6).fill(12800))
      expect(size).toBe(68 + 12800 * 6 * 2)
      file.forEach((samples, channel) => expect(peak(samples.map((sample, i) => sample - heard[channel][3200 + i]))).toBeLessThan(1e-4))
    })

    it('ends by itself at its limit', async () => {
      const { heard, file } = await capture({ channels: 2, from: 0, settings: { maxSeconds: 0.11 } })
      expect(file).toEqual(part(heard, 0, 0.11))
    })

    it('can overlap another, ends with the output, and refuses a limit past 300 seconds', async () => {
      const { lengths, messages } = await render(async ({ renderWide }) => {
        const captures = [], messages = []
        const result = await renderWide({ channels: 2, seconds: 0.4 }, [], async (output) => {
          for (const bad of [{ maxSeconds: 301 }, { format: 'mp3' }, 10]) await output.capture(bad).catch(({ message }) => messages.push(message))
          return async (_, index) => {
            if (index === 0 || index === 4) captures.push(await output.capture())
            if (index === 8) await captures[0].stop()
            if (index === 16) await output.setMode('mono').then(() => output.close())
          }
        })
        return { ...result, messages, lengths: await Promise.all(captures.map(async ({ file }) => ((await file).length - 44) / 8)) }
      })
      expect(lengths).toEqual([6400, 9600])
      expect(messages).toEqual([/maxSeconds \(301\).*300/, /format \("mp3"\).*"pcm16"/, /options \(10\)/].map((each) => expect.stringMatching(each)))
    })
  })

  it('threw nothing on the page', () => expect(browser.errors).toEqual([]))
})

const worklet = await bundleScript('src/output/mixer-worklet.ts')

describeInBrowser('speakers, under a strict content security policy', () => {
  const browser = useScenes('test/output/speakers.page.ts', {
    headers: { 'content-security-policy': "script-src 'self'" }, files: { '/mixer.js': worklet },
  })

  it('need only the one file at workletUrl', async () => {
    const { heard, faults } = await browser.run(({ renderWide, clip, sine, frameOf }) => (
      renderWide({ mode: '5.1', channels: 6, seconds: 0.1, workletUrl: '/mixer.js' }, [clip([sine(1000, 48000)], 0.1)], () => (
        () => frameOf([{ lowpassHz: 1000 }])
      ))
    ))
    expect([faults, levelDb([part(heard, 0.02, 0.1)[2]], 1000, RATE)]).toEqual([[], expect.closeTo(-3, 1)])
  })
})
