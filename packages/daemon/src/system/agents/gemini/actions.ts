import { z } from 'zod'
import { TodoStatus } from '../../../model/action-shape.ts'
import { actionsOf, editOf, shell, subagent, tool } from '../actions.ts'

const text = z.string()
const File = z.object({ file_path: text })
const Todo = z.object({ description: text, status: TodoStatus.catch('pending') })

export const actionOf = actionsOf({
  run_shell_command: shell,
  read_file: z.union([
    tool(File, ({ file_path: path }) => ({ kind: 'read', path })),
    tool(z.object({ absolute_path: text }), ({ absolute_path: path }) => ({ kind: 'read', path })),
  ]),
  write_file: tool(File.extend({ content: text }), ({ file_path: path, content }) => ({
    kind: 'write',
    path,
    content,
  })),
  replace: tool(File.extend({ old_string: text, new_string: text }), (edit) =>
    editOf(edit.file_path, [[edit.old_string, edit.new_string]]),
  ),
  write_todos: tool(z.object({ todos: z.array(Todo) }), ({ todos }) => ({
    kind: 'todos',
    items: todos.map(({ description, status }) => ({ text: description, status })),
  })),
  invoke_agent: subagent,
})

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['ask_user', 'exit_plan_mode']
