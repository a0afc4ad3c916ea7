import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { patchCommand, splitCall } from '../split-call.ts'
import { actionOf } from './actions.ts'

/** A call under the name and input that Copilot draws. It draws an edit from `diff` alone. */
export interface NativeCall extends AnsweredCall {
  diff?: string
}

export function nativeCalls(call: AnsweredCall): NativeCall[] {
  return splitCall(call).map(({ id, action }) => {
    const native = action && toNative(action)
    // A call that is already Copilot's own keeps the inputs that actions do not model.
    const isOwn = native?.name === call.name && actionOf(call.name, call.input) !== undefined
    return { ...call, ...(!isOwn && native), id, diff: action?.kind === 'edit' ? diffOf(action) : undefined }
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

function diffOf({ path, before, after }: Extract<Action, { kind: 'edit' }>): string {
  const [removed = [], added = []] = [before, after].map((text) => (text ? text.split('\n') : []))
  const name = path.replace(/^\//, '')
  return [
    `\ndiff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -1,${removed.length} +1,${added.length} @@`,
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
    '',
  ].join('\n')
}
