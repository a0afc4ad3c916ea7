import { z } from 'zod'

const text = z.string()

export const TodoStatus = z.enum(['pending', 'in_progress', 'completed', 'cancelled'])

/** What a tool call does, in terms that every agent has. */
export const ActionShape = z.discriminatedUnion('kind', [
  /** `directory` is where it runs, if the call chooses that. */
  z.object({ kind: z.literal('shell'), command: text, directory: text.optional() }),
  z.object({ kind: z.literal('read'), path: text }),
  z.object({ kind: z.literal('write'), path: text, content: text }),
  z.object({ kind: z.literal('edit'), path: text, before: text, after: text }),
  /** A patch in the `*** Begin Patch` format, which may touch several files. */
  z.object({ kind: z.literal('patch'), paths: z.array(text), patch: text }),
  /** The whole to-do list. */
  z.object({ kind: z.literal('todos'), items: z.array(z.object({ text, status: TodoStatus })) }),
  /** One to-do added or changed, for agents that keep their list by id. New ones count up from "1". */
  z.object({ kind: z.literal('todo'), id: text.optional(), text: text.optional(), status: TodoStatus.optional() }),
  z.object({ kind: z.literal('plan'), text }),
  z.object({ kind: z.literal('subagent'), task: text }),
])
