import { z } from 'zod'

/**
 * Checks values against a schema that most records pass through, and gives nothing for one that does not fit. The schema is
 * compiled at its first use. One with a `catch` that takes a function cannot be, and runs at the usual speed.
 */
export function compiled<T>(schema: z.ZodType<T>): (value: unknown) => T | undefined {
  let fast: z.ZodType<T> | undefined
  return (value) => {
    fast ??= z.compile(schema)
    return fast.safeParse(value).data
  }
}
