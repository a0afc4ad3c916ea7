// What every agent's reader builds.
import { isUtf8 } from 'node:buffer'
import { attached } from '../../model/attachment.ts'
import type { Change } from '../../model/change.ts'
import type { Image, Notice, Reasoning, Summary, Text, ToolCall, ToolResult } from '../../model/message.ts'
import { withoutScratchpad } from '../../model/scratchpad.ts'
import type { StatusReport } from '../../model/status.ts'

export const INTERRUPTED: Notice = { type: 'notice', kind: 'interrupted', text: 'Interrupted by the user' }

/** The same report, from a run that may have had no screen. */
export function inRun(headless: boolean | undefined, report: StatusReport): StatusReport {
  return headless && report.status === 'idle' ? { ...report, headless } : report
}

export const REPLIED: StatusReport = { status: 'idle', replied: true }

export const ASKING: StatusReport = { status: 'waiting', reason: 'question' }

export function summaryOf(text: string): Summary {
  return { type: 'summary', text: withoutScratchpad(text) }
}

export function unlessBlank<Type extends (Text | Reasoning)['type']>(
  type: Type,
  text: string,
): { type: Type; text: string }[] {
  return text.trim() ? [{ type, text }] : []
}

/** A file that came with a prompt in base64: an image, its text, or else its name. */
export function attachedData(name: string, mediaType: string, data: string): Image | Text {
  if (mediaType.startsWith('image/')) return { type: 'image', mediaType, data }
  const bytes = /^text\/|json|xml|yaml/.test(mediaType) ? Buffer.from(data, 'base64') : undefined
  return attached(name, bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined)
}

/** A command that the user ran from the agent's prompt. */
export function shellCall(id: string, name: string, command: string): ToolCall {
  return { type: 'tool_call', id, name, input: { command }, action: { kind: 'shell', command } }
}

/** Details that are false or empty are left out. */
export function toolResult(callId: string, output: string, details: Partial<ToolResult> = {}): ToolResult {
  const { isError, declined, images, file, background } = details
  const result: ToolResult = { type: 'tool_result', callId, output }
  if (isError) result.isError = true
  if (declined) result.declined = true
  if (images?.length) result.images = images
  if (file) result.file = file
  if (background) result.background = true
  return result
}

export function statusAt(time: number | undefined, report: StatusReport | undefined): Change[] {
  return time && report ? [{ type: 'status', ...report, time }] : []
}
