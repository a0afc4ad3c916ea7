import { expect, test } from 'vitest'
import { oneLine, shorten } from './text.ts'

test('a cut never leaves half a word, which might be half a secret', () => {
  const words = Array.from({ length: 200 }, (_, n) => `key_${String(n).padStart(20, '0')}`)
  for (let length = 30; length < 90; length++) {
    const kept = `${shorten(words.join(' '), length, length)} ${oneLine(words.join(' '), length)}`.match(
      /\w{12,}|key\w*|\b0\d*/g,
    )
    expect(words).toEqual(expect.arrayContaining(kept))
  }
})

test('a cut never leaves half a character', () => {
  for (const length of [101, 102]) expect(shorten('😀'.repeat(500), length, length).isWellFormed()).toBe(true)
})
