import { SPOT_CELLS, tilesOf, type WaveGrid, type WaveJob } from '../../src/propagation/wave/job.js'
import { layerProfile } from '../../src/propagation/wave/scheme.js'
import { JOB, PROGRESS } from './wave-kernels.js'

const WORD_BYTES = 4
const FLOATS_IN_CELL = 4
const WORDS_IN_TILE = 2

/** In the order of the bindings in wave.wgsl. */
const BOUND = ['job', 'bytes', 'tables', 'air', 'sums', 'arrivals', 'tiles', 'progress'] as const

type Name = (typeof BOUND)[number] | 'report' | 'result'

/** All that the GPU holds for a job: 30 bytes for each cell. A buffer is kept for the next job if it is large enough. */
export class WaveBuffers {
  bindGroup: GPUBindGroup = null!
  /** `report` and `result` are where the CPU maps `progress` and the packed box. */
  readonly named = {} as Record<Name, GPUBuffer>

  constructor(private readonly device: GPUDevice, private readonly layout: GPUBindGroupLayout) {}

  /** Uploads a job, and its grid if that has `changed`, and brings the air to rest. */
  load(grid: WaveGrid, changed: boolean, job: WaveJob): void {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage
    const { device, named } = this
    const cells = grid.walls.length, tiles = tilesOf(grid.size), byteWords = Math.ceil(cells / WORD_BYTES)
    const parts = [
      job.source.weights, job.probe?.weights ?? new Float32Array(SPOT_CELLS),
      ...grid.size.map((length) => layerProfile(length, grid.layer, job.courant)), job.signal, job.thresholds,
    ]
    const starts = parts.map((_, i) => parts.slice(0, i).reduce((sum, part) => sum + part.length, 0))
    const end = starts.at(-1)! + job.thresholds.length, progressWords = PROGRESS.trace + (job.probe ? job.steps : 1)
    this.fit('job', JOB.words, UNIFORM | COPY_DST)
    this.fit('bytes', 2 * byteWords, STORAGE | COPY_DST)
    this.fit('tables', end, STORAGE | COPY_DST)
    this.fit('air', FLOATS_IN_CELL * cells, STORAGE | COPY_SRC | COPY_DST)
    this.fit('sums', cells, STORAGE | COPY_DST)
    this.fit('arrivals', cells, STORAGE | COPY_DST)
    this.fit('tiles', WORDS_IN_TILE * tiles[0] * tiles[1] * tiles[2], STORAGE | COPY_DST)
    this.fit('progress', progressWords, STORAGE | COPY_SRC | COPY_DST)
    this.fit('report', progressWords, MAP_READ | COPY_DST)
    this.fit('result', cells + 1, MAP_READ | COPY_DST)
    const entries = BOUND.map((name, binding) => ({ binding, resource: { buffer: named[name] } }))
    this.bindGroup = device.createBindGroup({ layout: this.layout, entries })

    const words = new Int32Array(JOB.words)
    words.set([...grid.size, job.window, ...tiles, job.linger, ...job.source.corner, job.everywhere ? job.steps + 1 : 0], JOB.size)
    if (job.probe) words.set([...job.probe.corner, 1], JOB.probe)
    words.set([...starts.slice(2), end, WORD_BYTES * byteWords], JOB.profiles)
    new Float32Array(words.buffer)[JOB.courant] = job.courant
    device.queue.writeBuffer(named.job, 0, words)
    parts.forEach((part, i) => device.queue.writeBuffer(named.tables, WORD_BYTES * starts[i], part as Float32Array<ArrayBuffer>))
    if (changed) [grid.walls, grid.admittance].forEach((bytes, i) => this.writeBytes(i * WORD_BYTES * byteWords, bytes))

    const encoder = device.createCommandEncoder()
    for (const buffer of [named.air, named.sums, named.arrivals, named.tiles, named.progress]) encoder.clearBuffer(buffer)
    device.queue.submit([encoder.finish()])
  }

  dispose(): void {
    for (const buffer of Object.values(this.named)) buffer.destroy()
  }

  private fit(name: Name, words: number, usage: number): void {
    const size = WORD_BYTES * words
    if (this.named[name]?.size >= size) return
    this.named[name]?.destroy()
    this.named[name] = this.device.createBuffer({ label: `earshot wave ${name}`, size, usage })
  }

  /** An upload is whole words. */
  private writeBytes(offset: number, bytes: Uint8Array): void {
    const whole = bytes.length % WORD_BYTES ? new Uint8Array(WORD_BYTES * Math.ceil(bytes.length / WORD_BYTES)) : bytes
    if (whole !== bytes) whole.set(bytes)
    this.device.queue.writeBuffer(this.named.bytes, offset, whole as Uint8Array<ArrayBuffer>)
  }
}
