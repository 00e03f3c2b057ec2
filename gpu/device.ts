async function findAdapter(): Promise<GPUAdapter | string> {
  const gpu = globalThis.navigator?.gpu
  if (!gpu) return 'WebGPU is not available here.'
  try {
    return (await gpu.requestAdapter()) ?? 'No graphics card here supports WebGPU.'
  } catch {
    return 'The browser would not give access to the graphics card.'
  }
}

/** Older browsers keep the flag on the adapter, and a software driver that the system itself offers is not flagged at all. */
export function isSoftware(adapter: { info?: GPUAdapterInfo, isFallbackAdapter?: boolean }): boolean {
  const { isFallbackAdapter, architecture, description } = adapter.info ?? {}
  return (
    !!(isFallbackAdapter ?? adapter.isFallbackAdapter) ||
    /swiftshader|llvmpipe|basic render/i.test(`${architecture} ${description}`)
  )
}

/** What kind of adapter there is, without making a device. */
export async function probeGpu(): Promise<'hardware' | 'software' | 'none'> {
  const adapter = await findAdapter()
  if (typeof adapter === 'string') return 'none'
  return isSoftware(adapter) ? 'software' : 'hardware'
}

/** Whether `voxel.device` leads to a hardware GPU. */
export async function hasHardware(device: string | object = 'auto'): Promise<boolean> {
  if (typeof device === 'object') return !isSoftware({ info: (device as GPUDevice).adapterInfo })
  return device !== 'cpu' && (await probeGpu()) === 'hardware'
}

/** A new device with the default limits, which the caller destroys; or else why there is none, in words for a player. */
export async function requestGpu(allowSoftware: boolean): Promise<GPUDevice | string> {
  const adapter = await findAdapter()
  if (typeof adapter === 'string') return adapter
  if (!allowSoftware && isSoftware(adapter)) return 'WebGPU runs without a graphics card here, which is too slow.'
  try {
    return await adapter.requestDevice({ label: 'earshot' })
  } catch {
    return 'The graphics card could not be started.'
  }
}
