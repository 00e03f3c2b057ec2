// Notices a device's failures without taking over its handlers, which may be the game's.

const FILTERS: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal']

/**
 * Runs `work` at once, and rejects if it throws or rejects, or if a call that it made before its first `await` fails on the
 * device. The error scopes are gone again before this returns, so they never catch an error of the game's.
 */
export async function checked<T>(device: GPUDevice, work: () => T | Promise<T>): Promise<T> {
  for (const filter of FILTERS) device.pushErrorScope(filter)
  const result = new Promise<T>((resolve) => resolve(work()))
  const errors = FILTERS.map(async () => {
    const error = await device.popErrorScope()
    if (error) throw new Error(error.message)
  })
  const [value] = await Promise.all([result, ...errors])
  return value
}

/** Calls `listener` once the device is lost, never from inside this call. Returns a function that stops watching. */
export function watchLoss(device: GPUDevice, listener: ((reason: string) => void) | undefined): () => void {
  void device.lost.then(({ message, reason }) => listener?.(message || reason))
  // A promise cannot drop a callback, but this leaves it holding nothing.
  return () => (listener = undefined)
}
