import { z } from 'zod'
import { Limit, Offset, Target } from '../fields.ts'
import { fitting, nextPage } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const markCompleteTool = tool({
  name: 'mark_complete',
  description: "Mark a session's work as done and ready for review.",
  input: Target.extend({ summary: z.string().optional() }),
  readOnly: false,
  async run(call, input, { agent = 'mcp' }) {
    const done = await call('complete', { ...input, source: agent })
    return { text: `Session ${done.sessionId} is ready for review, at checkpoint ${done.checkpoint}.`, data: done }
  },
})

const readJournal = tool({
  name: 'read_journal',
  description: "The latest entries of a session's journal.",
  input: Target.extend({ limit: Limit, offset: Offset }),
  readOnly: true,
  async run(call, { session, limit = 20, offset = 0 }) {
    const newest = (await call('journal', { session, limit: limit + 1, offset })).reverse()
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
  async run(call, { session: reference, entry }, { agent = 'mcp' }) {
    const { session } = await call('session', { session: reference })
    const { time } = await call('append-journal', { session: session.id, text: entry, source: agent })
    return { text: `Added to the journal of session ${session.id}.`, data: { sessionId: session.id, time } }
  },
})

export const journalTools: Tool[] = [markCompleteTool, readJournal, appendJournalTool]
