import { z } from 'zod'
import type { Action } from '../../model/message.ts'

const TodoStatus = z.enum(['pending', 'in_progress', 'completed']).catch('pending')

const tool = <T>(input: z.ZodType<T>, toAction: (input: T) => Action): z.ZodType<Action> => input.transform(toAction)

const Replacement = z.object({ old_string: z.string(), new_string: z.string() })
const subagent = tool(z.object({ prompt: z.string() }), ({ prompt }) => ({ kind: 'subagent', task: prompt }))

const tools = new Map(
  Object.entries({
    Bash: tool(z.object({ command: z.string() }), ({ command }) => ({ kind: 'shell', command })),
    Read: tool(z.object({ file_path: z.string() }), ({ file_path }) => ({ kind: 'read', path: file_path })),
    Write: tool(z.object({ file_path: z.string(), content: z.string() }), ({ file_path, content }) => ({
      kind: 'write',
      path: file_path,
      content,
    })),
    Edit: tool(Replacement.extend({ file_path: z.string() }), (input) => edit(input.file_path, [input])),
    MultiEdit: tool(z.object({ file_path: z.string(), edits: z.array(Replacement) }), ({ file_path, edits }) =>
      edit(file_path, edits),
    ),
    TodoWrite: tool(
      z.object({ todos: z.array(z.object({ content: z.string(), status: TodoStatus })) }),
      ({ todos }) => ({
        kind: 'todos',
        items: todos.map(({ content, status }) => ({ text: content, status })),
      }),
    ),
    TaskCreate: tool(z.object({ subject: z.string() }), ({ subject }) => ({ kind: 'todo', text: subject })),
    TaskUpdate: tool(
      z.object({ taskId: z.coerce.string(), subject: z.string().optional(), status: z.string().optional() }),
      ({ taskId, subject, status }) => ({
        kind: 'todo',
        id: taskId,
        text: subject,
        status: status === 'deleted' ? 'cancelled' : status === undefined ? undefined : TodoStatus.parse(status),
      }),
    ),
    ExitPlanMode: tool(z.object({ plan: z.string() }), ({ plan }) => ({ kind: 'plan', text: plan })),
    Agent: subagent,
    Task: subagent,
  }),
)

function edit(path: string, replacements: z.infer<typeof Replacement>[]): Action {
  const side = (key: keyof z.infer<typeof Replacement>): string => replacements.map((each) => each[key]).join('\n…\n')
  return { kind: 'edit', path, before: side('old_string'), after: side('new_string') }
}

export function actionOf(name: string, input: unknown): Action | undefined {
  return tools.get(name)?.safeParse(input).data
}

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['AskUserQuestion', 'ExitPlanMode']
