// The shell and file tools of Gemini CLI, which its fork Qwen Code keeps. Only the edit tool's name differs.
import { basename, resolve } from 'node:path'
import { z } from 'zod'
import type { AnsweredCall } from '../../model/history.ts'
import type { Action } from '../../model/message.ts'
import { marked } from '../../model/patch.ts'
import { actionsOf, editOf, shell, tool } from './actions.ts'

const text = z.string()
const File = z.object({ file_path: text })

/** A call as Gemini names it. The model gets `name` and `args`, and the rest is for the screen. */
export interface NativeTool {
  name: string
  args: Record<string, unknown>
  displayName?: string
  description?: string
  resultDisplay?: unknown
}

export function basicTools(editTool: string): Record<string, z.ZodType<Action>> {
  return {
    run_shell_command: shell,
    read_file: z.union([
      tool(File, ({ file_path: path }) => ({ kind: 'read', path })),
      tool(z.object({ absolute_path: text }), ({ absolute_path: path }) => ({ kind: 'read', path })),
    ]),
    write_file: tool(File.extend({ content: text }), ({ file_path: path, content }) => ({
      kind: 'write',
      path,
      content,
    })),
    [editTool]: tool(File.extend({ old_string: text, new_string: text }), (edit) =>
      editOf(edit.file_path, [[edit.old_string, edit.new_string]]),
    ),
  }
}

export function nativeTool(call: AnsweredCall, action: Action | undefined, cwd: string, editTool: string): NativeTool {
  const native = (action && toNative(action, cwd, editTool)) ?? { name: call.name, args: call.input }
  // A call that already has this form keeps the inputs that actions do not model.
  const isOwn = native.name === call.name && actionsOf(basicTools(editTool))(call.name, call.input)
  return isOwn ? { ...native, args: call.input } : native
}

function toNative(action: Action, cwd: string, editTool: string): NativeTool | undefined {
  const file_path = 'path' in action ? resolve(cwd, action.path) : ''
  switch (action.kind) {
    case 'shell':
      return {
        name: 'run_shell_command',
        args: { command: action.command },
        displayName: 'Shell',
        description: action.command,
      }
    case 'read':
      return {
        name: 'read_file',
        args: { file_path },
        displayName: 'ReadFile',
        description: action.path,
        resultDisplay: '',
      }
    case 'write':
      return {
        name: 'write_file',
        args: { file_path, content: action.content },
        displayName: 'WriteFile',
        description: action.path,
        resultDisplay: diff(file_path, '', action.content),
      }
    case 'edit':
      return {
        name: editTool,
        args: { file_path, old_string: action.before, new_string: action.after },
        displayName: 'Edit',
        description: action.path,
        resultDisplay: diff(file_path, action.before, action.after),
      }
    default:
      return undefined
  }
}

/** Without the file's contents and `diffStat`, by which Gemini's `/rewind` would take a fragment for the whole file. */
function diff(path: string, before: string, after: string): object {
  const [removed, added] = [marked('-', before), marked('+', after)]
  const fileDiff = [`@@ -1,${removed.length} +1,${added.length} @@`, ...removed, ...added].join('\n')
  return { fileName: basename(path), filePath: path, fileDiff }
}
