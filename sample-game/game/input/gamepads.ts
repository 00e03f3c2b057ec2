// Gamepads in the standard mapping, and a headset's controllers.
import { Vector2 } from 'three'
import type { Intent } from '../rules/intent.js'

const DEAD_ZONE = 0.18, RADIANS_A_SECOND = 2.8

export const Button = {
  a: 0, b: 1, x: 2, leftTrigger: 6, rightTrigger: 7, back: 8, start: 9, leftStick: 10, up: 12, down: 13, left: 14, right: 15,
}

/** One pad, with a memory of the last frame, so that a press counts once. */
export class Pad {
  private now: boolean[] = []
  private before: boolean[] = []
  private axes: readonly number[] = []

  read(gamepad?: Gamepad | null): this {
    this.before = this.now
    this.now = gamepad?.buttons.map(({ pressed }) => pressed) ?? []
    this.axes = gamepad?.axes ?? []
    return this
  }

  down(button: number): boolean {
    return this.now[button] ?? false
  }

  wentDown(button: number): boolean {
    return this.down(button) && !this.before[button]
  }

  /** The stick whose axes start at `first`: to the right and downwards. */
  stick(first: number): Vector2 {
    const stick = new Vector2(this.axes[first] ?? 0, this.axes[first + 1] ?? 0)
    return stick.setLength(Math.max(0, Math.min(1, stick.length()) - DEAD_ZONE) / (1 - DEAD_ZONE))
  }
}

export function padIntent(pad: Pad, dt: number): Partial<Intent> {
  const move = pad.stick(0), look = pad.stick(2)
  // Squared, so that a small push aims finely.
  look.multiplyScalar(look.length() * RADIANS_A_SECOND * dt)
  return {
    forward: -move.y,
    right: move.x,
    turn: -look.x,
    tilt: -look.y,
    run: pad.down(Button.leftStick) || pad.down(Button.leftTrigger),
    crouch: pad.down(Button.b),
    jump: pad.wentDown(Button.a),
    use: pad.wentDown(Button.x),
    throw: pad.wentDown(Button.rightTrigger),
  }
}

/** The pad moves the focus through a menu, presses buttons, and steps selects and sliders. */
export function steerMenu(pad: Pad, menu: HTMLElement): void {
  const along = Number(pad.wentDown(Button.down)) - Number(pad.wentDown(Button.up))
  const across = Number(pad.wentDown(Button.right)) - Number(pad.wentDown(Button.left))
  if (!along && !across && !pad.wentDown(Button.a)) return
  const controls = [...menu.querySelectorAll<HTMLElement>(':is(button, a, select, input, summary):not(:disabled)')]
    .filter((control) => control.offsetParent)
  const index = controls.indexOf(document.activeElement as HTMLElement), control = controls[index]
  if (along || !control) return controls.at(control ? (index + along) % controls.length : 0)?.focus({ focusVisible: true } as FocusOptions)
  if (!across) return control.click()
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options].filter(({ disabled }) => !disabled)
    options.at((options.indexOf(control.selectedOptions[0]) + across) % options.length)!.selected = true
  } else if (control instanceof HTMLInputElement && control.type === 'range') {
    control.valueAsNumber += (across * (Number(control.max) - Number(control.min))) / 10
  } else return
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }))
}
