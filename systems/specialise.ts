/**
 * Makes a function once for each audio, as a closure over that audio's state. The JavaScript engine compiles a closure that has only one
 * instance with the arrays that it reads as constants, which halves the cost of a loop over every voice. A second audio gets ordinary code.
 */
export function specialised<Context extends object, Result>(
  make: (context: Context) => (value: number) => Result,
): (context: Context, value?: number) => Result {
  const made = new WeakMap<Context, (value: number) => Result>()
  return (context, value = 0) => (made.get(context) ?? made.set(context, make(context)).get(context)!)(value)
}
