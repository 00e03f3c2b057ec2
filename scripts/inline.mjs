// Turns workers, worklets and WGSL into strings, so that a game's bundler needs no configuring.
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { build } from 'esbuild'

export const root = resolve(import.meta.dirname, '..')

/** The package's entry points as source, for the tests, the benchmarks and the sample. */
export const sourceAlias = {
  'bitecs-earshot/fields': resolve(root, 'api/fields.ts'),
  'bitecs-earshot/howler': resolve(root, 'api/howler.ts'),
  'bitecs-earshot/mix-table': resolve(root, 'api/mix-table.ts'),
  'bitecs-earshot/ui': resolve(root, 'api/ui.ts'),
  'bitecs-earshot': resolve(root, 'api/index.ts'),
}

/** The files whose text is inlined: `import source from './a-worker.ts?script'`, and any `.wgsl`. */
export const INLINED = /(\?script|\.wgsl)$/

export async function bundleScript(path) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    write: false,
  })
  return outputFiles[0].text
}

export async function inlinedModule(id) {
  const text = id.endsWith('.wgsl')
    ? (await readFile(id, 'utf8')).replace(/\/\/.*$/gm, '').replace(/\s+/g, ' ')
    : await bundleScript(id.replace(INLINED, ''))
  return `export default ${JSON.stringify(text)}`
}

export const inlinePlugin = {
  name: 'inline',
  setup(plugin) {
    plugin.onResolve({ filter: INLINED }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path).slice(root.length + 1),
      namespace: 'inline',
    }))
    plugin.onLoad({ filter: /./, namespace: 'inline' }, async ({ path }) => ({ contents: await inlinedModule(resolve(root, path)) }))
  },
}
