import { z } from 'zod'
import { actionsOf, editOf, patchOf, shell, TodoList, todosOf, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ path: text })

export const actionOf = actionsOf({
  terminal: shell,
  read_file: tool(File, ({ path }) => ({ kind: 'read', path })),
  write_file: tool(File.extend({ content: text }), (input) => ({ kind: 'write', ...input })),
  patch: z.union([
    tool(File.extend({ old_string: text, new_string: text }), (edit) =>
      editOf(edit.path, [[edit.old_string, edit.new_string]]),
    ),
    tool(z.object({ patch: text }), ({ patch }) => patchOf(patch)),
  ]),
  // With `merge`, the items are only a part of the list.
  todo: tool(TodoList.extend({ merge: z.literal(false).optional() }), todosOf),
  delegate_task: tool(z.object({ goal: text }), ({ goal }) => ({ kind: 'subagent', task: goal })),
})
