import { expect, onTestFinished, test, vi } from 'vitest'
import { shareOf, ticksUpTo } from './amounts.ts'
import { chosen } from './choices.ts'
import { dateOf, daysOf, midnight } from './days.ts'

const { measure } = chosen({ tokens: 'uncached' })

// Santiago's clocks skip a midnight.
test.each(['America/New_York', 'America/Santiago', 'Pacific/Kiritimati'])('a year in %s has each day once', (zone) => {
  vi.stubEnv('TZ', zone)
  onTestFinished(() => void vi.unstubAllEnvs())
  const now = new Date(2026, 11, 31, 23, 59).getTime()
  const dates = Array.from({ length: 365 }, (_, at) => new Date(Date.UTC(2026, 0, 1 + at)).toISOString().slice(0, 10))
  expect(daysOf([], 365, measure, now).map(({ date }) => date)).toEqual(dates)
  expect(dates.map((_, at) => dateOf(new Date(midnight(363 - at, now).getTime() - 1)))).toEqual(dates)
})

test('a day that a clock has put in the future is kept, so that the totals hold', () => {
  const shares = [{ agent: 'one', tokens: { input: 1, output: 2, cacheRead: 900, cacheWrite: 4 } }]
  expect(daysOf([{ key: '2031-01-01', shares }], 1, measure, new Date(2026, 2, 10).getTime())).toEqual([
    { date: '2026-03-10', amounts: new Map(), total: 0 },
    { date: '2031-01-01', amounts: new Map([['one', 7]]), total: 7 },
  ])
})

test('the axis is whole numbers that reach the tallest bar, and a share is never rounded to all or nothing', () => {
  expect([0, 3, 51, 100].map(ticksUpTo)).toEqual([
    [0, 1],
    [0, 1, 2, 3],
    [0, 20, 40, 60],
    [0, 20, 40, 60, 80, 100],
  ])
  expect([0, 1, 999, 1000].map((part) => shareOf(part, 1000))).toEqual(['0%', '<1%', '>99%', '100%'])
})

test('nonsense in the address gives the defaults', () => {
  expect(chosen({ days: '1e9', tokens: 'constructor' })).toEqual(chosen({}))
})
