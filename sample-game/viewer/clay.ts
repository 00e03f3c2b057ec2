// How a level looks: no textures and no lights, so that any file is readable and software WebGL keeps up.
import { Color, DoubleSide, ShaderMaterial } from 'three'

export const HAZE = new Color(0x141b29)

const vertexShader = /* glsl */ `
  varying vec3 place;
  varying vec3 facing;
  varying vec3 paint;

  void main() {
    place = (modelMatrix * vec4(position, 1.0)).xyz;
    facing = mat3(modelMatrix) * normal;
    // A level's faces may be wound either way.
    facing *= sign(dot(facing, cameraPosition - place));
    float lit = 0.68 + 0.34 * dot(facing, vec3(0.75, 0.2, 0.55));
    paint = color * lit * mix(vec3(1.0), vec3(0.36, 0.43, 0.56), smoothstep(0.6, 0.9, abs(facing.y)));
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
  }`

const fragmentShader = /* glsl */ `
  uniform vec3 haze;
  varying vec3 place;
  varying vec3 facing;
  varying vec3 paint;

  void main() {
    vec3 toEye = cameraPosition - place;
    float far = length(toEye);
    // A line at every metre, but for those that lie in the face itself.
    vec3 pixels = abs(fract(place + 0.5) - 0.5) / max(fwidth(place), 1e-5) + step(0.7, abs(facing));
    float line = (1.0 - min(min(pixels.x, min(pixels.y, pixels.z)), 1.0)) / (1.0 + 0.01 * far * far);
    float lamp = 0.55 + 0.6 * dot(facing, toEye) / far;
    gl_FragColor = vec4(sqrt(mix(haze, paint * lamp * (1.0 - 0.4 * line), 1.0 / (1.0 + 0.06 * far + 0.0015 * far * far))), 1.0);
  }`

export function clayMaterial(): ShaderMaterial {
  // The shader's square root stands in for the sRGB curve, and this undoes it, so that distance fades into the sky exactly.
  const haze = HAZE.clone().convertLinearToSRGB()
  const uniforms = { haze: { value: haze.multiply(haze) } }
  return new ShaderMaterial({ vertexShader, fragmentShader, uniforms, vertexColors: true, side: DoubleSide })
}
