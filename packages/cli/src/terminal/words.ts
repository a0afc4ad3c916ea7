import { longSpan, span } from '@handshake/core/span'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import { isAtLimit, type Status, USAGE_LIMIT } from '@handshake/daemon/model/status'
import type { Style } from './terminal.ts'

export { count, grouped } from '@handshake/core/count'

const CAUSES_SHOWN = 5
const PATH_SHOWN = 4

/** How long ago an ISO time was, such as "3h". */
export function age(time: string, now = Date.now()): string {
  const seconds = (now - Date.parse(time)) / 1000
  return seconds >= 60 ? span(seconds) : 'now'
}

/** When a limit ends, in local time, such as "at 18:24 (in 2 h 5 min)" or "on Fri at 09:00 (in 2 d 19 h)". */
export function resetWords(time: string, now = Date.now()): string {
  const left = Date.parse(time) - now
  return left > 0 ? `${resetClock(time, now)} (in ${longSpan(left)})` : resetClock(time, now)
}

/** The same without how long that is. */
export function resetClock(time: string, now = Date.now()): string {
  const date = new Date(time)
  const days = Math.abs(date.getTime() - now) / 86_400_000
  const [weekday, month, day] = date.toDateString().split(' ')
  const clock = `at ${date.toTimeString().slice(0, 5)}`
  return days < 1 ? clock : `on ${days < 6 ? weekday : `${Number(day)} ${month}`} ${clock}`
}

/** Such as "resets at 18:24 (in 5 min)", and afterwards "has reset". */
export function resetRemark(time: string, now = Date.now()): string {
  return Date.parse(time) > now ? `resets ${resetWords(time, now)}` : 'has reset'
}

/** The first few of some failures, a line each, to end an error's message with. */
export function firstCauses(causes: readonly string[]): string {
  return causes
    .slice(0, CAUSES_SHOWN)
    .map((cause) => `\n  ${cause}`)
    .join('')
}

/** The agents that a thread went through. An undo is a step within one agent, and a long path keeps its ends. */
export function pathLabel(path: readonly { agent: string }[]): string {
  const agents = path.map(({ agent }) => agent).filter((agent, index, all) => agent !== all[index - 1])
  return (agents.length > PATH_SHOWN ? [agents[0], '…', ...agents.slice(2 - PATH_SHOWN)] : agents).join(' → ')
}

export function statusLabel(session: SessionView): string {
  return isAtLimit(session) ? USAGE_LIMIT : session.status
}

export const statusStyles: Record<Status, Style | undefined> = {
  running: 'green',
  waiting: 'yellow',
  error: 'red',
  idle: undefined,
  stopped: 'dim',
}
