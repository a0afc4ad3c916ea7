import { z } from 'zod'
import type { Capture } from '../../history/capture/capture.ts'
import { GROUPINGS, type Usage, usageOf } from '../../history/usage/report.ts'
import type { Database } from '../../system/store/database.ts'
import { Flag, operation } from './operation.ts'

export const usage = operation({
  method: 'GET',
  summary: "Give each agent's limit, and the tokens that were used",
  input: z.object({
    since: z.iso.datetime({ offset: true }).optional(),
    by: z.enum(GROUPINGS).default('day'),
    utcOffset: z.coerce
      .number<number>()
      .int()
      .min(-1440)
      .max(1440)
      .optional()
      .describe("Minutes east of UTC, for the days. Default: the daemon's time zone."),
    timeZone: z
      .string()
      .optional()
      .describe(
        'Such as Europe/Berlin. It places the days with summer time, and `utcOffset` serves if it is not known.',
      ),
    shares: Flag.optional().describe("Give each agent's part of each row."),
    limit: z.coerce
      .number<number>()
      .int()
      .min(1)
      .optional()
      .describe('Only so many rows. `more` then counts the rest.'),
  }),
  async run({ db, capture }: { db: Database; capture: Capture }, { since, ...query }) {
    await capture.current()
    return db.reading(
      (): Usage => ({
        ...usageOf(db, { ...query, since: since ? Date.parse(since) : undefined }),
        deriving: capture.outdated(),
      }),
    )
  },
})
