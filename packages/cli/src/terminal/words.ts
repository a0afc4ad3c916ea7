import { span } from '@handshake/core/span'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import type { Status } from '@handshake/daemon/model/status'
import type { Style } from './terminal.ts'

const CAUSES_SHOWN = 5

/** How long ago an ISO time was, such as "3h". */
export function age(time: string, now = Date.now()): string {
  const seconds = (now - Date.parse(time)) / 1000
  return seconds >= 60 ? span(seconds) : 'now'
}

/** With commas between thousands. Intl would do it, but takes longer to load than a command takes to run. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`
}

/** The first few of some failures, a line each, to end an error's message with. */
export function firstCauses(causes: readonly string[]): string {
  return causes
    .slice(0, CAUSES_SHOWN)
    .map((cause) => `\n  ${cause}`)
    .join('')
}

export function hitLimit({ status, statusReason }: SessionView): boolean {
  return status === 'error' && statusReason === 'usage limit'
}

export function statusLabel(session: SessionView): string {
  return hitLimit(session) ? 'usage limit' : session.status
}

export const statusStyles: Record<Status, Style | undefined> = {
  running: 'green',
  waiting: 'yellow',
  error: 'red',
  idle: undefined,
  stopped: 'dim',
}
