import { defineConfig } from 'vitest/config'
import { sourceAlias } from './scripts/inline.mjs'
import { COMPILED, compiledSource } from './test/support/compiled-source.mjs'

/** Left to Node, so that a worker bundles the package once for all the files that need it. */
const SCRIPTS = /[\\/]scripts[\\/]\w+\.mjs$/

export default defineConfig({
  plugins: [compiledSource()],
  resolve: { alias: sourceAlias },
  test: {
    include: ['test/**/*.test.ts'],
    tags: [{ name: 'matrix', description: 'Runs in a browser, on the packed package, or on other releases of Rapier.' }],
    server: { deps: { external: [COMPILED, SCRIPTS] } },
    maxWorkers: '100%',
    // A worker loads Rapier and compiles Earshot's hot loops once, for all the files that it runs.
    isolate: false,
    setupFiles: ['test/support/between-files.ts'],
    execArgv: ['--max-semi-space-size=64'],
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
})
