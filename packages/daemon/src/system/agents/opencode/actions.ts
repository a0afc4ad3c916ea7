import { z } from 'zod'
import { ActionShape } from '../../../model/action-shape.ts'
import type { Action } from '../../../model/message.ts'
import { actionsOf, editOf, patchOf, shell, subagent, TodoList, todosOf, tool } from '../actions.ts'
import type { Json } from './json.ts'

const text = z.string()
const applyPatch = tool(z.object({ patchText: text }), ({ patchText }) => patchOf(patchText))

/** 1.x calls the path `filePath`. */
function onFile<Rest>(rest: z.ZodType<Rest>, toAction: (path: string, rest: Rest) => Action): z.ZodType<Action> {
  return z.union([
    tool(z.object({ path: text }).and(rest), (input) => toAction(input.path, input)),
    tool(z.object({ filePath: text }).and(rest), (input) => toAction(input.filePath, input)),
  ])
}

/** The tools of both versions, since a session that was upgraded has calls of either. */
const ownAction = actionsOf({
  bash: shell,
  shell,
  read: onFile(z.object({}), (path) => ({ kind: 'read', path })),
  write: onFile(z.object({ content: text }), (path, { content }) => ({ kind: 'write', path, content })),
  edit: onFile(z.object({ oldString: text, newString: text }), (path, { oldString, newString }) =>
    editOf(path, [[oldString, newString]]),
  ),
  apply_patch: applyPatch,
  patch: applyPatch,
  todowrite: tool(TodoList, todosOf),
  task: subagent,
  subagent,
})

/** A restore notes an action for which OpenCode has no tool in the call's metadata, which no model is sent. */
export function actionOf(name: string, state: { input?: unknown; metadata: Json }): Action | undefined {
  const { handshakeAction } = state.metadata
  if (handshakeAction) return ActionShape.safeParse(handshakeAction).data
  return ownAction(name, state.input)
}
