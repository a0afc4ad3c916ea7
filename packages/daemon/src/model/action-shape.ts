import { z } from 'zod'
import type { Action } from './message.ts'

const text = z.string()

export const TodoStatus = z.enum(['pending', 'in_progress', 'completed', 'cancelled'])

/** Checks an action that comes from outside. */
export const ActionShape: z.ZodType<Action> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('shell'), command: text }),
  z.object({ kind: z.literal('read'), path: text }),
  z.object({ kind: z.literal('write'), path: text, content: text }),
  z.object({ kind: z.literal('edit'), path: text, before: text, after: text }),
  z.object({ kind: z.literal('patch'), paths: z.array(text), patch: text }),
  z.object({ kind: z.literal('todos'), items: z.array(z.object({ text, status: TodoStatus })) }),
  z.object({ kind: z.literal('todo'), id: text.optional(), text: text.optional(), status: TodoStatus.optional() }),
  z.object({ kind: z.literal('plan'), text }),
  z.object({ kind: z.literal('subagent'), task: text }),
])
