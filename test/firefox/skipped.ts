export const reasonToSkip = () => undefined
