import { InstancedMesh, LoadingManager, Matrix4, Mesh, type Object3D, Texture, Vector3 } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'

/** Sound needs no textures. These plug-ins take the place of those that would fetch and decode them. */
const TEXTURE_READERS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif']

const GLB_HEADER_BYTES = 12

function placesOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld]
  return Array.from({ length: mesh.count }, (_, i) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld))
}

function trianglesOf(scene: Object3D): Float32Array {
  const numbers: number[] = []
  const corner = new Vector3()
  scene.updateMatrixWorld(true)
  scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh) || !mesh.geometry.attributes.position) return
    const { index, attributes } = mesh.geometry
    for (const place of placesOf(mesh)) {
      // A mirrored node would otherwise be inside out.
      const order = place.determinant() < 0 ? [0, 2, 1] : [0, 1, 2]
      for (let first = 0; first + 2 < (index ?? attributes.position).count; first += 3) {
        for (const i of order) {
          numbers.push(...mesh.getVertexPosition(index?.getX(first + i) ?? first + i, corner).applyMatrix4(place))
        }
      }
    }
  })
  return Float32Array.from(numbers)
}

export async function readGlb(bytes: ArrayBuffer): Promise<Float32Array> {
  if (bytes.byteLength < GLB_HEADER_BYTES || new TextDecoder().decode(bytes.slice(0, 4)) !== 'glTF') {
    throw new Error('it is not a binary glTF file. Export the level as .glb.')
  }
  const length = new DataView(bytes).getUint32(8, true)
  if (bytes.byteLength < length) throw new Error(`it ends after ${bytes.byteLength} of its ${length} bytes. Copy or export it again.`)
  const manager = new LoadingManager().setURLModifier((address) => {
    if (address.startsWith('data:')) return address
    throw new Error(`its geometry is in another file, ${address}`)
  })
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder)
  for (const name of TEXTURE_READERS) loader.register(() => ({ name, loadTexture: async () => new Texture() }))
  const { scene } = await loader.parseAsync(bytes, '').catch((cause: Error) => {
    const cure = /draco/i.test(cause.message) ? 'it has Draco compression. Export it without.' : `${cause.message}. Export it again.`
    throw new Error(cure, { cause })
  })
  return scene ? trianglesOf(scene) : new Float32Array()
}
