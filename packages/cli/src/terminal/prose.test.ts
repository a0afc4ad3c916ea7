import { expect, test } from 'vitest'
import { renderProse } from './prose.ts'

test('prose wraps between words and under its bullet, and code is left whole', () => {
  const code = '```sh\necho one two three four five\n```'
  expect(renderProse((_, text) => text, `- one two three four\n${code}\n漢字漢字 漢字漢字`, 12)).toBe(
    `- one two\n  three four\n${code}\n漢字漢字\n漢字漢字`,
  )
})
