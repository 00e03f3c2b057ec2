// When the energy transport runs, and for how long. Work is counted in steps of a ray through a node of its octree, which take about
// 0.12 µs each. The figures were chosen by `npm run bench -- reflections`.

/** The work of one run. A listener's first is shorter, since new voices wait for it; so are all from hearers and noises. */
export const RUN_WORK = 100_000
export const FIRST_RUN_WORK = 60_000

/** The work of a worker's run that follows a move or a change. */
export const CHANGE_WORK = 90_000

/** A field is final when its noise is under this many decibels, or after this many runs with no change. */
export const SETTLED_NOISE_DB = 0.35
export const MOST_QUIET_RUNS = 28

/** While its listener moves or the scene changes, a field remembers this many runs. */
export const RUNS_REMEMBERED_MOVING = 2.5
export const RUNS_REMEMBERED_STILL = 6

/** A change that goes on and on, such as a fan's, is averaged over up to this many runs. So many are kept when a portal swings. */
export const RUNS_REMEMBERED_RESTLESS = 12

/** Once the change is over it remembers only this much of a run, so that nothing is left of how things were. */
export const RUNS_REMEMBERED_AFTER = 0.01

/** In the runs after a move it remembers this many: at first as if it would move on, and then little, so that no lag is left. */
export const RUNS_REMEMBERED_STOPPING = [2.5, 2.5, 0.1]

/** A change of the scene is sudden until more than this many runs have followed it, and over after a pause of more than that many. */
export const SUDDEN_RUNS = 3
export const PAUSE_RUNS = 1

/** Decibels. A new sound waits for a fresh field once portals have swung by this much since the last was begun. */
export const STALE_DB = 3

/** Metres. What earlier runs found is worth 1/e as much after the origin has moved this far. */
export const MEMORY_METRES = 1.5

/** Metres. A listener that has moved less than this has not moved, and one that moves this far in a frame has jumped. */
export const STILL_METRES = 0.1
export const JUMP_METRES = 3

/** Metres from an origin that particles are followed: as far as any voice carries, within these limits. */
export const LEAST_REACH = 128
export const MOST_REACH = 400

/** A body that changes where there is less energy than this (−55 dB) changes nothing that can be heard. */
export const UNTOUCHED_ENERGY = 3e-6

/** Metres. A moving body that is narrower than this, and is not a panel, is left out: a crate or a character hardly changes a room. */
export const SMALL_BODY = 1.5

/** Where there is no worker: the work in a second, and in one run that follows a move or a change. */
export const THREAD_WORK_PER_SECOND = 240_000
export const THREAD_CHANGE_WORK = 40_000

/** There, unspent work is saved up to this much, so that a field soon settles after a stop or a door. */
export const MOST_SAVED_WORK = 1_200_000

/** The most of that which one frame spends; and the most in a frame in which a listener or a noise waits for its first field. */
export const SLICE_WORK = 15_000
export const URGENT_SLICE_WORK = 250_000

/**
 * While hidden loops wait for their routes anyway, a listener's first field gets only this much at first, and this many times more in each
 * frame. So a level's first frame is short, and a large level still has its field within a few frames.
 */
export const EARLY_SLICE_WORK = 25_000
export const EARLY_GROWTH = 1.8

/** A field is young for this many runs from its start. A worker keeps this share of its budget for young fields, up to this much work. */
export const YOUNG_RUNS = 30
export const YOUNG_SHARE = 0.1
export const MOST_YOUNG_WORK = 4_000_000
