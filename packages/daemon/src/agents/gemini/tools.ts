import { z } from 'zod'
import type { Action } from '../../model/message.ts'

const Todo = z.object({
  description: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']).catch('pending'),
})
const File = z.object({ file_path: z.string() })

const tools = new Map<string, z.ZodType<Action>>(
  Object.entries({
    run_shell_command: z
      .object({ command: z.string() })
      .transform(({ command }): Action => ({ kind: 'shell', command })),
    read_file: z
      .union([
        File.transform((input) => input.file_path),
        z.object({ absolute_path: z.string() }).transform((input) => input.absolute_path),
      ])
      .transform((path): Action => ({ kind: 'read', path })),
    write_file: File.extend({ content: z.string() }).transform(
      ({ file_path, content }): Action => ({ kind: 'write', path: file_path, content }),
    ),
    replace: File.extend({ old_string: z.string(), new_string: z.string() }).transform(
      (input): Action => ({ kind: 'edit', path: input.file_path, before: input.old_string, after: input.new_string }),
    ),
    write_todos: z.object({ todos: z.array(Todo) }).transform(
      ({ todos }): Action => ({
        kind: 'todos',
        items: todos.map(({ description, status }) => ({ text: description, status })),
      }),
    ),
    invoke_agent: z
      .object({ prompt: z.string() })
      .transform(({ prompt }): Action => ({ kind: 'subagent', task: prompt })),
  }),
)

export function actionOf(name: string, input: unknown): Action | undefined {
  return tools.get(name)?.safeParse(input).data
}

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['ask_user', 'exit_plan_mode']
