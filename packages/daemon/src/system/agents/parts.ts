// What every agent's reader builds.
import type { Change } from '../../model/change.ts'
import type { Notice, Reasoning, Text, ToolCall, ToolResult } from '../../model/message.ts'
import type { StatusReport } from '../../model/status.ts'

export const INTERRUPTED: Notice = { type: 'notice', kind: 'interrupted', text: 'Interrupted by the user' }

export const REPLIED: StatusReport = { status: 'idle', replied: true }

export function unlessBlank<Type extends (Text | Reasoning)['type']>(
  type: Type,
  text: string,
): { type: Type; text: string }[] {
  return text.trim() ? [{ type, text }] : []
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
