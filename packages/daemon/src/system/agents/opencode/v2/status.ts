import type { StatusReport, Transition } from '../../../../model/status.ts'
import { errorStatus, type ProviderError, retryStatus } from '../../provider-errors.ts'
import type { Failure, Reply, Tool } from './schema.ts'

/** OpenCode's kinds of error for an allowance that is spent. A throttle is `provider.rate-limit`. */
const LIMIT = /^provider\.(quota|(free|go|budget|chatgpt)-limit)$/

/** Escape, a refused permission and a dismissed question all end a turn this way. */
export function isAbort({ type }: Failure): boolean {
  return type === 'aborted'
}

export function failureStatus(failure: Failure, time: number): StatusReport {
  return isAbort(failure) ? { status: 'idle' } : errorStatus(providerError(failure, time))
}

function providerError({ type, message, status, response, retryAfterMs }: Failure, time: number): ProviderError {
  return {
    message,
    body: response?.body,
    time,
    wait: status === 429 ? retryAfterMs : undefined,
    isLimit: LIMIT.test(type),
  }
}

/** What a session went through with this reply. An answer starts with `running`, which clears a limit that was retried. */
export function statusesOf({ time: span, retry, error, finish }: Reply, calls: readonly Tool[]): Transition[] {
  const time = span.completed ?? span.created
  if (retry) {
    const refusedAt = retry.at === undefined ? time : retry.at - (retry.error.retryAfterMs ?? 0)
    return [{ ...retryStatus(providerError(retry.error, refusedAt)), time }]
  }
  if (error) return [{ ...failureStatus(error, time), time }]
  const question = calls.find(({ name, state }) => name === 'question' && state.status === 'running')
  if (question) return [{ status: 'waiting', reason: 'question', time: question.time?.ran ?? time }]
  const running: Transition = { status: 'running', time }
  return finish === 'stop' && calls.length === 0 ? [running, { status: 'idle', time }] : [running]
}
