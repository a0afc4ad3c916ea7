import { span } from '@handshake/core/span'

const WEEK_SECONDS = 7 * 86_400
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' })
const MONTH = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric' })
const MOMENT = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' })

export function ago(time: string): string {
  const date = new Date(time)
  const seconds = (Date.now() - date.getTime()) / 1000
  if (seconds < 60) return 'just now'
  if (seconds < WEEK_SECONDS) return `${span(seconds)} ago`
  return (date.getFullYear() === new Date().getFullYear() ? DAY : MONTH).format(date)
}

export function moment(time: string): string {
  return MOMENT.format(new Date(time))
}

export function titleOf({ title }: { title: string | null }): string {
  return title || 'Untitled session'
}
