import { z } from 'zod'
import type { Action } from '../../model/message.ts'
import { parsePatch, pathsOf } from '../../model/patch.ts'
import type { ToolPart } from './schema.ts'

const text = z.string()
const TodoStatus = z.enum(['pending', 'in_progress', 'completed', 'cancelled'])

const ACTIONS: ReadonlyMap<string, z.ZodType<Action>> = new Map<string, z.ZodType<Action>>([
  ['bash', z.object({ command: text }).transform(({ command }): Action => ({ kind: 'shell', command }))],
  ['read', z.object({ filePath: text }).transform(({ filePath }): Action => ({ kind: 'read', path: filePath }))],
  [
    'write',
    z
      .object({ filePath: text, content: text })
      .transform(({ filePath, content }): Action => ({ kind: 'write', path: filePath, content })),
  ],
  [
    'edit',
    z
      .object({ filePath: text, oldString: text, newString: text })
      .transform(
        (edit): Action => ({ kind: 'edit', path: edit.filePath, before: edit.oldString, after: edit.newString }),
      ),
  ],
  [
    'apply_patch',
    z.object({ patchText: text }).transform(({ patchText: patch }): Action => {
      const paths = pathsOf(parsePatch(patch))
      return { kind: 'patch', paths, patch }
    }),
  ],
  [
    'todowrite',
    z.object({ todos: z.array(z.object({ content: text, status: TodoStatus.catch('pending') })) }).transform(
      ({ todos }): Action => ({
        kind: 'todos',
        items: todos.map(({ content, status }) => ({ text: content, status })),
      }),
    ),
  ],
  ['task', z.object({ prompt: text }).transform(({ prompt }): Action => ({ kind: 'subagent', task: prompt }))],
])

/** Actions for which OpenCode has no tool. A restore notes them in the call's metadata, which no model is sent. */
const CarriedAction = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('plan'), text }),
  z.object({ kind: z.literal('todo'), id: text.optional(), text: text.optional(), status: TodoStatus.optional() }),
])

export function actionOf({ tool, state }: ToolPart): Action | undefined {
  const { handshakeAction } = state.metadata
  if (handshakeAction) return CarriedAction.safeParse(handshakeAction).data
  return ACTIONS.get(tool)?.safeParse(state.input).data
}
