import { chromiumPath, NO_BROWSER } from '../../scripts/chromium.mjs'

export function setup() {
  if (chromiumPath) return
  if (process.env.CI) throw new Error(NO_BROWSER)
  console.warn(`${NO_BROWSER} The browser tests are skipped.`)
}
