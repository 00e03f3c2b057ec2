// Bundles the package's code: a file for each entry point, and chunks for what they share or load on use.
import { mkdir, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { build } from 'esbuild'
import { inlinePlugin, root, sourceAlias } from './inline.mjs'

async function compile() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [...Object.values(sourceAlias), 'tools/cli.ts'].map((file) => ({ in: file, out: basename(file, '.ts') })),
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    // Bundling turns constants into variables. This folds them back into the hot loops, and leaves the code readable.
    minifySyntax: true,
    external: ['node:*', 'bitecs', 'howler'],
    outdir: 'dist',
    write: false,
    plugins: [inlinePlugin],
  })
  return outputFiles
}

let compiling

export async function bundlePackage(folder) {
  await mkdir(folder, { recursive: true })
  // No chunk has side effects, as package.json says. A game's bundler would warn of each import that is there only for those.
  for (const { path, text } of await (compiling ??= compile()))
    await writeFile(join(folder, basename(path)), text.replace(/^import "\.\/.*";\n/gm, ''))
}
