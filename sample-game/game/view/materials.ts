// Two shaders draw all that is indoors: one for what is lit, and one for what shines. Neither loops over lights, so a phone keeps up.
import { AdditiveBlending, Color, DoubleSide, ShaderMaterial, Vector3 } from 'three'
import { SIGHT } from '../systems/senses.js'
import { bakeLight, BRIGHTEST, LIGHT_ORIGIN, LIGHT_SIZE } from './light-map.js'
import { createPatterns, PATTERN_METRES } from './patterns.js'

/** The guard's beam is a fan of rays, each as long as it reaches. */
export const BEAM_RAYS = 48

/** The channel of the patterns that a surface wears. */
export const Finish = { blocks: 0, flags: 1, planks: 2, plain: 3 } as const

export const uniforms = {
  time: { value: 0 },
  beamFrom: { value: new Vector3() },
  beamGaze: { value: new Vector3() },
  beamColour: { value: new Color() },
  beamReach: { value: new Float32Array(BEAM_RAYS) },
}

const float = (value: number): string => value.toFixed(4)
const vec3 = (vector: Vector3): string => `vec3(${vector.toArray().map(float).join()})`

export const litMaterial = new ShaderMaterial({
  uniforms: { ...uniforms, light: { value: bakeLight() }, patterns: { value: createPatterns() } },
  vertexColors: true,
  vertexShader: /* glsl */ `
    attribute float finish;
    varying vec3 place, facing, paint;
    varying vec4 channel;
    varying vec2 across;

    void main() {
      place = (modelMatrix * vec4(position, 1.0)).xyz;
      facing = mat3(modelMatrix) * normal;
      paint = color;
      channel = vec4(equal(vec4(finish), vec4(0, 1, 2, 3)));
      across = (abs(normal.y) > 0.7 ? position.xz : abs(normal.x) > 0.7 ? position.zy : position.xy) / ${float(PATTERN_METRES)};
      gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform highp sampler3D light;
    uniform sampler2D patterns;
    uniform float time, beamReach[${BEAM_RAYS}];
    uniform vec3 beamFrom, beamGaze, beamColour;
    varying vec3 place, facing, paint;
    varying vec4 channel;
    varying vec2 across;

    // The guard's cone of sight, drawn as the light of its visor.
    float beam(vec3 at) {
      vec3 to = at - beamFrom;
      float metres = length(to.xz);
      if (metres > ${float(SIGHT.metres)} || metres < 0.5 || abs(to.y) > 2.4) return 0.0;
      float side = atan(to.x * beamGaze.z - to.z * beamGaze.x, dot(to.xz, beamGaze.xz)) / ${float(SIGHT.halfAngle)};
      if (abs(side) >= 1.0) return 0.0;
      float ray = (0.5 + 0.5 * side) * ${float(BEAM_RAYS - 1)};
      float reached = mix(step(metres, beamReach[int(ray)]), step(metres, beamReach[int(ray) + 1]), fract(ray));
      float edges = (1.0 - smoothstep(0.8, 1.0, abs(side))) * (1.0 - smoothstep(0.0, 0.3 + 0.1 * metres, to.y));
      return reached * edges * smoothstep(0.5, 1.5, metres) * (1.0 - metres / ${float(SIGHT.metres)});
    }

    void main() {
      vec3 lifted = place + 0.25 * facing, toEye = cameraPosition - place;
      float far = length(toEye);
      vec3 baked = texture(light, (lifted - ${vec3(LIGHT_ORIGIN)}) / ${vec3(LIGHT_SIZE)}).rgb;
      baked *= baked * ${float(BRIGHTEST)};
      // Only the red of firelight flickers.
      float flicker = 1.0 + 0.07 * sin(9.0 * time + place.x) * sin(5.3 * time + place.z) * step(baked.b, baked.r);
      // The eye's own faint light keeps what is near readable in the dark.
      vec3 near = vec3(0.1, 0.115, 0.15) * (0.25 + max(0.0, dot(facing, toEye)) / far) / (1.0 + 0.16 * far * far);
      vec3 lit = baked * flicker * (0.9 + 0.14 * facing.y + 0.1 * facing.x) + near + beamColour * beam(lifted);
      vec3 colour = mix(vec3(0.003, 0.005, 0.011), paint * dot(texture(patterns, across), channel) * lit, exp(-0.04 * far));
      gl_FragColor = vec4(pow(1.0 - exp(-1.6 * colour), vec3(0.56)), 1.0);
    }`,
})

/** Each gives a brightness from `p`, which runs from −1 to 1 across the sheet. */
const SHINES = {
  halo: 'pow(max(0.0, 1.0 - length(p)), 3.0)',
  flame: `0.35 * pow(max(0.0, 1.0 - length(p)), 3.0) + 3.0 * pow(max(0.0, 1.0 - length(vec2(
    (p.x + 0.12 * max(0.0, p.y + 0.1) * sin(11.0 * time - 16.0 * p.y + seed)) * (7.0 + 14.0 * max(-0.1, p.y)),
    p.y * (p.y > 0.0 ? 2.5 + 0.4 * sin(13.0 * time + seed) : 6.0)))), 1.2)`,
  ray: '0.3 * (1.0 - p.x * p.x) * (1.0 - p.x * p.x) * (1.0 - p.y * p.y) * (0.8 + 0.2 * sin(9.0 * p.x + 0.6 * time))',
  water: '(1.0 - p.x * p.x) * (0.5 + 0.3 * sin(14.0 * p.y + 13.0 * time + 40.0 * fract(7.3 * floor(5.0 * p.x) * 0.37)))',
}

/** For a sheet that turns about y to face the eye. `forward` brings it towards the eye, so that a wall behind does not cut it. */
export function shineMaterial(shine: keyof typeof SHINES, colour: Color, forward = 0): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { time: uniforms.time, colour: { value: colour } },
    transparent: true,
    depthWrite: false,
    blending: AdditiveBlending,
    side: DoubleSide,
    vertexShader: /* glsl */ `
      varying vec2 p;
      varying float seed;

      void main() {
        vec3 middle = modelMatrix[3].xyz, toEye = cameraPosition - middle;
        p = 2.0 * uv - 1.0;
        seed = 7.0 * middle.x + 3.0 * middle.z;
        vec3 corner = middle + position.x * normalize(vec3(toEye.z, 0.0, -toEye.x)) + vec3(0.0, position.y, 0.0);
        corner = mix(corner, cameraPosition, min(0.5, ${float(forward)} / length(toEye)));
        gl_Position = projectionMatrix * viewMatrix * vec4(corner, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      uniform float time;
      uniform vec3 colour;
      varying vec2 p;
      varying float seed;

      void main() {
        gl_FragColor = vec4(colour * (${SHINES[shine]}), 1.0);
      }`,
  })
}
