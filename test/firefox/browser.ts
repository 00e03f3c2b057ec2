// Takes the place of test/support/browser.ts when the tests run in Firefox.
import { afterAll, beforeAll, beforeEach, describe } from 'vitest'
import { openInFirefox } from '../../scripts/firefox.mjs'
import { reasonToSkip } from './skipped.js'

export const describeInBrowser = describe

let running
beforeEach((test) => {
  running = test
  const reason = reasonToSkip(test.task.fullTestName)
  if (reason) test.skip(reason)
})

export function usePage(entry, options) {
  const opened = {}
  const skip = () => running.skip("It needs Chromium's DevTools.")
  beforeAll(async () => {
    Object.assign(opened, await openInFirefox(entry, options))
    Object.assign(opened.page, { context: skip, setContent: skip })
  })
  afterAll(() => opened.close?.())
  return opened
}
