// With no sound device, Firefox's live contexts never run. So the tests get a PulseAudio server of their own, which plays into nothing.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { findProgram } from '../../scripts/chromium.mjs'
import { firefoxPath } from '../../scripts/firefox.mjs'

export async function setup() {
  if (!firefoxPath) throw new Error('No Firefox: install it (apt-get install firefox-esr) or set FIREFOX_PATH.')
  const program = findProgram(['pulseaudio'])
  if (!program) return console.warn('No pulseaudio on the PATH, so the live tests play on the default sound device.')
  const folder = await mkdtemp(join(tmpdir(), 'earshot-pulse-')), socket = join(folder, 'socket')
  const server = spawn(program, [
    '-n', '--exit-idle-time=-1', '--use-pid-file=no',
    '--load=module-null-sink rate=48000 norewinds=1', `--load=module-native-protocol-unix auth-anonymous=1 socket=${socket}`,
  ], { stdio: 'ignore', env: { ...process.env, HOME: folder, PULSE_RUNTIME_PATH: folder } })
  const exited = once(server, 'exit')
  while (!existsSync(socket)) {
    if (server.exitCode !== null) throw new Error('pulseaudio would not start.')
    await setTimeout(50)
  }
  process.env.PULSE_SERVER = `unix:${socket}`
  return async () => {
    server.kill()
    await exited
    await rm(folder, { recursive: true, force: true })
  }
}
