// Installs the locked dependencies when they are missing or older than the lock file, so that a fresh clone needs one command.
import { execSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'

const root = resolve(import.meta.dirname, '..')
const changedAt = (path) => statSync(resolve(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.log('Installing the dependencies…')
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', { cwd: root, stdio: 'inherit' })
}
