import type { StatusReport } from '../../../../model/status.ts'
import { ASKING, REPLIED } from '../../parts.ts'
import { errorStatus } from '../../provider-errors.ts'
import { type Failure, isStreaming, type MessageInfo, type ToolPart } from './schema.ts'

/** Refusing a permission or a question ends the turn, unless the user said what to do instead. */
const REFUSAL = /^(Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)/

export function isAbort(failure: Failure): boolean {
  return failure.name === 'MessageAbortedError'
}

export function failureStatus(failure: Failure, time: number): StatusReport {
  if (isAbort(failure)) return { status: 'idle' }
  const { message, statusCode, responseBody: body, responseHeaders: headers = {} } = failure.data
  const wait = Number(headers['retry-after-ms']) || Number(headers['retry-after']) * 1000 || undefined
  return errorStatus({ message: message || failure.name, body, time, wait: statusCode === 429 ? wait : undefined })
}

/** Where a session stands when this is its last message. */
export function statusAfter(info: MessageInfo, calls: readonly ToolPart[]): StatusReport {
  if (info.error) return failureStatus(info.error, info.time.completed ?? info.time.created)
  if (calls.some(({ tool, state }) => tool === 'question' && state.status === 'running')) return ASKING
  if (info.role === 'user' || isStreaming(info, calls)) return { status: 'running' }
  const refused = calls.some(({ state }) => REFUSAL.test(state.error ?? ''))
  // Some providers finish with "stop" after calls, and OpenCode goes on all the same. A `!command` has no finish.
  const goesOn = info.finish === 'tool-calls' || (info.finish !== undefined && calls.length > 0)
  if (goesOn && !refused) return { status: 'running' }
  return info.finish === undefined ? { status: 'idle' } : REPLIED
}
