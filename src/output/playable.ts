/** A loaded sound of any kind. */
export interface Playable {
  /** Seconds at rate 1; `Infinity` for a live source. */
  duration: number
  /** A gain that comes with the sound itself, such as a Howl's volume. */
  gain(): number
  /** Starts one voice into an input of the mixer. Trouble that comes later goes to `onFault`. */
  play(mixer: AudioNode, input: number, start: Start, onFault: (message: string) => void): Playback
  dispose(): void
}

export interface Start {
  offsetSeconds: number
  rate: number
  loop: boolean
}

/** One voice of a `Playable`. `now` is the audio clock. */
export interface Playback {
  update(rate: number, loop: boolean, now: number): void
  /** Stops repeating, and returns the time by which the sound will have run out. */
  playOut(now: number): number
  stop(): void
}

/** The mixer reads one or two channels. This node brings surround down to two by the standard rules. */
export const createDownmix = (context: BaseAudioContext): GainNode =>
  new GainNode(context, { channelCount: 2, channelCountMode: 'clamped-max' })
