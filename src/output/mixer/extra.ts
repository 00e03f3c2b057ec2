/** Places in the ramp of a voice's extras. Up to `feeds`, they are the controls from `Control.centreGain` on. */
export const Extra = {
  centreGain: 0,
  lfeGain: 1,
  ambix: 2,
  fuma: 3,
  dim: 4,
  turnX: 5,
  turnY: 6,
  turnZ: 7,
  turnW: 8,
  /** The voice's gain on each route. A change of endpoint is thus a cross-fade. */
  feeds: 9,
} as const
