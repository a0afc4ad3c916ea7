import { resolve } from 'node:path'
import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { marked } from '../../../model/patch.ts'
import { patchCommand, splitCall } from '../split-call.ts'
import { actionOf } from './actions.ts'

/** A call under the name and input that Claude Code draws. It draws output and diffs from `display` alone. */
export interface NativeCall extends AnsweredCall {
  display?: unknown
}

export function nativeCalls(call: AnsweredCall, cwd: string): NativeCall[] {
  const { isError, output } = call
  return splitCall(call).map(({ id, action }) => {
    const native = action && toNative(action, output, cwd)
    // A call that is already Claude Code's own keeps the inputs that actions do not model.
    const own = native?.name === call.name && actionOf(call.name, call.input) !== undefined
    return {
      ...call,
      ...native,
      id,
      input: { ...(own || !native ? call.input : {}), ...native?.input },
      display: isError ? `Error: ${output}` : native?.display,
    }
  })
}

function toNative(
  action: Action,
  output: string,
  cwd: string,
): Pick<NativeCall, 'name' | 'input' | 'display'> | undefined {
  const filePath = 'path' in action ? resolve(cwd, action.path) : undefined
  switch (action.kind) {
    case 'shell':
      return {
        name: 'Bash',
        input: { command: action.command },
        display: { stdout: output, stderr: '', interrupted: false },
      }
    case 'patch':
      return toNative({ kind: 'shell', command: patchCommand(action.patch) }, output, cwd)
    case 'read': {
      const numLines = output.split('\n').length
      const file = { filePath, content: '', numLines, startLine: 1, totalLines: numLines }
      return { name: 'Read', input: { file_path: filePath }, display: { type: 'text', file } }
    }
    case 'write': {
      const { content } = action
      const display = { type: 'create', filePath, content, structuredPatch: [], originalFile: null }
      return { name: 'Write', input: { file_path: filePath, content }, display }
    }
    case 'edit': {
      const { before, after } = action
      const [removed, added] = [marked('-', before), marked('+', after)]
      const hunk = {
        oldStart: 1,
        oldLines: removed.length,
        newStart: 1,
        newLines: added.length,
        lines: [...removed, ...added],
      }
      const display = {
        filePath,
        oldString: before,
        newString: after,
        originalFile: before,
        structuredPatch: [hunk],
        userModified: false,
        replaceAll: false,
      }
      return { name: 'Edit', input: { file_path: filePath, old_string: before, new_string: after }, display }
    }
    default:
      return undefined
  }
}
