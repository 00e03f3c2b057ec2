// The mouse and fingers: looking round, and a stick on the screen.
import { Vector2 } from 'three'

const RADIANS_A_PIXEL = 0.0025, DRAG_RADIANS_A_PIXEL = 0.005

/** A press that moves further than this is a drag, and not a click. */
const CLICK_PIXELS = 4

/** Where the browser refuses the lock, dragging still works. */
export function captureMouse(surface: HTMLElement): void {
  surface.requestPointerLock?.()?.catch(() => {})
}

/** The result gathers radians to the right and downwards. Empty it after each reading. */
export function watchLooking(surface: HTMLElement): Vector2 {
  const looked = new Vector2()
  let last: PointerEvent | null = null, dragged = 0
  surface.addEventListener('pointerdown', (event) => {
    if (document.pointerLockElement) return
    surface.setPointerCapture(event.pointerId)
    last = event
    dragged = 0
  })
  surface.addEventListener('pointermove', (event) => {
    if (document.pointerLockElement) looked.addScaledVector(new Vector2(event.movementX, event.movementY), RADIANS_A_PIXEL)
    else if (last?.pointerId === event.pointerId) {
      const moved = new Vector2(event.clientX - last.clientX, event.clientY - last.clientY)
      looked.addScaledVector(moved, DRAG_RADIANS_A_PIXEL)
      dragged += moved.length()
      last = event
    }
  })
  surface.addEventListener('lostpointercapture', ({ pointerType }) => {
    last = null
    if (pointerType === 'mouse' && dragged < CLICK_PIXELS) captureMouse(surface)
  })
  return looked
}

/** The result follows the stick: up to 1 long, to the right and downwards. */
export function watchStick(stick: HTMLElement): Vector2 {
  const pushed = new Vector2()
  const push = (x: number, y: number): void => {
    pushed.set(x, y).clampLength(0, 1)
    stick.querySelector('div')!.style.translate = `${70 * pushed.x}% ${70 * pushed.y}%`
  }
  stick.addEventListener('pointerdown', ({ pointerId }) => stick.setPointerCapture(pointerId))
  stick.addEventListener('pointermove', ({ pointerId, offsetX, offsetY }) => {
    if (stick.hasPointerCapture(pointerId)) push((2 * offsetX) / stick.clientWidth - 1, (2 * offsetY) / stick.clientHeight - 1)
  })
  stick.addEventListener('lostpointercapture', () => push(0, 0))
  return pushed
}
