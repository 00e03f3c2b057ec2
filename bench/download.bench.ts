// What a game that plays a positioned sound downloads first, without the peers, and what it loads on use.
import { basename } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { inlinePlugin, root, sourceAlias } from '../scripts/inline.mjs'
import { report } from './report.js'

const contents = `
  export { addListener, addVoice, createAudio, loadSound, playSound, updateAudio } from 'bitecs-earshot'
  export { howlerOutput } from 'bitecs-earshot/howler'`

const { metafile: { outputs }, outputFiles } = await build({
  stdin: { contents, resolveDir: root }, absWorkingDir: root, outdir: 'out', write: false, metafile: true, bundle: true, splitting: true,
  format: 'esm', minify: true, external: ['bitecs', 'howler', 'node:*'], alias: sourceAlias, plugins: [inlinePlugin],
})

/** A chunk, and all that must come with it. */
const needs = (chunk) => [chunk, ...outputs[chunk].imports.flatMap(({ kind, path, external }) => (
  kind === 'import-statement' && !external ? needs(path) : []
))]

const kilobytes = (chunks) => [...new Set(chunks)].reduce((sum, chunk) => (
  sum + gzipSync(outputFiles.find(({ path }) => basename(path) === basename(chunk)).contents).length / 1000
), 0)

const first = needs('out/stdin.js')
report('First download, gzipped', kilobytes(first), ' KB', { atMost: 40 })
for (const [chunk, { entryPoint }] of Object.entries(outputs)) {
  const more = needs(chunk).filter((each) => !first.includes(each))
  if (entryPoint && more.length > 0) report(`  on use, ${entryPoint}`, kilobytes(more), ' KB')
}
