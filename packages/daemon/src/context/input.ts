import { z } from 'zod'
import { LEVELS } from './load.ts'

export const ScopeInput = z.object({
  project: z.string().trim().max(1000).optional().describe('Name or path. Default: the current one'),
  role: z.string().trim().max(64).optional(),
})

export const LevelInput = z.enum(LEVELS).default('standard')
