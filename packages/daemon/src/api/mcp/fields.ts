import { z } from 'zod'

const MAX_PAGE = 50

export const Limit = z
  .number()
  .positive()
  .transform((limit) => Math.min(Math.ceil(limit), MAX_PAGE))
  .optional()
export const Offset = z.number().min(0).transform(Math.floor).optional()

export const SessionName = z.string().optional().describe('Id or title. Default: latest here')

export const Target = z.object({ session: z.string().min(1).describe('Id, title or lane') })
