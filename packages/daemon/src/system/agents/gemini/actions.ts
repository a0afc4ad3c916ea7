import { z } from 'zod'
import { TodoStatus } from '../../../model/action-shape.ts'
import { actionsOf, subagent, tool } from '../actions.ts'
import { basicTools } from '../gemini-tools.ts'

const text = z.string()
const Todo = z.object({ description: text, status: TodoStatus.catch('pending') })

export const actionOf = actionsOf({
  ...basicTools('replace'),
  write_todos: tool(z.object({ todos: z.array(Todo) }), ({ todos }) => ({
    kind: 'todos',
    items: todos.map(({ description, status }) => ({ text: description, status })),
  })),
  invoke_agent: subagent,
})

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['ask_user', 'exit_plan_mode']
