import { expect, test } from 'vitest'
import { weightOf } from './wording.ts'

test('the names of attached files do not make a prompt a pasted log', () => {
  expect(weightOf('follow these\n\n[Attached file: rules.txt]\n\n[Attached file: spec.pdf]')).toBe('request')
})
