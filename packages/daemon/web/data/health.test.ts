import { expect, test } from 'vitest'
import { afterAnswer, HEALTHY } from './health.ts'

const after = (...waits) => waits.reduce(afterAnswer, HEALTHY)

test('a daemon that is slow now and then stays slow in between', () => {
  const waits = [2500, 50, 1500, 50, 50, 3000, 50]
  for (let n = 1; n <= waits.length; n++) expect(after(...waits.slice(0, n)).doubts).toBeGreaterThan(0)
})

test('a daemon that has answered slowly is given longer before it counts as offline', () => {
  expect(after(8000, 50).patienceMs).toBeGreaterThan(8000)
})

test('a few prompt answers end the doubt, so that the next hang is noticed as soon as the first', () => {
  expect(after(20_000, 50, 50, 50)).toEqual(HEALTHY)
  expect(after(1500)).toEqual(HEALTHY)
})
