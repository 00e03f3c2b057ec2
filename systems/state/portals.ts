import { portalFields } from '../../components/portal.js'
import { Roster } from '../../components/roster.js'
import { messageOf } from '../../src/check.js'
import { isWalledUp } from '../../src/geometry/carve.js'
import { Opening } from '../../src/geometry/opening.js'
import { nameId } from '../../src/name-id.js'
import { type Bounds, newPoint, type Quaternion } from '../../src/point.js'
import type { Audio } from './audio.js'

/** Portals out of earshot are reread this many in a frame, in case one has moved near. */
const FAR_READS = 8

/** The portals within earshot are listed again after this many frames. */
const LIST_FRAMES = 10

const WOOD = nameId('wood')

/** What a portal was last read as. */
interface Read {
  row: number
  opening: Opening | null
  width: number
  height: number
  material: number
  openness: number
}

const position = newPoint()
const rotation: Quaternion = [NaN, NaN, NaN, NaN]

/** @internal Keeps the portals among the obstacles. Those within earshot are read in every frame, and the rest cost next to nothing. */
export class Portals extends Roster {
  /** Whether any portal is within earshot, whether any of those is shut, and whether any opened or closed a little in this frame. */
  anyNear = false
  anyShut = false
  swung = false
  private readonly reads = new Map<number, Read>()
  private readonly readOf = new WeakMap<Opening, Read>()
  private fresh: Read[] = []
  private near: Opening[] = []
  private listedFor = Infinity
  private cursor = 0

  begin(audio: Audio, row: number, entity: number): void {
    this.end(audio, row)
    this.add(row, entity)
    const read = { row, opening: null, width: NaN, height: NaN, material: -1, openness: NaN }
    this.reads.set(row, read)
    this.fresh.push(read)
  }

  end(audio: Audio, row: number): void {
    const read = this.reads.get(row)
    if (read) this.drop(audio, read)
    this.reads.delete(row)
    this.remove(row)
  }

  openingOf(row: number): Opening | null | undefined {
    return this.count ? this.reads.get(row)?.opening : null
  }

  /** Before the obstacles are committed. */
  read(audio: Audio, everything: boolean): void {
    this.swung = false
    if (this.count === 0) return
    for (const read of this.fresh) if (this.reads.get(read.row) === read) this.readOne(audio, read)
    for (const opening of this.near) if (opening.tree) this.readOne(audio, this.readOf.get(opening)!)
    for (let left = everything ? this.count : Math.min(FAR_READS, this.count); left > 0; left--) {
      this.readOne(audio, this.reads.get(this.rows[(this.cursor = (this.cursor + 1) % this.count)])!)
    }
  }

  /** After they are. `relist` is for when the listeners may have jumped. */
  survey(audio: Audio, earshot: () => Bounds[], relist: boolean): void {
    const { obstacles } = audio.physics
    for (const { row, opening } of this.fresh) {
      if (!opening?.tree || !isWalledUp(opening, obstacles.listWithin(opening.bounds))) continue
      audio.queue.fault(`entity ${this.names[row]}: its portal is walled up by a collider that Earshot cannot cut: leave a hole in it`, this.names[row])
    }
    if (this.fresh.length) this.fresh = []
    if (this.count === 0 && this.near.length === 0) return
    if (relist || ++this.listedFor >= LIST_FRAMES) {
      this.near = [...new Set(earshot().flatMap((bounds) => obstacles.portalsWithin(bounds)))]
      this.listedFor = 0
      for (const opening of this.near) this.readOpenness(audio, this.readOf.get(opening)!)
    }
    this.anyNear = this.near.length > 0
    this.anyShut = this.near.some(isShut)
  }

  private drop({ physics }: Audio, read: Read): void {
    if (read.opening) physics.obstacles.removePortal(read.opening)
    read.opening = null
    this.listedFor = Infinity
  }

  private readOne(audio: Audio, read: Read): void {
    const { physics, poses, components: { Portal } } = audio
    const { row, opening } = read
    const entity = this.names[row]
    if (!poses.readPosition(entity, position) || !poses.readRotation(entity, rotation)) return
    const width = Portal.width[row], height = Portal.height[row], material = Portal.material[row]
    const leaf = physics.colliderOf(row)
    const same = Object.is(width, read.width) && Object.is(height, read.height) && material === read.material
    if (same && (!opening || (opening.leaf === leaf && opening.isAt(position, rotation)))) return this.readOpenness(audio, read)

    this.drop(audio, read)
    Object.assign(read, { width, height, material, openness: NaN })
    try {
      portalFields(`entity ${entity}: Portal`, { width, height })
      read.opening = new Opening(width, height, physics.materialOfId(`entity ${entity}: Portal.material`, material || WOOD), leaf)
    } catch (error) {
      return audio.queue.faultOnce(`${messageOf(error)}; the portal is left out`, entity)
    }
    read.opening.moveTo(position, rotation)
    this.readOf.set(read.opening, read)
    this.readOpenness(audio, read)
    physics.obstacles.addPortal(read.opening)
  }

  private readOpenness({ physics, queue, components: { Portal } }: Audio, read: Read): void {
    const { row, opening } = read
    const openness = Math.max(0, Math.min(1, Portal.openness[row]))
    if (!opening || openness === read.openness) return
    if (Number.isNaN(openness)) return queue.faultOnce(`entity ${this.names[row]}: Portal.openness is NaN; the last good value holds`, this.names[row])
    const wasShut = opening.shut
    opening.setOpenness((read.openness = openness))
    this.swung = true
    if (opening.shut !== wasShut && opening.tree) physics.obstacles.flipped(opening)
  }
}

const isShut = (opening: Opening): boolean => opening.shut && opening.tree !== null
