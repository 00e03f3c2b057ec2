// Decibels, and the energies and gains that they stand for.

/** The lowest level that Earshot writes. An output treats it as silence. */
export const SILENCE_DB = -200

// A bundler turns a module's constants into variables, which must be loaded and checked at each use. Those of a closure stay constant.

/** 10 to the power of a tenth of `db`, within one part in 10¹¹. A table and a short series cost a fraction of `Math.exp`. */
export const dbToEnergy = /* @__PURE__ */ (() => {
  const perDb = Math.LN10 / 10, mostDb = 128, stepsPerDb = 8
  const energies = Float64Array.from({ length: 2 * mostDb * stepsPerDb + 1 }, (_, i) => Math.exp((i / stepsPerDb - mostDb) * perDb))
  return (db: number): number => {
    if (!(Math.abs(db) < mostDb)) return Math.exp(db * perDb)
    const entry = ((db + mostDb) * stepsPerDb + 0.5) | 0, x = (db + mostDb - entry * (1 / stepsPerDb)) * perDb
    return energies[entry] * (1 + x + x * x * (1 / 2 + x * (1 / 6) + x * x * (1 / 24)))
  }
})()

export const dbToGain = (db: number): number => dbToEnergy(db / 2)

/**
 * 10·log10, within 0.00001 dB, for a finite energy; 0 gives −382. Every voice needs one in every frame, and reading
 * the float's exponent and a table of its mantissa costs a fraction of `Math.log10`.
 */
export const energyToDb = /* @__PURE__ */ (() => {
  const tableBits = 9, restBits = 23 - tableBits, perRest = 2 ** -restBits, dbPerOctave = 10 * Math.log10(2)
  const mantissaDb = Float64Array.from({ length: 2 ** tableBits + 1 }, (_, i) => 10 * Math.log10(1 + i / 2 ** tableBits))
  const asFloat = new Float32Array(1), asBits = new Int32Array(asFloat.buffer)
  return (energy: number): number => {
    asFloat[0] = energy
    const bits = asBits[0], entry = (bits >> restBits) & ((1 << tableBits) - 1), below = mantissaDb[entry]
    return ((bits >> 23) - 127) * dbPerOctave + below + (bits & ((1 << restBits) - 1)) * perRest * (mantissaDb[entry + 1] - below)
  }
})()

/** The level of two unrelated sounds together, within 0.001 dB. It too is read from a table, since every voice needs one. */
export const addDb = /* @__PURE__ */ (() => {
  const stepsPerDb = 8, steps = 40 * stepsPerDb
  const addedDb = Float64Array.from({ length: steps + 2 }, (_, i) => (i < steps ? 10 * Math.log10(1 + dbToEnergy(-i / stepsPerDb)) : 0))
  return (one: number, other: number): number => {
    // It has no branch on the levels, which the processor would often guess wrongly.
    const louder = Math.max(one, other), apart = Math.min(steps, stepsPerDb * Math.abs(one - other) || 0)
    const entry = apart | 0, below = addedDb[entry]
    return louder + below + (apart - entry) * (addedDb[entry + 1] - below)
  }
})()
