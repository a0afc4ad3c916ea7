import { z } from 'zod'
import { Limit, Offset, Target } from '../fields.ts'
import { listReply, nextPage } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const markCompleteTool = tool({
  name: 'mark_complete',
  description: 'Mark a session ready for review.',
  input: Target.extend({ summary: z.string().optional() }),
  readOnly: false,
  async run(call, input, { agent = 'mcp' }) {
    const done = await call('complete', { ...input, source: agent })
    return { text: `Session ${done.sessionId} is ready for review, at checkpoint ${done.checkpoint}.`, data: done }
  },
})

const readJournal = tool({
  name: 'read_journal',
  description: "Read a session's journal.",
  input: Target.extend({ limit: Limit, offset: Offset }),
  readOnly: true,
  async run(call, { session, limit = 20, offset = 0 }) {
    const newest = (await call('journal', { session, limit: limit + 1, offset })).reverse()
    const { items, next, more } = nextPage(newest, limit, offset, ({ text }) => text.length)
    const entries = items.reverse()
    const lines = entries.map(({ time, source, text }) => `${time} ${source}: ${text}`)
    return listReply([...lines, ...more], 'The journal is empty.', { entries, next })
  },
})

const appendJournalTool = tool({
  name: 'append_journal',
  description: "Add to a session's journal.",
  input: Target.extend({ entry: z.string() }),
  readOnly: false,
  async run(call, { session, entry }, { agent = 'mcp' }) {
    const { sessionId, time } = await call('append-journal', { session, text: entry, source: agent })
    return { text: `Added to the journal of session ${sessionId}.`, data: { sessionId, time } }
  },
})

export const journalTools: Tool[] = [markCompleteTool, readJournal, appendJournalTool]
