import { z } from 'zod'
import { actionsOf, Directory, editOf, patchOf, shellOf, subagent, TodoList, todosOf, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ path: text })

export const actionOf = actionsOf({
  Shell: tool(z.object({ command: text, working_directory: Directory }), (input) =>
    shellOf(input.command, input.working_directory),
  ),
  Read: tool(File, ({ path }) => ({ kind: 'read', path })),
  Write: tool(File.extend({ contents: text }), ({ path, contents }) => ({ kind: 'write', path, content: contents })),
  StrReplace: tool(File.extend({ old_string: text, new_string: text }), (edit) =>
    editOf(edit.path, [[edit.old_string, edit.new_string]]),
  ),
  ApplyPatch: tool(text.startsWith('*** Begin Patch'), patchOf),
  // With `merge`, the call holds only the items that change.
  TodoWrite: tool(TodoList.extend({ merge: z.literal(false).optional() }), todosOf),
  Task: subagent,
})
