import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { pastTime } from './past-time.ts'

// A Friday, on which the nearest Monday is still to come.
beforeAll(() => void vi.useFakeTimers({ now: new Date('2026-12-18T10:30') }))
afterAll(() => void vi.useRealTimers())

test.each([
  ['90m', '2026-12-18T09:00'],
  ['1.5H', '2026-12-18T09:00'],
  ['2 d', '2026-12-16T10:30'],
  ['2 days', '2026-12-16T10:30'],
  [' 2  Days AGO ', '2026-12-16T10:30'],
  ['1.5 hours', '2026-12-18T09:00'],
  ['an hour ago', '2026-12-18T09:30'],
  ['1h30m', '2026-12-18T09:00'],
  ['3 months', '2026-09-18T10:30'],
  ['3mo', '2026-09-18T10:30'],
  ['1y', '2025-12-18T10:30'],
  ['last 24 hours', '2026-12-17T10:30'],
  ['now', '2026-12-18T10:30'],
  ['today', '2026-12-18T00:00'],
  ['YESTERDAY', '2026-12-17T00:00'],
  ['yesterday 3pm', '2026-12-17T15:00'],
  ['9:15', '2026-12-18T09:15'],
  ['11pm', '2026-12-17T23:00'],
  ['midnight', '2026-12-18T00:00'],
  ['last week', '2026-12-11T00:00'],
  ['last month', '2026-11-18T00:00'],
  ['this month', '2026-12-01T00:00'],
  ['Monday', '2026-12-14T00:00'],
  ['friday', '2026-12-18T00:00'],
  ['sat', '2026-12-12T00:00'],
  ['last friday', '2026-12-11T00:00'],
  ['1 Dec', '2026-12-01T00:00'],
  ['Dec 24', '2025-12-24T00:00'],
  ['january', '2026-01-01T00:00'],
  ['December 1st, 2025', '2025-12-01T00:00'],
  ['2026/12/01', '2026-12-01T00:00'],
  ['2026/12/01 14:00', '2026-12-01T14:00'],
  ['2026-1-2', '2026-01-02T00:00'],
  ['13/02/2026', '2026-02-13T00:00'],
  ['2024-02-29', '2024-02-29T00:00'],
  ['2026-12-01T23:00:00-05:00', '2026-12-02T04:00Z'],
  ['2026-12-01 23:00:00.5 +0100', '2026-12-01T22:00:00.5Z'],
  ['2026-12-01 23:00 UTC', '2026-12-01T23:00Z'],
  ['2099-01-01', '2099-01-01T00:00'],
])('%s is %s', (text, time) => {
  expect(pastTime(text)).toBe(new Date(time).toISOString())
})

test.each([
  [/3m for minutes, or "3 months"/, ['3M', '3 M', '3M ago']],
  [/day or the month/, ['01/02/2026', '1.2.2026', '1-2-26', '1/2', '01/02/2026 10:00']],
  [/no such date/, ['2026-02-30', '2026-02-29T10:00Z', '2026/04/31', '2026/13/01', '2026-12-00']],
  [/future/, ['tomorrow', 'next monday', 'in 2 days', '2027/01/01', 'today 11pm', '2 days from now']],
  [
    /^Give a span/,
    ['', 'soon', '3', '2 days x', 'yesterdayy', '2026-12-01x', '30 Feb', '31/04/2026', 'monday to friday'],
  ],
  [/Give a span/, ['2026-12-01T25:00', '2026-12-01 junk', '2026-12-01 10:00 x', 'Feb 30', '99999999999 years']],
])('refused with %s', (message, texts) => {
  for (const text of texts) expect(() => pastTime(text), text).toThrow(message)
})
