// Draws the level with three.js.
import { BoxGeometry, BufferAttribute, BufferGeometry, Color, MathUtils, Mesh, PerspectiveCamera, Scene, WebGLRenderer } from 'three'
import { clayMaterial, HAZE } from './clay.js'
import { showMessage } from './page.js'
import type { Stage } from './stage.js'

const PLAIN = 0xc9c5bd, WOOD = 0xb5703c

/** A run of slow frames takes pixels from the moving picture, and a run of fast ones gives them back. */
const SLOW_SECONDS = 1 / 20, SLOW_FRAMES = 4, FAST_SECONDS = 1 / 45, FAST_FRAMES = 90

/** Sharpness is pixels for each CSS pixel. */
const LEAST_SHARPNESS = 0.4

function painted(geometry: BufferGeometry, colour: number, colours?: Float32Array): BufferGeometry {
  const channels = new Color(colour).toArray()
  colours ??= Float32Array.from(geometry.attributes.position.array, (_, i) => channels[i % 3])
  geometry.computeVertexNormals()
  return geometry.setAttribute('color', new BufferAttribute(colours, 3))
}

function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer | null {
  try {
    return new WebGLRenderer({ canvas, antialias: true })
  } catch {
    showMessage('This browser has no WebGL 2, so the walls are not drawn. The sound, the routes and the plan still work.')
    return null
  }
}

export class View {
  readonly camera = new PerspectiveCamera(70, 1, 0.08, 2000)
  private readonly renderer: WebGLRenderer | null
  private readonly scene = new Scene()
  private readonly material = clayMaterial()
  private readonly walls = new Mesh(new BufferGeometry(), this.material)
  private readonly door = new Mesh(new BufferGeometry(), this.material)
  private stage: Stage | null = null
  private sharpness = Infinity
  private slowFrames = 0
  private fastFrames = 0
  /** What the last picture showed, and whether it had all its pixels. */
  private shown = ''
  private rough = false
  private stillSeconds = 0

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = createRenderer(canvas)
    this.scene.background = HAZE
    this.scene.add(this.walls, this.door)
    canvas.addEventListener('webglcontextrestored', () => (this.shown = ''))
  }

  /** Draws only when something has moved, and says whether it had: with no graphics card, drawing competes with the flood. */
  draw(stage: Stage, dt: number): boolean {
    const { camera, door } = this
    if (stage !== this.stage) this.build(stage)
    camera.position.copy(stage.walker.eye)
    camera.quaternion.copy(stage.walker.rotation)
    if (stage.door) {
      door.position.copy(stage.door.collider.translation())
      const { x, y, z, w } = stage.door.collider.rotation()
      door.quaternion.set(x, y, z, w)
    }
    const showing = [...camera.position, ...camera.quaternion, ...door.position, innerWidth, innerHeight].join()
    const moved = showing !== this.shown
    this.shown = showing
    this.stillSeconds = moved ? 0 : this.stillSeconds + dt
    if (moved) this.render(this.adapt(dt))
    else if (this.rough && this.stillSeconds > 0.5) this.render(Math.max(1, this.sharpness))
    return moved
  }

  private adapt(dt: number): number {
    this.slowFrames = dt > SLOW_SECONDS ? this.slowFrames + 1 : 0
    this.fastFrames = dt < FAST_SECONDS ? this.fastFrames + 1 : 0
    const change = this.slowFrames === SLOW_FRAMES ? 0.7 : this.fastFrames === FAST_FRAMES ? 1 / 0.7 : 1
    if (change !== 1) this.slowFrames = this.fastFrames = 0
    return (this.sharpness = MathUtils.clamp(change * this.sharpness, LEAST_SHARPNESS, Math.min(devicePixelRatio, 2)))
  }

  private render(sharpness: number): void {
    const { camera, renderer } = this
    camera.aspect = innerWidth / innerHeight
    // An upright phone would otherwise see only a slit.
    camera.fov = MathUtils.clamp(70 / camera.aspect, 70, 105)
    camera.updateProjectionMatrix()
    camera.updateMatrixWorld()
    this.rough = sharpness < 1
    const width = Math.round(innerWidth * sharpness), height = Math.round(innerHeight * sharpness)
    if (renderer?.domElement.width !== width || renderer.domElement.height !== height) renderer?.setSize(width, height, false)
    renderer?.render(this.scene, camera)
  }

  private build(stage: Stage): void {
    const { triangles, colours, door } = stage.level
    for (const mesh of [this.walls, this.door]) mesh.geometry.dispose()
    this.walls.geometry = painted(new BufferGeometry().setAttribute('position', new BufferAttribute(triangles, 3)), PLAIN, colours)
    this.door.visible = !!door
    if (door) this.door.geometry = painted(new BoxGeometry(...door.size), WOOD)
    this.stage = stage
    this.shown = ''
  }
}
