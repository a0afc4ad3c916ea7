import { z } from 'zod'
import { actionsOf, editOf, shell, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ path: text })
const Replacement = z
  .object({ oldText: text, newText: text })
  .transform(({ oldText, newText }): [string, string] => [oldText, newText])

export const actionOf = actionsOf({
  bash: shell,
  read: tool(File, ({ path }) => ({ kind: 'read', path })),
  write: tool(File.extend({ content: text }), (input) => ({ kind: 'write', ...input })),
  edit: z.union([
    tool(File.extend({ edits: z.array(Replacement) }), ({ path, edits }) => editOf(path, edits)),
    // Older releases take one replacement a call.
    tool(File.extend({ oldText: text, newText: text }), ({ path, oldText, newText }) =>
      editOf(path, [[oldText, newText]]),
    ),
  ]),
})
