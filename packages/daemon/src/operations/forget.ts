import { z } from 'zod'
import { extentOf, forgetSession } from '../forget/forget.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { viewSession } from '../sessions/view.ts'
import { viewTopic } from '../topics/topics.ts'
import { operation } from './operation.ts'

export const forget = operation({
  method: 'POST',
  summary: 'Erase a session and its subagents, and never save them again',
  input: z.strictObject({
    session: z.string().trim().min(1).describe('An id, a prefix, a native id or words of the title.'),
    dryRun: z.boolean().default(false).describe('Only say what would go.'),
  }),
  async run(app, { session: reference, dryRun }) {
    const session = await resolveSession(app, { session: reference })
    const { subagents, copies, topics, ...rest } = dryRun ? extentOf(app, session) : await forgetSession(app, session)
    return {
      forgotten: !dryRun,
      session: viewSession(session),
      subagents: subagents.map(viewSession),
      copies: copies.map(viewSession),
      topics: topics.map(viewTopic),
      ...rest,
    }
  },
})
