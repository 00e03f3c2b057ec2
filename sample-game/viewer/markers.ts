// Sounds and their routes, on a flat canvas over the view, so that they show through walls.
import { type PerspectiveCamera, Vector3 } from 'three'
import { Pen, type Pixel } from './pen.js'
import type { Reading } from './readings.js'

/** Metres ahead at which a line is cut off. */
const NEAR = 0.1

/** A route ends at the ears, where a line is seen end on. So it is drawn to the foot of the screen, in the camera's axes. */
const FOOT = new Vector3(0, -0.7, -0.5)

export function drawMarkers(canvas: HTMLCanvasElement, camera: PerspectiveCamera, readings: Reading[]): void {
  const scale = Math.min(devicePixelRatio, 2)
  const width = Math.round(innerWidth * scale), height = Math.round(innerHeight * scale)
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height })
  const pen = new Pen(canvas.getContext('2d')!)
  pen.context.reset()
  pen.context.scale(scale, scale)

  const seen = (point: Vector3): Vector3 => point.clone().applyMatrix4(camera.matrixWorldInverse)
  const pixel = (point: Vector3, down = 0): Pixel => {
    const { x, y } = point.clone().applyMatrix4(camera.projectionMatrix)
    return { x: ((1 + x) * innerWidth) / 2, y: ((1 - y) * innerHeight) / 2 + down }
  }
  const ahead = (point: Vector3): boolean => point.z < -NEAR
  const cut = (point: Vector3, other: Vector3): Vector3 =>
    ahead(point) ? point : point.clone().lerp(other, (point.z + NEAR) / (point.z - other.z))

  for (const { route, colour } of readings) {
    const points = [FOOT, ...route.map(seen)]
    points.slice(1).forEach((to, i) => {
      const from = points[i]
      if (ahead(from) || ahead(to)) pen.line(pixel(cut(from, to)), pixel(cut(to, from)), colour, 2.5)
    })
    for (const corner of points.slice(1, -1).filter(ahead)) pen.dot(pixel(corner), colour, 3)
  }
  for (const { position, apparent, colour, name } of readings) {
    const real = seen(position), heard = seen(apparent)
    if (ahead(heard)) pen.ring(pixel(heard), colour, 18)
    if (ahead(heard) && heard.angleTo(real) > 0.2) pen.label(pixel(heard, -34), colour, 'heard here')
    if (!ahead(real)) continue
    pen.dot(pixel(real), colour, 8)
    pen.label(pixel(real, 32), colour, name)
  }
}
