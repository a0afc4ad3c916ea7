import { z } from 'zod'
import { TodoStatus } from '../../model/action-shape.ts'
import type { Action } from '../../model/message.ts'
import { actionsOf, editOf, patchOf, shell, TodoList, todosOf, tool } from '../actions.ts'
import type { ToolPart } from './schema.ts'

const text = z.string()
const File = z.object({ filePath: text })

const ownAction = actionsOf({
  bash: shell,
  read: tool(File, ({ filePath: path }) => ({ kind: 'read', path })),
  write: tool(File.extend({ content: text }), ({ filePath: path, content }) => ({ kind: 'write', path, content })),
  edit: tool(File.extend({ oldString: text, newString: text }), (edit) =>
    editOf(edit.filePath, [[edit.oldString, edit.newString]]),
  ),
  apply_patch: tool(z.object({ patchText: text }), ({ patchText }) => patchOf(patchText)),
  todowrite: tool(TodoList, todosOf),
  task: tool(z.object({ prompt: text }), ({ prompt }) => ({ kind: 'subagent', task: prompt })),
})

/** Actions for which OpenCode has no tool. A restore notes them in the call's metadata, which no model is sent. */
const CarriedAction = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('plan'), text }),
  z.object({ kind: z.literal('todo'), id: text.optional(), text: text.optional(), status: TodoStatus.optional() }),
])

export function actionOf({ tool: name, state }: ToolPart): Action | undefined {
  const { handshakeAction } = state.metadata
  if (handshakeAction) return CarriedAction.safeParse(handshakeAction).data
  return ownAction(name, state.input)
}
