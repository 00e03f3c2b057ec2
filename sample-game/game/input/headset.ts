// WebXR. The head's pose goes into the player's intent, so the listener follows it as it follows a mouse.
import { Quaternion, Vector3, type WebGLRenderer } from 'three'
import type { Intent } from '../rules/intent.js'
import { Pad } from './gamepads.js'

/** Buttons and axes of the `xr-standard` mapping. */
const TRIGGER = 0, GRIP = 1, LOWER = 4, UPPER = 5, THUMBSTICK = 2

/** Turning by jumps is easier on the stomach. */
const SNAP_RADIANS = Math.PI / 6

export async function hasHeadset(): Promise<boolean> {
  return (await navigator.xr?.isSessionSupported('immersive-vr').catch(() => false)) ?? false
}

export class Headset {
  /** Where the head is in the real room, while a session runs. */
  position?: DOMPointReadOnly
  private readonly hands = { left: new Pad(), right: new Pad() }
  private snapped = 0

  constructor(private readonly renderer: WebGLRenderer) {}

  get inUse(): boolean {
    return this.renderer.xr.isPresenting
  }

  async enter(onEnd: () => void): Promise<void> {
    const session = await navigator.xr!.requestSession('immersive-vr', { requiredFeatures: ['local-floor'] })
    session.addEventListener('end', () => {
      this.position = undefined
      onEnd()
    })
    this.renderer.xr.enabled = true
    await this.renderer.xr.setSession(session)
  }

  leave(): void {
    void this.renderer.xr.getSession()?.end().catch(() => {})
  }

  take(frame?: XRFrame): Partial<Intent> {
    const pose = frame?.getViewerPose(this.renderer.xr.getReferenceSpace()!)
    if (!frame || !pose) return {}
    const { position, orientation: { x, y, z, w } } = pose.transform
    const moved = new Vector3().subVectors(position, this.position ?? position).setY(0)
    this.position = position

    const [left, right] = (['left', 'right'] as const).map((hand) => (
      this.hands[hand].read([...frame.session.inputSources].find(({ handedness }) => handedness === hand)?.gamepad)
    ))
    const move = left.stick(THUMBSTICK)
    const snap = Math.round(right.stick(THUMBSTICK).x), turn = snap === this.snapped ? 0 : -snap * SNAP_RADIANS
    this.snapped = snap
    if (left.wentDown(UPPER)) this.leave()
    return {
      head: { height: position.y, moved, rotation: new Quaternion(x, y, z, w) },
      forward: -move.y,
      right: move.x,
      turn,
      run: left.down(TRIGGER),
      crouch: right.down(UPPER),
      jump: right.wentDown(LOWER),
      use: right.wentDown(TRIGGER),
      throw: right.wentDown(GRIP),
    }
  }
}
