import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { shellCommand } from '@handshake/core/shell'
import type { AnsweredCall } from '../../../model/history.ts'
import type { Action } from '../../../model/message.ts'
import { blockOf } from './content.ts'
import { changesOfPatch, patchOfAction } from './patch.ts'
import { actionOf } from './tool-calls.ts'

/** A rollout line before it has its time and ordinal. Codex ignores `handshake`; our reader does not. */
export interface Line {
  type: 'session_meta' | 'response_item' | 'event_msg'
  payload: object
  handshake?: { action?: Action; isError?: boolean }
}

/** A call in Codex's own terms. */
interface Translation {
  name: string
  input: Record<string, unknown>
  /** The text of a free-form call, which takes the place of JSON arguments. */
  freeform?: string
  output: string
  /** The item that the screen draws. */
  item: object
}

/** What the model gets of a call, and the item that the screen shows for it. */
export function writeCall(call: AnsweredCall, cwdUrl: string): { request: Line; item: object; response: Line } {
  const { name, input, freeform, output, item } = translate(call, cwdUrl)
  const { id, action, images, isError } = call
  const type = freeform === undefined ? 'function_call' : 'custom_tool_call'
  const given = freeform === undefined ? { arguments: JSON.stringify(input) } : { input: freeform }
  const blocks = images.length > 0 ? [blockOf({ type: 'text', text: output }), ...images.map(blockOf)] : undefined
  return {
    request: {
      type: 'response_item',
      payload: { type, name, ...given, call_id: id },
      handshake: action && !isDeepStrictEqual(action, actionOf(name, input)) ? { action } : undefined,
    },
    item: { id, status: isError ? 'failed' : 'completed', ...item },
    response: {
      type: 'response_item',
      payload: { type: `${type}_output`, call_id: id, output: blocks ?? output },
      handshake: isError ? { isError } : undefined,
    },
  }
}

function translate(call: AnsweredCall, cwdUrl: string): Translation {
  const { action, output } = call
  switch (action?.kind) {
    case 'shell':
      return command(call, cwdUrl, action.command, { type: 'unknown' })
    case 'read': {
      const { path } = action
      if (call.images.length > 0) return foreign({ ...call, name: 'view_image', input: { path } })
      return command(call, cwdUrl, shellCommand(['cat', path]), { type: 'read', name: basename(path), path })
    }
    case 'write':
    case 'edit':
    case 'patch': {
      const patch = patchOfAction(action)
      const streams = call.isError ? { stdout: '', stderr: output } : { stdout: output, stderr: '' }
      const item = { type: 'FileChange', changes: changesOfPatch(patch), ...streams }
      return { name: 'apply_patch', input: { input: patch }, freeform: patch, output, item }
    }
    case 'todos': {
      const plan = action.items.flatMap(({ text, status }) => (status === 'cancelled' ? [] : { step: text, status }))
      return foreign({ ...call, name: 'update_plan', input: { plan } })
    }
    default:
      return foreign(call)
  }
}

function command({ output, isError }: AnsweredCall, cwdUrl: string, cmd: string, parsed: object): Translation {
  // A history says only that a command failed, though some agents open its output with the code.
  const exitCode = isError ? Number(/^Exit code:? ([1-9]\d{0,2})\b/.exec(output)?.[1] ?? 1) : 0
  return {
    name: 'exec_command',
    input: { cmd },
    output: `Process exited with code ${exitCode}\nOutput:\n${output}`,
    item: {
      type: 'CommandExecution',
      command: ['bash', '-lc', cmd],
      cwd: cwdUrl,
      parsed_cmd: [{ ...parsed, cmd }],
      source: 'agent',
      aggregated_output: output,
      exit_code: exitCode,
    },
  }
}

/** The screen has no item for a plain function call, so any other tool is shown the way an MCP tool is. */
function foreign({ name, input, output, isError }: AnsweredCall): Translation {
  const [, server = 'tool', tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  const result = { content: [{ type: 'text', text: output }], isError }
  return { name, input, output, item: { type: 'McpToolCall', server, tool, arguments: input, result } }
}
