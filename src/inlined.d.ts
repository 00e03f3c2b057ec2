// Imports that scripts/inline.mjs turns into strings at build time.

/** A worker or worklet, bundled into one script. */
declare module '*?script' {
  const source: string
  export default source
}

declare module '*.wgsl' {
  const source: string
  export default source
}
