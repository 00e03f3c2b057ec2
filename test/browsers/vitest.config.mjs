// In Chromium this runs every test that has the `matrix` tag. In Firefox or WebKit, as `--mode` says, it runs the output's tests.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/inline.mjs'
import usual from '../../vitest.config.mjs'

const testsIn = (folder, pattern) => readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`)
  .filter((file) => file.endsWith('.test.ts') && pattern.test(readFileSync(join(root, file), 'utf8')))

// One browser at a time, since a live test fails if its audio thread is starved.
const common = { ...usual.test, fileParallelism: false, isolate: true }

const inChromium = () => ({
  test: { ...common, include: testsIn('test', /describeInBrowser|@module-tag matrix/), globalSetup: 'test/support/require-browser.mjs' },
})

const inAnother = (browser) => ({
  resolve: {
    alias: [
      { find: /^.*\/support\/browser\.js$/, replacement: join(root, 'test/browsers/browser.ts') },
      ...Object.entries(usual.resolve.alias).map(([find, replacement]) => ({ find, replacement })),
    ],
  },
  test: {
    ...common,
    include: [...testsIn('test/src/outputs', /describeInBrowser/), `test/browsers/*.${browser}.ts`],
    env: { EARSHOT_BROWSER: browser },
    globalSetup: 'test/browsers/servers.mjs',
    // WebKitGTK can deadlock when a live context with any worklet is closed. The test is then tried in a new browser.
    retry: 2,
  },
})

export default ({ mode }) => ({ ...usual, root, ...(mode === 'chromium' ? inChromium() : inAnother(mode)) })
