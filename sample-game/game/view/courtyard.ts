// The open courtyard: its sky, its battlements and its stream.
import { BackSide, BoxGeometry, BufferAttribute, type BufferGeometry, Group, IcosahedronGeometry, Mesh } from 'three'
import { PlaneGeometry, ShaderMaterial, Vector3 } from 'three'
import { seededRandom } from '../../common/random.js'
import { UP } from '../../common/rays.js'
import { BOUNDS, box3Of, COURTYARD } from '../level/layout.js'
import { STREAM, STREAM_WIDTH } from '../level/stream.js'
import { STOREY, WALL } from '../level/tiles.js'
import { Finish, uniforms } from './materials.js'
import { box, IRON, painted, solid, TRIM } from './parts.js'

const NOISE = /* glsl */ `
  float die(vec2 cell) {
    vec3 q = fract(cell.xyx * 0.1031);
    q += dot(q, q.yzx + 33.33);
    return fract((q.x + q.y) * q.z);
  }

  float lumps(vec2 p) {
    vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(die(i), die(i + vec2(1, 0)), f.x), mix(die(i + vec2(0, 1)), die(i + 1.0), f.x), f.y);
  }`

/** `body` gives a `colour` for a point `place` of the world, or `along` of the sheet. */
const procedural = (body: string): ShaderMaterial => new ShaderMaterial({
  uniforms: { time: uniforms.time },
  vertexShader: /* glsl */ `
    varying vec3 place;
    varying vec2 along;

    void main() {
      place = position;
      along = uv;
      gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform float time;
    varying vec3 place;
    varying vec2 along;
    ${NOISE}

    void main() {
      vec3 gaze = normalize(place - cameraPosition);
      ${body}
      gl_FragColor = vec4(colour, 1.0);
    }`,
})

/** A box round the level. It is drawn last, so only the pixels that show it pay for it. */
function sky(): Mesh {
  const bounds = box3Of(BOUNDS).expandByScalar(1)
  const shape = new BoxGeometry(...bounds.getSize(new Vector3()).toArray()).translate(...bounds.getCenter(new Vector3()).toArray())
  const material = procedural(/* glsl */ `
    vec2 dome = 70.0 * gaze.xz / (1.0 + gaze.y), cloudAt = 2.0 * gaze.xz / (0.3 + gaze.y) + 0.06 * time;
    float star = step(0.93, die(floor(dome))) * (1.0 - smoothstep(0.03, 0.2, length(fract(dome) - 0.5))) * die(floor(dome) + 7.0);
    float cloud = smoothstep(0.4, 0.9, 0.65 * lumps(cloudAt) + 0.35 * lumps(3.1 * cloudAt));
    float fromMoon = distance(gaze, normalize(vec3(0.86, 0.5, -0.06))), glow = exp(-6.0 * fromMoon);
    vec3 colour = mix(vec3(0.1, 0.15, 0.28), vec3(0.02, 0.04, 0.11), gaze.y) + star * (1.0 - cloud) + glow * vec3(0.25, 0.3, 0.4);
    colour += cloud * (0.07 + 0.25 * glow) + (1.0 - smoothstep(0.036, 0.04, fromMoon)) * (0.62 - 0.2 * lumps(1.3 * dome));`)
  return Object.assign(new Mesh(shape, Object.assign(material, { side: BackSide })), { renderOrder: 1 })
}

/** A point of the stream's bank: `side` is −1 or 1. */
function bank(n: number, side: number): Vector3 {
  const onward = STREAM[Math.min(n + 1, STREAM.length - 1)].clone().sub(STREAM[Math.max(n - 1, 0)])
  return onward.cross(UP).setLength((side * STREAM_WIDTH) / 2).add(STREAM[n])
}

function water(): Mesh {
  const corners = STREAM.flatMap((_, n) => [1, -1].flatMap((side) => bank(n, side).setY(0.02).toArray()))
  const sheet = new PlaneGeometry(1, 1, 1, STREAM.length - 1).setAttribute('position', new BufferAttribute(Float32Array.from(corners), 3))
  return new Mesh(sheet, procedural(/* glsl */ `
    vec2 flow = vec2(7.0 * along.x, 34.0 * along.y + 2.4 * time);
    float ripple = 0.6 * lumps(flow) + 0.4 * lumps(2.7 * flow + vec2(time, 1.5 * time)), glancing = pow(1.0 + gaze.y, 2.0);
    vec3 colour = vec3(0.03, 0.09, 0.15) + (0.35 + glancing) * (ripple * vec3(0.1, 0.22, 0.34) + smoothstep(0.66, 0.85, ripple) * 0.4);`))
}

/** Stones along both banks, and a grating at each end. */
function streamBed(): BufferGeometry[] {
  const random = seededRandom(9), [first, last] = [STREAM[0], STREAM.at(-1)!]
  const stones = STREAM.flatMap((_, n) => [-1, 1].map((side) => {
    const stone = new IcosahedronGeometry(0.11 + 0.1 * random()).rotateX(6 * random()).scale(1.2, 0.55, 1).rotateY(6 * random())
    return painted(stone.translate(...bank(n, side * (1 + 0.15 * random())).toArray()),
      [random() < 0.3 ? 0x6f8a66 : 0x9a9ca3, Finish.plain])
  }))
  const grating = (): BufferGeometry[] => [
    box([0x050608, Finish.plain], STREAM_WIDTH, 0.5, 0.04, 0, 0.25),
    box(TRIM, STREAM_WIDTH + 0.3, 0.14, 0.2, 0, 0.56),
    ...[-2, -1, 0, 1, 2].map((n) => box(IRON, 0.04, 0.5, 0.1, 0.22 * n, 0.25)),
  ]
  return [
    ...stones,
    ...grating().map((part) => part.rotateY(Math.PI / 2).translate(COURTYARD.min[0], 0, first.z)),
    ...grating().map((part) => part.translate(last.x, 0, COURTYARD.max[2])),
  ]
}

function battlements(): BufferGeometry[] {
  const [west, , north] = COURTYARD.min.map((side) => side - WALL / 2), [east, , south] = COURTYARD.max.map((side) => side + WALL / 2)
  const from = (start: number, end: number): number[] => Array.from({ length: (end - start) / 1.5 }, (_, n) => start + 1.5 * (n + 0.5))
  const merlon = (x: number, z: number, yaw: number): BufferGeometry =>
    box([0xb9b4aa, Finish.blocks], 0.8, 0.6, WALL).rotateY(yaw).translate(x, STOREY + 0.3, z)
  return [
    ...from(west, east).flatMap((x) => [merlon(x, north, 0), merlon(x, south, 0)]),
    ...from(north, south).flatMap((z) => [merlon(west, z, Math.PI / 2), merlon(east, z, Math.PI / 2)]),
  ]
}

export const createCourtyard = (): Group => new Group().add(sky(), water(), solid(...streamBed(), ...battlements()))
