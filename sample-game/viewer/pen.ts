// The marks for a sound, the same in the view and on the plan.
export type Pixel = { x: number, y: number }

const SHADE = '#0b0f17'

export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {}

  line(from: Pixel, to: Pixel, colour: string, width: number, dash: number[] = []): void {
    this.context.beginPath()
    this.context.moveTo(from.x, from.y)
    this.context.lineTo(to.x, to.y)
    this.stroke(colour, width, dash)
  }

  dot({ x, y }: Pixel, colour: string, radius: number): void {
    this.context.beginPath()
    this.context.arc(x, y, radius, 0, 2 * Math.PI)
    this.stroke(SHADE, 3, [])
    this.context.fillStyle = colour
    this.context.fill()
  }

  ring({ x, y }: Pixel, colour: string, radius: number): void {
    this.context.beginPath()
    this.context.arc(x, y, radius, 0, 2 * Math.PI)
    this.stroke(`${SHADE}99`, 5, [])
    this.stroke(colour, 2, [4, 5])
  }

  label({ x, y }: Pixel, colour: string, text: string): void {
    const { context } = this
    Object.assign(context, { font: '600 13px system-ui, "Liberation Sans", sans-serif', textAlign: 'center', textBaseline: 'middle' })
    const width = context.measureText(text).width + 12
    context.fillStyle = `${SHADE}cc`
    context.beginPath()
    context.roundRect(x - width / 2, y - 10, width, 20, 6)
    context.fill()
    context.fillStyle = colour
    context.fillText(text, x, y + 1)
  }

  private stroke(strokeStyle: string, lineWidth: number, dash: number[]): void {
    Object.assign(this.context, { strokeStyle, lineWidth, lineCap: 'round' })
    this.context.setLineDash(dash)
    this.context.stroke()
  }
}
