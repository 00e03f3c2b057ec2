import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { bundlePackage } from '../../scripts/bundle.mjs'
import { root } from '../../scripts/inline.mjs'

/** A new folder in which the `earshot` command runs, and a level's module can import the package and its peers. */
export async function installCli() {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-cli-')), installed = join(folder, 'node_modules/bitecs-earshot')
  for (const peer of ['bitecs', '@dimforge/rapier3d-compat']) {
    mkdirSync(dirname(join(folder, 'node_modules', peer)), { recursive: true })
    symlinkSync(join(root, 'node_modules', peer), join(folder, 'node_modules', peer), 'junction')
  }
  await bundlePackage(installed)
  writeFileSync(join(installed, 'package.json'), '{ "type": "module", "exports": "./index.js" }')
  const cli = join(installed, 'cli.js')
  return { folder, cli, run: (...args) => spawnSync(process.execPath, [cli, ...args], { cwd: folder, encoding: 'utf8' }) }
}
