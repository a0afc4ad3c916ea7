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

export const Target = z.object({ session: z.string().min(1).describe('Id, title or lane name.') })
