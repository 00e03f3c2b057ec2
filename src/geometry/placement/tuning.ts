// Thresholds that decide where a voice or a listener is heard from, and which solids are its own. Lengths are in metres. All are
// choices made from the sizes of people, vehicles and building parts, and none is a measurement.

/** A point up to this deep in a wall or a ceiling belongs on the near side. Deeper, it is buried. */
export const MOST_SUNK = 0.25

/** The same for the ground, which a game's art and its colliders agree on less closely. */
export const MOST_SUNK_IN_GROUND = 0.5

/** Where it is less sure that a point has sunk in, only one this shallow is moved. */
export const SHALLOW = 0.08

/** A point that is moved out of a solid stands this far off its surface. */
export const STAND_OFF = 0.02

/** With no floor this far below a place, that place is under the world. */
export const DEEPEST_GROUND = 20

/** A space lower than this, under a floor, is no storey. */
export const LOWEST_STOREY = 1.2

/** A space higher than this, under a single sheet, is no storey either: its floor is a sea bed, or catches what falls. */
export const HIGHEST_STOREY = 6

/** The unit normal of a floor that was built rises at least this much, which is within a quarter of a degree of upright. */
export const DEAD_LEVEL = 0.99999

/** A closed mesh that is hollow for longer than this behind a face may be a room. */
export const THICKEST_WALL = 1.5

/** A fixed solid up to this size in plan is a prop, such as a fountain or a railway carriage. A larger one is ground or rock. */
export const WIDEST_PROP = 8
export const LONGEST_PROP = 30

/** The same width for one that is round in plan, such as the crown of an oak. Ground and walls rarely are. */
export const WIDEST_ROUND_PROP = 14

/** The same width for the bounds of a piece of a mesh, which a lorry fills from corner to corner when it is parked at a slant. */
export const WIDEST_PIECE = 14

/** The top of a prop that is made of flat meshes is looked for this far over a point. */
export const HIGHEST_LID = 4

/** A ball or a capsule up to this wide is a character's body, wherever in it the head is. */
export const WIDEST_BODY = 2.1

/** A slab is a part of a wall or a floor. Its two larger sides are at least these multiples of its thickness. */
export const SLAB = { thickest: 2, narrowest: 1.5, breadth: 2.5, length: 5 }

/** A mesh with outward faces is a room from this size up, unless it is `SLENDER`. One with inward faces is from the smaller size. */
export const ROOM = { height: 2.05, width: 1.8 }
export const BOOTH = { height: 1.8, width: 1 }

/** Part of the way to its walls, a room is still this high, even under a steep roof. The basin of a fountain is not. */
export const LOWEST_EAVES = 1.3

/** A vehicle or a tree trunk: no wider than a road vehicle, and this many times as long or as high as it is wide. */
export const SLENDER = { width: 2.7, length: 2, height: 3 }

/** A mesh that moves by itself is a vehicle up to this wide, if it is this many times as long as it is high. A lift's cabin is not. */
export const WIDEST_VEHICLE = 4
export const STOUT_VEHICLE = 1.5

/** A vehicle's body stands this far clear of the road, and no farther than this. */
export const LEAST_CLEARANCE = 0.15
export const HIGHEST_WHEELS = 1.2

/** One that never moves and has no wheels must be this many times as high and as long as it is wide. A long hut is lower or shorter. */
export const PARKED = { height: 1.1, length: 2.5 }

/** A thick trunk or a fir: round in plan, up to this wide, at least this high, and this many times as high as it is wide. */
export const TREE = { width: 5, height: 4, ratio: 1.5 }

/** A crown is held up to this far over the ground. */
export const HIGHEST_CROWN = 20

/** A point is at the middle of a solid if its distances to two opposite faces differ by less than this. */
export const OFF_MIDDLE = 0.02

/** Two surfaces that differ by less than this are level with each other. */
export const FLUSH = 0.06

/** A listener with a floor this near below it is standing on that floor. */
export const TALLEST_LISTENER = 3

/** A solid round a listener that is narrower than this is a vehicle, and not a volume round the level. */
export const NARROWEST_VOLUME = 4

/**
 * A mesh is hollow, so one round a listener may be a building. It is a volume only from this width and this height over the ground, and
 * if it goes deeper under the ground than a building's footing. One that is `VAST` and faces outwards need not go under it.
 */
export const MESH_VOLUME = { width: 12, height: 4, depth: 0.4 }
export const VAST = { width: 30, height: 15 }

/** The ground in such a volume reaches this far from the listener on two sides at least. A platform in a hall does not. */
export const LEAST_GROUND = 4

/** A navmesh stops short of walls and furniture. Where its borders are the walls, a point up to this far outside them is inside. */
export const MOST_BESIDE_NAVMESH = 1.5

/** There, a point up to the second height over the floor is heard from no higher than the first. That floor is 0.3 m under the mesh. */
export const HIGHEST_OVER_NAVMESH = 1.9
export const MOST_IN_ROOM = 4.5
