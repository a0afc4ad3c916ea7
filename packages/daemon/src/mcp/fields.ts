import { z } from 'zod'

const MAX_PAGE = 50

// A bare `int()` would spell the largest safe integer out in every schema.
export const Limit = z
  .number()
  .positive()
  .transform((limit) => Math.min(Math.ceil(limit), MAX_PAGE))
  .optional()
export const Offset = z.number().min(0).transform(Math.floor).optional()

export const SessionName = z
  .string()
  .optional()
  .describe("Session id or words of its title. Default: this project's latest.")

/** A page out of one item more than it holds, with the line that tells a model how to go on. */
export function nextPage<T>(
  found: readonly T[],
  limit: number,
  offset: number,
): { items: T[]; next: number | null; more: string[] } {
  const next = found.length > limit ? offset + limit : null
  return {
    items: found.slice(0, limit),
    next,
    more: next === null ? [] : [`There is more: call again with offset ${next}.`],
  }
}
