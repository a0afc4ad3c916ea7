import { z } from 'zod'
import { appendJournal, journalOf } from '../attention/journal.ts'
import { liveWork } from '../attention/standing.ts'
import { stopDeadSessions } from '../capture/liveness.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { Count, operation, Reference } from './operation.ts'

export const status = operation({
  method: 'GET',
  summary: 'List live work, most urgent first',
  input: z.object({ path: z.string().optional().describe("The caller's PATH, to find installed agents on.") }),
  async run(app, { path }) {
    await app.capture.current()
    stopDeadSessions(app.db)
    return liveWork(app, { PATH: path ?? app.env.PATH })
  },
})

export const journal = operation({
  method: 'GET',
  summary: "Give the last entries of a session's journal, oldest first",
  input: Reference.extend({ limit: Count.optional() }),
  run: async (app, { limit, ...reference }) => journalOf(app.db, await resolveSession(app, reference), limit),
})

export const addToJournal = operation({
  method: 'POST',
  summary: "Add an entry to a session's journal",
  input: Reference.extend({
    text: z.string(),
    source: z
      .string()
      .regex(/^[\w.-]{1,40}$/)
      .default('user'),
  }),
  run: async (app, { text, source, ...reference }) =>
    appendJournal(app.db, await resolveSession(app, reference), source, text),
})
