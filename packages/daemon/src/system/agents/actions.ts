// What every agent's `actions.ts` is made of.
import { z } from 'zod'
import { TodoStatus } from '../../model/action-shape.ts'
import type { Action } from '../../model/message.ts'
import { parsePatch, pathsOf } from '../../model/patch.ts'
import { compiled } from './compiled.ts'

/** One of an agent's tools: the input that it takes, and what a call with that input does. */
export function tool<T>(input: z.ZodType<T>, toAction: (input: T) => Action): z.ZodType<Action> {
  return input.transform(toAction)
}

/** Tells what a call does. A call of another tool, or with other input, has no action. */
export function actionsOf(
  tools: Record<string, z.ZodType<Action>>,
): (name: string, input: unknown) => Action | undefined {
  const byName = new Map(Object.entries(tools).map(([name, schema]) => [name, compiled(schema)]))
  return (name, input) => byName.get(name)?.(input)
}

/** A directory that a call may leave out, or give as null. */
export const Directory = z.string().optional().catch(undefined)

export function shellOf(command: string, directory: string | undefined): Action {
  return directory ? { kind: 'shell', command, directory } : { kind: 'shell', command }
}

export const shell = tool(
  z.object({ command: z.string(), workdir: Directory, dir_path: Directory, directory: Directory }),
  ({ command, workdir, dir_path, directory }) => shellOf(command, workdir ?? dir_path ?? directory),
)

export const subagent = tool(z.object({ prompt: z.string() }), ({ prompt }) => ({ kind: 'subagent', task: prompt }))

export function editOf(path: string, replacements: readonly [before: string, after: string][]): Action {
  const side = (index: 0 | 1): string => replacements.map((each) => each[index]).join('\n…\n')
  return { kind: 'edit', path, before: side(0), after: side(1) }
}

export function patchOf(patch: string): Action {
  return { kind: 'patch', paths: pathsOf(parsePatch(patch)), patch }
}

/** The to-do tool that several agents share. */
export const TodoList = z.object({
  todos: z.array(z.object({ content: z.string(), status: TodoStatus.catch('pending') })),
})

export function todosOf({ todos }: z.infer<typeof TodoList>): Action {
  return { kind: 'todos', items: todos.map(({ content, status }) => ({ text: content, status })) }
}
