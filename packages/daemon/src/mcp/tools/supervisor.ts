import { z } from 'zod'
import { markComplete } from '../../attention/complete.ts'
import { appendJournal, journalOf } from '../../attention/journal.ts'
import { listFiles, readText, rootOf } from '../../attention/worktree-files.ts'
import { head } from '../../model/text.ts'
import { redact } from '../../redact/redact.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { Limit, nextPage, Offset } from '../fields.ts'
import { type Tool, tool } from '../tool.ts'

const PAGE_LENGTH = 20_000
const DEFAULT_LINES = 500

const Target = z.object({ session: z.string().min(1).describe('Id, title or lane name.') })

/** As many of some lines as fit a page, and always one. */
function fitting<T>(items: readonly T[], lengthOf: (item: T) => number): number {
  let room = PAGE_LENGTH
  const over = items.findIndex((item) => {
    room -= lengthOf(item) + 1
    return room < 0
  })
  return over < 0 ? items.length : Math.max(1, over)
}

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

const listWorktreeFiles = tool({
  name: 'list_worktree_files',
  description: "List the files in a session's worktree, without ignored ones.",
  input: Target.extend({ glob_pattern: z.string().optional(), offset: Offset }),
  readOnly: true,
  async run(app, { session, glob_pattern, offset = 0 }) {
    const root = rootOf(app, await resolveSession(app, { session }))
    const all = await listFiles(app, root, glob_pattern || undefined)
    const rest = all.slice(offset)
    const {
      items: files,
      next,
      more,
    } = nextPage(
      rest,
      fitting(rest, ({ length }) => length * 2),
      offset,
    )
    return {
      text: [...files, ...more].join('\n') || 'No file matches.',
      data: { root, files, total: all.length, next },
      record: files.length > 0,
    }
  },
})

const readWorktreeFile = tool({
  name: 'read_worktree_file',
  description: "Read a text file in a session's worktree.",
  input: Target.extend({ path: z.string(), max_lines: z.number().min(1).optional(), offset: Offset }),
  readOnly: true,
  async run(app, { session, path, max_lines = DEFAULT_LINES, offset = 0 }) {
    const { text, whole } = readText(rootOf(app, await resolveSession(app, { session })), path)
    // Before it is cut into pages, since half a private key is harder to recognise.
    const rest = redact(text).value.replace(/\n$/, '').split('\n').slice(offset)
    const { items, next, more } = nextPage(
      rest,
      Math.min(
        Math.floor(max_lines),
        fitting(rest, ({ length }) => length),
      ),
      offset,
    )
    const lines = items.map((line) => (line.length > PAGE_LENGTH ? `${head(line, PAGE_LENGTH)} [… line cut]` : line))
    const ending = next === null && !whole ? ['Only the first 2 MB of the file can be read.'] : more
    return {
      text: [...lines, ...ending].join('\n'),
      data: { path, lines: lines.length, truncated: next !== null || !whole, next },
      record: true,
    }
  },
})

export const supervisorTools: Tool[] = [
  markCompleteTool,
  readJournal,
  appendJournalTool,
  listWorktreeFiles,
  readWorktreeFile,
]
