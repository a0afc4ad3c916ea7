import { z } from 'zod'

/** A field whose absence, or change of type in a new release, must not cost the whole record. */
export function lenient<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined)
}

export const optionalText = lenient(z.string())
export const optionalFlag = lenient(z.boolean())
/** A size in tokens, which a variable gives as text. Some agents write 0 for "unknown". */
export const optionalSize = lenient(z.union([z.number(), z.string().transform(Number)]).pipe(z.int().positive()))
