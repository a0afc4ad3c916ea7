import { expect, test } from 'vitest'
import { resetRemark } from './words.ts'

const local = (day: number, hour: number, minute = 0) => new Date(2026, 0, day, hour, minute)

test.each([
  [local(5, 18, 24), 'resets at 18:24 (in 2 h 5 min)'],
  [local(5, 16, 20), 'resets at 16:20 (in 1 min)'],
  [local(6, 2, 19), 'resets at 02:19 (in 10 h)'],
  [local(9, 9), 'resets on Fri at 09:00 (in 3 d 16 h)'],
  [local(12, 16, 19), 'resets on 12 Jan at 16:19 (in 7 d)'],
  [local(5, 16), 'has reset'],
])('at 16:19 on Monday 5 January, a limit until %s %s', (time, words) => {
  expect(resetRemark(time.toISOString(), local(5, 16, 19).getTime())).toBe(words)
})
