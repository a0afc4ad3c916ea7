import { z } from 'zod'
import type { Action } from '../../model/message.ts'
import { parsePatch, pathsOf } from '../../model/patch.ts'

const text = z.string()
const Todo = z.object({
  content: text,
  status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']).catch('pending'),
})

const Replacement = z
  .object({ path: text, old_string: text, new_string: text })
  .transform((edit): Action => ({ kind: 'edit', path: edit.path, before: edit.old_string, after: edit.new_string }))
const Patch = z
  .object({ patch: text })
  .transform(({ patch }): Action => ({ kind: 'patch', paths: pathsOf(parsePatch(patch)), patch }))
/** With `merge`, the items are only a part of the list. */
const Todos = z
  .object({ todos: z.array(Todo), merge: z.literal(false).optional() })
  .transform(
    ({ todos }): Action => ({ kind: 'todos', items: todos.map(({ content, status }) => ({ text: content, status })) }),
  )

const ACTIONS: ReadonlyMap<string, z.ZodType<Action>> = new Map<string, z.ZodType<Action>>([
  ['terminal', z.object({ command: text }).transform((input): Action => ({ kind: 'shell', ...input }))],
  ['read_file', z.object({ path: text }).transform((input): Action => ({ kind: 'read', ...input }))],
  ['write_file', z.object({ path: text, content: text }).transform((input): Action => ({ kind: 'write', ...input }))],
  ['patch', z.union([Replacement, Patch])],
  ['todo', Todos],
  ['delegate_task', z.object({ goal: text }).transform(({ goal }): Action => ({ kind: 'subagent', task: goal }))],
])

export function actionOf(tool: string, input: unknown): Action | undefined {
  return ACTIONS.get(tool)?.safeParse(input).data
}
