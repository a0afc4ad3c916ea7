import { z } from 'zod'
import { head } from '../../../model/text.ts'
import { Offset, Target } from '../fields.ts'
import { fitting, nextPage, PAGE_LENGTH } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const DEFAULT_LINES = 500

const listWorktreeFiles = tool({
  name: 'list_worktree_files',
  description: "List the files in a session's worktree, without ignored ones.",
  input: Target.extend({ glob_pattern: z.string().optional(), offset: Offset }),
  readOnly: true,
  async run(call, { session, glob_pattern, offset = 0 }) {
    const { root, files: all } = await call('worktree-files', { session, glob: glob_pattern })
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
  async run(call, { session, path, max_lines = DEFAULT_LINES, offset = 0 }) {
    // It is redacted whole, since half a private key is harder to recognise.
    const { text, whole } = await call('worktree-file', { session, path })
    const rest = text.replace(/\n$/, '').split('\n').slice(offset)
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

export const worktreeTools: Tool[] = [listWorktreeFiles, readWorktreeFile]
