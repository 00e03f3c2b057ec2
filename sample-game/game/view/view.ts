// Draws the game with three.js: one picture, one for each half of a split screen, or a headset's.
import { Group, PerspectiveCamera, Scene, type WebGLRenderer } from 'three'
import { createRenderer, fitCamera, fitRenderer, Sharpness } from '../../common/screen.js'
import { type Game, positionOf, rotationOf, turnedBy } from '../rules/state.js'
import { Actors } from './actors.js'
import { createScenery } from './scenery.js'

export class View {
  readonly renderer: WebGLRenderer | null
  private readonly scene = new Scene()
  private readonly actors = new Actors()
  private readonly camera = new PerspectiveCamera(70, 1, 0.08, 60)
  /** The player's head; in a headset, the floor of the real room. */
  private readonly rig = new Group().add(this.camera)
  private readonly sharpness = new Sharpness()

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = createRenderer(canvas)
    this.scene.add(createScenery(), this.actors, this.rig)
  }

  /** `headset` is where the head is in the real room. */
  draw(game: Game, dt: number, headset?: DOMPointReadOnly): void {
    const { renderer, camera, rig } = this, { players } = game.round
    if (!renderer) return
    this.actors.update(game, dt)
    if (!renderer.xr.isPresenting) fitRenderer(renderer, this.sharpness.adapt(dt))
    const whole = renderer.domElement, upright = whole.height >= whole.width
    const width = Math.floor(whole.width / (upright ? 1 : players.length))
    const height = Math.floor(whole.height / (upright ? players.length : 1))
    renderer.setScissorTest(players.length > 1)

    players.forEach((eid, seat) => {
      for (const other of players) this.actors.byEntity.get(other)!.visible = other !== eid
      rig.position.copy(positionOf(game, eid))
      if (headset) {
        // three.js adds the headset's pose to the camera's, so the rig stands that much short of the listener.
        rig.quaternion.copy(turnedBy(game.components.Player.yaw[eid]))
        rig.translateX(-headset.x).translateY(-headset.y).translateZ(-headset.z)
      } else {
        rig.quaternion.copy(rotationOf(game, eid))
        camera.position.set(0, 0, 0)
        camera.quaternion.identity()
        fitCamera(camera, width / height)
        const [left, bottom] = upright ? [0, (players.length - 1 - seat) * height] : [seat * width, 0]
        renderer.setViewport(left, bottom, width, height)
        renderer.setScissor(left, bottom, width, height)
      }
      renderer.render(this.scene, camera)
    })
  }
}
