/** `YYYY-MM-DD` and `HH:MM` on the user's own clock. */
export function localTime(time: number): { day: string; clock: string } {
  const text = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString()
  return { day: text.slice(0, 10), clock: text.slice(11, 16) }
}

/** The time of an ISO date at the start of a text. Without a time of day, `Date` would take it for UTC. */
export function dateIn(text: string): number | undefined {
  const [, day, clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.Z+-]*))?/.exec(text) ?? []
  return Date.parse(`${day}T${clock}`) || undefined
}
