// The package as a user gets it: packed from a copy of the tree, and unpacked beside nothing but its peers.
import { execFileSync, execSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { root } from '../../scripts/inline.mjs'

const folder = mkdtempSync(join(tmpdir(), 'earshot-package-'))
const copy = join(folder, 'copy'), project = join(folder, 'project'), installed = join(project, 'node_modules/bitecs-earshot')
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const peers = Object.keys(manifest.peerDependencies)
const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' })
const tsc = (...args) => node(join(root, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--target', 'es2022', ...args)

beforeAll(() => {
  cpSync(root, copy, { recursive: true, filter: (path) => !['node_modules', '.git', 'dist'].includes(relative(root, path)) })
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction')
  execSync('npm pack --offline --ignore-scripts=false', { cwd: copy, stdio: 'pipe' })
  mkdirSync(installed, { recursive: true })
  execFileSync('tar', ['-xzf', join(copy, `${manifest.name}-${manifest.version}.tgz`), '-C', installed, '--strip-components=1'])
  for (const peer of peers) {
    const link = join(project, 'node_modules', peer)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(root, 'node_modules', peer), link, 'junction')
  }
  for (const file of ['main-job.mjs', 'typed-user.mts']) cpSync(join(import.meta.dirname, file), join(project, file))
})
afterAll(() => rmSync(folder, { recursive: true }))

test('it holds every file that it exports, and no source', () => {
  const files = readdirSync(installed, { recursive: true }).map((path) => `./${path.replaceAll('\\', '/')}`)
  const exported = Object.values(manifest.exports).flatMap((target) => (typeof target === 'string' ? target : Object.values(target)))
  expect(files).toEqual(expect.arrayContaining([...exported, './LICENSE']))
  expect(files.filter((path) => /(?<!\.d)\.ts$/.test(path))).toEqual([])
})

test('it runs the main job in Node on the voxel tier, and lets the process end', () => {
  const { stdout, stderr, status } = node('main-job.mjs')
  expect(status, stderr).toBe(0)
  const heard = JSON.parse(stdout)
  expect(heard.tier).toBe('voxel')
  expect(heard.pathLength).toBeCloseTo(10.1, 0)
  expect(heard.directionX).toBeCloseTo(0.8, 1)
  expect(heard.lowDb).toBeLessThan(-10)
  expect(heard.highDb).toBeLessThan(heard.lowDb - 10)
})

test('its Howler entry imports', () => {
  const { stdout, stderr } = node('-e', "import('bitecs-earshot/howler').then((entry) => console.log(typeof entry.howlerOutput))")
  expect(stdout.trim(), stderr).toBe('function')
})

test('its mix-table entry reads a table, with the CSV library bundled and credited', () => {
  const program = "import('bitecs-earshot/mix-table').then((entry) => console.log(entry.parseMixTable('group;menu\\nsfx;-1,5').menu.sfx))"
  const { stdout, stderr } = node('-e', program)
  expect(stdout, stderr).toContain('-1.5')
  expect(readFileSync(join(installed, 'dist/BUNDLED-LICENSES.txt'), 'utf8')).toContain('papaparse')
})

test('its ui entry gives its plain data in Node, for an audio that the core entry made', () => {
  const program = `
    const [{ createWorld }, core, ui] = await Promise.all(['bitecs', 'bitecs-earshot', 'bitecs-earshot/ui'].map((name) => import(name)))
    const audio = await core.createAudio(createWorld(), { position: { x: [], y: [], z: [] } }), timings = ui.createTimings(audio)
    await ui.applySettings(audio, ui.parseSettings('{"version":1,"tier":"off"}'))
    core.updateAudio(audio, 0.01)
    console.log([audio.tier, 'for', timings.read().frames, 'frame'].join(' '))`
  const { stdout, stderr } = node('--input-type=module', '-e', program)
  expect(stdout.trim(), stderr).toBe('off for 1 frame')
})

test.each([['bundler', 'esnext'], ['node16', 'node16']])('its types need only the peers, under %s', (resolution, module) => {
  const { stdout, status } = tsc(
    '--skipLibCheck',
    '--listFiles',
    '--moduleResolution',
    resolution,
    '--module',
    module,
    'typed-user.mts',
  )
  expect(status, stdout).toBe(0)
  // With skipLibCheck a missing type is silently `any`, so the files that the user's compiler reached are read here.
  const reached = stdout.split(/\r?\n/).filter((path) => path.includes('node_modules/bitecs-earshot/'))
  expect(reached.length).toBeGreaterThan(2)
  for (const path of reached) {
    const types = readFileSync(path, 'utf8').replace(/\/\*[^]*?\*\//g, '')
    const packages = [...types.matchAll(/(?:from |import\(|types=)['"]([^.'"][^'"]*)/g)].map(([, name]) => name)
    expect(packages.filter((name) => name === 'howler' || !peers.includes(name)), path).toEqual([])
    expect(types, path).not.toMatch(/\bGPU[A-Z]\w+/)
  }
})
