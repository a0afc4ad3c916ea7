import { uniqueBy } from '@handshake/core/unique'
import { z } from 'zod'
import { type Extent, extentsOf, type ForgetNeeds } from '../../features/forget/forget.ts'
import { viewTopic } from '../../handoff/topics/topics.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { threadOf } from '../../history/sessions/threads.ts'
import { viewSession } from '../../history/sessions/view.ts'
import type { Session } from '../../model/session.ts'
import type { JobRunner } from '../jobs.ts'
import { operation } from './operation.ts'

const MAX_SESSIONS = 1000

type Needs = LookupNeeds & ForgetNeeds & { jobs: JobRunner }

const SessionName = z.string().trim().min(1).describe('An id, a prefix, a native id or words of the title.')
const DryRun = z.boolean().default(false).describe('Only say what would go.')

export const forget = operation({
  method: 'POST',
  summary: 'Erase a session and its subagents, and never save them again',
  input: z.strictObject({ session: SessionName, dryRun: DryRun }),
  async run(needs: Needs, { session, dryRun }) {
    const [result] = await forgetAll(needs, [await resolveSession(needs, { session })], dryRun)
    return result
  },
})

export const forgetSessions = operation({
  method: 'POST',
  summary: 'Erase several sessions, or none if one of them is not found',
  input: z.strictObject({
    sessions: z.array(SessionName).min(1).max(MAX_SESSIONS),
    threads: z.boolean().default(false).describe('Also erase the rest of their threads.'),
    dryRun: DryRun,
  }),
  async run(needs: Needs, { sessions, threads, dryRun }) {
    const found: Session[] = []
    for (const name of sessions) {
      const session = await resolveSession(needs, { session: name })
      found.push(...(threads ? threadOf(needs.db, session).sessions : [session]))
    }
    return forgetAll(needs, uniqueBy('id', found), dryRun)
  },
})

async function forgetAll(needs: Needs, sessions: Session[], dryRun: boolean) {
  const extents: Extent[] = dryRun ? extentsOf(needs, sessions) : await needs.jobs.run('forget', sessions)
  return extents.map(({ session, subagents, copies, earlier, topics, contextNotes, ...rest }) => ({
    forgotten: !dryRun,
    session: viewSession(session),
    subagents: subagents.map(viewSession),
    copies: copies.map(viewSession),
    earlier: earlier.map(viewSession),
    topics: topics.map(viewTopic),
    contextSaves: contextNotes.versions.length,
    ledgerEntries: contextNotes.entries.length,
    ...rest,
  }))
}
