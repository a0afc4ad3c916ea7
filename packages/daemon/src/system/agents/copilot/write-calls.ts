import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { patchCommand, splitCall } from '../split-call.ts'
import { actionOf } from './actions.ts'

/** The calls under the names and inputs that Copilot draws. */
export function nativeCalls(call: AnsweredCall): AnsweredCall[] {
  return splitCall(call).map(({ id, action }) => {
    const native = action && toNative(action)
    // A call that is already Copilot's own keeps the inputs that actions do not model.
    const isOwn = native?.name === call.name && actionOf(call.name, call.input) !== undefined
    return { ...call, ...(!isOwn && native), id }
  })
}

function toNative(action: Action): Pick<AnsweredCall, 'name' | 'input'> | undefined {
  switch (action.kind) {
    case 'shell':
      return { name: 'bash', input: { command: action.command } }
    case 'patch':
      return { name: 'bash', input: { command: patchCommand(action.patch) } }
    case 'read':
      return { name: 'view', input: { path: action.path } }
    case 'write':
      return { name: 'create', input: { path: action.path, file_text: action.content } }
    case 'edit':
      return { name: 'edit', input: { path: action.path, old_str: action.before, new_str: action.after } }
    default:
      return undefined
  }
}
