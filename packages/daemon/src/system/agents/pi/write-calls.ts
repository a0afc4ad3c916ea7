import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { patchCommand, splitCall } from '../split-call.ts'
import { actionOf } from './actions.ts'

/** A call under the name and input that Pi draws. It draws an edit's diff from `details` alone. */
export interface NativeCall extends AnsweredCall {
  details?: { diff: string }
}

export function nativeCalls(call: AnsweredCall): NativeCall[] {
  // A call that is already Pi's own keeps the inputs that actions do not model.
  const own = actionOf(call.name, call.input) !== undefined
  return splitCall(call).map(({ id, action }) => ({
    ...call,
    ...(action && toNative(action)),
    ...(own && { input: call.input }),
    id,
  }))
}

function toNative(action: Action): Pick<NativeCall, 'name' | 'input' | 'details'> | undefined {
  switch (action.kind) {
    case 'shell':
      return { name: 'bash', input: { command: action.command } }
    case 'patch':
      return { name: 'bash', input: { command: patchCommand(action.patch) } }
    case 'read':
      return { name: 'read', input: { path: action.path } }
    case 'write':
      return { name: 'write', input: { path: action.path, content: action.content } }
    case 'edit': {
      const { path, before, after } = action
      const diff = [...numbered('-', before), ...numbered('+', after)].join('\n')
      return { name: 'edit', input: { path, edits: [{ oldText: before, newText: after }] }, details: { diff } }
    }
    default:
      return undefined
  }
}

function numbered(mark: '-' | '+', text: string): string[] {
  return text ? text.split('\n').map((line, index) => `${mark}${index + 1} ${line}`) : []
}
