import { expect, test } from 'vitest'
import { cursorChat, LIMIT } from '../support/cursor-chats.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { deskForTest } from './harness/desk.ts'

test("Cursor's session reaches a real agent's model, with the results that Cursor kept and no others", async () => {
  const desk = await deskForTest()
  const chat = cursorChat(desk.home, desk.project)
  chat.prompt('Mend the login form')
  chat.reply('Testing first', ['Shell', { command: 'npm test' }, 'Exit code: 1\n2 failing'])
  chat.keep()
  chat.reply('Editing', ['StrReplace', { path: 'login.ts', old_string: 'sumbit()', new_string: 'submit()' }])
  chat.end(LIMIT)
  await desk.handshake('sync')

  const { nativeId } = await desk.restore(chat.id, claudeCode)
  const received = await desk.carryOn(claudeCode, nativeId)
  expect(received.user).toContain('Mend the login form')
  expect(received.assistant).toMatch(/Testing first.*Editing/s)
  expect(received.call).toMatch(/npm test.*sumbit\(\)/s)
  expect(received.result).toMatch(/2 failing.*The result of this call was not recorded/s)
  expect(received.all).not.toMatch(/<user_query>|\[REDACTED\]|was interrupted before/)
})
