import { requestGpu } from '../../../../gpu/device.js'
import { createGpuFlood } from '../../../../gpu/flood/flood-gpu.js'
import { messageOf } from '../../../../src/core/check.js'
import { nextTask } from '../../../../src/core/tasks/next-task.js'
import type { AcousticScene } from '../../../../src/geometry/acoustic-scene.js'
import type { KnownPassages } from '../../../../src/geometry/voxels/passages/passages.js'
import type { Solver, SolverRole, SolverSignals } from '../../../../src/propagation/pathing/solver.js'
import { createCpuFlood } from '../../../../src/propagation/pathing/voxel/flood-cpu.js'
import { createWorkerFlood } from '../../../../src/propagation/pathing/voxel/flood-in-worker.js'
import type { FloodSolver } from '../../../../src/propagation/pathing/voxel/flood.js'
import type { Tier } from '../tier.js'
import type { VoxelHost } from './options.js'
import { VoxelSolver } from './voxel-solver.js'
import { warmUp } from './warm-up.js'

/** Where floods run, best first. A failure moves the tier one down for good. */
export type Means = 'gpu' | 'worker' | 'thread'

export const cpuMeans = (): Means => (typeof Worker === 'undefined' ? 'thread' : 'worker')

export class VoxelTier implements Tier {
  private means: Means
  private readonly solvers = new Set<VoxelSolver>()
  private readonly passages = new WeakMap<AcousticScene, KnownPassages>()
  /** Made while the tier loads, so that no frame starts the first worker, and a GPU that does not work is known in time. */
  private spare: FloodSolver | null = null
  /** Only held. */
  warmed: unknown
  private disposed = false

  constructor(private readonly host: VoxelHost, readonly gpu: GPUDevice | null, private readonly ownsGpu: boolean) {
    this.means = gpu ? 'gpu' : cpuMeans()
  }

  get device(): 'gpu' | 'cpu' {
    return this.means === 'gpu' ? 'gpu' : 'cpu'
  }

  async prepare(): Promise<this> {
    if (this.means === 'gpu') this.spare = await this.createGpuFlooder()
    if (this.means === 'worker') this.spare = this.createWorkerFlooder()
    if (this.means !== 'thread') this.warmed = await warmUp(this.host)
    return this
  }

  createSolver(signals: SolverSignals, shutPortals: boolean, role: SolverRole = {}): Solver {
    const host = role.rays ? { ...this.host, rays: role.rays } : this.host
    const { scene } = host.rays, known = this.passages.get(scene) ?? this.passages.set(scene, new Map()).get(scene)!
    const solver: VoxelSolver = new VoxelSolver(host, signals, shutPortals, role, known, () => this.solvers.delete(solver))
    // A worker or a GPU answers a frame later at best, and a burst of noises needs several floods in one frame.
    if (role.scout) solver.use(createCpuFlood(), true)
    else {
      this.solvers.add(solver)
      this.supply(solver)
    }
    return solver
  }

  dispose(): void {
    this.disposed = true
    this.spare?.dispose()
    if (this.ownsGpu) this.gpu?.destroy()
  }

  private supply(solver: VoxelSolver): void {
    const { spare } = this
    this.spare = null
    if (this.means === 'thread') solver.use(createCpuFlood(), true)
    else if (spare) solver.use(spare, false)
    else void this.createFlooder().then((made) => made && (this.solvers.has(solver) ? solver.use(made, false) : made.dispose()))
  }

  /** Starting a worker takes a few milliseconds, so that has a task of its own. Null if the means have changed meanwhile. */
  private async createFlooder(): Promise<FloodSolver | null> {
    if (this.means === 'gpu') return this.createGpuFlooder()
    await nextTask()
    return this.means === 'worker' && !this.disposed ? this.createWorkerFlooder() : null
  }

  private createWorkerFlooder(): FloodSolver {
    return createWorkerFlood((message) => this.fail('worker', message), this.host.options.voxel.workerUrl)
  }

  private async createGpuFlooder(): Promise<FloodSolver | null> {
    const failed = (message: string): null => this.fail('gpu', message)
    const flooder = await createGpuFlood(this.gpu!, failed).catch((error) => failed(messageOf(error)))
    if (this.means === 'gpu') return flooder
    flooder?.dispose()
    return null
  }

  private fail(means: Means, message: string): null {
    if (this.disposed || this.means !== means) return null
    this.means = means === 'gpu' ? cpuMeans() : 'thread'
    this.spare?.dispose()
    this.spare = null
    this.host.degraded(`${message}; the flood goes on ${this.means === 'worker' ? 'in a worker' : 'in slices on this thread'}`)
    for (const solver of this.solvers) this.supply(solver)
    return null
  }
}

/** The device that `voxel.device` asks for, or null for the CPU. Unless it is the game's own, the caller destroys it. */
export async function deviceFor({ options, degraded }: Pick<VoxelHost, 'options' | 'degraded'>): Promise<GPUDevice | null> {
  const { device = 'auto' } = options.voxel
  if (typeof device === 'object') return device as GPUDevice
  const gpu = device === 'cpu' ? null : await requestGpu(device === 'gpu')
  if (typeof gpu === 'string' && device === 'gpu') degraded(`voxel.device is "gpu", but the flood runs on the CPU: ${gpu}`)
  return typeof gpu === 'string' ? null : gpu
}

/** Routes from one flood through a voxel grid for each listener: on the GPU, or else by its CPU twin. */
export async function loadVoxelTier(host: VoxelHost): Promise<VoxelTier> {
  return new VoxelTier(host, await deviceFor(host), typeof host.options.voxel.device !== 'object').prepare()
}
