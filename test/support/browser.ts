import { afterAll, beforeAll, describe } from 'vitest'
import { chromiumPath, openModule } from '../../scripts/chromium.mjs'

/** A suite that needs Chromium, and is reported as skipped without it. */
export const describeInBrowser = describe.skipIf(!chromiumPath)

/** Opens `entry` for the enclosing suite. The result has `call`, `page` and `errors` once the tests run. */
export function usePage(entry, options) {
  const opened = {}
  beforeAll(async () => void Object.assign(opened, await openModule(entry, options)))
  afterAll(() => opened.close?.())
  return opened
}
