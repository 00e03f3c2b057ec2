// Test files share their process. Each still starts with the real console, clock and globals, and with its own copy of the helpers.
import { afterAll, vi } from 'vitest'

afterAll(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
  vi.resetModules()
})
