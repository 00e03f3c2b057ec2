// Turns workers, worklets and WGSL into strings, so that a game's bundler needs no configuring.
import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { build } from 'esbuild'

export const root = resolve(import.meta.dirname, '..')

/** The package's entry points as source, for the tests, the benchmarks and the sample. */
export const sourceAlias = {
  'bitecs-earshot/cues': resolve(root, 'api/cues.ts'),
  'bitecs-earshot/fields': resolve(root, 'api/fields.ts'),
  'bitecs-earshot/howler': resolve(root, 'api/howler.ts'),
  'bitecs-earshot/mix-table': resolve(root, 'api/mix-table.ts'),
  'bitecs-earshot/ui': resolve(root, 'tools/ui.ts'),
  'bitecs-earshot': resolve(root, 'api/index.ts'),
}

/** The files whose text is inlined: `import source from './a-worker.ts?script'`, and any `.wgsl`. */
const INLINED = /(\?script|\.wgsl)$/

/**
 * Bundling turns constants into variables, which a hot loop must load and check at each use. esbuild writes a number in their place only
 * if its module has nothing else before it, not even an import. So each constant number is given a module of its own.
 */
const isolateNumbers = (text, path) => text.replace(/^(export )?const ([A-Z][A-Z\d_]*) = -?\d[\d_.e-]*$/gm, (line, exported, name) => {
  const module = encodeURIComponent(`${exported ? '' : 'export '}${line} // ${path.slice(root.length)}`)
  return `import { ${name} } from 'data:text/javascript,${module}';${exported ? ` export { ${name} };` : ''}`
})

/**
 * esbuild keeps the whole of a namespace that is passed on by an index, as gl-matrix's and mathcat's are, and calls its functions through
 * getters. So each is imported from its own file, and the functions and scratch values that are made by a call are marked as safe to drop.
 */
function trimLibraries(plugin, read = (path) => readFile(path, 'utf8')) {
  const { minify, minifySyntax } = plugin.initialOptions
  plugin.onLoad({ filter: /\.ts$/, namespace: 'file' }, async ({ path }) => ({
    loader: 'ts',
    contents: (minify || minifySyntax ? isolateNumbers(await read(path), path) : await read(path))
      .replace(/^import \{ (.*) \} from 'gl-matrix'/m, (_, names) =>
      names.split(', ').map((name) => `import * as ${name} from 'gl-matrix/esm/${name}.js'`).join('; ')),
  }))
  plugin.onLoad({ filter: /gl-matrix.esm.\w+\.js$/ }, async ({ path }) => ({
    contents: (await readFile(path, 'utf8')).replace(/^export var \w+ = (?=function \(\) \{)/gm, '$&/* @__PURE__ */ '),
  }))
  plugin.onLoad({ filter: /navcat.dist.index\.js$/ }, async ({ path }) => ({
    contents: (await readFile(path, 'utf8'))
      .replace(/^import \{ (.*) \} from 'mathcat'/, (_, names) => names.split(', ').map((name) => (/^(vec\d|box3|circle)$/.test(name)
        ? `import * as ${name} from 'mathcat/dist/${name}.js'` : `import { ${name} } from 'mathcat'`)).join('; '))
      .replace(/^const [\w$]+ = (?=(\w+\.)?create\w*\(\);|new Array\()/gm, '$&/* @__PURE__ */ '),
  }))
}

/** The file that holds the Vorbis decoder also imports a parser under the LGPL, which Earshot does not use. */
const withoutOggParser = {
  name: 'without-ogg-parser',
  setup(plugin) {
    plugin.onResolve({ filter: /^codec-parser$/ }, () => ({ path: 'parser', namespace: 'left-out' }))
    plugin.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {}' }))
  },
}

export async function bundleScript(path) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    write: false,
    plugins: [{ name: 'trim', setup: (plugin) => trimLibraries(plugin) }, withoutOggParser],
  })
  return outputFiles[0].text
}

async function inlinedModule(id) {
  const text = id.endsWith('.wgsl')
    ? (await readFile(id, 'utf8')).replace(/\/\/.*$/gm, '').replace(/\s+/g, ' ')
    : await bundleScript(id.replace(INLINED, ''))
  return `export default ${JSON.stringify(text)}`
}

export const inlinePlugin = {
  name: 'inline',
  setup(plugin, read) {
    trimLibraries(plugin, read)
    plugin.onResolve({ filter: INLINED }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path).slice(root.length + 1),
      namespace: 'inline',
    }))
    plugin.onLoad({ filter: /./, namespace: 'inline' }, async ({ path }) => ({ contents: await inlinedModule(resolve(root, path)) }))
  },
}
