import { basename } from 'node:path'
import { attached } from '../../../../model/attachment.ts'
import type { Notice, Part, ToolCall, ToolResult } from '../../../../model/message.ts'
import { typedBeside } from '../../mentions.ts'
import { attachedData, INTERRUPTED, summaryOf, toolResult, unlessBlank } from '../../parts.ts'
import { actionOf } from '../actions.ts'
import { imageAt, type Slots } from '../entries.ts'
import { type Failure, type FilePart, isStreaming, type MessageInfo, type NativePart, type ToolPart } from './schema.ts'
import { isAbort } from './status.ts'

export function toMessages(
  info: MessageInfo,
  parts: readonly NativePart[],
  calls: readonly ToolPart[],
): Required<Slots> {
  const { created, completed = created } = info.time
  const said: Slots['said'] =
    info.summary === true
      ? { role: 'system', parts: info.error || isStreaming(info, calls) ? [] : summary(parts), time: created }
      : { role: info.role, parts: saidIn(parts), time: created }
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

/** OpenCode reads a text file or a folder that a prompt names into parts of its own. */
function saidIn(parts: readonly NativePart[]): Part[] {
  const isRead = (part: NativePart): part is FilePart =>
    part.type === 'file' && part.url.startsWith('file:') && /^text\/|directory$/.test(part.mime)
  const said = parts.filter((part) => !isRead(part)).flatMap(content)
  const names = parts.filter(isRead).map(({ filename, url }) => filename ?? url)
  return said.length > 0 ? said : typedBeside('', names)
}

function content(part: NativePart): Part[] {
  switch (part.type) {
    case 'text':
      return part.synthetic || part.ignored ? [] : unlessBlank('text', part.text)
    case 'reasoning':
      return unlessBlank('reasoning', part.text)
    case 'subtask':
      // A command's prompt is its expanded template, which the call that follows holds too.
      return [{ type: 'text', text: part.command ? `/${part.command}` : part.prompt }]
    case 'file': {
      const { url, mime, filename = mime } = part
      const prefix = /^data:[^,]*;base64,/.exec(url)?.[0]
      return [prefix ? attachedData(filename, mime, url.slice(prefix.length)) : attached(filename)]
    }
    case 'tool':
      return part.state.status === 'pending' ? [] : [call(part)]
    default:
      return []
  }
}

function summary(parts: readonly NativePart[]): Part[] {
  const text = parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n')
  return text.trim() ? [summaryOf(text)] : []
}

function call(part: ToolPart): ToolCall {
  const action = actionOf(part.tool, part.state)
  return { type: 'tool_call', id: part.callID, name: part.tool, input: part.state.input, ...(action && { action }) }
}

function result({ tool, callID, state }: ToolPart): ToolResult {
  const { exit, outputPath, output: soFar, interrupted } = state.metadata
  // A command that was killed has the exit status null.
  const isError = state.status === 'error' || (tool === 'bash' && exit !== undefined && exit !== 0)
  const beforeAbort = interrupted === true && typeof soFar === 'string' && soFar ? `${soFar}\n` : ''
  const images = state.attachments.flatMap(({ url, mime }) => imageAt(url, mime) ?? [])
  const file = typeof outputPath === 'string' ? basename(outputPath) : undefined
  return toolResult(callID, state.output ?? `${beforeAbort}${state.error ?? ''}`, { isError, images, file })
}

function notice(failure: Failure): Notice {
  if (isAbort(failure)) return INTERRUPTED
  return { type: 'notice', kind: 'error', text: failure.data.message || failure.name }
}
