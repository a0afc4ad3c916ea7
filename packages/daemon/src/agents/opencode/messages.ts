import { basename } from 'node:path'
import type { Image, Message, Notice, Part, ToolCall, ToolResult } from '../../model/message.ts'
import { actionOf } from './actions.ts'
import { type Failure, type FilePart, isStreaming, type MessageInfo, type NativePart, type ToolPart } from './schema.ts'
import { isAbort } from './status.ts'

/** OpenCode keeps a reply, its calls' results and its failure in one message. These are its pieces, in order. */
export const SLOTS = ['said', 'results', 'notice'] as const

export function toMessages(
  info: MessageInfo,
  parts: readonly NativePart[],
  calls: readonly ToolPart[],
): Record<(typeof SLOTS)[number], Message> {
  const { created, completed = created } = info.time
  const said: Message =
    info.summary === true
      ? { role: 'system', parts: info.error || isStreaming(info, calls) ? [] : summary(parts), time: created }
      : { role: info.role, parts: parts.flatMap(content), time: created }
  return {
    said,
    results: {
      role: 'tool',
      parts: calls.filter(({ state }) => state.status !== 'running').map(result),
      time: completed,
    },
    notice: { role: 'system', parts: info.error ? [notice(info.error)] : [], time: completed },
  }
}

function content(part: NativePart): Part[] {
  switch (part.type) {
    case 'text':
      return part.synthetic || part.ignored || !part.text.trim() ? [] : [{ type: 'text', text: part.text }]
    case 'reasoning':
      return part.text.trim() ? [{ type: 'reasoning', text: part.text }] : []
    case 'subtask':
      return [{ type: 'text', text: part.prompt }]
    case 'file':
      return [image(part) ?? { type: 'text', text: `[Attached file: ${part.filename ?? part.mime}]` }]
    case 'tool':
      return part.state.status === 'pending' ? [] : [call(part)]
    default:
      return []
  }
}

function summary(parts: readonly NativePart[]): Part[] {
  const text = parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n')
  return text.trim() ? [{ type: 'summary', text }] : []
}

function image({ mime, url }: FilePart): Image | undefined {
  const prefix = /^data:[^,]*;base64,/.exec(url)?.[0]
  return prefix && mime.startsWith('image/')
    ? { type: 'image', mediaType: mime, data: url.slice(prefix.length) }
    : undefined
}

function call(part: ToolPart): ToolCall {
  const action = actionOf(part)
  return { type: 'tool_call', id: part.callID, name: part.tool, input: part.state.input, ...(action && { action }) }
}

function result({ tool, callID, state }: ToolPart): ToolResult {
  const { exit, outputPath, output: soFar, interrupted } = state.metadata
  // A command that was killed has the exit status null.
  const isError = state.status === 'error' || (tool === 'bash' && exit !== undefined && exit !== 0)
  const beforeAbort = interrupted === true && typeof soFar === 'string' && soFar ? `${soFar}\n` : ''
  const images = state.attachments.flatMap((file) => image(file) ?? [])
  return {
    type: 'tool_result',
    callId: callID,
    output: state.output ?? `${beforeAbort}${state.error ?? ''}`,
    ...(isError && { isError }),
    ...(images.length > 0 && { images }),
    ...(typeof outputPath === 'string' && { file: basename(outputPath) }),
  }
}

function notice(failure: Failure): Notice {
  if (isAbort(failure)) return { type: 'notice', kind: 'interrupted', text: 'Interrupted by the user' }
  return { type: 'notice', kind: 'error', text: failure.data.message || failure.name }
}
