import { expect, test } from 'vitest'
import { relocate } from './relocate.ts'

test('paths in the project move, and those that only look like it stay', () => {
  const text = 'cd /w/app. See "/w/app/a.ts", /w/app2, /w/app-old, /w/app.bak and /mnt/w/app'
  expect(relocate({ text }, { from: ['/w/app'], to: '/x/$&' }).text).toBe(
    'cd /x/$&. See "/x/$&/a.ts", /w/app2, /w/app-old, /w/app.bak and /mnt/w/app',
  )
})

test('a new place inside the old one is not nested twice', () => {
  expect(relocate('/w/app/a /w/app/try/b', { from: ['/w/app'], to: '/w/app/try' })).toBe('/w/app/try/a /w/app/try/b')
})
