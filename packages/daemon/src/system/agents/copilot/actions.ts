import { z } from 'zod'
import { actionsOf, editOf, patchOf, shell, subagent, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ path: text })

export const actionOf = actionsOf({
  bash: shell,
  // What the user runs with `!`.
  local_shell: shell,
  view: tool(File, ({ path }) => ({ kind: 'read', path })),
  create: tool(File.extend({ file_text: text }), ({ path, file_text }) => ({
    kind: 'write',
    path,
    content: file_text,
  })),
  edit: tool(File.extend({ old_str: text, new_str: text.default('') }), ({ path, old_str, new_str }) =>
    editOf(path, [[old_str, new_str]]),
  ),
  // OpenAI's models get this in place of `create` and `edit`.
  apply_patch: z.union([tool(text, patchOf), tool(z.object({ input: text }), ({ input }) => patchOf(input))]),
  task: subagent,
})
