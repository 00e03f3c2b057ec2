/** `[x, y, z]` */
export type Point = [number, number, number]

/** `[x, y, z, w]` */
export type Quaternion = [number, number, number, number]
