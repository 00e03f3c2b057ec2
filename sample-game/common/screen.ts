// Fitting the picture to the window, and to what the machine can draw.
import { MathUtils, type PerspectiveCamera, WebGLRenderer } from 'three'
import { showMessage } from './page.js'

/** A run of slow frames takes pixels from the moving picture, and a run of fast ones gives them back. */
const SLOW_SECONDS = 1 / 20, SLOW_FRAMES = 4, FAST_SECONDS = 1 / 45, FAST_FRAMES = 90

const LEAST_SHARPNESS = 0.4

/** After a stall or a hidden tab, the player should not be flung across the level. */
const LONGEST_FRAME_SECONDS = 0.25

export const frameSeconds = (now: number, last: number): number => MathUtils.clamp((now - last) / 1000, 0, LONGEST_FRAME_SECONDS)

export function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer | null {
  try {
    return new WebGLRenderer({ canvas, antialias: true })
  } catch {
    showMessage('This browser has no WebGL 2, so the walls are not drawn. The sound, the routes and the plan still work.')
    return null
  }
}

/** Pixels for each CSS pixel. */
export class Sharpness {
  value = Infinity
  private slowFrames = 0
  private fastFrames = 0

  adapt(dt: number): number {
    this.slowFrames = dt > SLOW_SECONDS ? this.slowFrames + 1 : 0
    this.fastFrames = dt < FAST_SECONDS ? this.fastFrames + 1 : 0
    const change = this.slowFrames === SLOW_FRAMES ? 0.7 : this.fastFrames === FAST_FRAMES ? 1 / 0.7 : 1
    if (change !== 1) this.slowFrames = this.fastFrames = 0
    return (this.value = MathUtils.clamp(change * this.value, LEAST_SHARPNESS, Math.min(devicePixelRatio, 2)))
  }
}

export function fitRenderer(renderer: WebGLRenderer, sharpness: number): void {
  const width = Math.round(innerWidth * sharpness), height = Math.round(innerHeight * sharpness)
  if (renderer.domElement.width !== width || renderer.domElement.height !== height) renderer.setSize(width, height, false)
}

export function fitCamera(camera: PerspectiveCamera, aspect: number): void {
  camera.aspect = aspect
  // An upright phone would otherwise see only a slit.
  camera.fov = MathUtils.clamp(70 / aspect, 70, 105)
  camera.updateProjectionMatrix()
}
