import { z } from 'zod'
import { head } from '../../../model/text.ts'
import { Offset, Target } from '../fields.ts'
import { listReply, nextPage, PAGE_LENGTH } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const DEFAULT_LINES = 500

const listWorktreeFiles = tool({
  name: 'list_worktree_files',
  description: "List a session's worktree files.",
  input: Target.extend({ glob_pattern: z.string().optional(), offset: Offset }),
  readOnly: true,
  async run(call, { session, glob_pattern, offset = 0 }) {
    const { root, files: all } = await call('worktree-files', { session, glob: glob_pattern })
    const { items: files, next, more } = nextPage(all.slice(offset), all.length, offset, ({ length }) => length * 2)
    return listReply([...files, ...more], 'No file matches.', { root, files, total: all.length, next })
  },
})

const readWorktreeFile = tool({
  name: 'read_worktree_file',
  description: "Read a session's worktree file.",
  input: Target.extend({ path: z.string(), max_lines: z.number().min(1).optional(), offset: Offset }),
  readOnly: true,
  async run(call, { session, path, max_lines = DEFAULT_LINES, offset = 0 }) {
    // It is redacted whole, since half a private key is harder to recognise.
    const { text, whole } = await call('worktree-file', { session, path })
    const rest = text.replace(/\n$/, '').split('\n').slice(offset)
    const { items, next, more } = nextPage(rest, Math.floor(max_lines), offset, ({ length }) => length)
    const lines = items.map((line) => (line.length > PAGE_LENGTH ? `${head(line, PAGE_LENGTH)} [… line cut]` : line))
    const ending = next === null && !whole ? ['Only the first 2 MB of the file can be read.'] : more
    return {
      text: [...lines, ...ending].join('\n'),
      data: { path, lines: lines.length, truncated: next !== null || !whole, next },
      record: true,
    }
  },
})

export const worktreeTools: Tool[] = [listWorktreeFiles, readWorktreeFile]
