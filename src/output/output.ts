/** What `loadSound` takes: an address, Howler's options, a `Howl`, a `MediaStream` or an `AudioNode`. */
export type SoundSource = string | object

export interface LoadedSound {
  /** Seconds at rate 1. `Infinity` for a live source. */
  duration: number
}

/** Offsets of one real voice's numbers in `OutputFrame.voices`. */
export const VoiceField = {
  /** Names one stretch of playback. A key not in the last frame starts; a key no longer listed fades out. */
  key: 0,
  sound: 1,
  /** 1 if the sound repeats. */
  loop: 2,
  /** Where in the sound the voice is. 0 at a first start; later when a virtual voice comes back. */
  offsetSeconds: 3,
  rate: 4,
  /** The final level at 250 Hz, 1 kHz and 4 kHz: volumes, distance, air and geometry together. */
  lowDb: 5,
  midDb: 6,
  highDb: 7,
  /** 1 to pan the voice; 0 to play its channels as they are. */
  spatial: 8,
  /** A unit vector to the sound in the listener's frame: +x right, +y up, −z ahead. */
  directionX: 9,
  directionY: 10,
  directionZ: 11,
  /** From 0, a point, to 1, all round the listener. */
  spread: 12,
} as const

export const VOICE_STRIDE = 13

/** The lowest level that Earshot writes. An output treats it as silence. */
export const SILENCE_DB = -200

/** Everything that should be sounding now. Plain data; Earshot reuses it, so copy what you keep. */
export interface OutputFrame {
  count: number
  /** `count` rows of `VOICE_STRIDE` finite numbers. */
  voices: Float64Array
  /** Keys that left the list because their sound reached its end. They play out what is left, unfaded. */
  finished: number[]
}

export interface OutputSetup {
  /** The most rows that a frame can hold. */
  maxRealVoices: number
}

/** Whatever makes the sound: Howler, nothing at all, or a game's bridge to other middleware. */
export interface AudioOutput {
  /** Called once by `createAudio`. `onFault` puts a message into `audio.events`. */
  open(setup: OutputSetup, onFault: (message: string) => void): void | Promise<void>
  /** Rejects, naming the address and the cause, when the sound cannot be played. */
  load(sound: number, source: SoundSource): Promise<LoadedSound>
  unload(sound: number): void
  /** Asked before each frame: the sounds that were stopped behind Earshot's back, if any. Their voices then end. */
  takeStopped?(): number[] | undefined
  /** Called once in each `updateAudio`. */
  render(frame: OutputFrame): void
  close(): void
}
