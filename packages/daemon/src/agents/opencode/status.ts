import { mentionsLimit, type StatusReport, USAGE_LIMIT } from '../../model/status.ts'
import { oneLine } from '../../model/text.ts'
import { type Failure, isStreaming, type MessageInfo, type ToolPart } from './schema.ts'

/** Refusing a permission or a question ends the turn, unless the user said what to do instead. */
const REFUSAL = /^(Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)/
const REASON_LENGTH = 80

export function isAbort(failure: Failure): boolean {
  return failure.name === 'MessageAbortedError'
}

export function failureStatus(failure: Failure): StatusReport {
  if (isAbort(failure)) return { status: 'idle' }
  const { message, statusCode, responseBody } = failure.data
  if (statusCode === 429 || mentionsLimit(`${message} ${responseBody}`)) return { status: 'error', reason: USAGE_LIMIT }
  return { status: 'error', reason: oneLine(message || failure.name, REASON_LENGTH) }
}

/** Where a session stands when this is its last message. */
export function statusAfter(info: MessageInfo, calls: readonly ToolPart[]): StatusReport {
  if (info.error) return failureStatus(info.error)
  if (info.role === 'user' || isStreaming(info, calls)) return { status: 'running' }
  const refused = calls.some(({ state }) => REFUSAL.test(state.error ?? ''))
  // Some providers finish with "stop" after calls, and OpenCode goes on all the same. A `!command` has no finish.
  const goesOn = info.finish === 'tool-calls' || (info.finish !== undefined && calls.length > 0)
  return { status: goesOn && !refused ? 'running' : 'idle' }
}
