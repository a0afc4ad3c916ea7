import type { StatusReport, Transition } from '../../../../model/status.ts'
import { errorStatus, retryStatus } from '../failure.ts'
import type { Failure, Reply, Tool } from './schema.ts'

/** Escape, a refused permission and a dismissed question all end a turn this way. */
export function isAbort({ type }: Failure): boolean {
  return type === 'aborted'
}

export function failureStatus(failure: Failure): StatusReport {
  return isAbort(failure) ? { status: 'idle' } : errorStatus(failure.message, failure.status, failure.response?.body)
}

/** What a session went through with this reply. An answer starts with `running`, which clears a limit that was retried. */
export function statusesOf({ time: span, retry, error, finish }: Reply, calls: readonly Tool[]): Transition[] {
  const time = span.completed ?? span.created
  if (retry) return [{ ...retryStatus(retry.error.message), time }]
  if (error) return [{ ...failureStatus(error), time }]
  const question = calls.find(({ name, state }) => name === 'question' && state.status === 'running')
  if (question) return [{ status: 'waiting', reason: 'question', time: question.time?.ran ?? time }]
  const running: Transition = { status: 'running', time }
  return finish === 'stop' && calls.length === 0 ? [running, { status: 'idle', time }] : [running]
}
