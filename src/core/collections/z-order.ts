/** Metres. Places in one cube of this size are in no particular order. */
const CELL = 0.5

/** The bits of each coordinate that count. Places 65 km apart may seem to be neighbours, which only makes the order less useful. */
const BITS = 17

/** Sorts rows along a Z-order curve through their places, so that most are near the one before. */
export function sortByPlace(rows: number[], { x, y, z }: Record<'x' | 'y' | 'z', { readonly [row: number]: number }>): void {
  const keys = rows.map((row) => {
    const across = Math.floor(x[row] / CELL), up = Math.floor(y[row] / CELL), along = Math.floor(z[row] / CELL)
    let key = 0
    for (let bit = BITS - 1; bit >= 0; bit--) key = 8 * key + (((up >> bit) & 1) << 2) + (((across >> bit) & 1) << 1) + ((along >> bit) & 1)
    return { row, key }
  })
  keys.sort((a, b) => a.key - b.key).forEach(({ row }, i) => (rows[i] = row))
}
