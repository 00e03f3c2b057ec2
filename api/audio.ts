// The life of one world's audio: made, updated, settled, moved to a new level, and freed.
import { $internal, type World } from 'bitecs'
import { capacityOf, createAudioComponents } from '../components/index.js'
import { Roster } from '../components/roster.js'
import { Materials } from '../src/acoustics/materials.js'
import { refuse } from '../src/check.js'
import { headlessOutput } from '../src/output/headless-output.js'
import { VOICE_STRIDE } from '../src/output/output.js'
import { createRandom } from '../src/random.js'
import { startWaitingVoices } from '../systems/lifecycle.js'
import { hasWalls } from '../systems/measure.js'
import { watchForHearers } from '../systems/geometry.js'
import { runAcoustics, runFrame } from '../systems/pipeline.js'
import type { Audio } from '../systems/state/audio.js'
import { EventQueue } from '../systems/state/events.js'
import { Hearers } from '../systems/state/hearers.js'
import { Mix } from '../systems/state/mix.js'
import { Physics, type PhysicsOptions } from '../systems/state/physics.js'
import { Reverbs } from '../systems/state/place.js'
import { Portals } from '../systems/state/portals.js'
import { Poses } from '../systems/state/poses.js'
import { Rooms } from '../systems/state/rooms.js'
import { Shortlist } from '../systems/state/shortlist.js'
import { Voices } from '../systems/state/voices.js'
import { WorldLink } from '../systems/state/world-link.js'
import { Zones } from '../systems/state/zones.js'
import { checkTier, TierSwitch } from '../systems/tiers/switch.js'
import { type AudioOptions, settingsOf } from './options.js'
import { endLevel, usable } from './usable.js'

export async function createAudio(world: World, options: AudioOptions): Promise<Audio> {
  if (typeof world !== 'object' || !world || !($internal in world)) refuse('createAudio: world', world, 'must be a bitecs world')
  if (!options) refuse('createAudio: options', options, 'must at least give position')
  const { tier = 'auto', output = headlessOutput(), defaultMaterial = 'concrete' } = options
  checkTier('createAudio', tier)
  if (typeof output?.render !== 'function') refuse('createAudio: output', output, 'must be an output, such as howlerOutput()')
  const settings = settingsOf(options)
  const materials = new Materials(options.materials)
  const queue = new EventQueue()
  const components = options.components ?? createAudioComponents(options.capacity)
  const capacity = capacityOf(components)
  const poses = new Poses(options, queue, capacity + 1)
  if ((options.capacity ?? 0) > capacity)
    refuse('createAudio: capacity', options.capacity, `is more than the components hold (${capacity})`)
  const physics = new Physics(
    components,
    materials,
    materials.named('createAudio: defaultMaterial', defaultMaterial),
    poses,
    queue,
  )
  physics.use('createAudio', options.physics)

  const reverbs = settings.reverb && !settings.headless ? new Reverbs() : null
  const parts: Omit<Audio, 'portals' | 'rooms' | 'zones' | 'link' | 'tiers'> = {
    world,
    components,
    events: [],
    stats: { realVoices: 0, virtualVoices: 0, device: 'cpu', rays: 0 },
    tier: 'raycast',
    time: 0,
    outputState: 'running',
    clock: NaN,
    caughtUp: 0,
    random: createRandom(settings.seed),
    settings,
    materials,
    queue,
    poses,
    physics,
    output,
    sounds: new Map(),
    voices: new Voices(components, queue, poses.axes),
    groups: new Roster(capacity + 1),
    lostGroups: new Map(),
    mix: new Mix(capacity + 1),
    listeners: new Roster(capacity + 1),
    hearers: new Hearers(),
    ears: [],
    shortlist: new Shortlist(components.Voice.sound.length),
    frame: { time: 0, count: 0, voices: new Float64Array(VOICE_STRIDE * settings.maxRealVoices), finished: [], reverbs: reverbs?.rows },
    reverbKinds: new Map(),
    reverbs,
    fields: new Map(),
    epoch: 1,
    changes: 0,
    geometryVersion: 0,
    settling: false,
    disposed: false,
  }
  const audio = parts as Audio
  audio.portals = new Portals(audio, capacity + 1)
  audio.rooms = new Rooms(audio, capacity + 1)
  audio.zones = new Zones(audio, capacity + 1)
  audio.link = new WorldLink(audio)
  audio.tiers = new TierSwitch(audio)
  watchForHearers(audio)
  try {
    await output.open({ maxRealVoices: settings.maxRealVoices }, (message) => queue.fault(message))
    physics.update(true, () => [])
    await audio.tiers.choose(tier)
  } catch (error) {
    disposeAudio(audio)
    throw error
  }
  queue.drop('tier-changed')
  audio.outputState = output.state ?? 'running'
  return audio
}

/** Once each rendered frame, after any physics steps. `dt` is in seconds. It never waits for the GPU or a worker. */
export function updateAudio(audio: Audio, dt: number): void {
  // A frame that was already scheduled when the game shut down is no mistake.
  if (audio.disposed) return
  const good = Number.isFinite(dt) && dt >= 0
  if (!good) audio.queue.faultOnce(`updateAudio: dt (${dt}) must be a finite number of seconds; no time passes`)
  runFrame(usable('updateAudio', audio), good ? dt : 0)
}

/** If the game runs on meanwhile, the world may never stand still. Settling gives up the chase after so many changes. */
const MOST_CHANGES = 12

/** Resolves when `Arrival`, `Space` and every hearer are final for the world as it stands: loads and floods done, budgets and smoothing set aside. */
export async function settleAudio(audio: Audio): Promise<void> {
  usable('settleAudio', audio)
  await Promise.allSettled([...audio.sounds.values()].map((sound) => sound.loaded))
  // Results from before may be estimates.
  audio.epoch++
  audio.hearers.forget()
  for (let last = '', changes = 0; !audio.disposed;) {
    startWaitingVoices(usable('settleAudio', audio))
    audio.settling = true
    try {
      runAcoustics(audio)
    } finally {
      audio.settling = false
    }
    const { scout, job, noises } = audio.hearers
    const ears = [...(hasWalls(audio) ? audio.ears : []), ...(job?.wanted ? [scout] : [])]
    const searches = ears.flatMap((ear) => [...Object.values(ear.searches), ear.gauge].map((search) => ear.placed && search?.working()))
    const tiles = [...audio.fields.values()].map((field) => field.pending())
    const work = [audio.tiers.changing, noises.some((noise) => noise.wanted), ...searches, ...tiles].filter(Boolean)
    const world = [audio.geometryVersion, ...audio.ears.flatMap((ear) => ear.position)].join()
    if (work.length === 0 || (world !== last && ++changes > MOST_CHANGES)) return
    last = world
    await Promise.all(work)
    audio.epoch++
  }
}

/** Moves to another Rapier world, or with nothing, to none. Sounds, voices and stores stay. */
export function setPhysics(audio: Audio, physics?: PhysicsOptions): void {
  usable('setPhysics', audio).physics.use('setPhysics', physics)
  audio.rooms.update(true)
  audio.hearers.forget()
  for (const ear of audio.ears) ear.teleported = true
}

/** Call after bitecs's `resetWorld`. What had a place in the old level ends; sounds stay loaded, and music plays on. */
export function resetAudio(audio: Audio): void {
  if (audio.link.cut) usable('resetAudio', audio)
  else if (!audio.link.renewed) endLevel(usable('resetAudio', audio))
  audio.link.renewed = false
}

export function disposeAudio(audio: Audio): void {
  if (audio.disposed) return
  audio.disposed = true
  audio.link.close(false)
  for (const row of audio.voices.list()) audio.voices.end(row, 'removed')
  audio.tiers.dispose()
  for (const ear of audio.ears) ear.dispose()
  audio.hearers.clear()
  audio.physics.obstacles.watchers.delete(audio.portals.onSwing!)
  audio.physics.dispose()
  audio.sounds.clear()
  audio.fields.clear()
  audio.stats.realVoices = audio.stats.virtualVoices = 0
  audio.output.close()
}
