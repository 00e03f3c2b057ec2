// npm run bench -- [name ...] [--data FOLDER]: runs each *.bench.ts under bench/ in a process of its own.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { basename, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'
import { inlinePlugin, root, sourceAlias } from '../scripts/inline.mjs'

const { values, positionals } = parseArgs({ allowPositionals: true, options: { data: { type: 'string' } } })
const files = readdirSync(import.meta.dirname, { recursive: true }).filter((file) => file.endsWith('.bench.ts')).sort()
const known = files.map((file) => basename(file, '.bench.ts'))
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) {
  console.error(`No benchmark is called "${unknown}". There are: ${known.join(', ')}.`)
  process.exit(2)
}

const { devDependencies } = JSON.parse(readFileSync(resolve(root, 'package.json'), 'utf8'))
const external = Object.keys(devDependencies).filter((name) => name !== 'gl-matrix')

// The scripts locate the project from their own address, so they stay outside the bundle.
const scriptsInPlace = {
  name: 'scripts-in-place',
  setup: (plugin) =>
    plugin.onResolve({ filter: /\/scripts\// }, ({ path, resolveDir }) => ({ path: resolve(resolveDir, path), external: true })),
}

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores`)
for (const name of positionals.length ? positionals : known) {
  const outdir = resolve(root, 'node_modules/.cache/bench', name), outfile = resolve(outdir, 'main.mjs')
  rmSync(outdir, { recursive: true, force: true })
  // It is bundled as the package is. With no splitting, esbuild would wrap each module in a function, which makes slower code.
  await build({
    entryPoints: { main: resolve(root, 'bench', files[known.indexOf(name)]) },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    minifySyntax: true,
    external,
    alias: sourceAlias,
    plugins: [scriptsInPlace, inlinePlugin],
  })
  console.log(`\n## ${name}`)
  const data = values.data ? [resolve(process.env.INIT_CWD ?? '.', values.data)] : []
  if (spawnSync(process.execPath, ['--expose-gc', outfile, ...data], { stdio: 'inherit' }).status !== 0) process.exitCode = 1
}
