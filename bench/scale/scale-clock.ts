// What the scale and soak benchmarks measure with.
import { existsSync, readFileSync } from 'node:fs'
import { getHeapCodeStatistics } from 'node:v8'

const THREAD_CLOCK = '/proc/thread-self/schedstat', hasThreadClock = existsSync(THREAD_CLOCK)

/** On Linux it is this thread's alone, without the compiler's and the collector's. Asking for the process's brings that up to date. */
function cpuMs() {
  const { user, system } = process.cpuUsage()
  return hasThreadClock ? parseInt(readFileSync(THREAD_CLOCK, 'latin1')) / 1e6 : (user + system) / 1000
}

/** Starts a stopwatch. It gives the less of the time that passed and the CPU time, so other programs count for little. */
export function stopwatch() {
  const cpu = cpuMs(), wall = performance.now()
  return () => Math.min(performance.now() - wall, cpuMs() - cpu)
}

/** The JavaScript heap and its typed arrays, in MiB, after all garbage is gone. Code that the engine has compiled is left out. */
export async function mebibytesHeld() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc()
    await new Promise((resolve) => setTimeout(resolve, 10))
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return (heapUsed + arrayBuffers - getHeapCodeStatistics().code_and_metadata_size) / 2 ** 20
}
