import { expect, test } from 'vitest'
import { attentionOf, defaultThresholds } from './urgency.ts'

test.each([
  ['waiting', 4.99, [], 'waiting 4m'],
  ['waiting', 5, [], 'blocked 5m'],
  ['idle', 29.99, [], 'idle 29m'],
  ['idle', 30, [], 'stale 30m'],
  ['idle', 90, ['review-ready'], 'review 1h'],
  ['running', 90, ['review-ready'], 'running 1h'],
  ['error', -5, [], 'error 0s'],
])('%s for %d minutes with tags %j is "%s"', (status, minutes, tags, label) => {
  expect(attentionOf({ status, statusSince: 0 }, tags, defaultThresholds, minutes * 60_000).label).toBe(label)
})
