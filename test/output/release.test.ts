import { expect, it } from 'vitest'
import { describeInBrowser } from '../support/browser.js'
import { useScenes } from './in-page.js'

describeInBrowser('what the Howler output lets go of', () => {
  const browser = useScenes('test/output/howler.page.ts')

  /** The nodes of live contexts, by type, as the browser's inspector reports their making and destruction. */
  async function watchNodes() {
    const devtools = await browser.page.context().newCDPSession(browser.page)
    const nodes = new Map()
    devtools.on('WebAudio.audioNodeCreated', ({ node }) => nodes.set(node.nodeId, node))
    devtools.on('WebAudio.audioNodeWillBeDestroyed', ({ nodeId }) => nodes.delete(nodeId))
    // The end of an offline context's nodes is never reported.
    const offline = new Set()
    devtools.on('WebAudio.contextCreated', ({ context }) => context.contextType === 'offline' && offline.add(context.contextId))
    await devtools.send('WebAudio.enable')
    return async () => {
      await devtools.send('HeapProfiler.collectGarbage')
      return [...nodes.values()].filter(({ contextId }) => !offline.has(contextId)).map(({ nodeType }) => nodeType).sort()
    }
  }

  it('leaves no node, processor or Howl after 100 rounds of open, play and close', async () => {
    const liveNodes = await watchNodes()
    await browser.run(({ Howler }) => Howler.volume())
    const before = await liveNodes()
    const howls = await browser.run(async ({ Howler, openOutput, clip, sine, frameOf, sleep }) => {
      const source = clip([sine(1000, 48000)], 0.1)
      for (let round = 0; round < 100; round++) {
        const { output } = await openOutput([source], { mode: round % 2 ? 'binaural' : 'stereo' })
        output.render(frameOf([{}, { key: 2, loop: 0 }]))
        await sleep(round % 4 ? 0 : 10)
        output.close()
      }
      return Howler._howls.length
    })
    expect(howls).toBe(0)
    // A worklet's node cannot be collected while its processor still runs.
    await expect.poll(liveNodes, { timeout: 20_000, interval: 200 }).toEqual(before)
  })

  it('keeps its nodes and sounds flat through 1,000 voices', async () => {
    const liveNodes = await watchNodes()
    const sounds = await browser.run(async ({ Howler, openOutput, clip, sine, frameOf, sleep }) => {
      const { output } = (globalThis.kept = await openOutput([clip([sine(1000, 48000)], 0.1)]))
      for (let frame = 0; frame < 250; frame++, await sleep(0)) {
        output.render(frameOf([0, 1, 2, 3].map((voice) => ({ key: 4 * frame + voice }))))
      }
      for (const end = Howler.ctx.currentTime + 0.2; Howler.ctx.currentTime < end; await sleep(4)) output.render(frameOf([]))
      output.render(frameOf([]))
      return Howler._howls.map(({ _sounds }) => _sounds.length)
    })
    expect(sounds).toEqual([1])
    await expect.poll(async () => (await liveNodes()).length, { timeout: 20_000, interval: 200 }).toBeLessThan(30)
    await browser.run(() => globalThis.kept.output.close())
  })

  it('threw nothing on the page', () => expect(browser.errors).toEqual([]))
})
