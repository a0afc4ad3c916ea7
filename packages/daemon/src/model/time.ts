const YEAR_2000 = 946_684_800_000
const YEAR_2100 = 4_102_444_800_000

/** A time from outside as whole epoch milliseconds, or nothing when it is a zero value or in some other unit. */
export function plausibleTime(time: number | undefined): number | undefined {
  return time !== undefined && time > YEAR_2000 && time < YEAR_2100 ? Math.round(time) : undefined
}

/** Epoch milliseconds, or nothing for what is not a date in text. */
export function parseTime(text: unknown): number | undefined {
  return (typeof text === 'string' && Date.parse(text)) || undefined
}

export function isoTime(time: number): string {
  return new Date(time).toISOString()
}
