import type { AudioOutput } from './output.js'

/** Plays nothing and fetches nothing. A sound lasts the `duration` in its options, or else a second. */
export function headlessOutput(): AudioOutput {
  return {
    open() {},
    async load(_sound, source) {
      const { duration } = source as { duration?: unknown }
      return { duration: typeof duration === 'number' ? duration : 1 }
    },
    unload() {},
    render() {},
    close() {},
  }
}
