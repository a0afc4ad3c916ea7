import { InvalidArgumentError } from 'commander'

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 }
const EXAMPLES = 'Give a span such as 30m, 12h or "2 days", or a day such as yesterday, monday or 2026-01-31.'

/** The ISO time that a span (ago), a date or words such as "yesterday" stand for. A day means its start here. */
export function pastTime(given: string): string {
  const text = given.trim().replace(/\s+/g, ' ')
  const doubt = ambiguity(text) ?? impossibility(text)
  if (doubt) throw new InvalidArgumentError(doubt)
  return (shortSpan(text) ?? isoTime(text) ?? inWords(text.toLowerCase())).toISOString()
}

function ambiguity(text: string): string | undefined {
  const [, amount] = /([\d.]+) ?M\b/.exec(text) ?? []
  if (amount) return `${amount}M is ambiguous: write ${amount}m for minutes, or "${amount} months".`
  const [, first, second] = /(?:^|\s)(\d\d?)(?:\/|[.-](?=\d\d?[.-]\d)|-)(\d\d?)\b/.exec(text)?.map(Number) ?? []
  if (!first || !second || first === second || Math.max(first, second) > 12) return undefined
  return 'It is ambiguous, since either the day or the month may come first. Write it like 2026-01-31 or "31 Jan".'
}

/** Date.parse takes 30 February for a day in March, and chrono takes a 13th month for a day. */
function impossibility(text: string): string | undefined {
  const [, year, month = 0, day] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)/.exec(text)?.map(Number) ?? []
  if (year === undefined || new Date(year, month - 1, day).getMonth() === month - 1) return undefined
  return 'There is no such date. Give the year, the month and the day, such as 2026-01-31.'
}

function shortSpan(text: string): Date | undefined {
  const [, amount, unit = ''] = /^(\d{1,5}(?:\.\d+)?) ?([a-z])$/i.exec(text) ?? []
  const seconds = SECONDS[unit.toLowerCase()]
  return seconds ? new Date(Date.now() - Number(amount) * seconds * 1000) : undefined
}

/** Scripts pass these, so one in the future is no error. */
function isoTime(text: string): Date | undefined {
  // Date takes "2026-12-01 junk" for a day in June.
  if (!/^\d{4}-\d\d-\d\d([T ]\d\d?:[\d:.]+)? ?(Z|UTC|GMT)?([+-]\d\d:?\d\d)?$/i.test(text)) return undefined
  const time = new Date(text.length === 10 ? `${text}T00:00` : text)
  return Number.isNaN(time.getTime()) ? undefined : time
}

function inWords(text: string): Date {
  // A bundle of its own, which a command loads only here. See scripts/build.mjs.
  const chrono: typeof import('chrono-node/en') = require('chrono-node/en')
  const now = new Date()
  // chrono finds a time anywhere in a text, and here it must be all of it.
  const read = (words: string, from = now) =>
    chrono.parse(words, from).find((found) => found.text === words && !found.end)?.start
  const startOf = (found: ReturnType<typeof read>): Date | undefined =>
    found && (found.isCertain('hour') ? found.date() : new Date(found.date().setHours(0, 0, 0, 0)))

  const span = /^(in|within|for) /.test(text) ? undefined : read(`${text.replace(/ ago$/, '')} ago`)
  const found = span ?? read(text)
  let time = span ? span.date() : startOf(found)
  // chrono takes the nearest Monday, midnight or 1 December, and the last one is meant.
  if (found && time && time > now && !found.isCertain('year') && !/\b(next|this)\b/.test(text)) {
    const earlier = new Date(now)
    if (found.isCertain('month')) earlier.setFullYear(now.getFullYear() - 1)
    else earlier.setDate(now.getDate() - (found.isCertain('weekday') ? 7 : 1))
    time = startOf(read(text, earlier))
  }
  if (!time || !(time.getFullYear() >= 0)) throw new InvalidArgumentError(EXAMPLES)
  if (time > now) throw new InvalidArgumentError(`That is in the future. ${EXAMPLES}`)
  return time
}
