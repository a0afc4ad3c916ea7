import { expect, test } from 'vitest'
import { createSweep } from './sweep.ts'

/** How many of `count` sources each of eight turns looks at. */
function pace({ count = 1000, isUnsaved = false, urgent = false }) {
  const sources = Array.from({ length: count }, (_, index) => ({ nativeId: String(index) }))
  const all = [{ agent: { transcripts: { list: () => sources } }, env: {} }]
  let looks = 0
  function look() {
    looks++
    return isUnsaved
  }
  const sweep = createSweep({ all, present: () => all }, look, () => {})
  return Array.from({ length: 8 }, () => {
    looks = 0
    sweep.slice(urgent)
    return looks
  })
}

test('a sweep of a long history that finds nothing rests, and goes on', () => {
  expect(pace({})).toEqual([100, 0, 0, 0, 0, 0, 100, 0])
})

test.each([
  ['finds changes', { isUnsaved: true }, 100],
  ['stands in for the watcher', { urgent: true }, 100],
  ['has few sources', { count: 10 }, 10],
])('a sweep that %s never rests', (_, options, looks) => {
  expect(pace(options)).toEqual(Array(8).fill(looks))
})
