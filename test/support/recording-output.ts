import { headlessOutput, VOICE_STRIDE, VoiceField } from 'bitecs-earshot'

/** An output of a game's own, as one for other middleware would be. It keeps the last frame as records. */
export function recordingOutput() {
  const output = {
    voices: [],
    finished: [],
    loaded: new Set(),
    closed: false,
    open() {},
    load: (sound, source) => output.loaded.add(sound) && headlessOutput().load(sound, source),
    unload: (sound) => output.loaded.delete(sound),
    render(frame) {
      const { count, voices, finished } = structuredClone(frame)
      output.finished.push(...finished)
      output.voices = Array.from({ length: count }, (_, i) =>
        Object.fromEntries(Object.entries(VoiceField).map(([name, offset]) => [name, voices[i * VOICE_STRIDE + offset]])))
    },
    close: () => void (output.closed = true),
  }
  return output
}
