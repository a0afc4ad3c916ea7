import { basename, resolve } from 'node:path'
import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { marked } from '../../../model/patch.ts'
import { splitCall } from '../split-call.ts'
import { actionOf } from './actions.ts'

/** A call as Gemini names it. The model gets `name` and `args`; the screen is drawn from the rest alone. */
interface NativeTool {
  name: string
  args: Record<string, unknown>
  displayName?: string
  description?: string
  resultDisplay?: unknown
}

export function nativeCalls(call: AnsweredCall, cwd: string, timestamp: string): (NativeTool & { result: object[] })[] {
  const { isError, output, images } = call
  return splitCall(call).map(({ id, action }) => {
    const tool = (action && toNative(action, cwd)) ?? { name: call.name, args: call.input }
    // A call that is already Gemini's own keeps the inputs that actions do not model.
    const args = tool.name === call.name && actionOf(call.name, call.input) ? call.input : tool.args
    return {
      id,
      ...tool,
      args,
      timestamp,
      status: isError ? 'error' : 'success',
      result: [
        { functionResponse: { id, name: tool.name, response: isError ? { error: output } : { output } } },
        ...images.map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } })),
      ],
      resultDisplay: isError ? output : (tool.resultDisplay ?? output),
      renderOutputAsMarkdown: false,
    }
  })
}

function toNative(action: Action, cwd: string): NativeTool | undefined {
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
        name: 'replace',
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
