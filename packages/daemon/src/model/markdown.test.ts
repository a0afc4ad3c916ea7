import { expect, test } from 'vitest'
import { blockquote } from './markdown.ts'

test.each(['\n', '\r\n', '\r'])('every line of a quotation is marked once, with %j', (lineEnd) => {
  expect(blockquote(['one', '', '## two'].join(lineEnd))).toBe('> one\n>\n> ## two')
})
