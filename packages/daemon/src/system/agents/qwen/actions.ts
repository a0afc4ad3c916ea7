import { z } from 'zod'
import { actionsOf, subagent, TodoList, todosOf, tool } from '../actions.ts'
import { basicTools } from '../gemini-tools.ts'

export const EDIT_TOOL = 'edit'

export const actionOf = actionsOf({
  ...basicTools(EDIT_TOOL),
  todo_write: tool(TodoList, todosOf),
  exit_plan_mode: tool(z.object({ plan: z.string() }), ({ plan }) => ({ kind: 'plan', text: plan })),
  agent: subagent,
  task: subagent,
})

/** Calls of these tools stop the agent until its user answers. */
export const QUESTIONS: readonly string[] = ['ask_user_question', 'exit_plan_mode']
