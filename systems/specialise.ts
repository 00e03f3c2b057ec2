/**
 * Makes a function once for each audio, as a closure over that audio's state. The JavaScript engine compiles a closure that has only one
 * instance with the arrays that it reads as constants, which saves up to half of a loop over every voice. A second audio gets plain code.
 */
export function specialised<Context extends object, Made>(make: (context: Context) => Made): (context: Context) => Made {
  const made = new WeakMap<Context, Made>()
  return (context) => made.get(context) ?? made.set(context, make(context)).get(context)!
}

/** A loop of thousands of turns is compiled while it runs, with no constants, and may stay so for good. One of this many is not. */
const BATCH = 128

/** The body of a loop, for the places from `from` up to `to`. It is given what it last returned, which is 0 at first. */
type Batch<Given extends unknown[]> = (from: number, to: number, tally: number, ...given: Given) => number

/** Makes a specialised loop over the places from 0 up to `count`, which returns its last tally. */
export function specialisedLoop<Context extends object, Given extends unknown[] = []>(
  make: (context: Context) => Batch<Given>,
): (context: Context, count: number, ...given: Given) => number {
  const batchOf = specialised(make)
  return (context, count, ...given) => {
    const batch = batchOf(context)
    let tally = 0
    for (let from = 0; from < count; from += BATCH) tally = batch(from, Math.min(count, from + BATCH), tally, ...given)
    return tally
  }
}
