import { z } from 'zod'
import { markComplete } from '../../attention/complete.ts'
import { appendJournal, journalOf } from '../../attention/journal.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { Limit, Offset, Target } from '../fields.ts'
import { fitting, nextPage } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const markCompleteTool = tool({
  name: 'mark_complete',
  description: "Mark a session's work as done and ready for review.",
  input: Target.extend({ summary: z.string().optional() }),
  readOnly: false,
  async run(app, { session: reference, summary }, { agent }) {
    const session = await resolveSession(app, { session: reference })
    const { id } = await markComplete(app, session, agent ?? 'mcp', summary)
    return {
      text: `Session ${session.id} is ready for review, at checkpoint ${id}.`,
      data: { sessionId: session.id, checkpoint: id },
    }
  },
})

const readJournal = tool({
  name: 'read_journal',
  description: "The latest entries of a session's journal.",
  input: Target.extend({ limit: Limit, offset: Offset }),
  readOnly: true,
  async run(app, { session, limit = 20, offset = 0 }) {
    const newest = journalOf(app.db, await resolveSession(app, { session }), limit + 1, offset).reverse()
    const { items, next, more } = nextPage(
      newest,
      Math.min(
        limit,
        fitting(newest, ({ text }) => text.length),
      ),
      offset,
    )
    const entries = items.reverse()
    const lines = entries.map(({ time, source, text }) => `${time} ${source}: ${text}`)
    return {
      text: [...lines, ...more].join('\n') || 'The journal is empty.',
      data: { entries, next },
      record: entries.length > 0,
    }
  },
})

const appendJournalTool = tool({
  name: 'append_journal',
  description: "Add an entry to a session's journal.",
  input: Target.extend({ entry: z.string() }),
  readOnly: false,
  async run(app, { session: reference, entry }, { agent }) {
    const session = await resolveSession(app, { session: reference })
    const { time } = appendJournal(app.db, session, agent ?? 'mcp', entry)
    return { text: `Added to the journal of session ${session.id}.`, data: { sessionId: session.id, time } }
  },
})

export const journalTools: Tool[] = [markCompleteTool, readJournal, appendJournalTool]
