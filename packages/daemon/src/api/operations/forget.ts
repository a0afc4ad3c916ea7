import { z } from 'zod'
import { extentOf, type ForgetNeeds } from '../../features/forget/forget.ts'
import { viewTopic } from '../../handoff/topics/topics.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
import type { JobRunner } from '../jobs.ts'
import { operation } from './operation.ts'

export const forget = operation({
  method: 'POST',
  summary: 'Erase a session and its subagents, and never save them again',
  input: z.strictObject({
    session: z.string().trim().min(1).describe('An id, a prefix, a native id or words of the title.'),
    dryRun: z.boolean().default(false).describe('Only say what would go.'),
  }),
  async run(needs: LookupNeeds & ForgetNeeds & { jobs: JobRunner }, { session: reference, dryRun }) {
    const session = await resolveSession(needs, { session: reference })
    const { subagents, copies, topics, ...rest } = dryRun
      ? extentOf(needs, session)
      : await needs.jobs.run('forget', session)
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
