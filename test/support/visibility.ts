// True shortest paths on a grid of square blocks, by A* over the graph of their corners. It shares no code with the product.

/** Whether a line between two grid points stays out of the blocks. It may run along them, but not between two that touch. */
function inView({ blocked }, [x0, y0], [x1, y1]) {
  const pinched = (x, y) =>
    blocked(x, y) === blocked(x - 1, y - 1) && blocked(x - 1, y) === blocked(x, y - 1) && blocked(x, y) !== blocked(x - 1, y)
  const [wide, tall] = [Math.abs(x1 - x0), Math.abs(y1 - y0)]
  const [stepX, stepY] = [Math.sign(x1 - x0), Math.sign(y1 - y0)]
  for (let i = 0, j = 0; i < wide || j < tall;) {
    const x = x0 + stepX * i - (stepX < 0), y = y0 + stepY * j - (stepY < 0)
    if (blocked(x, y) && (wide > 0 || blocked(x - 1, y)) && (tall > 0 || blocked(x, y - 1))) return false
    const lead = wide && tall ? (i + 1) * tall - (j + 1) * wide : 0
    if (lead <= 0 && wide) i++
    if (lead >= 0 && tall) j++
    if (lead === 0 && pinched(x0 + stepX * i, y0 + stepY * j)) return false
  }
  return true
}

const graphs = new WeakMap()

function cornersOf(map) {
  const corners = []
  for (let y = 0; y <= map.height; y++) {
    for (let x = 0; x <= map.width; x++) {
      const round = [map.blocked(x, y), map.blocked(x - 1, y - 1), map.blocked(x - 1, y), map.blocked(x, y - 1)]
      if (round.filter(Boolean).length === 1) corners.push({ at: [x, y], slant: round[0] || round[1] ? 1 : -1 })
    }
  }
  return corners
}

const apart = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)

/** `map` is `{ width, height, blocked(x, y) }`. Gives the path's `length` and its `corners`. */
export function shortestPath(map, from, to) {
  if (!graphs.has(map)) graphs.set(map, cornersOf(map))
  const corners = graphs.get(map)
  // A shortest path only ever grazes a corner.
  const grazes = (corner, other) => (corner.slant ?? 0) * (other.at[0] - corner.at[0]) * (other.at[1] - corner.at[1]) <= 0
  const linksOf = (node) =>
    (node.links ??= corners.filter(
      (other) => other !== node && grazes(node, other) && grazes(other, node) && inView(map, node.at, other.at),
    ))
  const start = { at: from }
  const known = new Map([[start, { length: 0, bound: 0, corners: [] }]])
  for (const open = new Set([start]); open.size;) {
    let node
    for (const each of open) if (!node || known.get(each).bound < known.get(node).bound) node = each
    open.delete(node)
    const here = known.get(node)
    if (inView(map, node.at, to)) return { length: here.length + apart(node.at, to), corners: here.corners }
    for (const next of linksOf(node)) {
      const length = here.length + apart(node.at, next.at)
      if (length >= (known.get(next)?.length ?? Infinity) - 1e-9) continue
      known.set(next, { length, bound: length + apart(next.at, to), corners: [...here.corners, next.at] })
      open.add(next)
    }
  }
  return { length: Infinity, corners: [] }
}
