import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import { markComplete } from '../../handoff/attention/complete.ts'
import { appendJournal, journalOf } from '../../handoff/attention/journal.ts'
import { liveWork } from '../../handoff/attention/standing.ts'
import type { Capture } from '../../history/capture/capture.ts'
import { stopDeadSessions } from '../../history/capture/liveness.ts'
import type { MarkNeeds } from '../../history/checkpoints/mark.ts'
import { reviewLaneStarts } from '../../history/lanes/beginning.ts'
import type { LaneWatch } from '../../history/lanes/watch.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { Count, Flag, operation, Reference } from './operation.ts'

const Source = z
  .string()
  .regex(/^[\w.-]{1,40}$/)
  .default('user')

export const status = operation({
  method: 'GET',
  summary: 'List live work, most urgent first',
  input: z.object({
    path: z.string().optional().describe("The caller's PATH, to find installed agents on."),
    fresh: Flag.optional().describe("Look at the lanes' work again, even if that was done in the last seconds."),
  }),
  async run(
    needs: { db: Database; env: Environment; config(): Config; capture: Capture; lanes: LaneWatch },
    { path, fresh },
  ) {
    const [watched] = await Promise.all([needs.lanes.look(fresh), needs.capture.current()])
    // While a job writes, the answer does not wait for this.
    void needs.db.lock.whenFree(() => {
      stopDeadSessions(needs.db)
      reviewLaneStarts(needs.db)
    })
    return liveWork(needs, { PATH: path ?? needs.env.PATH }, watched)
  },
})

export const journal = operation({
  method: 'GET',
  summary: "Give the last entries of a session's journal, oldest first",
  input: Reference.extend({
    limit: Count.optional(),
    offset: Count.optional().describe('The newest entries to skip.'),
  }),
  run: async (needs: LookupNeeds, { limit, offset, ...reference }) =>
    journalOf(needs.db, await resolveSession(needs, reference), limit, offset),
})

export const addToJournal = operation({
  method: 'POST',
  summary: "Add an entry to a session's journal",
  input: Reference.extend({
    text: z.string(),
    source: Source,
  }),
  async run(needs: LookupNeeds, { text, source, ...reference }) {
    const session = await resolveSession(needs, reference)
    const entry = await needs.db.lock.whenFree(() => appendJournal(needs.db, session, source, text))
    return { ...entry, sessionId: session.id }
  },
})

export const complete = operation({
  method: 'POST',
  summary: "Mark a session's work as done and ready for review",
  input: Reference.extend({ summary: z.string().optional(), source: Source }),
  async run(needs: LookupNeeds & MarkNeeds, { summary, source, ...reference }) {
    const session = await resolveSession(needs, reference)
    return { sessionId: session.id, checkpoint: (await markComplete(needs, session, source, summary)).id }
  },
})
