import type { StatusReport } from '../../../../model/status.ts'
import { errorStatus } from '../failure.ts'
import { type Failure, isStreaming, type MessageInfo, type ToolPart } from './schema.ts'

/** Refusing a permission or a question ends the turn, unless the user said what to do instead. */
const REFUSAL = /^(Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)/

export function isAbort(failure: Failure): boolean {
  return failure.name === 'MessageAbortedError'
}

export function failureStatus(failure: Failure): StatusReport {
  if (isAbort(failure)) return { status: 'idle' }
  const { message, statusCode, responseBody } = failure.data
  return errorStatus(message || failure.name, statusCode, responseBody)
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
