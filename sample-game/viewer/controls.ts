// Keys, mouse and touch, gathered into one Intent for each frame.
import { Vector2 } from 'three'
import type { Intent } from './walker.js'

const RADIANS_A_PIXEL = 0.0025, DRAG_RADIANS_A_PIXEL = 0.005, RADIANS_A_SECOND = 1.8

/** A press that moves further than this is a drag, and not a click. */
const CLICK_PIXELS = 4

/** The keys that a focused menu or button needs for itself. */
const WIDGET_KEYS = /^(Arrow|Space)/
const MOVING_KEYS = /^(Key[WASDC]|Arrow|Space|Shift|Page)/

export class Controls {
  private readonly held = new Set<string>()
  /** Keys that went down since the last frame. At a low frame rate, a tap could otherwise fall between two. */
  private readonly tapped = new Set<string>()
  private readonly looked = new Vector2()
  private readonly pushed = new Vector2()

  /** `shortcuts` go by a key's code, which names its place on the keyboard in any layout. */
  constructor(surface: HTMLElement, stick: HTMLElement, shortcuts: Map<string, () => void>) {
    this.watchKeys(shortcuts)
    this.watchLooking(surface)
    this.watchStick(stick)
  }

  take(dt: number): Intent {
    const down = (codes: string[]): number => Number(codes.some((code) => this.held.has(code) || this.tapped.has(code)))
    const intent = {
      forward: down(['KeyW', 'ArrowUp']) - down(['KeyS', 'ArrowDown']) - this.pushed.y,
      right: down(['KeyD']) - down(['KeyA']) + this.pushed.x,
      up: down(['Space']) - down(['KeyC']),
      running: down(['ShiftLeft', 'ShiftRight']) > 0,
      turn: (down(['ArrowLeft']) - down(['ArrowRight'])) * RADIANS_A_SECOND * dt - this.looked.x,
      tilt: (down(['PageUp']) - down(['PageDown'])) * RADIANS_A_SECOND * dt - this.looked.y,
    }
    this.looked.set(0, 0)
    this.tapped.clear()
    return intent
  }

  private watchKeys(shortcuts: Map<string, () => void>): void {
    addEventListener('keydown', (event) => {
      const { code } = event
      if (event.ctrlKey || event.metaKey || event.altKey || (event.target !== document.body && WIDGET_KEYS.test(code))) return
      if (!shortcuts.has(code) && !MOVING_KEYS.test(code)) return
      // A focused menu would take a letter as a choice.
      event.preventDefault()
      if (!event.repeat) shortcuts.get(code)?.()
      this.held.add(code)
      this.tapped.add(code)
    })
    addEventListener('keyup', ({ code }) => this.held.delete(code))
    addEventListener('blur', () => this.held.clear())
  }

  private watchLooking(surface: HTMLElement): void {
    let last: PointerEvent | null = null, dragged = 0
    surface.addEventListener('pointerdown', (event) => {
      if (document.pointerLockElement) return
      surface.setPointerCapture(event.pointerId)
      last = event
      dragged = 0
    })
    surface.addEventListener('pointermove', (event) => {
      if (document.pointerLockElement) this.looked.addScaledVector(new Vector2(event.movementX, event.movementY), RADIANS_A_PIXEL)
      else if (last?.pointerId === event.pointerId) {
        const moved = new Vector2(event.clientX - last.clientX, event.clientY - last.clientY)
        this.looked.addScaledVector(moved, DRAG_RADIANS_A_PIXEL)
        dragged += moved.length()
        last = event
      }
    })
    surface.addEventListener('lostpointercapture', ({ pointerType }) => {
      last = null
      // Where the browser refuses the lock, dragging still works.
      if (pointerType === 'mouse' && dragged < CLICK_PIXELS) surface.requestPointerLock()?.catch(() => {})
    })
  }

  private watchStick(stick: HTMLElement): void {
    const push = (x: number, y: number): void => {
      this.pushed.set(x, y).clampLength(0, 1)
      stick.querySelector('div')!.style.translate = `${70 * this.pushed.x}% ${70 * this.pushed.y}%`
    }
    stick.addEventListener('pointerdown', ({ pointerId }) => stick.setPointerCapture(pointerId))
    stick.addEventListener('pointermove', ({ pointerId, offsetX, offsetY }) => {
      if (stick.hasPointerCapture(pointerId)) push((2 * offsetX) / stick.clientWidth - 1, (2 * offsetY) / stick.clientHeight - 1)
    })
    stick.addEventListener('lostpointercapture', () => push(0, 0))
  }
}
