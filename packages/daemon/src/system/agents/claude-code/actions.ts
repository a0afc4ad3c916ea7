import { z } from 'zod'
import { TodoStatus } from '../../../model/action-shape.ts'
import { actionsOf, editOf, shell, subagent, TodoList, todosOf, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ file_path: text })
const Replacement = z.object({ old_string: text, new_string: text })
const TaskStatus = text.transform((status) =>
  status === 'deleted' ? 'cancelled' : TodoStatus.catch('pending').parse(status),
)

const sides = (edit: z.infer<typeof Replacement>): [string, string] => [edit.old_string, edit.new_string]

export const actionOf = actionsOf({
  Bash: shell,
  Read: tool(File, ({ file_path: path }) => ({ kind: 'read', path })),
  Write: tool(File.extend({ content: text }), ({ file_path: path, content }) => ({ kind: 'write', path, content })),
  Edit: tool(File.extend(Replacement.shape), (edit) => editOf(edit.file_path, [sides(edit)])),
  MultiEdit: tool(File.extend({ edits: z.array(Replacement) }), ({ file_path, edits }) =>
    editOf(file_path, edits.map(sides)),
  ),
  TodoWrite: tool(TodoList, todosOf),
  TaskCreate: tool(z.object({ subject: text }), ({ subject }) => ({ kind: 'todo', text: subject })),
  TaskUpdate: tool(
    z.object({ taskId: z.coerce.string(), subject: text.optional(), status: TaskStatus.optional() }),
    ({ taskId, subject, status }) => ({ kind: 'todo', id: taskId, text: subject, status }),
  ),
  ExitPlanMode: tool(z.object({ plan: text }), ({ plan }) => ({ kind: 'plan', text: plan })),
  Agent: subagent,
  Task: subagent,
})

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['AskUserQuestion', 'ExitPlanMode']
