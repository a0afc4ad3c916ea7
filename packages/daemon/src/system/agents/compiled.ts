import { z } from 'zod'

/** Compiling costs about as much as this many checks, which saving one reply never makes. */
const WORTH_IT_AFTER = 500

/**
 * Checks values against a schema that most records pass through, and gives nothing for one that does not fit. Zod does not
 * compile a schema in which a `catch` takes a function: that one stays as slow as it was.
 */
export function compiled<T>(schema: z.ZodType<T>): (value: unknown) => T | undefined {
  let current = schema
  let checks = 0
  return (value) => {
    if (++checks === WORTH_IT_AFTER) current = z.compile(schema)
    return current.safeParse(value).data
  }
}
