import { expect, it } from 'vitest'
import { hasAppeared } from './screen.ts'

it.for([
  ['ok', '❯ ok\n❯', '❯ ok\n❯ ok', true],
  ['do', '› Ask Codex to do anything', '› do', true],
  ['ok', '>   Type your message', '> ok \u200b', true],
  ['7', '  ┃        Context', '  ┃  7     Context', true],
  ['mend the whole greeting', '┃', '┃ mend the\n┃ whole\n┃ greeting', true],
  ['a text that is folded', '>', '> [Pasted text #1 +30 lines]', true],
  ['1', '› 1. Yes', 'Ran step 1\n› 1. Yes\n  1 file', false],
  ['No', 'Working', '› 1. Yes\n  3. No (Esc)', false],
  ['mend the whole greeting', '> mend the whole greeting\nAllow? 5s', '> mend the whole greeting\nAllow? 6s', false],
] as const)('%j, between %j and %j, has appeared: %s', ([text, before, after, expected]) => {
  expect(hasAppeared(text, { lines: before.split('\n') }, { lines: after.split('\n') })).toBe(expected)
})
