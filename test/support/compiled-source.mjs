// Vitest's module runner reads every imported name through a getter, which makes Earshot's hot loops several times slower.
// So esbuild compiles the source once for a run, as it does for users, and the tests import that through Node's own loader.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { build } from 'esbuild'
import { inlinePlugin, root } from '../../scripts/inline.mjs'

const FOLDERS = ['api', 'components', 'gpu', 'src', 'systems', 'tools']

/** Matches the compiled files, which Vitest must leave to Node. */
export const COMPILED = /[\\/]\.generated[\\/]source-/

export function compiledSource() {
  const sources = new Set(FOLDERS.flatMap((folder) => readdirSync(join(root, folder), { recursive: true })
    .filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => join(root, folder, name))))
  let compiling

  async function compile() {
    mkdirSync(join(root, 'test/.generated'), { recursive: true })
    const outdir = mkdtempSync(join(root, 'test/.generated/source-'))
    process.once('exit', () => rmSync(outdir, { recursive: true }))
    await build({
      absWorkingDir: root, entryPoints: [...sources], outdir, outbase: root, outExtension: { '.js': '.mjs' }, bundle: true, splitting: true,
      format: 'esm', platform: 'node', external: ['bitecs', 'howler'], sourcemap: true, sourcesContent: false, minifySyntax: true,
      plugins: [inlinePlugin],
    })
    return outdir
  }

  return {
    name: 'compiled-source',
    enforce: 'pre',
    async resolveId(id, importer) {
      const path = (await this.resolve(id, importer))?.id
      return sources.has(path) ? join(await (compiling ??= compile()), relative(root, path).replace(/\.ts$/, '.mjs')) : null
    },
  }
}
