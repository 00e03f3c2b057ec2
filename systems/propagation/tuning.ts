// Thresholds that change what is heard. A value with no source named is our own choice, and the tests hold what it gives.

/** Shares of the ray budget: for new voices, for near-audible virtual voices and for inaudible ones. Candidates have the rest. */
export const NEW_SHARE = 0.4
export const NEAR_AUDIBLE_SHARE = 0.3
export const INAUDIBLE_SHARE = 0.04

/** The share that candidates have for their turns, however far new voices have overrun the budget. */
export const LEAST_CANDIDATES_SHARE = 0.5

/** While unmeasured loops outnumber the candidates' free places, a frame may cast this many rays to find those that are in view. */
export const UNKNOWN_RAYS = 3000

/** Up to this many new voices in a frame are measured exactly, wherever they are. */
export const FEW_NEW = 8

/** The quietest near-audible voices are measured once in this many laps of the walk. */
export const LONGEST_WAIT_LAPS = 16

/** The walk of the inaudible voices takes at least this many frames for a lap, however few they are. */
export const INAUDIBLE_LAP_FRAMES = 8

/** Decibels. Each step of this much above the quietest real voice halves that wait. */
export const HALVES_WAIT_DB = 6

/** A real voice is measured this many times as often as a candidate that is not real. */
export const REAL_WEIGHT = 4

/** A frame measures no more candidates than this, or than a third of them. A wait of a few frames is not heard. */
export const MOST_TURNS = 32

/** After its routes were refitted, a real voice waits this long for each metre of its route, within these limits, for its next turn. */
export const REST_SECONDS_PER_METRE = 0.007
export const LEAST_REST_SECONDS = 0.08
export const LONGEST_REST_SECONDS = 0.3

/**
 * Metres. A voice that is wholly in view or wholly hidden waits up to `LEAST_REST_SECONDS` too, until an end has moved this far. That is a
 * tenth of the width of a shadow's edge, for the default sizes.
 */
export const REST_METRES = 0.1

/** Up to this many real voices whose routes are known to be wrong are measured in a frame, whatever the ray budget. */
export const MOST_OUTDATED = 12

/** Metres. A voice that moves this far in one frame has left its routes behind. */
export const VOICE_JUMP = 2

/** A field's length is of another route if it is off by this many metres and that share. A voxel field's own error is about 5%. */
export const OTHER_ROUTE_METRES = 1
export const OTHER_ROUTE_SHARE = 0.08

/** Seconds for which an old route stands in while the tier works on a new one; and for which one that has been cut does. */
export const HOLD_SECONDS = 8
export const CUT_HOLD_SECONDS = 1

/** Seconds. A voice that began before its route was known snaps to a route that comes this soon. Smoothing would lose a short sound. */
export const LATE_ROUTE_SECONDS = 0.3

/** Decibels by which another listener must hear a voice louder to take it over, so that a voice midway does not switch back and forth. */
export const TAKE_OVER_DB = 1.5

/** Shares of the ray budget for comparing listeners, on top of that budget: for new voices, for candidates and for the rest. */
export const COMPARE_NEW_SHARE = 0.5
export const COMPARE_CANDIDATES_SHARE = 0.15
export const COMPARE_VIRTUAL_SHARE = 0.1

/** Seconds over which a candidate's reflected levels follow their field. It is about the time between two of the field's updates. */
export const REFLECTED_SECONDS = 0.12

/** How many of the loudest voices have further paths. Each path costs the audio thread about as much as a voice does. */
export const VOICES_WITH_PATHS = 6

/** Decibels by which another voice must be louder to take the place of one of those. */
export const OUST_DB = 3

/** The share of the ray budget, on top of that budget, with which a listener looks for reflectors. */
export const REFLECTOR_SHARE = 0.0125

/** Metres that a voice and its listener may move, together, before its images are searched for again. */
export const IMAGE_DRIFT = 0.25

/** The most of a voice's energy that its second route is played with, which leaves the first 4.8 dB stronger. */
export const MOST_SECOND_SHARE = 0.25

/** While anything moves, rays find out once in this many frames whether a listener rides in a vehicle. */
export const VEHICLE_LOOK_FRAMES = 4

/** Metres by which a route's length may change in the frame in which the origin shifts, and still be the same route. */
export const SHIFTED_SLACK = 0.5
