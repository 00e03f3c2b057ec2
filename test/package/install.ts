import { execSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { root } from '../../scripts/inline.mjs'

export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

/** Packs a copy of the tree, and installs that file in a new project. The peers and the tools are links to this tree's. */
export function installPackage(tools) {
  const folder = mkdtempSync(join(tmpdir(), 'earshot-package-')), copy = join(folder, 'copy'), project = join(folder, 'project')
  const left = ['node_modules', '.git', 'dist', 'test']
  cpSync(root, copy, { recursive: true, filter: (path) => !left.includes(relative(root, path)) })
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction')
  execSync('npm pack --offline --ignore-scripts=false', { cwd: copy, stdio: 'pipe' })

  const tarball = join(copy, `${manifest.name}-${manifest.version}.tgz`)
  mkdirSync(project)
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  execSync(`npm install --offline --legacy-peer-deps --no-audit "${tarball}"`, { cwd: project, stdio: 'pipe' })
  for (const name of [...Object.keys(manifest.peerDependencies), ...tools]) {
    const link = join(project, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(root, 'node_modules', name), link, 'junction')
  }
  // The user's shell has none of this test run's variables.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV|TEST|MODE|DEV|PROD|SSR)/.test(name)))
  const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8', env: { ...env, NO_COLOR: '1' } })
  return { folder, project, tarball, installed: join(project, 'node_modules', manifest.name), node }
}
