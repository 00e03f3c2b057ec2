/** Work that can be paused. It yields the steps that it has taken, each of about a tenth of a microsecond. */
export type Steps<Result> = Generator<number, Result, void>

export function finish<Result>(steps: Steps<Result>): Result {
  let step = steps.next()
  while (!step.done) step = steps.next()
  return step.value
}

/** Steps between two pauses. */
export const RUN = 1024

/** Goes through a range a run at a time. The loop itself is in `work`, since the engine compiles a generator's poorly. */
export function* inRuns(count: number, stepsEach: number, work: (from: number, to: number) => void): Steps<void> {
  for (let start = 0; start < count;) {
    const end = Math.min(count, start + Math.ceil(RUN / stepsEach))
    work(start, end)
    yield stepsEach * (end - start)
    start = end
  }
}
