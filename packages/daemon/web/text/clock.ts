import { longSpan } from '@handshake/core/span'

const TIME = { hour: 'numeric', minute: '2-digit' } as const
const DAY = { weekday: 'short', month: 'short', day: 'numeric' } as const

/** In local time, such as "6:24 PM", or "Fri, Jan 8, 6:24 PM" on any day but today. */
export function clockTime(time: string, now: number): string {
  const date = new Date(time)
  const isToday = date.toDateString() === new Date(now).toDateString()
  return date.toLocaleString('en', isToday ? TIME : { ...DAY, ...TIME })
}

/** Such as "6:24 PM (in 2 h 5 min)". */
export function deadline(time: string, now: number): string {
  return `${clockTime(time, now)} (in ${longSpan(Date.parse(time) - now)})`
}
