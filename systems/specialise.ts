/**
 * Makes a function once for each audio, as a closure over that audio's state. The JavaScript engine compiles a closure that has only one
 * instance with the arrays that it reads as constants, which saves up to half of a loop over every voice. A second audio gets plain code.
 */
export function specialised<Context extends object, Made>(make: (context: Context) => Made): (context: Context) => Made {
  const made = new WeakMap<Context, Made>()
  return (context) => made.get(context) ?? made.set(context, make(context)).get(context)!
}
