import { z } from 'zod'
import { Argument, Name } from './launch-settings.ts'

/** `[failover]` in config.toml. */
export const FailoverSettings = z
  .strictObject({
    order: z.array(Name).optional(),
    mode: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['ask', 'switch', 'wait']))
      .default('ask'),
    arguments: z.record(Name, z.array(Argument, 'expected a list, such as ["--model", "opus"]')).default({}),
  })
  .prefault({})
