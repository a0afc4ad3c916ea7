import { expect, test } from 'vitest'
import type { Message } from '../model/message.ts'
import { turnsOf } from './turns.ts'

test('a bare answer finds its question behind small talk', () => {
  const said = ['write the importer', 'Written. Shall I add tests?', 'thanks, have a good weekend', 'You too!', 'yes']
  const messages = said.map(
    (text, at): Message => ({ role: at % 2 ? 'assistant' : 'user', parts: [{ type: 'text', text }] }),
  )
  expect(turnsOf(messages).at(-1)?.words).toBe("yes\n(In answer to the agent's: Written. Shall I add tests?)")
})
